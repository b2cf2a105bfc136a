package peer

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/wire"
)

const (
	tickLength = time.Second / time.Duration(game.Second)

	// clockWindow is how many of the host's reports the clock remembers: about
	// three seconds of play. It plans for all but the slowest tenth of them, so
	// that one stalled packet does not put it ahead for seconds.
	clockWindow = 48
	// clockMargin is how early an input should arrive on top of that: enough for
	// its first repeat to be in time too.
	clockMargin = firstRepeat + 2*time.Millisecond
	// The clock runs at most 1/slewShare fast or slow, which nobody sees. It
	// jumps only if it is more than clockJump out.
	slewShare = 25
	clockJump = 120 * time.Millisecond
	// driftShare is slewShare for an error under a tick, which is mostly noise.
	driftShare = 200
	// shiftReports in a row that are far from the rest mean that the path or the
	// host's clock has changed, and the rest are forgotten.
	shiftReports = 4
	shiftBy      = 60 * time.Millisecond
)

// clock maps local time to the host's, in which tick n is stepped at n.Duration().
// It runs just far enough ahead for inputs to arrive before their tick.
type clock struct {
	offset  time.Duration // add to local time for the time shown
	steered time.Duration
	running bool

	reports []report
	outside int // the latest reports in a row that were far from the rest
	echo    wire.Stamp
	// up is what to add to the time of sending for the host's time of arrival.
	// down is what to add to local time for the time in the host's newest packet.
	up, down, rtt time.Duration
}

type report struct{ up, down time.Duration }

// forget drops what was learnt about a host. The clock runs on meanwhile.
func (c *clock) forget() { c.reports, c.outside = c.reports[:0], 0 }

// sample takes the host's report of when a packet arrived.
func (c *clock) sample(now time.Duration, t wire.Timing) {
	const ms = time.Millisecond
	if t.Echo == c.echo && len(c.reports) > 0 || time.Duration(t.Held)*ms > 5*time.Second {
		return
	}
	c.echo = t.Echo
	left := t.Tick.Duration() + time.Duration(t.Phase)*ms
	r := report{up: left - time.Duration(t.Held)*ms - t.Echo.Before(now), down: left - now}

	if c.outside++; len(c.reports) == 0 || (r.up-c.up).Abs() < shiftBy {
		c.outside = 0
	}
	keep := clockWindow - 1
	if c.outside >= shiftReports {
		keep, c.outside = 1, 0
	}
	c.reports = append(slices.Delete(c.reports, 0, max(len(c.reports)-keep, 0)), r)

	var ups, downs, trips [clockWindow]time.Duration
	n := len(c.reports)
	for i, r := range c.reports {
		ups[i], downs[i], trips[i] = r.up, r.down, r.up-r.down
	}
	slices.Sort(ups[:n])
	slices.Sort(trips[:n])
	c.up, c.down, c.rtt = ups[(n-1)*9/10], slices.Max(downs[:n]), max(trips[(n-1)/2], 0)
}

// steer moves the clock toward where it should be. Input delay lets it run less
// far ahead, but there is no use in falling behind what is confirmed.
func (c *clock) steer(now, delay time.Duration) {
	elapsed := now - c.steered
	c.steered = now
	if len(c.reports) == 0 {
		return
	}
	want := max(c.up+clockMargin-delay, c.down) - tickLength
	step := elapsed / slewShare
	switch off := (want - c.offset).Abs(); {
	case !c.running || off > clockJump:
		step, c.running = off, true
	case off < tickLength/4:
		step = elapsed / driftShare
	}
	c.offset += min(max(want-c.offset, -step), step)
}

// tick is the one being played toward at a local time.
func (c *clock) tick(now time.Duration) game.Tick {
	shown := max(now+c.offset, 0)
	tick := game.Ticks(shown)
	if tick.Duration() > shown {
		return tick
	}
	return tick + 1
}

// timeOf is the local time at which play toward a tick begins.
func (c *clock) timeOf(tick game.Tick) time.Duration { return (tick - 1).Duration() - c.offset }
