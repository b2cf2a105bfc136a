// The phone's connection to its screen: a WebSocket through the relay, and a data
// channel for the controls when one opens. docs/phones.md has the messages.
"use strict";

class Connection {
  // All times are in milliseconds.
  static repeatEvery = 100; // between repeats of the controls
  static channelQuiet = 400; // after which the WebSocket carries them too
  static socketQuiet = 5000; // after which the WebSocket is opened again
  static retry = 1000;
  static channelRetry = 10000;

  // hello returns what to say on each new connection, and onMessage gets the screen's messages.
  // onLost is called as a connection is given up, with true if it was never answered.
  constructor(code, hello, onMessage, onLost) {
    Object.assign(this, { code, hello, onMessage, onLost });
    this.controls = {};
    this.sequence = 0;
    this.channelHeard = this.offeredAt = this.socketSent = -Infinity;
    this.connect();
    this.timer = setInterval(() => this.tick(), Connection.repeatEvery);
  }

  connect() {
    this.socket?.close();
    const socket = (this.socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/[?#].*/, "") + "/ws"));
    this.heard = this.dialled = performance.now();
    this.answered = false;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      socket.send(JSON.stringify({ code: this.code }));
      this.send({ hello: this.hello() });
    };
    socket.onmessage = ({ data }) => {
      if (socket !== this.socket) return;
      this.heard = performance.now();
      this.answered = true;
      const message = JSON.parse(new TextDecoder().decode(data));
      if (message.signal) this.takeSignal(message.signal);
      else this.onMessage(message);
    };
  }

  stop() {
    clearInterval(this.timer);
    this.socket.close();
    this.peer?.close();
  }

  send(message) {
    if (this.socket.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    this.socketSent = performance.now();
    return true;
  }

  get direct() {
    return this.channel?.readyState === "open" && performance.now() - this.channelHeard < Connection.channelQuiet;
  }

  // Each message holds all of the controls, so a lost one is replaced by the next.
  setControls(controls) {
    this.controls = controls;
    const message = { controls: { ...controls, sequence: ++this.sequence } };
    if (this.channel?.readyState === "open") this.channel.send(new TextEncoder().encode(JSON.stringify(message)));
    const keepAlive = performance.now() - this.socketSent > 2000;
    if ((!this.direct || keepAlive) && this.socket.bufferedAmount < 1024) this.send(message);
  }

  tick() {
    if (document.hidden) return;
    const now = performance.now();
    const closed = this.socket.readyState > WebSocket.OPEN;
    if ((closed && now - this.dialled > Connection.retry) || now - this.heard > Connection.socketQuiet) {
      if (!this.direct) this.onLost(!this.answered);
      this.connect();
    }
    this.setControls(this.controls);
    // The screen answers each probe, which shows that the channel works both ways.
    if (this.channel?.readyState === "open") this.channel.send('{"choice":1,"path":1}');
  }

  // offerChannel is called while the screen knows this phone.
  async offerChannel() {
    if (this.direct || this.refused || !window.RTCPeerConnection || performance.now() - this.offeredAt < Connection.channelRetry) return;
    this.offeredAt = performance.now();
    this.peer?.close();
    const peer = (this.peer = new RTCPeerConnection());
    const run = (this.run = crypto.getRandomValues(new Uint32Array(1))[0]);
    const signal = (kind, text) => this.send({ signal: { kind, run, channel: 1, beat: 5, text } });
    this.channel = peer.createDataChannel("shunt", { ordered: false, maxRetransmits: 1, negotiated: true, id: 0 });
    this.channel.onmessage = () => (this.channelHeard = performance.now());
    peer.onicecandidate = ({ candidate }) => candidate?.candidate && signal("candidate", candidate.candidate);
    const offer = await peer.createOffer();
    signal("offer", offer.sdp);
    await peer.setLocalDescription(offer);
  }

  takeSignal({ kind, run, text }) {
    if (run !== this.run) return;
    const ignore = () => {}; // the WebSocket goes on working
    if (kind === "answer") this.peer.setRemoteDescription({ type: "answer", sdp: text }).catch(ignore);
    if (kind === "candidate") this.peer.addIceCandidate({ candidate: text, sdpMLineIndex: 0 }).catch(ignore);
    if (kind === "hidden") this.refused = true;
  }
}
