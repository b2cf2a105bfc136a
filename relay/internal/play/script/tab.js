// Gives each tab a copy number of its own, which makes it a separate player under the one account.
{
  const copies = 256;
  const lockWait = 2000; // ms for the page before a reload to release its lock
  const leaseRenewal = 10_000; // ms
  const leaseLife = 150_000; // ms: longer than a seat is kept, and than the slowest timer of a hidden tab
  const leaseRace = 100; // ms for a tab that opened at the same moment to write its lease
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";

  // The browser releases a lock however the page ends.
  function takeLock(copy, hadBefore) {
    return new Promise((resolve) => {
      const options = hadBefore && reloaded ? { signal: AbortSignal.timeout(lockWait) } : { ifAvailable: true };
      const hold = (lock) => { resolve(!!lock); return lock && new Promise(() => {}); };
      navigator.locks.request("shunt/copy-" + copy, options, hold)
        .catch((error) => resolve(/^(Timeout|Abort)Error$/.test(error.name) ? false : takeLease(copy, hadBefore)));
    });
  }

  // Plain http has no locks, so a tab keeps writing its id and the time instead.
  async function takeLease(copy, hadBefore) {
    const name = "copy-" + copy;
    const id = String(Math.random());
    const lease = () => (shunt.read(name) ?? "").split(" ");
    const renew = () => shunt.write(name, `${id} ${Date.now()}`);
    if (Math.abs(Date.now() - lease()[1]) < leaseLife && !(hadBefore && reloaded)) return false;
    if (!renew()) return true; // With no storage, each tab has an account of its own.
    await sleep(leaseRace);
    if (lease()[0] !== id) return false;
    const timer = setInterval(renew, leaseRenewal);
    addEventListener("pagehide", () => { clearInterval(timer); shunt.write(name, null); });
    return true;
  }

  // A tab first tries the number that it had before, since its seat belongs to that number.
  shunt.claimCopy = async () => {
    const take = navigator.locks ? takeLock : takeLease;
    const numbers = [...Array(copies).keys()];
    const before = numbers.find((n) => String(n) === readStored("sessionStorage", "copy"));
    for (const copy of before === undefined ? numbers : [before, ...numbers]) {
      if (await take(copy, copy === before)) {
        writeStored("sessionStorage", "copy", copy);
        return copy;
      }
    }
    throw new Error("Shunt is open in too many tabs. Close some.");
  };

  // A page that Back restores from the browser's cache has lost its connections and its number.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
