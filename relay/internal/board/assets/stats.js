// Keeps a statistics page current by fetching it again. It works without this, too.
"use strict";
(() => {
  const refreshEvery = 2000; // ms
  let latest = 0;
  let shown = "";

  // Charts are labelled in UTC until the browser's own zone is known. Days stay UTC days.
  function localise(root) {
    for (const time of root.querySelectorAll(".times time")) {
      if (time.textContent.includes(":")) {
        time.textContent = new Date(time.dateTime).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
      }
    }
  }

  async function refresh() {
    const mine = ++latest;
    const text = await fetch(location.href, { cache: "no-store" }).then((answer) => answer.text()).catch(() => "");
    if (mine !== latest) return;
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("live");
    document.body.classList.toggle("offline", !fresh);
    if (!fresh || text === shown) return;
    shown = text;
    const focused = document.activeElement?.getAttribute("href");
    localise(fresh);
    document.getElementById("live").replaceWith(fresh);
    [...fresh.querySelectorAll("a")].find((a) => a.getAttribute("href") === focused)?.focus({ preventScroll: true });
  }

  async function keepFresh() {
    if (!document.hidden && getSelection().isCollapsed) await refresh();
    setTimeout(keepFresh, refreshEvery);
  }

  document.addEventListener("click", (event) => {
    const range = event.target.closest(".ranges a");
    if (!range || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.replaceState(null, "", range.href);
    refresh();
  });
  localise(document);
  setTimeout(keepFresh, refreshEvery);
})();
