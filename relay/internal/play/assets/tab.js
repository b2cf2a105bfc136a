// This tab as one copy of the game: its storage, its number, its address and its clock.
"use strict";
(() => {
  const copies = 256;
  const lockWait = 2000; // ms for the page before a reload to let go
  const leaseEvery = 10_000; // ms
  const leaseLife = 150_000; // ms: outlasts a seat, and the slowest timer of a hidden tab
  const leaseSettle = 100; // ms for a tab that opened at the same moment to show itself
  const pulseEvery = 4; // ms: a quarter of a tick
  const { root, pulse } = document.getElementById("door").dataset;
  const front = new URL(root, location);
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";

  // Storage throws where it is full or turned off. A null value removes.
  function recall(storage, name) {
    try { return window[storage].getItem("shunt/" + name); } catch { return null; }
  }
  function keep(storage, name, value) {
    try {
      if (value === null) window[storage].removeItem("shunt/" + name);
      else window[storage].setItem("shunt/" + name, value);
      return true;
    } catch {
      return false;
    }
  }

  // The browser releases a lock however the page ends.
  function takeLock(copy, mine) {
    return new Promise((resolve) => {
      const options = mine && reloaded ? { signal: AbortSignal.timeout(lockWait) } : { ifAvailable: true };
      const hold = (lock) => { resolve(!!lock); return lock && new Promise(() => {}); };
      navigator.locks.request("shunt/copy-" + copy, options, hold)
        .catch((error) => resolve(/^(Timeout|Abort)Error$/.test(error.name) ? false : takeLease(copy, mine)));
    });
  }

  // Plain http has no locks, so a tab keeps writing its name and the time instead.
  async function takeLease(copy, mine) {
    const name = "copy-" + copy;
    const tab = String(Math.random());
    const lease = () => (recall("localStorage", name) ?? "").split(" ");
    const renew = () => keep("localStorage", name, `${tab} ${Date.now()}`);
    if (Math.abs(Date.now() - lease()[1]) < leaseLife && !(mine && reloaded)) return false;
    if (!renew()) return true; // With no storage, each tab has an account of its own.
    await new Promise((resolve) => setTimeout(resolve, leaseSettle));
    if (lease()[0] !== tab) return false;
    const timer = setInterval(renew, leaseEvery);
    addEventListener("pagehide", () => { clearInterval(timer); keep("localStorage", name, null); });
    return true;
  }

  // A tab tries the number that it had before, since its seat goes with that.
  async function claimCopy() {
    const take = navigator.locks ? takeLock : takeLease;
    const numbers = [...Array(copies).keys()];
    const before = numbers.find((n) => String(n) === recall("sessionStorage", "copy"));
    for (const copy of before === undefined ? numbers : [before, ...numbers]) {
      if (await take(copy, copy === before)) {
        keep("sessionStorage", "copy", copy);
        return copy;
      }
    }
    throw new Error("Shunt is open in too many tabs. Close some.");
  }

  let inRoom = false;
  const clock = new Worker(pulse);
  const setClock = () => clock.postMessage(inRoom && document.hidden ? pulseEvery : 0);
  clock.onmessage = () => shunt.wake?.();
  document.addEventListener("visibilitychange", setClock);

  // In a room the address is its invite, so that it can be shared and a reload comes back.
  function setRoom(code) {
    const address = new URL(code ? "j/" + code : "", front);
    address.search = location.search;
    address.searchParams.delete("name");
    history.replaceState(null, "", address);
    document.title = code ? `Room ${code} · Shunt` : "Shunt";
    if (code) keep("sessionStorage", "joined-" + code, shunt.name);
    inRoom = !!code;
    setClock();
  }

  // A page that Back brings out of the browser's cache has lost its connections and its number.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  Object.assign(window.shunt ??= {}, {
    claimCopy,
    setRoom,
    nameUsedIn: (code) => recall("sessionStorage", "joined-" + code),
    read: (name) => recall("localStorage", name),
    write: (name, text) => keep("localStorage", name, text),
  });
})();
