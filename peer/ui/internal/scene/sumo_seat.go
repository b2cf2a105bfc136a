package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// carMotion is what a car's animation remembers between frames.
type carMotion struct {
	life  uint8
	steer float32
	lean  paint.Vec
	// struck is how hard the car was just hit, fading from 1.
	struck   float32
	boosting bool
	// untilAlarm is the seconds to the next overheating beep.
	untilAlarm float32
	// tyres are where the rear wheels' skid marks have reached, if marking.
	tyres   [2]paint.Vec
	marking bool
}

// sliding reports whether a car's tyres have let go.
func sliding(v *game.Vehicle) bool {
	speed, ahead := velocity(&v.Body), paint.Polar(1, radians(v.Angle))
	return paint.Abs(speed.Cross(ahead)) > 4.2 || v.Input.Has(game.Brake) && speed.Dot(ahead) > 4
}

func carSize(v *game.Vehicle) float32 { return max(num(v.Car.Radius), 1) }

// update moves a car's suspension, and leaves its smoke and skid marks.
func (c *carMotion) update(s *Stage, f *Frame, seat game.Seat, marks *skids) {
	v := &f.World.Vehicles[seat]
	if v.Life != c.life || v.State != game.Driving {
		*c = carMotion{life: v.Life}
		return
	}
	at, ahead, speed := vec(v.Pos), paint.Polar(carSize(v), radians(v.Angle)), velocity(&v.Body)
	ease := paint.Approach(f.Dt, 0.05)
	c.steer += (float32(v.Input.Steer())*0.17 - c.steer) * ease
	lean := paint.V(0, -c.steer*min(speed.Len()/26, 0.5))
	boosting := v.Input.Has(game.Boost)
	if boosting {
		lean.X = -0.16
	}
	c.lean, c.struck = c.lean.Lerp(lean, ease), max(c.struck-3*f.Dt, 0)

	if boosting && !c.boosting && f.Mine(seat) {
		s.play(sound.Boost, 1, at)
	}
	c.boosting = boosting
	if boosting && s.atRate(26, f.Dt) {
		s.scatter(particle{kind: dust, pos: at.Sub(ahead.Mul(3)), height: 0.4, climb: 1, life: 0.5, size: 0.42, colour: paint.White}, 1, 3)
	}
	if heat := num(v.Car.Heat); v.Car.Heat >= game.HeatWarning {
		if s.atRate(18, f.Dt) {
			s.scatter(particle{kind: puff, pos: at.Add(ahead.Mul(0.7)), height: 1, climb: 4, life: 0.6, size: 0.34, colour: paint.Lilac}, 1, 2)
		}
		if c.untilAlarm -= f.Dt; c.untilAlarm <= 0 && boosting && f.Mine(seat) {
			s.play(sound.Warning, 1, at)
			c.untilAlarm = 0.3 - 0.22*heat
		}
	}

	slides := sliding(v)
	for i, side := range [...]float32{-0.72, 0.72} {
		tyre := at.Sub(ahead.Mul(0.68)).Add(ahead.Perp().Mul(side))
		if gap := tyre.Sub(c.tyres[i]).Len(); !c.marking || gap > 4 {
			c.tyres[i] = tyre
		} else if gap > 0.7 {
			marks.add(skid{c.tyres[i], tyre, v.Pos, s.time})
			c.tyres[i] = tyre
		}
		if slides && s.atRate(7, f.Dt) {
			s.scatter(particle{kind: dust, pos: tyre, climb: 1, life: 0.4, size: 0.3, colour: paint.White}, 1, 2)
		}
	}
	c.marking = slides
}

func (s *Stage) pose(f *Frame, seat game.Seat, size, spin float32) carPose {
	v := &f.World.Vehicles[seat]
	size *= carSize(v)
	return carPose{
		look: f.Look(seat), metre: s.metre() * size,
		base: s.ground.At(vec(v.Pos)).Turned(radians(v.Angle)+spin).Scaled(size, size),
	}
}

// drawUnderCar draws a seat's shadow and, for a local player, the ring that
// marks their car and shows its heat, or where it will come back.
func drawUnderCar(s *Stage, f *Frame, seat game.Seat) {
	v := &f.World.Vehicles[seat]
	if v.State == game.Driving {
		pose := s.pose(f, seat, 1, 0)
		pose.drawShadow(s.Canvas)
	}
	s.level(0)
	colour := f.Look(seat).Body
	switch {
	case v.State == game.Waiting && (f.Mine(seat) || v.Away) && (!f.World.Match.Elimination || f.World.Match.Phase != game.Playing):
		home := vec(f.World.SpawnPoint(v.Home))
		s.Disc(home, 1.7, colour.Fade(0.3))
		s.Ring(home, 1.7+1.5*(1-paint.Frac(s.time*2)), colour, 0.25)
		s.placeTag(seat, home, 0.6)
	case !f.Mine(seat):
	case v.State == game.Driving || v.State == game.Ghost:
		at, radius, heat := vec(v.Pos), 2.05*carSize(v), num(v.Car.Heat)
		s.Disc(at, radius, colour.Fade(0.22))
		s.Ring(at, radius+0.19, paint.Ink, 0.38)
		s.Ring(at, radius+0.11, paint.White, 0.22)
		nose := paint.Polar(1, radians(v.Angle))
		tip := at.Add(nose.Mul(radius + 0.3))
		s.InkPolygon(colour, 0.09, tip.Add(nose.Mul(0.7)), tip.Add(nose.Perp().Mul(0.5)), tip.Sub(nose.Perp().Mul(0.5)))
		fill := paint.Yellow.Mix(paint.Red, heat*1.4)
		if v.State == game.Ghost {
			heat, fill = 1-heat, paint.Sky
		}
		if heat > 0.02 {
			s.Arc(at, radius, math.Pi/2, 2*math.Pi*heat, 0.6, paint.Ink)
			s.Arc(at, radius, math.Pi/2, 2*math.Pi*heat, 0.42, fill)
		}
	}
}

