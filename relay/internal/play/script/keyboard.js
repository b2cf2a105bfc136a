// The keyboard: which keys stay the browser's, releases that the browser does
// not report, and what is printed on each key.
{
  // The game's canvas would take every key, and prevent what the browser does with it.
  addEventListener("keydown", (event) => {
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    const leavesGame = event.key === "Tab" && event.target === gameCanvas() && shunt.tabLeaves?.(event.shiftKey);
    if (leavesGame || /^F(5|11|12)$/.test(event.key) || command && /^[rl0-9=+-]$/i.test(event.key)) {
      event.stopPropagation();
    } else if (command && (event.key === "v" || event.code === "KeyV") || event.shiftKey && event.key === "Insert") {
      event.preventDefault = () => {}; // The game sees the key, and the browser still pastes.
    }
  }, { capture: true });

  // A Mac reports no release of any other key while Command is down, and a
  // hidden page gets no key events. These listeners run after the game's.
  const held = new Set();
  const isModifier = (code) => /^(Meta|Shift|Control|Alt)/.test(code);
  const release = (code) => gameCanvas()?.dispatchEvent(new KeyboardEvent("keyup", { code, bubbles: true }));
  addEventListener("keydown", (event) => {
    held.add(event.code);
    if (event.metaKey && !isModifier(event.code)) release(event.code);
  });
  addEventListener("keyup", (event) => {
    held.delete(event.code);
    if (event.key === "Meta") [...held].filter((code) => !isModifier(code)).forEach(release);
  });
  document.addEventListener("visibilitychange", () => held.forEach(release));

  // Only Chromium on https tells a page the layout. Elsewhere each key's label
  // is learnt when it is first pressed, and kept for later visits.
  const labels = new Map(Object.entries(readStoredJSON("localStorage", "key-labels.json") ?? {}));
  addEventListener("keydown", ({ code, key = "", shiftKey, altKey }) => {
    if (!code || [...key].length !== 1 || shiftKey || altKey || labels.get(code) === key) return;
    labels.set(code, key);
    // AZERTY and QWERTZ swap pairs of letters. So a player who follows a wrong
    // hint, and presses their W, corrects that hint too.
    const qwertyPlace = "Key" + key.toUpperCase();
    if (/^Key[A-Z]$/.test(code) && /^[a-z]$/i.test(key) && !labels.has(qwertyPlace)) labels.set(qwertyPlace, code.slice(3));
    shunt.write("key-labels.json", JSON.stringify(Object.fromEntries(labels)));
  }, { capture: true });

  // Most people switch layouts while another window has the focus.
  async function askForLayout() {
    const layout = await navigator.keyboard?.getLayoutMap?.().catch(() => null);
    layout?.forEach((key, code) => labels.set(code, key));
  }
  addEventListener("focus", askForLayout);
  askForLayout();

  shunt.keyLabel = (code) => String(labels.get(code) ?? "");
}
