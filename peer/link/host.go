package link

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"
)

const (
	// hostPollEvery is how often the host's end looks at its timers.
	hostPollEvery = 500 * time.Millisecond
	// noDataAfter is the silence after which the host reports that a channel works
	// one way only. A guest sends at least once a second.
	noDataAfter = 2500 * time.Millisecond
	// A guest may open offerBurst channels at once, then one each offerEvery.
	offerBurst = 6
	offerEvery = time.Second
	// maxAttempts leaves room for one of each kind and one just chosen.
	maxAttempts = 3
)

// A hostEnd answers the guest's offers and sends where the guest asks.
type hostEnd struct {
	ctx    context.Context
	link   *Link
	offers *rate.Limiter

	run      uint32
	choice   uint32
	current  *channel   // the channel that the guest last chose, or nil
	attempts []*channel // offered and not yet chosen, oldest first
}

func newHostEnd(ctx context.Context, l *Link) *hostEnd {
	return &hostEnd{ctx: ctx, link: l, offers: rate.NewLimiter(rate.Every(offerEvery), offerBurst)}
}

func (h *hostEnd) onSignal(s signal) {
	if s.Run != h.run {
		h.run, h.choice = s.Run, 0
		h.drop(func(*channel) bool { return true })
	}
	named := func(c *channel) bool { return c.id == s.Channel }
	switch s.Kind {
	case kindOffer:
		if h.link.config.RelayOnly && !s.Relayed {
			h.link.signal(signal{Kind: kindRelayOnly, Run: h.run, Channel: s.Channel})
		} else if err := h.answer(s); err != nil {
			h.link.config.Log.Debug("cannot connect", "error", err)
		}
	case kindCandidate:
		if i := slices.IndexFunc(h.attempts, named); i >= 0 {
			h.attempts[i].addCandidate(s.Text)
		}
	case kindHangUp:
		h.drop(named)
	case kindBridge:
		if s.Choice > h.choice {
			h.choice = s.Choice
			h.link.setRoute(route{path: WebSocket, bridge: true})
		}
	}
}

// drop closes the channels that match.
func (h *hostEnd) drop(match func(*channel) bool) {
	h.attempts = slices.DeleteFunc(h.attempts, func(c *channel) bool {
		if match(c) {
			c.close()
			return true
		}
		return false
	})
	if h.current != nil && match(h.current) {
		h.current.close()
		h.current = nil
		h.link.setRoute(route{path: WebSocket, bridge: true})
	}
}

func (h *hostEnd) answer(offer signal) error {
	if !h.offers.Allow() {
		return errors.New("too many offers")
	}
	if len(h.attempts) == maxAttempts {
		h.attempts[0].close()
		h.attempts = h.attempts[1:]
	}
	c, err := newChannel(h.ctx, h.link, offer)
	if err != nil {
		return err
	}
	if err = c.accept(offer); err == nil {
		err = c.describe(signal{Kind: kindAnswer})
	}
	if err != nil {
		c.close()
		return err
	}
	h.attempts = append(h.attempts, c)
	return nil
}

func (h *hostEnd) onProbe(c *channel, p probe) {
	attempt := slices.Index(h.attempts, c)
	if c != h.current && attempt < 0 {
		return
	}
	if p.Choice > h.choice && p.Path.valid() {
		if attempt >= 0 {
			if h.current != nil {
				h.current.closeAfterDrain()
			}
			h.current, h.attempts = c, slices.Delete(h.attempts, attempt, attempt+1)
		}
		h.choice = p.Choice
		h.link.setRoute(route{path: p.Path, channel: c})
	}
	c.sendProbe(probe{Choice: p.Choice, Path: c.localLeg()})
}

func (h *hostEnd) poll() {
	h.drop(func(c *channel) bool {
		return c.broken.Load() || c != h.current && h.link.now()-c.created > 2*openWithin
	})
	if h.link.Path() != WebSocket && h.current.silence() > noDataAfter {
		// The guest may have gone, so it is told only once. Until it chooses
		// again, its datagrams go over both the channel and the bridge.
		h.link.signal(signal{Kind: kindNoData, Run: h.run, Channel: h.current.id})
		h.link.setRoute(route{path: WebSocket, bridge: true, channel: h.current})
	}
}
