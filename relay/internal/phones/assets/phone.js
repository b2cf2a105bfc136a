// The controller's stick, buttons and name.
"use strict";

(() => {
  const stickReach = 50; // pixels
  const stickSlack = 12;
  const fingerSlack = 14; // how far outside a button a finger still presses it
  const directions = 64; // finer steps would send every tremor of a thumb
  const actions = { brake: 2, drift: 4, boost: 8 };
  const byID = (id) => document.getElementById(id);
  const [pad, name, colour, ready, stick, base, knob] =
    ["pad", "name", "colour", "ready", "stick", "base", "knob"].map(byID);

  // Without storage, the seat lasts as long as the page.
  function stored(key, value) {
    try {
      if (value !== undefined) localStorage.setItem("shunt-phone-" + key, value);
      return localStorage.getItem("shunt-phone-" + key);
    } catch {
      return value;
    }
  }
  const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const token = stored("token") || stored("token", randomText());
  const page = randomText();
  let notice = "connecting";
  let unsent = null; // a name that was typed while the connection was down
  name.value = stored("name") || "";

  // The code is in the fragment, which reaches no server's log.
  addEventListener("hashchange", () => location.reload());
  if (location.hash.length < 2) {
    say("codeless");
    return;
  }
  const connection = new Connection(location.hash.slice(1), () => ({ token, page, name: stored("name") || "" }), onMessage, (again) => {
    // A phone that was told why it is kept out dials on, and gets in once the code is shown.
    if (!again && notice === "closed") return;
    say(again ? "lost" : "connecting");
    setSeated(false);
  });

  function say(id) {
    notice = id;
    for (const p of byID("notices").children) p.hidden = p.id !== id;
  }

  function setSeated(seated) {
    pad.classList.toggle("seated", seated);
    byID("buttons").setAttribute("aria-disabled", !seated);
  }

  function rename(text) {
    unsent = connection.send({ rename: text }) ? null : text;
  }

  function onMessage({ status, buzz }) {
    if (buzz) {
      // iPhones do not vibrate for a page, so it flashes as well.
      if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(buzz);
      pad.classList.add("hit");
      setTimeout(() => pad.classList.remove("hit"), buzz);
    }
    if (!status) return;
    say(status.notice);
    setSeated(!!status.colour);
    pad.classList.toggle("ships", !!status.ships);
    pad.style.setProperty("--own", status.colour || "");
    pad.style.setProperty("--on-own", status.ink || "");
    colour.textContent = status.number || "";
    colour.setAttribute("aria-label", `${colour.title} ${colour.textContent}`);
    name.readOnly = !!status.fixedName;
    if (unsent !== null) {
      rename(unsent);
    } else if (status.name && document.activeElement !== name) {
      // A name that the room made up is left out, so that there is nothing to delete before typing.
      name.value = stored("name", status.chosen || "") || status.fixedName ? status.name : "";
    }
    ready.hidden = !status.canReady;
    if (status.notice === "replaced" || status.notice === "removed") connection.stop();
    else if (status.colour) connection.offerChannel();
  }

  name.addEventListener("change", () => rename(stored("name", name.value)));
  name.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && name.blur());
  // A click is not made for a second finger, and the first may be on the stick.
  for (const button of [colour, ready]) {
    button.addEventListener("pointerdown", () => connection.send({ press: button.id }));
    button.addEventListener("click", (event) => event.detail === 0 && connection.send({ press: button.id }));
  }

  const fingers = new Map(); // those on the buttons' side, by pointer
  let thumb = null; // the one on the stick

  function update() {
    const controls = { buttons: 0 };
    for (const [id, bit] of Object.entries(actions)) {
      const box = byID(id).getBoundingClientRect();
      const radius = box.width / 2;
      const held = [...fingers.values()].some(({ x, y }) => Math.hypot(x - box.x - radius, y - box.y - radius) < radius + fingerSlack);
      if (held) controls.buttons |= bit;
      byID(id).classList.toggle("held", held);
    }
    if (thumb && Math.hypot(thumb.dx, thumb.dy) > stickSlack) {
      const step = Math.round((Math.atan2(thumb.dy, thumb.dx) / (2 * Math.PI)) * directions);
      controls.stick = ((step + directions) % directions) + 1;
    }
    if (controls.buttons !== connection.controls.buttons || controls.stick !== connection.controls.stick) connection.setControls(controls);
    const area = stick.getBoundingClientRect();
    base.style.left = thumb ? thumb.x - area.x + "px" : "";
    base.style.top = thumb ? thumb.y - area.y + "px" : "";
    knob.style.transform = thumb ? `translate(${thumb.dx}px, ${thumb.dy}px)` : "";
  }

  pad.addEventListener("pointerdown", ({ target, pointerId, x, y }) => {
    if (target.closest("header")) return;
    name.blur();
    if (!thumb && x < innerWidth / 2) thumb = { pointerId, x, y, dx: 0, dy: 0 };
    else fingers.set(pointerId, { x, y });
    update();
  });
  addEventListener("pointermove", ({ pointerId, x, y }) => {
    if (thumb?.pointerId === pointerId) {
      // The stick follows a thumb that wanders, so that turning back is always a short move.
      const shrink = Math.min(stickReach / Math.hypot(x - thumb.x, y - thumb.y), 1);
      const [dx, dy] = [(x - thumb.x) * shrink, (y - thumb.y) * shrink];
      thumb = { pointerId, x: x - dx, y: y - dy, dx, dy };
    } else if (fingers.has(pointerId)) {
      fingers.set(pointerId, { x, y });
    }
    update();
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, ({ pointerId }) => {
      if (thumb?.pointerId === pointerId) thumb = null;
      fingers.delete(pointerId);
      update();
    });
  }
  stick.addEventListener("contextmenu", (event) => event.preventDefault());
  byID("buttons").addEventListener("contextmenu", (event) => event.preventDefault());

  // Only a page on https may keep the display on.
  const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  stayAwake();
  document.addEventListener("visibilitychange", () => {
    thumb = null;
    fingers.clear();
    update();
    stayAwake();
  });
})();
