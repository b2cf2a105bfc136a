package hub

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/signaltest"
)

const (
	oneWay   = 25 * time.Millisecond
	testGame = 7
)

// rig is a hub and its players in virtual time.
type rig struct {
	t   *testing.T
	cfg Config
	hub atomic.Pointer[Hub]

	mu      sync.Mutex // also guards every player
	players []*player
	events  []Event
	hosts   map[signal.Epoch]signal.Player
}

func inRig(t *testing.T, cfg Config, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, cfg: cfg, hosts: map[signal.Epoch]signal.Player{}}
		r.cfg.Secret = []byte("kept across restarts")
		r.cfg.Record = func(e Event) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.events = append(r.events, e)
		}
		r.start()
		defer func() {
			for _, p := range r.players {
				p.kill()
			}
			r.hub.Load().Close()
			time.Sleep(time.Second) // for lines to deliver their last closes
		}()
		test(r)
	})
}

func (r *rig) start() { r.hub.Store(New(r.cfg)) }

func (r *rig) restart(down time.Duration) {
	r.hub.Load().Close()
	time.Sleep(down)
	r.cfg.Restarted = true
	r.start()
}

func (r *rig) recorded(kind EventKind) []Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.events), func(e Event) bool { return e.Kind != kind })
}

// player stands in for a game: a host sends a heartbeat, and a guest reports
// when it stops.
type player struct {
	*signal.Client
	rig      *rig
	cfg      signal.Config
	addr     netip.Addr
	line     *signaltest.Line
	standing signal.Standing
	direct   bool // it hears a direct host without the relay
	deaf     bool
	frozen   bool
	heard    time.Time
	events   []signal.Event
	stop     func()
}

func (r *rig) player(name string) *player {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := len(r.players) + 1
	p := &player{rig: r, addr: netip.AddrFrom4([4]byte{198, 51, byte(n >> 8), byte(n)}), standing: signal.Standing{HasWorld: true}}
	p.cfg = signal.Config{Relay: "https://relay.test", Identity: signal.NewIdentity(), Name: name, Game: testGame}
	p.setDelay(oneWay)
	r.players = append(r.players, p)
	return p
}

func (p *player) setDelay(d time.Duration) {
	p.line = signaltest.NewLine(d, func(c signal.Conn) { p.rig.hub.Load().Serve(c, Origin{Addr: p.addr, Host: "relay.test"}) })
	p.cfg.Dial = p.line.Dial
}

// serveThrough lets a test meddle with the hub's end of the player's connections.
func (p *player) serveThrough(wrap func(signal.Conn) signal.Conn) {
	p.line = signaltest.NewLine(oneWay, func(c signal.Conn) { p.rig.hub.Load().Serve(wrap(c), Origin{Addr: p.addr}) })
}

func (p *player) open(l signal.Listing) error {
	return p.begin(signal.Open(context.Background(), p.cfg, l))
}

func (p *player) join(code signal.Code) error {
	return p.begin(signal.Join(context.Background(), p.cfg, code))
}

func (p *player) begin(c *signal.Client, err error) error {
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	p.set(func() { p.Client, p.heard, p.stop = c, time.Now(), func() { cancel(); running.Wait() } })
	running.Go(func() {
		ticks := time.NewTicker(50 * time.Millisecond)
		defer ticks.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-c.Ready():
				p.set(p.collect)
			case <-ticks.C:
				p.set(p.tick)
			}
		}
	})
	return nil
}

func (p *player) set(change func()) {
	p.rig.mu.Lock()
	defer p.rig.mu.Unlock()
	change()
}

func (p *player) collect() {
	for !p.frozen {
		e, ok := p.Next()
		if !ok {
			return
		}
		switch e := e.(type) {
		case signal.Datagram:
			if string(e.Data) == "beat" {
				p.hear()
				continue
			}
		case signal.Poll:
			s := p.standing
			s.HearsHost = time.Since(p.heard) < signal.SilenceLimit
			p.Answer(e, s)
		case signal.HostChanged:
			if other, ok := p.rig.hosts[e.Epoch]; ok && other != e.Host {
				p.rig.t.Errorf("epoch %d has two hosts", e.Epoch)
			}
			p.rig.hosts[e.Epoch], p.heard = e.Host, time.Now()
		}
		p.events = append(p.events, e)
	}
}

func (p *player) hear() {
	if !p.deaf {
		p.heard = time.Now()
	}
}

func (p *player) tick() {
	if p.collect(); p.frozen {
		return
	}
	room := p.Room()
	if room.Host != p.Self() {
		if time.Since(p.heard) >= signal.SilenceLimit {
			p.ReportSilence()
		}
		return
	}
	for _, m := range room.Members {
		if m.Player != p.Self() {
			p.Send(m.Player, []byte("beat"))
		}
	}
	for _, other := range p.rig.players {
		if p.direct && other.direct && other.Client != nil && other.Room().Host == p.Self() {
			other.hear()
		}
	}
}

// kill ends the program: its socket closes without a goodbye.
func (p *player) kill() {
	if p.Client != nil {
		p.stop()
		p.Close()
	}
}

func (p *player) leave() {
	p.stop()
	p.Leave()
}

func (p *player) code() signal.Code { return p.Room().Invite.Code }

// room opens a room with that many guests, and lets it settle.
func (r *rig) room(guests int) (host *player, others []*player) {
	r.t.Helper()
	host = r.player("Host")
	r.must(host.open(signal.Listing{}))
	for i := range guests {
		g := r.player(fmt.Sprint("Guest ", i))
		r.must(g.join(host.code()))
		others = append(others, g)
	}
	time.Sleep(time.Second)
	return host, others
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) refused(err error, want signal.Reason) {
	r.t.Helper()
	if got := signal.ReasonOf(err); got != want {
		r.t.Fatalf("got reason %q (%v), want %q", got, err, want)
	}
}

func seen[E signal.Event](p *player) (found []E) {
	p.set(func() {
		for _, e := range p.events {
			if e, ok := e.(E); ok {
				found = append(found, e)
			}
		}
	})
	return found
}

// await returns the player's nth event of a type, counting from 1.
func await[E signal.Event](p *player, n int, within time.Duration) E {
	p.rig.t.Helper()
	p.rig.until(within, fmt.Sprintf("%s gets %T number %d", p.cfg.Name, *new(E), n), func() bool { return len(seen[E](p)) >= n })
	return seen[E](p)[n-1]
}

func (r *rig) until(within time.Duration, what string, done func() bool) {
	r.t.Helper()
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if synctest.Wait(); done() {
			return
		}
		if time.Since(began) >= within {
			r.t.Fatalf("not within %v: %s", within, what)
		}
	}
}

// raw is a connection that has read the challenge, for saying what no client would.
func (p *player) raw() (signal.Conn, []byte) {
	conn, err := p.line.Dial(context.Background(), "")
	p.rig.must(err)
	return conn, p.read(conn).Challenge.Nonce
}

func (p *player) rawHello(hello signal.Hello) (signal.Conn, signal.Message) {
	conn, nonce := p.raw()
	hello.Version, hello.Game = signal.Version, testGame
	hello.Sign(p.cfg.Identity, nonce)
	p.rig.must(conn.Write(signal.Message{Hello: &hello}.Encode()))
	return conn, p.read(conn)
}

func (p *player) read(conn signal.Conn) signal.Message {
	p.rig.t.Helper()
	f, err := conn.Read()
	p.rig.must(err)
	m, err := signal.DecodeMessage(f)
	p.rig.must(err)
	return m
}
