// The clipboard and the share sheet.
//
// The game asks from an animation frame. Safari allows the clipboard only while it
// handles a click or a key, and plain http has no navigator.clipboard at all. So
// when the browser refuses, a dialog with real controls lets the player do it.
{
  const pasteLife = 2000; // ms that text pasted by key waits for the game to ask for it

  shunt.copyText = async (text) => {
    try {
      return await navigator.clipboard.writeText(text);
    } catch {
      const dialog = byId("copy"), input = byId("copy-text");
      const copy = () => { input.select(); if (document.execCommand("copy")) dialog.close("done"); };
      const closed = showDialog(dialog);
      input.value = text;
      byId("copy-button").onclick = copy;
      copy();
      input.oncopy = () => setTimeout(() => dialog.close("done")); // The text must still be selected when the event ends.
      const copied = await closed;
      input.oncopy = null;
      input.value = "";
      if (!copied) throw new Error("you cancelled");
    }
  };

  let pasted = null;
  addEventListener("paste", (event) => {
    if (!(event.target instanceof HTMLInputElement)) pasted = { text: event.clipboardData.getData("text"), at: performance.now() };
  });

  shunt.pasteText = async () => {
    const byKey = pasted;
    pasted = null;
    if (byKey && performance.now() - byKey.at < pasteLife) return byKey.text;
    try {
      return await navigator.clipboard.readText();
    } catch {
      byId("paste-text").value = "";
      return await showDialog(byId("paste")) ? byId("paste-text").value : "";
    }
  };

  // Closing the share sheet is not a failure.
  shunt.share = navigator.share && (async (url) => {
    try {
      await navigator.share({ title: translate("Join my room in Shunt"), url });
    } catch (error) {
      if (error.name !== "AbortError") throw error;
    }
  });
}
