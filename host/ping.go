package host

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

const (
	// pingSamples is about two seconds of play. Their median is the ping.
	pingSamples = 15
	// maxPing is far beyond any line that can play. A longer sample is from an outage.
	maxPing = 5 * time.Second
	// pingLogEvery is how often, at most, a guest's ping is logged.
	pingLogEvery = 3 * time.Second
)

// delayFrom is the round trips, in milliseconds, from which the input delay is 1, 2 and 3 ticks.
// Below the first, prediction alone draws every collision right, and a delay would only slow the controls.
var delayFrom = [wire.MaxDelay]uint16{180, 220, 260}

// A pingMeter measures the round trip to one guest. Guests are not asked for it,
// since it sets the owner's input delay.
type pingMeter struct {
	sentAt  [256]time.Duration // by an update's serial
	echo    uint8
	samples []time.Duration
	median  time.Duration
	logAt   time.Duration
}

func (m *pingMeter) sent(serial uint8, now time.Duration) { m.sentAt[serial] = now }

func (m *pingMeter) echoed(r *wire.Report, now time.Duration) {
	rtt := now - m.sentAt[r.Echo] - time.Duration(r.Held)*time.Millisecond
	if r.Echo == m.echo || m.sentAt[r.Echo] == 0 || rtt < 0 || rtt > maxPing {
		return
	}
	m.echo = r.Echo
	m.samples = append(slices.Delete(m.samples, 0, max(len(m.samples)+1-pingSamples, 0)), rtt)
	var sorted [pingSamples]time.Duration
	n := copy(sorted[:], m.samples)
	slices.Sort(sorted[:n])
	m.median = sorted[(n-1)/2]
}

// logPing tells the room of a guest's ping, if it has changed enough to matter.
func (h *Host) logPing(g *guest) {
	if h.now < g.ping.logAt || len(g.ping.samples) == 0 || g.player == h.cfg.Owner {
		return
	}
	id := h.member(g)
	if id == room.NoMember {
		return
	}
	line, ping := h.state.Members[id].Line, uint16(g.ping.median.Milliseconds())
	if max(ping, line.Ping)-min(ping, line.Ping) > 3+line.Ping/8 {
		line.Ping, g.ping.logAt = ping, h.now+pingLogEvery
		h.change(&room.SetLine{Member: id, Line: line})
	}
}

// delay is the input delay for a guest: each tick of it is a tick less to
// predict. The owner's line is perfect, so to be fair it gets the median delay
// of the guests who drive. One far guest among near ones does not slow it down.
func (h *Host) delay(g *guest) game.Tick {
	pings := make([]uint16, 0, game.Seats)
	for s := range h.state.Drivers {
		if d := &h.state.Drivers[s]; d.Name != "" && d.Bot == room.Human {
			m := &h.state.Members[d.Member]
			if m.Presence == room.Here && m.Player != h.cfg.Owner && (m.Player == g.player || g.player == h.cfg.Owner) {
				pings = append(pings, m.Line.Ping)
			}
		}
	}
	if len(pings) == 0 {
		return 0
	}
	slices.Sort(pings)
	ping := pings[(len(pings)-1)/2]
	var ticks game.Tick
	for _, from := range delayFrom {
		if ping >= from {
			ticks++
		}
	}
	return ticks
}
