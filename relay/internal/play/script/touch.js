// Fingers and the on-screen keyboard.
{
  const form = byId("typing"), input = form.querySelector("input");

  // A finger stays in the list until the game has seen it once, so that no tap is too quick.
  const maxFingers = 32;
  let fingers = [], lastID = 0;
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    addEventListener(type, (event) => {
      if (event.target !== gameCanvas()) return;
      for (const { identifier, clientX: x, clientY: y } of event.changedTouches) {
        if (type === "touchstart") fingers = [...fingers.slice(1 - maxFingers), { id: ++lastID, identifier, seen: false }];
        const finger = fingers.findLast((f) => f.identifier === identifier);
        if (finger) Object.assign(finger, { x, y, down: type === "touchstart" || type === "touchmove" });
      }
    }, { capture: true, passive: true });
  }

  shunt.touches = () => {
    fingers = fingers.filter((f) => f.down || !f.seen);
    for (const f of fingers) f.seen = true;
    return fingers;
  };

  // The text is typed into a real field, which has the system's own editing. If a
  // browser raises its keyboard only for a tap, the field is there to be tapped.
  shunt.startTyping = (text, secret) => {
    form.hidden = false;
    input.type = secret ? "password" : "text";
    input.value = text;
    input.focus();
  };

  shunt.typed = () => ({ text: input.value, dismissed: document.activeElement === gameCanvas() });

  shunt.stopTyping = () => {
    form.hidden = true;
    gameCanvas().focus();
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    for (const type of ["keydown", "keyup"]) gameCanvas().dispatchEvent(new KeyboardEvent(type, { key: "Enter", code: "Enter" }));
  });
}
