// Keeps the screen on in a room, tells the game when its tab is hidden, and keeps
// an online room at full speed there.
{
  const wakeEvery = 4; // ms: a quarter of a tick

  document.addEventListener("visibilitychange", () => document.hidden && shunt.hide?.());
  addEventListener("pagehide", () => shunt.hide?.());

  let online = false;
  const worker = new Worker(byId("game").dataset.worker);
  const setTimer = () => worker.postMessage(online && document.hidden ? wakeEvery : 0);
  worker.onmessage = () => shunt.wake?.();
  document.addEventListener("visibilitychange", setTimer);
  shunt.setOnline = (now) => { online = now; setTimer(); };

  // Hiding the page releases the lock. A browser may refuse it to save power,
  // or without a tap, so each tap asks again. Plain http has none.
  let lock = null; // a promise of the lock, or of null
  function setWakeLock() {
    const wanted = document.body.dataset.showing === "room" && !document.hidden;
    if (wanted && !lock) {
      lock = navigator.wakeLock?.request("screen").catch(() => lock = null);
    } else if (!wanted) {
      lock?.then((held) => held?.release());
      lock = null;
    }
  }
  for (const type of ["show", "visibilitychange", "pointerup"]) document.addEventListener(type, setWakeLock);
}
