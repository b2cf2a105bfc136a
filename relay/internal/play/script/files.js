// Saving and opening files.
{
  const downloadLife = 60_000; // ms

  shunt.saveFile = (download, bytes) => {
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), downloadLife);
  };

  // Safari opens the file picker only while it handles a click or a key, and does
  // not say when it refuses. So a dialog with the real control waits behind the picker.
  shunt.pickFile = async (limit) => {
    const dialog = byId("open-file"), picker = byId("picker");
    const closed = showDialog(dialog);
    picker.value = "";
    picker.onchange = () => dialog.close("done");
    picker.oncancel = () => dialog.close();
    picker.click();
    if (!await closed) throw new Error("no file was chosen");
    return new Uint8Array(await picker.files[0].slice(0, limit).arrayBuffer());
  };
}