func (m *sumo) drawSeat(s *Stage, f *Frame, seat game.Seat) {
	v, motion := &f.World.Vehicles[seat], &m.cars[seat]
	at := vec(v.Pos)
	s.placeTag(seat, at, 1.9*carSize(v))
	if v.State == game.Ghost {
		drawGhost(s, at, radians(v.Angle), f.Look(seat))
		return
	}
	pose := s.pose(f, seat, 1+0.14*motion.struck, 0)
	pose.lean, pose.steer, pose.braking = motion.lean, motion.steer, v.Input.Has(game.Brake)
	pose.hop = 0.6 * motion.struck * paint.Abs(paint.Sin(motion.struck*9))
	if v.Shield > 0 {
		// A fresh car drops in from above.
		fall := max(1-seconds(v.Since)*4, 0)
		pose.hop += 6 * fall * fall
	}
	if motion.boosting {
		pose.flame = 2 + 0.5*paint.Sin(s.time*47+float32(seat))
	}
	hot := v.Car.Heat >= game.HeatWarning && motion.boosting
	switch {
	case motion.struck > 0.6, hot && s.blink(8):
		pose.look.Body = pose.look.Body.Mix(paint.White, 0.7)
	case v.Car.Power == game.Anvil:
		pose.look.Body = pose.look.Body.Mix(steel, 0.7)
	case v.Away:
		pose.look.Body = pose.look.Body.Mix(paint.Lilac, 0.7)
	}
	pose.draw(s.Canvas)
	s.upright(at, 0.6+pose.hop)
	if v.Shield > 0 {
		s.Disc(paint.Vec{}, 1.7, paint.White.Fade(0.12))
		s.Ring(paint.Vec{}, 1.7, paint.Sky, 0.12)
		s.Arc(paint.Vec{}, 1.35, -2.6, 0.7, 0.16, paint.White)
	}
	if hot && f.Mine(seat) {
		s.Text("Too hot!", paint.V(0, 3), paint.Headline(1.1+0.1*paint.Sin(s.time*30), paint.Red).Centred())
	}
}

// drawFalling draws the cars on their way down: those that have dropped below
// the floor's edge, or those that have not.
func (m *sumo) drawFalling(s *Stage, f *Frame, below bool) {
	for seat := range game.NoSeat {
		v := &f.World.Vehicles[seat]
		if v.State != game.Falling || v.Cause != game.Fell {
			continue
		}
		t, pit := min(float32(v.Since)/float32(game.FallTicks), 1), holeAt(m.arena.grounds, v)
		if below != (t > 0.3 && pit == nil) {
			continue
		}
		pose := s.pose(f, seat, 1-t*t*0.95, 5*t*t)
		if pit == nil {
			pose.hop = 2.5*t - 9*t*t/(1.05-t*t*0.95)*(1-0.5*t)
		} else {
			out, gap := pit.Gap(v.Pos)
			inside := vec(v.Pos).Sub(vec(out).Mul(max(num(gap)+min(s.shapes.depth(&pit.Shape), pitReach), 0)))
			pose.base.Origin = pose.base.Origin.Lerp(s.ground.Apply(inside), min(2*t, 1))
			pose.look.Body = pose.look.Body.Mix(paint.Ink, t)
		}
		pose.lean = paint.Polar(0.7*t, 9*t)
		pose.draw(s.Canvas)
	}
}

// pitReach is about how far a car travels as it falls, in metres.
const pitReach = 4

// holeAt returns the hole that a vehicle is over or has just crossed, or nil.
func holeAt(pieces []game.Piece, v *game.Vehicle) *game.Piece {
	for i := range pieces {
		if p := &pieces[i]; p.Kind == game.Hole && p.Near(v.Pos, pitReach*fixed.One) {
			return p
		}
	}
	return nil
}

// drawGhost draws a driver who is out for the round: a sheet that looks where it is going.
func drawGhost(s *Stage, at paint.Vec, heading float32, look Look) {
	gaze := s.view.X.Mul(paint.Polar(1, heading).X).Add(s.view.Y.Mul(paint.Polar(1, heading).Y)).Unit()
	s.upright(at, 0.9+0.2*paint.Sin(s.time*4+at.X))
	was := s.Opacity(0.9)
	for i, colour := range [...]paint.Colour{paint.Ink, look.Body.Mix(paint.White, 0.55)} {
		grow := 0.1 * float32(1-i)
		s.Disc(paint.V(0, -0.2), 0.75+grow, colour)
		s.Box(paint.R(-0.75-grow, -0.2, 1.5+2*grow, 0.8), 0, colour)
		for x := range 3 {
			s.Disc(paint.V(0.5*float32(x-1), 0.6+0.08*paint.Sin(s.time*9+2*float32(x))), 0.25+grow, colour)
		}
	}
	for _, x := range [...]float32{-0.27, 0.27} {
		s.Box(paint.Around(paint.V(x, -0.2).Add(gaze.Mul(0.22)), 0.24, 0.38), 0.12, paint.Ink)
	}
	s.Opacity(was)
}
