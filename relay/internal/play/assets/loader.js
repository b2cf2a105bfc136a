// Fetches the game, asks for a name meanwhile, and starts it. The game reads window.shunt.
"use strict";
(() => {
  const pollEvery = 250; // ms
  const downloadTries = 3;
  const useTheProgram = " You can also join with the Shunt program, using this same link.";
  const $ = (id) => document.getElementById(id);
  const door = $("door");
  const root = new URL(door.dataset.root, location);
  const code = door.dataset.code;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  class Problem extends Error {
    constructor(title, advice) {
      super(advice);
      this.title = title;
    }
  }

  function fail(title, advice) {
    $("problem-title").textContent = title;
    $("problem-advice").textContent = advice;
    $("welcome").hidden = true;
    $("problem").hidden = door.hidden = false;
  }

  function show(step, done) {
    $("step").textContent = step;
    $("progress").value = done;
  }

  // Storage throws where the user has turned it off; the game then only forgets.
  function recall(storage, key) {
    try { return window[storage].getItem(key); } catch { return null; }
  }
  function remember(storage, key, value) {
    try { window[storage].setItem(key, value); } catch { /* forgotten */ }
  }

  function checkBrowser() {
    if (!window.WebAssembly) {
      throw new Problem("This browser has no WebAssembly", "Open the link in a current Chrome, Edge, Firefox or Safari." + useTheProgram);
    }
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl) {
      throw new Problem("This browser has no WebGL 2",
        "Shunt draws with WebGL 2. Turn on graphics acceleration in the browser's settings, or try another browser." + useTheProgram);
    }
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    if (!window.RTCPeerConnection) {
      throw new Problem("This browser has no WebRTC",
        "Shunt reaches other players by WebRTC. A privacy setting or extension may have turned it off: allow it for this page, or try another browser." + useTheProgram);
    }
  }

  async function awaitBuild() {
    for (;;) {
      const status = await (await fetch(new URL("client/status", root))).json();
      if (status.problem) throw new Problem("The browser game is not available here", status.problem);
      if (status.wasm) return status;
      if (status.progress > 0) show("The relay is building the game. This happens once, and can take a few minutes.", status.progress);
      await pause(pollEvery);
    }
  }

  function loadScript(src) {
    return new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
  }

  async function download(status) {
    const response = await fetch(new URL(status.wasm, root));
    if (!response.ok) throw new Error(await response.text());
    // Compiling the response itself, and counting a copy, lets the browser cache the compiled code.
    const count = async (reader) => {
      for (let bytes = 0, chunk; !(chunk = await reader.read()).done; ) {
        bytes += chunk.value.length;
        show("Downloading the game…", bytes / status.size);
      }
    };
    const copy = response.clone().body.getReader();
    const [module] = await Promise.all([WebAssembly.compileStreaming(response), count(copy), loadScript(new URL(status.runtime, root))]);
    return module;
  }

  // A second try asks for the status again, in case the relay was upgraded in between.
  async function load() {
    for (let tries = 1; ; tries++) {
      try {
        const module = await download(await awaitBuild());
        show("Ready", 1);
        return module;
      } catch (error) {
        if (error instanceof Problem) throw error;
        if (tries === downloadTries) throw new Problem("The game did not arrive", "Check your connection, and that the host is still running Shunt.");
        await pause(1000 * tries);
      }
    }
  }

  // A name in the link, or a reload of a tab that has joined, skips the question.
  async function askName() {
    const given = new URLSearchParams(location.search).get("name");
    if (!code) return given ?? "";
    const form = $("who");
    let name = recall("sessionStorage", "shunt.joined." + code) ?? given;
    if (name === null) {
      $("name").value = recall("localStorage", "shunt.name") ?? "";
      await new Promise((resolve) => form.addEventListener("submit", (event) => resolve(event.preventDefault())));
      name = $("name").value.trim();
      remember("localStorage", "shunt.name", name);
    }
    form.hidden = true;
    remember("sessionStorage", "shunt.joined." + code, name);
    return name;
  }

  async function play() {
    checkBrowser();
    const [module, name] = await Promise.all([load(), askName()]);
    window.shunt = {
      relay: root.href.replace(/\/$/, ""),
      code,
      name,
      fail,
      playing: (on) => document.body.classList.toggle("playing", on),
    };
    const go = new Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    door.hidden = true;
    await go.run(instance);
    if ($("problem").hidden) throw new Problem("The game has stopped", "Load the page again to carry on.");
  }

  play().catch((error) => fail(error.title ?? "The game could not start", error.message));
})();
