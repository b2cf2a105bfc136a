// Keeps the front page's list of public rooms current.
"use strict";
(() => {
  const refreshEvery = 5000; // ms
  const mostRows = 100;
  const $ = (id) => document.getElementById(id);
  const filter = $("room-filter");
  const root = new URL($("door").dataset.root, location); // The address changes as rooms are joined.
  const modes = new Set();
  let latest = 0;

  function row(room, rtt) {
    const tr = document.createElement("tr");
    const link = document.createElement("a");
    link.href = new URL("j/" + encodeURIComponent(room.code), root);
    link.search = location.search; // A visitor who came with ?relay-only must stay hidden.
    link.dir = "auto";
    link.textContent = room.name || room.code;
    const name = tr.insertCell();
    name.append(link);
    if (room.locked) name.append(Object.assign(document.createElement("span"), { className: "lock", textContent: "locked" }));
    tr.insertCell().textContent = room.mode;
    const players = room.capacity ? `${room.players}/${room.capacity}` : room.players;
    for (const text of [players, `~${Math.round(rtt + (room.host_ping_ms || 0))} ms`]) {
      Object.assign(tr.insertCell(), { className: "number", textContent: text });
    }
    return tr;
  }

  async function refresh() {
    if (document.hidden || document.body.dataset.showing === "room") return;
    const mine = ++latest;
    const { q, mode, open } = filter.elements;
    const query = new URLSearchParams({ q: q.value, mode: mode.value, limit: mostRows });
    if (open.checked) query.set("open", "1");
    const url = new URL("api/rooms?" + query, root).href;
    let rooms;
    try {
      rooms = await (await fetch(url, { cache: "no-store" })).json();
    } catch {
      return; // The list stays as it was until the relay answers again.
    }
    if (mine !== latest) return;
    // The browser's own timing leaves out the time that this page spends drawing the game.
    const timing = performance.getEntriesByName(url).pop();
    performance.clearResourceTimings();
    const rtt = timing ? timing.responseStart - timing.requestStart : 0;
    for (const room of rooms) {
      if (room.mode && !modes.has(room.mode)) {
        modes.add(room.mode);
        mode.add(new Option(room.mode, room.mode));
      }
    }
    $("room-list").replaceChildren(...rooms.map((room) => row(room, rtt)));
    $("room-count").textContent = rooms.length < mostRows ? rooms.length : mostRows + "+";
    $("no-rooms").hidden = rooms.length > 0;
    if (mine === 1 && rooms.length > 0 && innerWidth >= 1200) $("rooms").open = true;
  }

  filter.addEventListener("input", refresh);
  filter.addEventListener("submit", (event) => event.preventDefault());
  setInterval(refresh, refreshEvery);
  refresh();
})();
