// The files of this folder are served as one script, in the order that play.go lists.
// This one has what they share. Each of the others is a block that adds its
// functions to window.shunt, where the game calls them.
"use strict";

const byId = (id) => document.getElementById(id);
const gameCanvas = () => document.querySelector("canvas");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The address changes as rooms are joined, so all links are made absolute first.
const frontPage = new URL(byId("game").dataset.root, location);
for (const link of document.querySelectorAll('link[rel=icon], a[href]:not([href=""])')) link.setAttribute("href", link.href);

// readStored and writeStored take "localStorage" or "sessionStorage". Using
// either throws where it is full or turned off. Writing null removes the item.
function readStored(storage, name) {
  try { return window[storage].getItem("shunt/" + name); } catch { return null; }
}

function writeStored(storage, name, value) {
  try {
    if (value === null) window[storage].removeItem("shunt/" + name);
    else window[storage].setItem("shunt/" + name, value);
    return true;
  } catch {
    return false;
  }
}

function readStoredJSON(storage, name) {
  try { return JSON.parse(readStored(storage, name)); } catch { return null; }
}

// showDialog resolves to false if the dialog is cancelled. Unlike prompt(), it does not stop the game.
function showDialog(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    gameCanvas().focus();
    resolve(dialog.returnValue !== "");
  }, { once: true }));
}

window.shunt = {
  read: (name) => readStored("localStorage", name),
  write: (name, text) => writeStored("localStorage", name, text),
  storedNames() {
    try { return Object.keys(localStorage).filter((key) => key.startsWith("shunt/")).map((key) => key.slice("shunt/".length)); } catch { return []; }
  },
  // show is told what the game shows: "title", "menu" or "room". It passes that on as a "show" event.
  show(screen) {
    document.body.dataset.showing = screen;
    document.dispatchEvent(new Event("show"));
  },
};
