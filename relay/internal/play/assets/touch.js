// Fingers and the on-screen keyboard.
"use strict";
(() => {
  const bar = document.getElementById("typing");
  const input = bar.querySelector("input");
  const canvas = () => document.querySelector("canvas");

  // A finger stays in the list until the game has seen it once, so that no tap is too quick.
  const mostFingers = 32;
  let fingers = [], serial = 0;
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    addEventListener(type, (event) => {
      if (!(event.target instanceof HTMLCanvasElement)) return;
      for (const { identifier, clientX: x, clientY: y } of event.changedTouches) {
        if (type === "touchstart") fingers = [...fingers.slice(1 - mostFingers), { id: ++serial, identifier, x, y, down: true, seen: false }];
        const finger = fingers.findLast((f) => f.identifier === identifier);
        if (!finger) continue;
        Object.assign(finger, { x, y, down: type === "touchstart" || type === "touchmove" });
      }
    }, { capture: true, passive: true });
  }

  function touches() {
    fingers = fingers.filter((f) => f.down || !f.seen);
    for (const f of fingers) f.seen = true;
    return fingers;
  }

  // The text is typed into a real field, which has the system's own editing. If a
  // browser raises its keyboard only for a tap, the field is there to be tapped.
  function startTyping(text, secret) {
    bar.hidden = false;
    input.type = secret ? "password" : "text";
    input.value = text;
    input.focus();
  }

  function stopTyping() {
    bar.hidden = true;
    canvas().focus();
  }

  bar.addEventListener("submit", (event) => {
    event.preventDefault();
    for (const type of ["keydown", "keyup"]) canvas().dispatchEvent(new KeyboardEvent(type, { key: "Enter", code: "Enter" }));
  });

  const typed = () => ({ text: input.value, dismissed: document.activeElement === canvas() });
  Object.assign(window.shunt ??= {}, { touches, startTyping, stopTyping, typed });
})();
