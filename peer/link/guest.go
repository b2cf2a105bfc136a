package link

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	// guestPollEvery is how often the guest's end looks at its timers.
	guestPollEvery = 50 * time.Millisecond
	// probeAfter is the silence that starts probing: just over the longest gap
	// between a host's datagrams, so that a working path costs no probes.
	probeAfter = 400 * time.Millisecond
	// probeEvery sets how soon a path that returns is noticed.
	probeEvery = 100 * time.Millisecond
	// quietAfter, plus a round trip, is the silence that moves traffic to the bridge.
	quietAfter = 600 * time.Millisecond
	// repeatBridge is how often a guest that hears nothing asks for the bridge.
	repeatBridge = 500 * time.Millisecond
	// abandonAfter is how long a quiet channel is kept while the bridge works.
	abandonAfter = 10 * time.Second
)

// A guestEnd opens channels and chooses the path.
type guestEnd struct {
	ctx  context.Context
	link *Link
	run  uint32

	current   *channel // the best channel that has worked, or nil
	path      Path     // the path that current takes
	roundTrip time.Duration
	using     bool // false while current is quiet
	choice    uint32
	agreed    bool // the host has echoed choice
	lastProbe time.Duration
	lastAsked time.Duration // when the bridge was last asked for
	bridgedAt time.Duration // when the bridge first worked with current quiet, or 0

	direct, relayed dialer
	channels        uint32 // made so far
	noDirect        bool   // one end hides its address
}

func newGuestEnd(ctx context.Context, l *Link) *guestEnd {
	return &guestEnd{ctx: ctx, link: l, run: rand.Uint32(), relayed: dialer{relayed: true}, noDirect: l.config.RelayOnly}
}

func (g *guestEnd) onSignal(s signal) {
	if s.Run != g.run {
		return
	}
	if s.Kind == kindNoData && g.using && s.Channel == g.current.id {
		g.fallBack()
	}
	d, now := g.dialerFor(s.Channel), g.link.now()
	switch {
	case d == nil:
	case s.Kind == kindCandidate:
		d.attempt.addCandidate(s.Text)
	case s.Kind == kindRelayOnly:
		g.noDirect = true
		d.abandon(now)
	case s.Kind == kindAnswer && d.answeredIn == 0:
		d.answeredIn = max(now-d.attempt.created, 1)
		if err := d.attempt.accept(s); err != nil {
			g.link.config.Log.Debug("cannot connect", "error", err)
			d.abandon(now)
		}
	}
}

// dialerFor returns the dialer whose attempt is the channel, or nil.
func (g *guestEnd) dialerFor(id uint32) *dialer {
	for _, d := range []*dialer{&g.direct, &g.relayed} {
		if d.attempt != nil && d.attempt.id == id {
			return d
		}
	}
	return nil
}

// onProbe takes the host's answer to a probe, which proves both directions.
func (g *guestEnd) onProbe(c *channel, p probe) {
	switch d := g.dialerFor(c.id); {
	case d != nil && p.Path.valid() && c.localLeg().valid():
		g.adopt(d, max(p.Path, c.localLeg()))
	case c == g.current && !g.using:
		g.useCurrent()
	case c == g.current && p.Choice == g.choice:
		g.agreed = true
	}
}

// adopt moves to an attempt that works, unless the path in use is as good.
func (g *guestEnd) adopt(d *dialer, path Path) {
	now := g.link.now()
	if g.using && path >= g.path {
		d.abandon(now)
		return
	}
	if g.current != nil {
		g.current.closeAfterDrain()
	}
	g.current, g.path, g.roundTrip = d.attempt, path, min(now-d.firstProbe, time.Second)
	d.worked = true
	d.end(now)
	if !g.direct.worked {
		g.direct.pause = max(g.direct.pause, relayedPause/pauseGrowth)
	}
	g.useCurrent()
}

func (g *guestEnd) poll() {
	if g.current != nil {
		g.checkCurrent()
	}
	if !g.using {
		g.checkBridge()
	}
	now := g.link.now()
	g.direct.check(now)
	g.relayed.check(now)
	// Signals use the same connection as the bridge. While it is silent, an offer would be lost.
	if !g.using && g.channels > 0 && !g.bridgeWorks() {
		return
	}
	if !g.noDirect && g.link.Path() > Direct {
		g.try(&g.direct)
	}
	// A guest that has needed TURN before does not wait to find that out again.
	if g.link.Path() > TURNUDP && (!g.direct.worthWaitingFor(now) || g.path > Direct) {
		g.try(&g.relayed)
	}
}

func (g *guestEnd) checkCurrent() {
	now, broken := g.link.now(), g.current.broken.Load()
	if g.using && (broken || g.current.silence() > quietAfter+g.roundTrip) {
		g.fallBack()
	}
	if broken || !g.using && g.bridgedAt != 0 && now-g.bridgedAt > abandonAfter {
		g.current.hangUp()
		g.current = nil
		return
	}
	every := probeEvery
	if g.using && !g.agreed {
		every += g.roundTrip
	}
	if unsure := !g.using || !g.agreed || g.current.silence() > probeAfter; unsure && now-g.lastProbe >= every {
		g.probeCurrent()
	}
}

func (g *guestEnd) probeCurrent() {
	g.lastProbe = g.link.now()
	if g.using {
		g.current.sendProbe(probe{Choice: g.choice, Path: g.path})
	} else {
		g.current.sendProbe(probe{})
	}
}

// checkBridge sends both ways while neither is known to work, since either may
// be the first to return.
func (g *guestEnd) checkBridge() {
	now := g.link.now()
	if g.bridgeWorks() {
		g.link.setRoute(route{path: WebSocket, bridge: true})
		if g.bridgedAt == 0 {
			g.bridgedAt = now
		}
		return
	}
	g.bridgedAt = 0
	g.link.setRoute(route{path: WebSocket, bridge: true, channel: g.current})
	if now-g.lastAsked >= repeatBridge {
		g.askForBridge()
	}
}

func (g *guestEnd) bridgeWorks() bool {
	heard := time.Duration(g.link.bridgeHeard.Load())
	return heard != 0 && g.link.now()-heard < quietAfter
}

func (g *guestEnd) useCurrent() {
	g.using, g.agreed = true, false
	g.choice++
	g.link.setRoute(route{path: g.path, channel: g.current})
	g.probeCurrent()
	if g.path <= TURNUDP {
		g.relayed.abandon(g.link.now())
	}
	if g.path == Direct {
		g.direct.abandon(g.link.now())
	}
}

func (g *guestEnd) fallBack() {
	g.using, g.bridgedAt = false, 0
	g.choice++
	g.askForBridge()
	// The network has changed since the current attempts began.
	g.direct.restart(g.link.now())
	g.relayed.restart(g.link.now())
}

func (g *guestEnd) askForBridge() {
	g.lastAsked = g.link.now()
	g.link.signal(signal{Kind: kindBridge, Run: g.run, Choice: g.choice})
}

// try starts a dialer's next attempt, if it is due.
func (g *guestEnd) try(d *dialer) {
	if d.attempt != nil || g.link.now() < d.next {
		return
	}
	g.channels++
	offer := signal{Kind: kindOffer, Run: g.run, Channel: g.channels, Relayed: d.relayed, InUse: g.link.Path()}
	c, err := newChannel(g.ctx, g.link, offer)
	if err == nil {
		if err = c.describe(offer); err != nil {
			c.close()
		}
	}
	if err != nil {
		g.link.config.Log.Debug("cannot connect", "error", err)
		d.end(g.link.now())
		return
	}
	d.begin(c)
}
