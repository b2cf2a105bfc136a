package game

import "github.com/shunt/shunt/game/fixed"

// The sizes of football.
const (
	BallRadius    = 8 * fixed.One / 5
	GoalHalfWidth = 4 * fixed.One
)

const (
	ballShare  = 75 * percent // of a collision that goes to the ball, which is a third of a car's mass
	ballBounce = 55 * percent
	ballKeep   = 993 * fixed.One / 1000 // of its speed, each tick
	// The ball hovers. Over a drop, where no car can follow, it rolls on at this speed at least.
	ballRollOn = 3 * metrePerSecond
	// goalPause is the celebration before the next kick-off.
	goalPause = 5 * Second / 2
)

// Ball is football's ball. Other rule sets leave it still and do not show it.
type Ball struct {
	Body
	toucher Seat
	Dead    Tick // ticks until the kick-off after a goal
}

func (w *World) centreBall() {
	w.Ball = Ball{Body: Body{Life: w.Ball.Life + 1}, toucher: NoSeat}
}

func stepBall(w *World) {
	b := &w.Ball
	if b.Dead > 0 {
		b.Vel = b.Vel.Scale(85 * percent)
		b.advance()
		if b.Dead--; b.Dead == 0 {
			w.centreBall()
			if w.Match.Phase == Playing {
				clear(w.wear[:]) // or a car could kick off over a gap
				w.buildLayout()
				w.lineUp()
			}
		}
		return
	}
	b.Vel = b.Vel.Scale(ballKeep).Limit(maxSpeed)
	if w.Layout.Ground(b.Pos) == nil && b.Vel.Within(ballRollOn) {
		dir, _ := b.Vel.Unit()
		b.Vel = dir.Scale(ballRollOn)
	}
	b.advance()
	for s := range Seat(Seats) {
		if v := &w.Vehicles[s]; v.State == Driving && b.Pos.Sub(v.Pos).Within(BallRadius+v.Car.Radius) {
			w.kick(s)
		}
	}
	w.collideWithArena(&b.Body, NoSeat, BallRadius)
	w.keepBallIn()
}

func (w *World) kick(s Seat) {
	b, v := &w.Ball, &w.Vehicles[s]
	normal, dist := b.Pos.Sub(v.Pos).Unit()
	overlap := BallRadius + v.Car.Radius - dist
	b.Pos = b.Pos.Add(normal.Scale(overlap.Mul(ballShare)))
	v.Pos = v.Pos.Sub(normal.Scale(overlap.Mul(fixed.One - ballShare)))
	if !v.parked {
		b.toucher = s
	}
	closing := v.Vel.Sub(b.Vel).Dot(normal)
	if closing <= 0 {
		return
	}
	impulse := closing.Mul(fixed.One + ballBounce)
	b.Vel = b.Vel.Add(normal.Scale(impulse.Mul(ballShare)))
	v.Vel = v.Vel.Sub(normal.Scale(impulse.Mul(fixed.One - ballShare)))
	if closing >= minEventSpeed {
		w.emit(Event{Kind: Kick, Seat: s, Other: NoSeat, Pos: b.Pos.Sub(normal.Scale(BallRadius)), Force: closing * ticksPerSecond})
	}
}

// keepBallIn keeps the ball on the pitch, except through a goal's mouth.
func (w *World) keepBallIn() {
	b, pitch := &w.Ball, &w.Layout.Pitch
	if pitch.Near(b.Pos, -BallRadius) {
		return
	}
	if b.Pos.Y.Abs() < GoalHalfWidth-BallRadius/2 {
		if !pitch.Near(b.Pos, 0) {
			w.goal()
		}
		return
	}
	out, dist := pitch.Offset(b.Pos).Unit()
	// Eased, since a ball that leaves the goal's mouth sideways is well past the fence.
	b.Pos = b.Pos.Sub(out.Scale(min(dist-pitch.Round+BallRadius, fixed.One/2)))
	if closing := b.Vel.Dot(out); closing > 0 {
		// The fence always gives a little back, or a ball could rest where no car gets behind it.
		b.Vel = b.Vel.Sub(out.Scale(closing + max(closing.Mul(80*percent), ballRollOn)))
		w.emit(Event{Kind: Bump, Seat: NoSeat, Other: NoSeat, Pos: b.Pos.Add(out.Scale(BallRadius)), Force: closing * ticksPerSecond})
	}
}

func (w *World) goal() {
	b := &w.Ball
	var team Team
	if b.Pos.X < 0 {
		team = 1
	}
	if w.Match.Phase == Playing {
		w.Match.Goals[team]++
	}
	if b.toucher != NoSeat && w.Vehicles[b.toucher].Team == team {
		w.award(b.toucher, 1)
	}
	b.Dead = goalPause
	w.emit(Event{Kind: Goal, Seat: b.toucher, Other: NoSeat, Team: team, Pos: b.Pos})
}
