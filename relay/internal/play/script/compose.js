// Dead keys, input methods and the emoji picker work only in a real field. So while
// the game edits text, an invisible one has the focus. The game takes the text
// that settles there, and is passed the keys that do not write.
{
  const input = byId("composer");
  let composing = false;

  input.addEventListener("compositionstart", () => { composing = true; });
  input.addEventListener("compositionend", () => { composing = false; });

  const pass = (event) => gameCanvas().dispatchEvent(new KeyboardEvent(event.type, event));
  input.addEventListener("keyup", pass);
  input.addEventListener("keydown", (event) => {
    const takenByInputMethod = 229; // Safari's Enter that ends a composition has only this sign.
    if (event.isComposing || event.keyCode === takenByInputMethod) return;
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    const erasesUnread = event.key === "Backspace" && input.value !== "";
    const moves = /^(Arrow|Home|End|Enter|Escape|Tab|Backspace|Delete)/.test(event.key) && !erasesUnread;
    if (moves || command && event.key.toLowerCase() === "a") event.preventDefault();
    if (event.defaultPrevented || /^(Shift|Control|Meta)$/.test(event.key)) pass(event);
  });

  // compose is called in each frame, with the place for an input method's own window.
  shunt.compose = (x, y) => {
    if (document.activeElement === gameCanvas()) {
      input.hidden = false;
      Object.assign(input.style, { left: x + "px", top: y + "px" });
      input.focus({ preventScroll: true });
    }
    if (composing) return { settled: "", composing: input.value };
    const settled = input.value;
    if (settled) input.value = "";
    return { settled, composing: "" };
  };

  shunt.stopComposing = () => {
    if (document.activeElement === input) gameCanvas().focus();
    input.hidden = true;
    input.value = "";
  };
}
