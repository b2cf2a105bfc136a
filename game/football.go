package game

import "github.com/shunt/shunt/game/fixed"

// The sizes of football. GoalHalfWidth is that of an arena that sets none.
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
	// goalDepth is how far before and behind its line a goal's mouth reaches.
	goalDepth = 2 * BallRadius
	// goalPause is the celebration before the next kick-off.
	goalPause = 5 * Second / 2
)

// Ball is football's ball. Other rule sets leave it still and do not show it.
type Ball struct {
	Body
	toucher Seat
	Dead    Tick // ticks until the kick-off after a goal
}

// GoalLine is a goal, which Team defends. Angle is the way that a ball goes in.
type GoalLine struct {
	Team      Team
	Center    fixed.Vec
	Angle     fixed.Angle
	HalfWidth fixed.Num
}

// endGoals puts a goal at the left and at the right end of a pitch.
func endGoals(pitch *Shape) []GoalLine {
	end := fixed.Vec{X: pitch.Half.X + pitch.Round}
	return []GoalLine{{0, end.Neg(), fixed.Half, GoalHalfWidth}, {1, end, 0, GoalHalfWidth}}
}

// mouth reports whether a ball at p is in the goal's mouth, and how far past the line it is.
func (g *GoalLine) mouth(p fixed.Vec) (past fixed.Num, in bool) {
	p = p.Sub(g.Center).Rotate((-g.Angle).Dir())
	return p.X, p.X.Abs() < goalDepth && p.Y.Abs() < g.HalfWidth-BallRadius/2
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
				clear(w.Layout.Wear[:]) // or a car could kick off over a gap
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
	w.Layout.wearByHit(w.collideWithArena(&b.Body, NoSeat, BallRadius))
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
	for _, g := range w.Layout.Goals() {
		past, in := g.mouth(b.Pos)
		if !in {
			continue
		}
		// A goal that stands inside the pitch cannot be scored from behind.
		if past >= 0 && b.Vel.Dot(g.Angle.Dir()) > 0 || !pitch.Near(b.Pos, 0) && pitch.Near(g.Center, BallRadius) {
			w.goal(g.Team ^ 1)
		}
		return
	}
	if pitch.Near(b.Pos, -BallRadius) {
		return
	}
	out, gap := pitch.Gap(b.Pos)
	// Eased, since a ball that leaves the goal's mouth sideways is well past the fence.
	b.Pos = b.Pos.Sub(out.Scale(min(gap+BallRadius, fixed.One/2)))
	if closing := b.Vel.Dot(out); closing > 0 {
		// The fence always gives a little back, or a ball could rest where no car gets behind it.
		b.Vel = b.Vel.Sub(out.Scale(closing + max(closing.Mul(80*percent), ballRollOn)))
		w.emit(Event{Kind: Bump, Seat: NoSeat, Other: NoSeat, Pos: b.Pos.Add(out.Scale(BallRadius)), Force: closing * ticksPerSecond})
	}
}

// goal scores for a team.
func (w *World) goal(team Team) {
	b := &w.Ball
	if w.Match.Phase == Playing {
		w.Match.Goals[team]++
	}
	if b.toucher != NoSeat && w.Vehicles[b.toucher].Team == team {
		w.award(b.toucher, 1)
	}
	b.Dead = goalPause
	w.emit(Event{Kind: Goal, Seat: b.toucher, Other: NoSeat, Team: team, Pos: b.Pos})
}
