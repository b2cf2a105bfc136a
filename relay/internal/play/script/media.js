// Sound and full screen, which a page may start only after a tap or a key.
{
  let audio = null, allowed = false;
  // Phones also suspend sound for a call, so each tap tries again.
  for (const type of ["touchend", "mousedown", "keydown"]) {
    addEventListener(type, () => {
      allowed = true;
      if (audio && audio.state !== "running") audio.resume();
    }, { capture: true });
  }

  // soundClock returns the device's time while there is sound to play. A hidden page
  // draws no frames, so its engine sound would stay at one pitch.
  shunt.soundClock = (sampleRate, muted) => {
    const audible = !muted && !document.hidden;
    // Only "playback" is heard with an iPhone's silent switch on. It may also stop
    // other apps' sound, so a player who has muted the game does not get it.
    const session = navigator.audioSession, type = audible ? "playback" : "ambient";
    if (session && session.type !== type) session.type = type;
    if (!audio && (allowed || navigator.userActivation?.hasBeenActive)) audio = new AudioContext({ sampleRate });
    return audio?.state === "running" && !document.hidden ? audio.currentTime : null;
  };

  // Buffers are slow to make, so each is used again, once more chunks have followed it than the game ever queues.
  const buffers = [], keptBuffers = 16;

  // queueSound plays a chunk of stereo float32 frames at a time of that clock. All chunks have one size.
  shunt.queueSound = (bytes, at) => {
    const samples = new Float32Array(bytes.buffer);
    const buffer = buffers.length < keptBuffers ? audio.createBuffer(2, samples.length / 2, audio.sampleRate) : buffers.shift();
    buffers.push(buffer);
    const left = buffer.getChannelData(0), right = buffer.getChannelData(1);
    for (let i = 0; i < left.length; i++) {
      left[i] = samples[2 * i];
      right[i] = samples[2 * i + 1];
    }
    const source = audio.createBufferSource();
    source.buffer = buffer;
    source.connect(audio.destination);
    source.start(at);
  };

  // The whole page goes full screen, not just the canvas, so that the typing field still shows.
  let changingTo = null;
  shunt.isFullscreen = () => changingTo ?? !!document.fullscreenElement;
  shunt.setFullscreen = (on) => {
    if (!document.fullscreenEnabled) return false;
    changingTo = on;
    const done = () => { changingTo = null; };
    (on ? document.documentElement.requestFullscreen({ navigationUI: "hide" }) : document.exitFullscreen()).then(done, done);
    return true;
  };
}
