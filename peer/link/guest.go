package link

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	// guestReview is how often the guest's end looks at its timers.
	guestReview = 50 * time.Millisecond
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

	// answerWithin and openWithin bound one attempt to connect.
	answerWithin = 3 * time.Second
	openWithin   = 8 * time.Second
	// The pause between attempts grows from firstPause to longestPause, so that
	// looking for a path that does not exist costs little.
	firstPause   = 2 * time.Second
	longestPause = 2 * time.Minute
	pauseGrowth  = 3
)

// A guestEnd opens channels and chooses the path.
type guestEnd struct {
	ctx  context.Context
	link *Link
	run  uint32

	current   *channel // the best channel that has worked, or nil
	path      Path     // current's
	roundTrip time.Duration
	using     bool // false while current is quiet
	choice    uint32
	agreed    bool // the host has echoed choice
	lastProbe time.Duration
	lastAsked time.Duration // for the bridge
	bridgedAt time.Duration // when the bridge first worked with current quiet, or 0

	trial         *channel // a channel being opened, or nil
	answered      bool
	trialFirst    time.Duration // when trial was first probed, or 0
	trialLast     time.Duration
	channels      uint32
	nextTrial     time.Duration
	pause         time.Duration
	hostRelayOnly bool
}

func newGuestEnd(ctx context.Context, l *Link) *guestEnd {
	return &guestEnd{ctx: ctx, link: l, run: rand.Uint32(), pause: firstPause}
}

func (g *guestEnd) onSignal(s signal) {
	if s.Run != g.run {
		return
	}
	if s.Kind == kindDeaf && g.using && s.Channel == g.current.id {
		g.fallBack()
	}
	if g.trial == nil || s.Channel != g.trial.id {
		return
	}
	switch {
	case s.Kind == kindCandidate:
		g.trial.addCandidate(s.Text)
	case s.Kind == kindAnswer && !g.answered:
		g.answered, g.hostRelayOnly = true, s.RelayOnly
		if err := g.trial.accept(s); err != nil {
			g.link.config.Log.Debug("cannot connect", "error", err)
			g.dropTrial()
		}
	}
}

// onProbe takes the host's answer to a probe, which proves both directions.
func (g *guestEnd) onProbe(c *channel, p probe) {
	switch {
	case c == g.trial && p.Path.valid() && c.localLeg().valid():
		path := max(p.Path, c.localLeg())
		if g.using && path >= g.path {
			g.dropTrial()
			return
		}
		if g.current != nil {
			g.current.retire()
		}
		g.current, g.path, g.roundTrip = c, path, min(g.link.now()-g.trialFirst, time.Second)
		g.trial = nil
		g.postpone()
		g.useCurrent()
	case c == g.current && !g.using:
		g.useCurrent()
	case c == g.current && p.Choice == g.choice:
		g.agreed = true
	}
}

func (g *guestEnd) review() {
	if g.current != nil {
		g.watchCurrent()
	}
	if !g.using {
		g.watchBridge()
	}
	switch {
	case g.trial != nil:
		g.watchTrial()
	case g.wantsTrial():
		g.startTrial()
	}
}

func (g *guestEnd) watchCurrent() {
	now, broken := g.link.now(), g.current.broken.Load()
	if g.using && (broken || g.current.silence() > quietAfter+g.roundTrip) {
		g.fallBack()
	}
	if broken || !g.using && g.bridgedAt != 0 && now-g.bridgedAt > abandonAfter {
		g.current.close()
		g.current = nil
		return
	}
	every := probeEvery
	if g.using && !g.agreed {
		every += g.roundTrip
	}
	if doubt := !g.using || !g.agreed || g.current.silence() > probeAfter; doubt && now-g.lastProbe >= every {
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

// watchBridge sends both ways while neither is known to work, since either may
// be the first to return.
func (g *guestEnd) watchBridge() {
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
}

func (g *guestEnd) fallBack() {
	g.using, g.bridgedAt = false, 0
	g.choice++
	g.askForBridge()
	// A trial under way may be looking only for something better than the path
	// that has just died.
	if g.trial != nil {
		g.dropTrial()
	}
	g.nextTrial, g.pause = 0, firstPause
}

func (g *guestEnd) askForBridge() {
	g.lastAsked = g.link.now()
	g.link.signal(signal{Kind: kindBridge, Run: g.run, Choice: g.choice})
}

func (g *guestEnd) wantsTrial() bool {
	switch {
	case g.link.now() < g.nextTrial:
		return false
	case !g.using:
		// Signals share the bridge's fate, so a silent bridge means a lost offer.
		return g.channels == 0 || g.bridgeWorks()
	case g.link.config.RelayOnly || g.hostRelayOnly:
		return g.path > TURNUDP
	default:
		return g.path > Direct
	}
}

func (g *guestEnd) startTrial() {
	offer := signal{Kind: kindOffer, Beat: WebSocket}
	if g.using {
		offer.Beat = g.path
	}
	if g.current != nil {
		offer.Keep = g.current.id
	}
	g.channels++
	c, err := newChannel(g.ctx, g.link, g.run, g.channels, offer.Beat)
	if err == nil {
		if err = c.describe(offer); err != nil {
			c.close()
		}
	}
	if err != nil {
		g.link.config.Log.Debug("cannot connect", "error", err)
		g.postpone()
		return
	}
	g.trial, g.answered, g.trialFirst, g.trialLast = c, false, 0, 0
}

func (g *guestEnd) watchTrial() {
	now := g.link.now()
	switch age := now - g.trial.born; {
	case g.trial.broken.Load(), age > openWithin, age > answerWithin && !g.answered:
		g.dropTrial()
	case g.trial.open.Load() && (g.trialFirst == 0 || now-g.trialLast >= probeEvery):
		if g.trialLast = now; g.trialFirst == 0 {
			g.trialFirst = now
		}
		g.trial.sendProbe(probe{})
	}
}

func (g *guestEnd) dropTrial() {
	g.trial.close()
	g.trial = nil
	g.postpone()
}

func (g *guestEnd) postpone() {
	g.nextTrial = g.link.now() + g.pause
	g.pause = min(g.pause*pauseGrowth, longestPause)
}
