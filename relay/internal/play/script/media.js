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

  // audioContext returns the context while there is sound to play. A hidden page
  // draws no frames, so its engine sound would stay at one pitch.
  shunt.audioContext = (sampleRate, muted) => {
    const audible = !muted && !document.hidden;
    // Only "playback" is heard with an iPhone's silent switch on. It may also stop
    // other apps' sound, so a player who has muted the game does not get it.
    const session = navigator.audioSession, type = audible ? "playback" : "ambient";
    if (session && session.type !== type) session.type = type;
    if (!audio && (allowed || navigator.userActivation?.hasBeenActive)) audio = new AudioContext({ sampleRate });
    return audio?.state === "running" && !document.hidden ? audio : null;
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
