// The clipboard, sharing, files, and the keys that stay the browser's.
"use strict";
(() => {
  const pasteLife = 2000; // ms that a paste by key waits for the game to ask
  const downloadLife = 60_000; // ms
  const $ = (id) => document.getElementById(id);
  const backToGame = () => document.querySelector("canvas").focus();

  // byHand shows a box to copy from or paste into. Unlike prompt(), it does not stop the game.
  function byHand(label, text) {
    const dialog = $("by-hand"), input = $("by-hand-text");
    dialog.querySelector("label").textContent = label;
    input.value = text;
    dialog.returnValue = "";
    dialog.showModal();
    input.select();
    return new Promise((resolve) => dialog.addEventListener("close", () => {
      backToGame();
      resolve(dialog.returnValue ? input.value : "");
    }, { once: true }));
  }

  // Plain http has no navigator.clipboard, but the older command still works after a tap.
  async function copyText(text) {
    try {
      return await navigator.clipboard.writeText(text);
    } catch {
      const closed = byHand("Copy this:", text);
      if (document.execCommand("copy")) $("by-hand").close();
      await closed;
    }
  }

  let pasted = null;
  addEventListener("paste", (event) => {
    if (!(event.target instanceof HTMLInputElement)) pasted = { text: event.clipboardData.getData("text"), at: performance.now() };
  });

  async function pasteText() {
    const byKey = pasted;
    pasted = null;
    if (byKey && performance.now() - byKey.at < pasteLife) return byKey.text;
    try {
      return await navigator.clipboard.readText();
    } catch {
      return byHand("Paste here:", "");
    }
  }

  // Closing the share sheet is no failure.
  async function share(url) {
    try {
      await navigator.share({ title: "Join my room in Shunt", url });
    } catch (error) {
      if (error.name !== "AbortError") throw error;
    }
  }

  function saveFile(download, bytes) {
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), downloadLife);
  }

  async function pickFile(limit) {
    const picker = $("picker");
    picker.value = "";
    await new Promise((resolve) => { picker.onchange = picker.oncancel = resolve; picker.click(); });
    if (!picker.files.length) throw new Error("no file was chosen");
    return new Uint8Array(await picker.files[0].slice(0, limit).arrayBuffer());
  }

  // The game's canvas would swallow every key.
  addEventListener("keydown", (event) => {
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (/^F(5|11|12)$/.test(event.key) || command && /^[rl0-9=+-]$/i.test(event.key)) {
      event.stopPropagation();
    } else if (command && (event.key === "v" || event.code === "KeyV") || event.shiftKey && event.key === "Insert") {
      event.preventDefault = () => {}; // The game sees the key, and the browser still pastes.
    }
  }, { capture: true });

  Object.assign(window.shunt ??= {}, { copyText, pasteText, saveFile, pickFile, share: navigator.share && share });
})();
