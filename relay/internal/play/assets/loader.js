// Fetches the game, asks for a name meanwhile, and starts it. The game reads window.shunt,
// to which each of the page's scripts adds its part.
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
      if (status.progress > 0) show("The game is being built for browsers. This happens once, and can take a few minutes.", status.progress);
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

  function savedName() {
    try { return String(JSON.parse(shunt.read("settings.json")).name ?? ""); } catch { return ""; }
  }

  // A name in the link, or a reload of a tab that has joined, skips the question.
  async function askName() {
    const given = (code ? shunt.nameUsedIn(code) : null) ?? new URLSearchParams(location.search).get("name");
    if (!code) return { name: given ?? "", nameTyped: false };
    const form = $("who");
    if (given === null) {
      $("name").value ||= savedName();
      $("fill").hidden = !document.fullscreenEnabled || !matchMedia("(pointer: coarse)").matches;
      await new Promise((resolve) => form.addEventListener("submit", (event) => resolve(event.preventDefault())));
      if (!$("fill").hidden && form.elements.fill.checked) shunt.setFullscreen(true);
    }
    form.hidden = true;
    return { name: given ?? $("name").value.trim(), nameTyped: given === null };
  }

  async function play() {
    checkBrowser();
    const [module, who] = await Promise.all([load(), askName()]);
    show("Starting…", 1);
    Object.assign(shunt, who, {
      relay: root.href.replace(/\/$/, ""),
      code,
      copy: await shunt.claimCopy(),
      fail,
      started: () => { door.hidden = $("problem").hidden; },
      show: (screen) => { document.body.dataset.showing = screen; },
    });
    const go = new Go();
    await go.run(await WebAssembly.instantiate(module, go.importObject));
    shunt.wake = null;
    if ($("problem").hidden) throw new Problem("The game has stopped", "Load the page again to carry on.");
  }

  // The address changes as rooms are joined, which must not move the page's links.
  for (const link of document.querySelectorAll('link[rel=icon], a[href]:not([href=""])')) link.setAttribute("href", link.href);
  play().catch((error) => fail(error.title ?? "The game could not start", error.message));
})();
