// Downloads the game, asks for a name meanwhile, and starts it.
{
  const pollEvery = 250; // ms
  const progressEvery = 100; // ms
  const stalledAfter = 15_000; // ms with no data
  const downloadTries = 3;
  const useTheProgram = "You can also join with the Shunt program, using this same link.";
  const { code, ...client } = byId("game").dataset;

  // A Problem is an error that trying again will not mend.
  class Problem extends Error {
    constructor(title, ...advice) {
      super(advice[0]);
      Object.assign(this, { title, advice });
    }
  }

  shunt.fail = async (title, ...advice) => {
    await shunt.translated;
    byId("problem-title").textContent = translate(title);
    byId("problem-advice").textContent = advice.map(translate).join(" ");
    byId("welcome").hidden = true;
    byId("problem").hidden = byId("loader").hidden = false;
  };

  function showProgress(english, done) {
    const step = translate(english);
    if (byId("step").textContent !== step) byId("step").textContent = step; // A screen reader speaks each change.
    byId("progress").value = done;
  }

  // WebRTC is not checked: without it the game plays over the relay's WebSocket.
  function checkWebAssembly() {
    if (!window.WebAssembly) {
      throw new Problem("This browser has no WebAssembly", "Open the link in a current Chrome, Edge, Firefox or Safari.", useTheProgram);
    }
  }

  // A browser's first WebGL context is slow to make, so the download starts before it.
  async function checkWebGL() {
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl) {
      throw new Problem("This browser has no WebGL 2",
        "Shunt draws with WebGL 2. Turn on graphics acceleration in the browser's settings, or try another browser.", useTheProgram);
    }
    gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  async function awaitBuild() {
    for (;;) {
      const response = await fetch(new URL("client/status", frontPage), { signal: AbortSignal.timeout(stalledAfter) });
      const status = await response.json();
      if (status.problem) throw new Problem("The browser game is not available here", status.problem);
      if (status.wasm) return status;
      if (status.progress > 0) showProgress("The game is being built for browsers. This happens once, and can take a few minutes.", status.progress);
      await sleep(pollEvery);
    }
  }

  function loadScript(src, signal) {
    return new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
      signal.addEventListener("abort", onerror);
    });
  }

  // download gives up when no data arrives for a while, however long the whole takes.
  async function download(status) {
    const stall = new AbortController();
    let timer;
    const restartTimer = () => { clearTimeout(timer); timer = setTimeout(() => stall.abort(), stalledAfter); };
    const count = async (reader) => {
      for (let bytes = 0, shown = -Infinity, chunk; !(chunk = await reader.read()).done;) {
        bytes += chunk.value.length;
        if (performance.now() < shown + progressEvery) continue;
        shown = performance.now();
        restartTimer();
        showProgress("Downloading the game…", bytes / status.size);
      }
    };
    restartTimer();
    const response = await fetch(new URL(status.wasm, frontPage), { signal: stall.signal });
    if (!response.ok) throw new Error(await response.text());
    // Compiling the response itself, and counting a copy, lets the browser cache the compiled code.
    const arrived = Promise.all([count(response.clone().body.getReader()), loadScript(new URL(status.runtime, frontPage), stall.signal)]);
    const [module] = await Promise.all([WebAssembly.compileStreaming(response), arrived.then(() => clearTimeout(timer))]);
    return module;
  }

  // The page names the client if it is built. Each further try asks again, in case the relay was upgraded in between.
  async function load() {
    for (let tries = 1; ; tries++) {
      try {
        const module = await download(tries === 1 && client.wasm ? client : await awaitBuild());
        showProgress("Ready", 1);
        return module;
      } catch (error) {
        if (error instanceof Problem) throw error;
        if (tries === downloadTries) throw new Problem("The game did not arrive", "Check your connection, and that the host is still running Shunt.");
        showProgress("The download stopped. Trying again…", 0);
        await sleep(1000 * tries);
      }
    }
  }

  // A name in the link skips the question, and so does a reload. Following the link again does not.
  async function choosePlayer() {
    const query = new URLSearchParams(location.search), form = byId("name-form");
    const saved = shunt.savedPlayer(), returned = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
    let player = { name: query.get("name") ?? "", watching: query.has("spectate"), nameTyped: false };
    if (!code) return player;
    if (saved && returned && !query.has("name")) {
      player = { ...player, name: String(saved.name), watching: !!saved.watching, sharing: !!saved.sharing };
    } else if (!query.has("name")) {
      byId("name").value ||= saved?.name ?? readStoredJSON("localStorage", "settings.json")?.name ?? "";
      byId("fullscreen").hidden = !document.fullscreenEnabled || !matchMedia("(pointer: coarse)").matches;
      await new Promise((resolve) => form.addEventListener("submit", (event) => resolve(event.preventDefault())));
      if (!byId("fullscreen").hidden && form.elements.fullscreen.checked) shunt.setFullscreen(true);
      player = { ...player, name: byId("name").value.trim(), nameTyped: true };
    }
    form.hidden = true;
    return player;
  }

  // Ebitengine adds its canvas at the end of the page, with no label and first in the tab order.
  shunt.started = () => {
    const canvas = gameCanvas(), focused = document.activeElement === canvas;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", translate("Shunt. The arrow keys move through the menu, and Enter chooses."));
    byId("loader").after(canvas);
    if (focused) canvas.focus();
    byId("loader").hidden = byId("problem").hidden;
  };

  async function play() {
    checkWebAssembly();
    const [module, player] = await Promise.all([load(), choosePlayer(), checkWebGL()]);
    showProgress("Starting…", 1);
    Object.assign(shunt, player, { relay: frontPage.href.replace(/\/$/, ""), code, copy: await shunt.claimCopy() });
    const go = new Go();
    await go.run(await WebAssembly.instantiate(module, go.importObject));
    shunt.wake = shunt.hide = shunt.tabLeaves = null; // They lead into a program that has ended.
    await shunt.translated; // A failure that the game has reported is shown by then.
    if (byId("problem").hidden) throw new Problem("The game has stopped", "Load the page again to carry on.");
  }

  play().catch((error) => shunt.fail(error.title ?? "The game could not start", ...error.advice ?? [error.message]));
}
