package peer

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// View is what to draw for one tick. It is a plain value that shares nothing
// that changes, so another goroutine can draw it.
type View struct {
	// World is the visible world at the end of the tick. Its falls, scores and
	// round ends are confirmed ones. Draw its bodies with Pose, and take events
	// from Config.Show rather than from here.
	World  game.World
	Roster room.Roster
	// LastRound is the confirmed room.State.LastRound.
	LastRound *room.Result
	// Me is this machine, and Seats its first players' seats, or game.NoSeat.
	// Roster.CouchSeats has those of all.
	Me    room.MemberID
	Seats [room.MaxLocal]game.Seat
	Stats Stats

	before, predicted [game.Bodies]game.Body
	began             time.Duration
}

// Stats is how the netcode is doing.
type Stats struct {
	RTT   time.Duration
	Delay game.Tick // of this machine's inputs
	Ahead game.Tick // how far the view is past the confirmed world
	// Stalled says that the host has been silent for so long that the picture holds still.
	Stalled bool
	// Correction is the widest gap between a visible and a predicted vehicle, in metres.
	Correction float64
	// Loss is the share of the host's recent packets that did not arrive.
	Loss float64
	// Mismatches counts wrong checksums, and Repairs the checkpoints loaded for
	// those and after long outages.
	Mismatches, Repairs int
}

// Pose is a body's place in metres, and its heading in radians.
type Pose struct{ X, Y, Angle float64 }

// View fills in the current view. It must not be called before Joined.
func (p *Peer) View(v *View) {
	s := &p.states
	v.World, v.Roster, v.before, v.began = s.visible, p.confirmed.Roster, s.before, p.clock.timeOf(p.tick)
	v.LastRound = p.confirmed.LastRound
	v.Me = p.confirmed.Find(p.cfg.Player)
	v.Seats = p.confirmed.Seats(v.Me)
	v.Stats = p.Stats()
	for i := range v.predicted {
		v.predicted[i] = *s.predicted.Body(i)
	}
}

// Stats is how the netcode is doing.
func (p *Peer) Stats() Stats {
	stats, s := p.stats, &p.states
	stats.RTT, stats.Delay, stats.Loss = p.clock.rtt, p.delay, p.loss.share()
	stats.Ahead = s.visible.Tick - min(p.confirmed.World.Tick, s.visible.Tick)
	stats.Stalled = !p.loaded || p.tick > s.visible.Tick
	for seat := range game.Seats {
		stats.Correction = max(stats.Correction, s.visible.Body(seat).Pos.Sub(s.predicted.Body(seat).Pos).Len().Float())
	}
	return stats
}

// Progress is how far through the tick a time is, on the clock given to Advance.
// It runs a little past 1 if the next view is late, so that motion stays smooth.
func (v *View) Progress(now time.Duration) float64 {
	return min(max(float64(now-v.began)/float64(tickLength), -1), 3)
}

// Pose is where to draw body i at a time. Any refresh rate gets smooth motion.
func (v *View) Pose(i int, now time.Duration) Pose {
	return v.along(i, v.World.Body(i), now)
}

// Predicted is where body i would be drawn without blending.
func (v *View) Predicted(i int, now time.Duration) Pose {
	return v.along(i, &v.predicted[i], now)
}

// along goes back from where a body ends the tick, along the visible body's motion.
func (v *View) along(i int, end *game.Body, now time.Duration) Pose {
	from, to, back := &v.before[i], v.World.Body(i), 1-v.Progress(now)
	x, y := end.Pos.Floats()
	dx, dy := to.Pos.Sub(from.Pos).Floats()
	return Pose{x - dx*back, y - dy*back, end.Angle.Radians() - from.Angle.To(to.Angle).Radians()*back}
}
