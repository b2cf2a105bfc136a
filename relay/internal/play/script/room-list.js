// Keeps the main menu's list of public rooms current.
{
  const refreshEvery = 5000; // ms
  const answerWithin = 8000; // ms
  const maxRows = 100;
  const wideScreen = 1200; // px at which the open list fits beside the menu
  const filter = byId("room-filter"), list = byId("room-list");
  const gameNames = new Map([...filter.elements.mode.options].slice(1).map((option) => [option.value, option.text]));
  let asked = 0, shown = 0; // Requests are numbered, since an old one can end after a new one.

  const setText = (element, text) => { if (element.textContent !== String(text)) element.textContent = text; };

  // A room keeps its row, so that the keyboard's focus and a screen reader keep their place.
  function rowFor(room, rtt) {
    const row = [...list.rows].find((r) => r.dataset.code === room.code) ?? byId("room-row").content.firstElementChild.cloneNode(true);
    const link = row.querySelector("a");
    row.dataset.code = room.code;
    link.href = new URL("j/" + encodeURIComponent(room.code), frontPage);
    link.search = location.search; // A visitor who came with ?relay-only must stay hidden.
    setText(link, room.name || room.code);
    row.querySelector(".lock").hidden = !room.locked;
    setText(row.cells[1], (gameNames.get(room.mode) ?? room.mode) + (room.rules ? ": " + translate(room.rules) : ""));
    setText(row.cells[2], room.capacity ? `${room.players}/${room.capacity}` : room.players);
    setText(row.cells[3], `~${Math.round(rtt + (room.host_ping_ms || 0))} ms`);
    return row;
  }

  // An element loses the focus when it is moved, so the other rows move around the one that has it.
  function showRows(rows) {
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    if (at < 0) {
      if (list.contains(document.activeElement)) byId("rooms").querySelector("summary").focus();
      list.replaceChildren(...rows);
    } else {
      for (const row of [...list.rows]) if (row !== rows[at]) row.remove();
      rows[at].before(...rows.slice(0, at));
      rows[at].after(...rows.slice(at + 1));
    }
    list.closest("table").hidden = rows.length === 0;
  }

  // The browser's own timing leaves out the time that this page spends drawing the game.
  function roundTrip(url) {
    const timing = performance.getEntriesByName(url).pop();
    performance.clearResourceTimings();
    return timing ? timing.responseStart - timing.requestStart : 0;
  }

  async function refresh() {
    if (document.hidden || !byId("relay-panel").getClientRects().length) return;
    const request = ++asked;
    const { q, mode, open } = filter.elements;
    const filtered = q.value.trim() || mode.value || open.checked;
    const url = new URL("api/rooms?" + new URLSearchParams({ q: q.value, mode: mode.value, open: open.checked, limit: maxRows }), frontPage).href;
    const rooms = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(answerWithin) })
      .then((response) => response.ok ? response.json() : null).catch(() => null);
    if (request < shown) return;
    if (shown === 0 && rooms?.length > 0 && innerWidth >= wideScreen) byId("rooms").open = true;
    shown = request;

    const rtt = roundTrip(url);
    showRows((rooms ?? []).map((room) => rowFor(room, rtt)));
    setText(byId("room-count"), !rooms ? translate("offline") : rooms.length < maxRows ? rooms.length : maxRows + "+");
    byId("room-count").classList.toggle("offline", !rooms);
    setText(byId("room-status"), translate(
      !rooms ? "The relay is not answering. Trying again…"
      : rooms.length > 0 ? ""
      : filtered ? "No room matches this search."
      : "None just now. Host one, and make it public."));
  }

  filter.addEventListener("input", refresh);
  filter.addEventListener("submit", (event) => event.preventDefault());
  for (const type of ["show", "visibilitychange"]) document.addEventListener(type, refresh);
  setInterval(refresh, refreshEvery);
  refresh();
}
