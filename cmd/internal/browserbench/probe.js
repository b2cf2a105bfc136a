// Runs before a page's own scripts. It counts frames, and notes when the room is first drawn.
window.probe = { frames: 0 };
probe.seated = new Promise((resolve) => {
  const request = requestAnimationFrame;
  let last;
  window.requestAnimationFrame = (draw) => request((at) => {
    draw(at);
    if (at !== last) probe.frames++;
    last = at;
    if (document.body.dataset.showing === "room") resolve(performance.now());
  });
});
