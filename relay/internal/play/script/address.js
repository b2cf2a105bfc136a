// Keeps a room's invite in the address bar, so that it can be shared, and
// remembers who this tab is in that room, so that a reload returns as the same player.
{
  let code = byId("game").dataset.code;
  let player = null; // { name, watching, sharing }
  let wasInRoom = false;

  function savePlayer() {
    if (!code || !player) return;
    writeStored("sessionStorage", "player-" + code, JSON.stringify(player));
    // A name in the address would override the saved one, and be shared with the invite.
    const address = new URL(location);
    if (!address.searchParams.has("name")) return;
    address.searchParams.delete("name");
    history.replaceState(null, "", address);
  }

  shunt.savedPlayer = () => readStoredJSON("sessionStorage", "player-" + code);

  // With the room's state, a tab that was alone in it hosts it again.
  shunt.saveRoom = (text) => writeStored("sessionStorage", "room", text);
  shunt.loadRoom = () => readStored("sessionStorage", "room") ?? "";

  shunt.setPlayer = (name, watching, sharing) => {
    player = { name, watching, sharing };
    savePlayer();
  };

  shunt.setRoom = (newCode) => {
    code = newCode;
    history.replaceState(null, "", new URL((code && "j/" + code) + location.search, frontPage));
    document.title = code ? `Room ${code} · Shunt` : "Shunt";
    savePlayer();
  };

  // Only leaving a room removes its invite. A player who was refused may go to
  // the settings, for a name or a recovery code, and then reload.
  document.addEventListener("show", () => {
    const inRoom = document.body.dataset.showing === "room";
    if (wasInRoom && !inRoom) shunt.setRoom("");
    wasInRoom = inRoom;
  });
}
