// Package phone is the screen's end of the phones that serve as controllers. It
// meets them at a relay, and draws nothing. docs/phones.md has the protocol.
package phone

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	// admitFor is how long after the code was last shown a new phone is let in.
	// So a photo or a stream of the screen is soon of no use.
	admitFor = 2 * time.Minute
	// maxKnown is the phones remembered. To make room, the one that is longest gone is forgotten.
	maxKnown = 16
	// maxQueued bounds the messages that wait for the relay. More are dropped.
	maxQueued = 128
	// idSize is the bytes of the phone's number that start each message. Number 0 is the relay.
	idSize = 4

	pingEvery    = time.Second
	relayTimeout = 8 * time.Second
	redialAfter  = time.Second
)

// Config says where a screen meets its phones.
type Config struct {
	// Relay is the base URL to dial.
	Relay string
	Dial  func(ctx context.Context, url string) (signal.Conn, error)
	// NoChannel keeps phones on the WebSocket, so that they do not learn this machine's address.
	NoChannel bool
}

// A Screen takes phones until its context ends. Its methods never block.
type Screen struct {
	cfg    Config
	secret string
	done   chan struct{}

	mu         sync.Mutex
	link       string
	err        error
	loopback   bool
	admitUntil time.Time
	phones     []*Phone
	queue      chan []byte // to the relay; nil while there is no connection
}

// Open connects to the relay, and again whenever the connection is lost.
func Open(ctx context.Context, cfg Config) *Screen {
	s := &Screen{cfg: cfg, secret: rand.Text(), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		for ctx.Err() == nil {
			s.disconnect(s.serve(ctx))
			select {
			case <-ctx.Done():
			case <-time.After(redialAfter):
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		for len(s.phones) > 0 {
			s.forget(s.phones[0])
		}
	}()
	return s
}

// Done is closed once the screen has stopped.
func (s *Screen) Done() <-chan struct{} { return s.done }

// Invite returns the link to show to phones, and lets new ones in for a while.
// The link is empty while the relay is not reached, and err then may say why.
func (s *Screen) Invite() (link string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.admitUntil = time.Now().Add(admitFor)
	return s.link, s.err
}

// OnLoopback reports whether the link works only on this machine.
func (s *Screen) OnLoopback() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loopback
}

// Phones lists those that should have a seat, in the order that they first came.
func (s *Screen) Phones() []*Phone {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.phones), func(p *Phone) bool { return time.Since(p.heard) > goneAfter })
}

func (s *Screen) serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(relayTimeout, cancel)
	defer watchdog.Stop()
	conn, err := s.cfg.Dial(ctx, "ws"+strings.TrimPrefix(s.cfg.Relay, "http")+"/phone/ws")
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // this ends the reads and writes
	queue := make(chan []byte, maxQueued)
	queue <- []byte(`{"secret":"` + s.secret + `"}`)
	s.mu.Lock()
	s.queue = queue
	s.mu.Unlock()
	go s.write(ctx, conn, queue)
	for {
		message, err := conn.Read()
		if err != nil {
			return err
		}
		if watchdog.Reset(relayTimeout); len(message) > idSize {
			s.receive(binary.BigEndian.Uint32(message), message[idSize:])
		}
	}
}

func (s *Screen) write(ctx context.Context, conn signal.Conn, queue <-chan []byte) {
	ticker := time.NewTicker(pingEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case message := <-queue:
			_ = conn.Write(message) // the reader sees the failure too
		case <-ticker.C:
			s.keepAlive()
		}
	}
}

func (s *Screen) keepAlive() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enqueue(make([]byte, idSize))
	for _, p := range s.phones {
		if time.Since(p.shownAt) >= statusEvery && time.Since(p.heard) < asleepAfter {
			p.sendStatus()
		}
	}
}

// disconnect keeps the phones, whose data channels may still work.
func (s *Screen) disconnect(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.link, s.err, s.queue = "", err, nil
	for _, p := range s.phones {
		p.id = 0
	}
}

func (s *Screen) receive(id uint32, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id == 0 {
		s.takeWelcome(data)
		return
	}
	m, known := parse(data), slices.IndexFunc(s.phones, func(p *Phone) bool { return p.id == id })
	if known >= 0 {
		s.phones[known].take(m)
	} else if m.Hello != nil {
		s.greet(id, *m.Hello)
	}
}

func (s *Screen) takeWelcome(data []byte) {
	var welcome struct{ Code, Base string }
	if json.Unmarshal(data, &welcome) != nil {
		return
	}
	base, err := url.Parse(cmp.Or(welcome.Base, s.cfg.Relay))
	if err != nil {
		return
	}
	address, _ := netip.ParseAddr(base.Hostname()) // a name is not loopback, except this one
	s.loopback = address.IsLoopback() || base.Hostname() == "localhost"
	s.link, s.err = base.String()+"/phone#"+url.PathEscape(welcome.Code), nil
}

func (s *Screen) greet(id uint32, h hello) {
	known := slices.IndexFunc(s.phones, func(p *Phone) bool { return p.token == h.Token })
	if known < 0 && time.Now().After(s.admitUntil) {
		// The page hears no more, so it connects again, and gets in once the code is shown.
		s.send(id, noticeOf(closed))
		return
	}
	if known < 0 {
		if len(s.phones) == maxKnown {
			s.forget(slices.MinFunc(s.phones, func(a, b *Phone) int { return a.heard.Compare(b.heard) }))
		}
		known, s.phones = len(s.phones), append(s.phones, &Phone{screen: s, token: h.Token, name: h.Name})
	}
	p := s.phones[known]
	if p.page != h.Page {
		s.send(p.id, noticeOf(replaced))
		p.page, p.controls = h.Page, controls{}
		p.closeLink()
	}
	// What it held before it fell silent is not held again.
	p.id, p.heard, p.controls = id, time.Now(), controls{Sequence: p.controls.Sequence}
	p.sendStatus()
}

func (s *Screen) forget(p *Phone) {
	p.id, p.heard, p.removed = 0, time.Time{}, true
	p.closeLink()
	s.phones = slices.DeleteFunc(s.phones, func(other *Phone) bool { return other == p })
}

func (s *Screen) send(id uint32, m toPhone) {
	if data, err := json.Marshal(m); err == nil && id != 0 {
		s.enqueue(append(binary.BigEndian.AppendUint32(nil, id), data...))
	}
}

func (s *Screen) enqueue(message []byte) {
	select {
	case s.queue <- message:
	default:
	}
}
