// Package link carries unreliable datagrams to one other machine over the best
// path there is. A link works at once over the bridge, a fallback transport that
// the caller supplies: in the game, the relay's WebSocket. It moves to a WebRTC data
// channel when one opens, moves back when that goes quiet, and keeps looking for a better path.
//
// The guest's end makes every choice, because it always hears from the host
// several times a second and so can tell a dead path without a heartbeat. The
// host's end follows.
//
// This is the only package that imports pion/webrtc. It imports nothing else
// of the project.
package link

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

// maxDatagram is the most bytes that one datagram may hold, so that it fits one
// IP packet on every path.
const maxDatagram = 1100

// inboxSize bounds the signals and channel events that wait for a link's
// goroutine. More are dropped, which at worst fails one attempt to connect.
const inboxSize = 128

// Server is a STUN or TURN server.
type Server struct {
	URLs               []string
	Username, Password string
}

// Config wires a link to its owner. The functions are called from several
// goroutines and must not block.
type Config struct {
	// Guest is true at exactly one end of a link.
	Guest bool
	// RelayOnly hides this machine's addresses from the other end.
	RelayOnly bool
	// Loopback keeps all traffic on the loopback interface.
	Loopback bool
	// Servers is asked before each attempt to connect. When asked for fresh
	// credentials it alone may wait a moment, which delays no datagram.
	Servers func(fresh bool) []Server
	// Signal sends a message, in order, to the other end's FromSignal.
	Signal func(message []byte)
	// Bridge sends a datagram to the other end's FromBridge.
	Bridge func(datagram []byte)
	// Receive is given each datagram that arrives, and may keep it.
	Receive func(datagram []byte)
	// Log gets path changes at debug level. It may be nil.
	Log *slog.Logger
}

// Stats counts a link's datagrams and their bytes, without any headers.
type Stats struct {
	BytesIn, BytesOut     uint64
	PacketsIn, PacketsOut uint64
	// Dropped counts datagrams that were too large or met a full send buffer.
	Dropped uint64
}

// A Link is one end of a connection. Its methods are safe for concurrent use,
// and only Wait blocks.
type Link struct {
	config Config
	start  time.Time
	inbox  chan event
	stop   context.CancelFunc
	done   sync.WaitGroup

	reach       reachEstimate
	route       atomic.Pointer[route]
	bridgeHeard atomic.Int64 // a time.Duration since start

	bytesIn, bytesOut, packetsIn, packetsOut, dropped atomic.Uint64
}

// A route says where Send puts datagrams.
type route struct {
	path    Path
	channel *channel // nil for none
	bridge  bool
}

// An event is a signal from the other end, or news from one channel.
type event struct {
	signal  []byte
	channel *channel
	probe   *probe // nil when the channel has just opened or closed
}

// An end is the guest's or the host's half of the logic. The link's goroutine
// owns it.
type end interface {
	onSignal(s signal)
	onProbe(c *channel, p probe)
	poll()
}

// New starts a link, which carries datagrams over the bridge at once.
func New(config Config) *Link {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{config: config, start: time.Now(), inbox: make(chan event, inboxSize), stop: stop}
	l.route.Store(&route{path: WebSocket, bridge: true})
	if config.Guest {
		l.done.Go(func() { l.run(ctx, newGuestEnd(ctx, l), guestPollEvery) })
	} else {
		l.done.Go(func() { l.run(ctx, newHostEnd(ctx, l), hostPollEvery) })
	}
	return l
}

func (l *Link) run(ctx context.Context, e end, every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for ctx.Err() == nil {
		e.poll()
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case ev := <-l.inbox:
			switch {
			case ev.probe != nil:
				e.onProbe(ev.channel, *ev.probe)
			case ev.signal != nil:
				s, err := parseSignal(ev.signal)
				if err != nil {
					l.config.Log.Debug("ignoring a signal", "error", err)
					continue
				}
				e.onSignal(s)
			}
		}
	}
}

// Send sends one datagram, or drops it. The caller may reuse the slice.
func (l *Link) Send(datagram []byte) {
	if len(datagram) == 0 || len(datagram) > maxDatagram {
		l.dropped.Add(1)
		return
	}
	r := l.route.Load()
	if r.bridge {
		l.config.Bridge(datagram)
	}
	if sent := r.channel != nil && r.channel.send(datagram); !sent && !r.bridge {
		l.dropped.Add(1)
		return
	}
	l.packetsOut.Add(1)
	l.bytesOut.Add(uint64(len(datagram)))
}

// FromBridge takes a datagram that the other end gave to its Bridge.
func (l *Link) FromBridge(datagram []byte) {
	l.bridgeHeard.Store(int64(l.now()))
	l.deliver(datagram)
}

// FromSignal takes a message that the other end gave to its Signal.
func (l *Link) FromSignal(message []byte) {
	if len(message) > 0 && len(message) <= maxSignal {
		l.post(event{signal: message})
	}
}

// Path is the path in use.
func (l *Link) Path() Path { return l.route.Load().path }

// Stats returns the totals since New.
func (l *Link) Stats() Stats {
	return Stats{
		BytesIn: l.bytesIn.Load(), BytesOut: l.bytesOut.Load(),
		PacketsIn: l.packetsIn.Load(), PacketsOut: l.packetsOut.Load(),
		Dropped: l.dropped.Load(),
	}
}

// Close starts to shut the link down.
func (l *Link) Close() { l.stop() }

// Wait returns once a closed link has released its sockets and goroutines.
func (l *Link) Wait() { l.done.Wait() }

func (l *Link) deliver(datagram []byte) {
	if len(datagram) == 0 || len(datagram) > maxDatagram {
		l.dropped.Add(1)
		return
	}
	l.packetsIn.Add(1)
	l.bytesIn.Add(uint64(len(datagram)))
	l.config.Receive(datagram)
}

func (l *Link) post(ev event) {
	select {
	case l.inbox <- ev:
	default:
	}
}

func (l *Link) signal(s signal) { l.config.Signal(s.encode()) }

func (l *Link) setRoute(r route) {
	old := l.route.Load()
	if *old == r {
		return
	}
	l.route.Store(&r)
	if old.path != r.path {
		l.config.Log.Debug("path changed", "from", old.path, "to", r.path)
	}
}

func (l *Link) now() time.Duration { return time.Since(l.start) }
