package session

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
	"github.com/shunt/shunt/signal/signaltest"
)

// A testNetwork is real sessions and a real hub, joined by lines in memory, to run
// under synctest. Only WebRTC is replaced.
type testNetwork struct {
	t   *testing.T
	hub *hub.Hub
	// observe and sniff, if set, see every living machine's events and datagrams.
	observe func(*machine, Event)
	sniff   func(from *machine, toGuest bool, datagram []byte)

	mu       sync.Mutex
	random   *rand.Rand
	jitter   time.Duration // the most that a direct path adds to a datagram
	machines []*machine
	links    map[[2]signal.Player]*fakeLink
}

func newTestNetwork(t *testing.T, seed uint64) *testNetwork {
	w := &testNetwork{t: t, hub: hub.New(hub.Config{}), random: rand.New(rand.NewPCG(seed, 1)), links: map[[2]signal.Player]*fakeLink{}}
	w.jitter = 40 * time.Millisecond
	t.Cleanup(func() {
		for _, m := range w.machines {
			m.Leave()
		}
		for _, m := range w.machines {
			<-m.Done()
		}
		w.hub.Close()
		time.Sleep(time.Minute) // for the hub's ends of dead lines to time out
	})
	return w
}

// A home is where a machine stands.
type home struct {
	name   string
	delay  time.Duration
	direct bool // two such homes need no relay
	loss   float64
	lag    time.Duration // as --lag
	device signal.Device
}

// A machine is one run of the game.
type machine struct {
	*Session
	home
	player    signal.Player
	line      *signaltest.Line
	cut, dead atomic.Bool
	signals   atomic.Int32 // link signals received

	mu    sync.Mutex
	conns []signal.Conn
}

func identityOf(name string) signal.Identity {
	var seed [32]byte
	copy(seed[:], name)
	return signal.IdentityFromSeed(seed)
}

// useHub replaces the hub.
func (w *testNetwork) useHub(config hub.Config) {
	w.hub.Close()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hub = hub.New(config)
}

func (w *testNetwork) boot(h home, start func(Launcher, Options) *Session) *machine {
	identity := identityOf(h.name)
	m := &machine{home: h, player: identity.Player()}
	m.line = signaltest.NewLine(h.delay, func(c signal.Conn) {
		w.mu.Lock()
		relay := w.hub
		w.mu.Unlock()
		relay.Serve(c, hub.Origin{})
	})
	w.machines = append(w.machines, m)
	m.Session = start(Launcher{
		Identity: func() signal.Identity { return identity }, Dial: m.dial, Lag: h.lag, device: h.device,
		Observe: func(e Event) {
			if w.observe != nil && !m.dead.Load() {
				w.observe(m, e)
			}
		},
		newLink: func(from, to signal.Player, config link.Config) transport {
			l := &fakeLink{network: w, machine: m, back: [2]signal.Player{to, from}, config: config}
			if !m.dead.Load() {
				w.mu.Lock()
				w.links[[2]signal.Player{from, to}] = l
				w.mu.Unlock()
			}
			if config.Guest {
				config.Signal([]byte("offer"))
			}
			return l
		},
	}, Options{Name: h.name, Sit: room.Solo(0), Relay: "relay.test"})
	return m
}

// host opens a room, whose host is called ada.
func (w *testNetwork) host(change func(*Options)) *machine {
	m := w.boot(home{name: "ada", delay: 25 * time.Millisecond}, func(l Launcher, o Options) *Session {
		if change != nil {
			change(&o)
		}
		return l.Host(o)
	})
	w.until("ada hosting", m.in(Playing))
	return m
}

// tryJoin returns once a guest has either got in or been turned away.
func (w *testNetwork) tryJoin(h home, host *machine, change func(*Options)) *machine {
	m := w.boot(h, func(l Launcher, o Options) *Session {
		if change != nil {
			change(&o)
		}
		return l.Join(host.State().Invite.String(), o)
	})
	w.until(h.name+" answered", func() bool { return m.State().Phase != Connecting })
	return m
}

func (w *testNetwork) join(name string, host *machine) *machine {
	w.t.Helper()
	m := w.tryJoin(home{name: name, delay: 25 * time.Millisecond}, host, nil)
	w.until(name+" playing", m.in(Playing))
	return m
}

// until returns how much virtual time passed before done held.
func (w *testNetwork) until(what string, done func() bool) time.Duration {
	w.t.Helper()
	began := time.Now()
	for !done() {
		if time.Since(began) > 3*time.Minute {
			w.t.Fatalf("never saw %s", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
	return time.Since(began)
}

func (m *machine) in(phase Phase) func() bool { return func() bool { return m.State().Phase == phase } }

func (m *machine) view() *peer.View {
	var v peer.View
	m.View(&v)
	return &v
}

func (m *machine) dial(ctx context.Context, url string) (signal.Conn, error) {
	conn, err := m.line.Dial(ctx, url)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.dead.Load() {
		return nil, errors.Join(errors.New("dead"), conn.Close())
	}
	m.conns = append(m.conns, conn)
	return conn, nil
}

func (m *machine) setCut(cut bool) {
	if m.cut.Store(cut); cut {
		m.line.Cut()
	} else {
		m.line.Restore()
	}
}

// kill closes the machine's sockets with no goodbye, as its system would.
func (m *machine) kill() {
	m.dead.Store(true)
	m.closeConns()
	m.Leave()
}

func (m *machine) closeConns() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, conn := range m.conns {
		_ = conn.Close()
	}
}

// A fakeLink is a link whose direct path loses, doubles and reorders datagrams.
type fakeLink struct {
	network *testNetwork
	machine *machine
	back    [2]signal.Player
	config  link.Config
	closed  atomic.Bool
}

func (l *fakeLink) Send(datagram []byte) {
	w, from := l.network, l.machine
	if from.dead.Load() {
		return
	}
	if w.sniff != nil && datagram[0] < echoDatagram {
		w.sniff(from, !l.config.Guest, datagram)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	other := w.links[l.back]
	if other == nil || other.closed.Load() || !from.direct || !other.machine.direct {
		l.config.Bridge(datagram)
		return
	}
	copies := 1
	if roll := w.random.Float64(); roll < from.loss+other.machine.loss || from.cut.Load() {
		copies = 0
	} else if roll > 0.98 {
		copies = 2
	}
	for range copies {
		data, jitter := bytes.Clone(datagram), time.Duration(w.random.Int64N(int64(w.jitter)))
		time.AfterFunc(from.delay+other.machine.delay+jitter, func() {
			if !other.machine.cut.Load() {
				other.config.Receive(data)
			}
		})
	}
}

func (l *fakeLink) Path() link.Path {
	l.network.mu.Lock()
	defer l.network.mu.Unlock()
	if other := l.network.links[l.back]; other != nil && !other.closed.Load() && l.machine.direct && other.machine.direct {
		return link.Direct
	}
	return link.WebSocket
}

func (l *fakeLink) FromBridge(datagram []byte) { l.config.Receive(datagram) }
func (l *fakeLink) FromSignal([]byte)          { l.machine.signals.Add(1) }
func (l *fakeLink) Reach() link.Reach          { return link.Unknown }
func (l *fakeLink) Stats() link.Stats          { return link.Stats{} }
func (l *fakeLink) Close()                     { l.closed.Store(true) }
func (l *fakeLink) Wait()                      {}
