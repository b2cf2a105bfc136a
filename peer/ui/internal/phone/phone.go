package phone

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/link"
)

const (
	// releaseAfter is the silence after which a phone holds nothing. It speaks ten times a second.
	releaseAfter = 500 * time.Millisecond
	// asleepAfter is the silence after which the screen says so.
	asleepAfter = 2 * time.Second
	// goneAfter is the silence after which its seat is freed. It gets one again on its return.
	goneAfter = 2 * time.Minute
	// statusEvery repeats a status, which shows the phone that its line is up.
	statusEvery = 2 * time.Second
)

// A Phone is one controller, across all its connections. Its methods never block.
type Phone struct {
	screen *Screen
	token  string

	// screen.mu guards the rest.
	page     string
	id       uint32 // on the screen's current connection to the relay, or 0
	link     *link.Link
	heard    time.Time
	controls controls
	tapped   game.Input // buttons that were down at any time since the last Read
	news     News
	name     string
	status   Status
	shownAt  time.Time
	removed  bool
}

// Controls is what a phone's player holds.
type Controls struct {
	Buttons game.Input
	// Pointing is set while the stick is pushed, toward Angle: radians clockwise from the right.
	Pointing bool
	Angle    float32
}

// News is what a phone's player has asked for.
type News struct {
	Ready, NextColour, Renamed bool
}

// Read returns the controls. A tap between two calls counts.
func (p *Phone) Read() Controls {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	tapped := p.tapped
	if p.tapped = 0; time.Since(p.heard) > releaseAfter {
		return Controls{}
	}
	return Controls{Buttons: p.controls.Buttons | tapped, Pointing: p.controls.Stick != 0, Angle: p.controls.angle()}
}

// News returns what has been asked since the last call.
func (p *Phone) News() (news News) {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	news, p.news = p.news, News{}
	return news
}

// Name is the one that the player last gave, or "".
func (p *Phone) Name() string {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	return p.name
}

// SetName takes a name that was given at the screen.
func (p *Phone) SetName(name string) {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	p.name = name
}

// Asleep reports whether the phone has fallen silent.
func (p *Phone) Asleep() bool {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	return time.Since(p.heard) > asleepAfter
}

// Show tells the phone what to show. It may be called in every frame.
func (p *Phone) Show(status Status) {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	if status != p.status && !p.removed {
		p.status = status
		p.sendStatus()
	}
}

// Buzz vibrates the phone.
func (p *Phone) Buzz(length time.Duration) {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	p.screen.send(p.id, toPhone{Buzz: length.Milliseconds()})
}

// Remove sends the phone away. It is then as new as any other.
func (p *Phone) Remove() {
	p.screen.mu.Lock()
	defer p.screen.mu.Unlock()
	p.screen.send(p.id, noticeOf(removed))
	p.screen.forget(p)
}

func (p *Phone) sendStatus() {
	p.shownAt = time.Now()
	p.screen.send(p.id, toPhone{Status: &namedStatus{p.status, p.name}})
}

func (p *Phone) take(m fromPhone) {
	switch {
	case m.Controls != nil && m.Controls.Sequence > p.controls.Sequence: // the two paths can overtake each other
		p.tapped |= m.Controls.Buttons &^ p.controls.Buttons
		p.controls, p.heard = *m.Controls, time.Now()
	case m.Rename != nil:
		p.name, p.news.Renamed = *m.Rename, true
	case m.Press == "ready":
		p.news.Ready = true
	case m.Press == "colour":
		p.news.NextColour = true
	case m.Signal != nil:
		if p.link == nil {
			p.link = p.newLink()
		}
		p.link.FromSignal(m.Signal)
	}
}

// newLink answers the phone's offers of a data channel. A phone is on the same
// network or does without, so no STUN or TURN server is asked.
func (p *Phone) newLink() *link.Link {
	s := p.screen
	return link.New(link.Config{
		RelayOnly: s.cfg.NoChannel, Loopback: s.loopback,
		Servers: func(bool) []link.Server { return nil },
		Bridge:  func([]byte) {},
		Signal: func(message []byte) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.send(p.id, toPhone{Signal: message})
		},
		Receive: func(datagram []byte) {
			m := parse(datagram)
			s.mu.Lock()
			defer s.mu.Unlock()
			p.take(fromPhone{Controls: m.Controls})
		},
	})
}

func (p *Phone) closeLink() {
	if p.link != nil {
		p.link.Close()
		p.link = nil
	}
}
