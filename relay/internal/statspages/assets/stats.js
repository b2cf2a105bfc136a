// Keeps a statistics or profile page current by fetching it again. The page works without this script too.
"use strict";
(() => {
  const refreshEvery = 2000; // ms
  const answerWithin = 4000; // ms
  const statusTexts = { live: "Live", paused: "Paused while text is selected", offline: "The relay does not answer" };
  const main = document.querySelector("main");
  let latestRequest = 0;

  function showStatus(root, status) {
    const element = root.querySelector("#status");
    if (element && element.className !== status) Object.assign(element, { className: status, textContent: statusTexts[status], hidden: false });
  }

  function showLocalTimes(root) {
    for (const element of root.querySelectorAll("[data-time]")) {
      const local = new Date(element.dataset.time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
      element.textContent = element.textContent.replace(/^\d\d:\d\d UTC/, local);
    }
  }

  // Nodes with the same key stand for the same thing before and after a refresh. A row has the key of its player.
  function keyOf(node) {
    const link = node.matches?.("tr, li") ? node.querySelector("a") : node;
    return [node.nodeName, node.id, link?.getAttribute?.("href")].join(" ");
  }

  // Makes node equal to fresh. It reuses what nodes it can, so that they keep the focus and screen readers their place.
  function update(node, fresh) {
    if (node.isEqualNode(fresh)) return;
    if (node.nodeType === Node.TEXT_NODE) {
      node.data = fresh.data;
      return;
    }
    for (const name of node.getAttributeNames()) {
      if (!["open", "tabindex"].includes(name) && !fresh.hasAttribute(name)) node.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) node.setAttribute(name, value);
    const unused = [...node.childNodes];
    const children = [...fresh.childNodes].map((child) => {
      const key = keyOf(child);
      const i = unused.findIndex((old) => keyOf(old) === key);
      if (i < 0) return child;
      update(unused[i], child);
      return unused.splice(i, 1)[0];
    });
    for (const old of unused) old.remove();
    children.forEach((child, i) => {
      if (node.childNodes[i] !== child) node.insertBefore(child, node.childNodes[i] ?? null);
    });
  }

  // A node loses the focus when it is moved. If it has gone, its section takes the focus, so that Tab goes on from there.
  function keepingFocus(change) {
    const focused = document.activeElement;
    const section = focused.closest("section");
    change();
    if (document.activeElement === focused) return;
    const next = [focused, section, main].find((element) => element?.isConnected);
    if (next !== focused) next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }

  // Returns null if the relay gave no page. A profile that has been deleted gives a page with status 404.
  async function fetchPage() {
    try {
      const answer = await fetch(location.href, { cache: "no-store", signal: AbortSignal.timeout(answerWithin) });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      return (answer.ok || answer.status === 404) && page.querySelector("main") ? page : null;
    } catch {
      return null;
    }
  }

  async function refresh() {
    const request = ++latestRequest;
    const page = await fetchPage();
    if (request !== latestRequest) return;
    showStatus(page ?? document, page ? "live" : "offline");
    if (!page) return;
    showLocalTimes(page);
    update(document.head, page.head);
    keepingFocus(() => update(main, page.querySelector("main")));
  }

  async function keepRefreshing() {
    if (!getSelection().isCollapsed) showStatus(document, "paused");
    else if (!document.hidden) await refresh();
    setTimeout(keepRefreshing, refreshEvery);
  }

  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  document.addEventListener("click", (event) => {
    const range = event.target.closest(".ranges a");
    if (!range || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.replaceState(null, "", range.href);
    refresh();
  });
  showLocalTimes(document);
  showStatus(document, "live");
  setTimeout(keepRefreshing, refreshEvery);
})();
