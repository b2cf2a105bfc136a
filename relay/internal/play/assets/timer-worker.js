// A worker that sends a message every so many milliseconds, or none for 0.
// Browsers slow a hidden page's timers to one a second, and leave a worker's alone.
"use strict";
let timer;
onmessage = ({ data: every }) => {
  clearInterval(timer);
  if (every > 0) timer = setInterval(() => postMessage(null), every);
};
