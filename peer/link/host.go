package link

import (
	"context"
	"time"

	"golang.org/x/time/rate"
)

const (
	// hostReview is how often the host's end looks at its timers.
	hostReview = 500 * time.Millisecond
	// deafAfter is the silence after which the host reports that a channel works
	// one way only. A guest sends at least once a second.
	deafAfter = 2500 * time.Millisecond
	// A guest may open offerBurst channels at once, then one each offerEvery.
	offerBurst = 4
	offerEvery = time.Second
)

// A hostEnd answers the guest's offers and sends where the guest asks.
type hostEnd struct {
	ctx    context.Context
	link   *Link
	offers *rate.Limiter

	run     uint32
	choice  uint32
	current *channel // the channel that the guest last chose, or nil
	trial   *channel // the newest one offered, or nil
}

func newHostEnd(ctx context.Context, l *Link) *hostEnd {
	return &hostEnd{ctx: ctx, link: l, offers: rate.NewLimiter(rate.Every(offerEvery), offerBurst)}
}

func (h *hostEnd) onSignal(s signal) {
	if s.Run != h.run {
		h.run, h.choice = s.Run, 0
		h.keepOnly(0)
	}
	switch s.Kind {
	case kindOffer:
		if !h.offers.Allow() {
			return
		}
		h.keepOnly(s.Keep)
		if err := h.answer(s); err != nil {
			h.link.config.Log.Debug("cannot connect", "error", err)
		}
	case kindCandidate:
		if h.trial != nil && h.trial.id == s.Channel {
			h.trial.addCandidate(s.Text)
		}
	case kindBridge:
		if s.Choice > h.choice {
			h.choice = s.Choice
			h.link.setRoute(route{path: WebSocket, bridge: true})
		}
	}
}

// keepOnly closes every channel but the one with the given id.
func (h *hostEnd) keepOnly(id uint32) {
	var kept *channel
	for _, c := range []*channel{h.current, h.trial} {
		switch {
		case c == nil:
		case c.id == id && id != 0 && kept == nil:
			kept = c
		default:
			c.close()
		}
	}
	if kept != h.current {
		h.link.setRoute(route{path: WebSocket, bridge: true})
	}
	h.current, h.trial = kept, nil
}

func (h *hostEnd) answer(offer signal) error {
	c, err := newChannel(h.ctx, h.link, h.run, offer.Channel, offer.Beat)
	if err != nil {
		return err
	}
	if err = c.accept(offer); err == nil {
		err = c.describe(signal{Kind: kindAnswer, RelayOnly: h.link.config.RelayOnly})
	}
	if err != nil {
		c.close()
		return err
	}
	h.trial = c
	return nil
}

func (h *hostEnd) onProbe(c *channel, p probe) {
	if c != h.current && c != h.trial {
		return
	}
	if p.Choice > h.choice && p.Path.valid() {
		if c == h.trial {
			if h.current != nil {
				h.current.retire()
			}
			h.current, h.trial = c, nil
		}
		h.choice = p.Choice
		h.link.setRoute(route{path: p.Path, channel: c})
	}
	c.sendProbe(probe{Choice: p.Choice, Path: c.localLeg()})
}

func (h *hostEnd) review() {
	if h.trial != nil && h.link.now()-h.trial.born > 2*openWithin {
		h.trial.close()
		h.trial = nil
	}
	if h.current == nil || h.link.Path() == WebSocket {
		return
	}
	if h.current.broken.Load() {
		h.link.setRoute(route{path: WebSocket, bridge: true})
	} else if h.current.silence() > deafAfter {
		// The guest may be gone rather than deafened, so it is told once and
		// then gets its datagrams both ways until it chooses again.
		h.link.signal(signal{Kind: kindDeaf, Run: h.run, Channel: h.current.id})
		h.link.setRoute(route{path: WebSocket, bridge: true, channel: h.current})
	}
}
