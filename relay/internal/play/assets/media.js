// Sound and full screen, which a page may start only after a tap or a key.
"use strict";
(() => {
  let device = null, allowed = false;
  // Phones also suspend sound for a call, so each tap tries again.
  for (const type of ["touchend", "mousedown", "keydown"]) {
    addEventListener(type, () => {
      allowed = true;
      if (device && device.state !== "running") device.resume();
    }, { capture: true });
  }

  // speaker returns the sound device while it plays. A hidden page draws no
  // frames, so its engine would drone on at one pitch.
  function speaker(sampleRate) {
    if (!device && (allowed || navigator.userActivation?.hasBeenActive)) device = new AudioContext({ sampleRate });
    return device?.state === "running" && !document.hidden ? device : null;
  }

  // The whole page goes full screen, not just the canvas, so that the typing field still shows.
  let wanted = null; // while a change is under way
  const isFullscreen = () => wanted ?? !!document.fullscreenElement;
  function setFullscreen(on) {
    if (!document.fullscreenEnabled) return false;
    wanted = on;
    const settle = () => { wanted = null; };
    (on ? document.documentElement.requestFullscreen({ navigationUI: "hide" }) : document.exitFullscreen()).then(settle, settle);
    return true;
  }

  Object.assign(window.shunt ??= {}, { speaker, isFullscreen, setFullscreen });
})();
