package hub

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/internal/frame"
)

// Traffic in both directions counts against the guest's rate limits, so that no
// guest can use up the host's.
const (
	// packetCost is added to each datagram's bytes, for its headers.
	packetCost     = 64
	bandwidthBurst = 4 // seconds' worth, for a checkpoint
	// signalCost is added to each signal's bytes. A negotiation takes about
	// 20 signals and 8 kB.
	signalCost  = 512
	signalRate  = 16 << 10
	signalBurst = 96 << 10
	// Renames and requests for credentials.
	requestRate  = 1
	requestBurst = 20
)

func (m *member) setLimits(bandwidth int) {
	datagrams := func() *rate.Limiter {
		if bandwidth < 0 {
			return rate.NewLimiter(rate.Inf, 0)
		}
		return rate.NewLimiter(rate.Limit(bandwidth), max(bandwidthBurst*bandwidth, 2*signal.MaxDatagram))
	}
	m.up, m.down = datagrams(), datagrams()
	m.signalsUp, m.signalsDown = rate.NewLimiter(signalRate, signalBurst), rate.NewLimiter(signalRate, signalBurst)
	m.requests = rate.NewLimiter(requestRate, requestBurst)
	m.surveys = rate.NewLimiter(surveyRate, surveyBurst)
}

func (r *room) bySlot(slot signal.Slot) *member {
	for _, m := range r.members {
		if m.Slot == slot {
			return m
		}
	}
	return nil
}

// forward passes a datagram or signal between the host and a guest, or between two guests in a survey.
func (r *room) forward(c *conn, f []byte) {
	kind, slot, payload := frame.Split(f)
	r.mu.Lock()
	defer r.mu.Unlock()
	from, to, counters := c.member, r.bySlot(signal.Slot(slot)), &r.hub.counters
	if r.closed || from.conn != c || to == nil || to.conn == nil || (from.Player == r.Host) == (to.Player == r.Host) && !r.survey.pairs(from.Player, to.Player) {
		counters.dropped.Add(1)
		return
	}
	datagrams, signals := from.up, from.signalsUp
	if from.Player == r.Host {
		datagrams, signals = to.down, to.signalsDown
	} else if to.Player != r.Host {
		datagrams, signals = from.surveys, from.surveys
	}
	var allowed bool
	if kind == frame.Signal {
		allowed = len(payload) <= signal.MaxSignal && signals.AllowN(time.Now(), signalCost+len(payload))
	} else {
		allowed = len(payload) <= signal.MaxDatagram && !r.hub.capped.Load() && datagrams.AllowN(time.Now(), packetCost+len(payload))
	}
	if !allowed {
		counters.dropped.Add(1)
		return
	}
	counters.frames.Add(1)
	counters.bytes.Add(uint64(len(payload)))
	frame.Readdress(f, uint16(from.Slot))
	to.conn.send(f)
}
