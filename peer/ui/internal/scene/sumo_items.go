package scene

import (
	"math"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const steel paint.Colour = 0x8d93b5ff

// drawFloorItems draws the pickups, and the flag while nobody has it.
func drawFloorItems(s *Stage, w *game.World) {
	for _, p := range w.Pickups {
		if p.Power == game.NoPower {
			continue
		}
		at := vec(p.Pos)
		s.level(0)
		s.Disc(at, 0.8, paint.Ink.Fade(0.22))
		s.upright(at, 1.1+0.2*paint.Sin(s.time*4+at.X))
		size := paint.Pop(seconds(p.Since) * 4)
		s.Use(s.Transform().Scaled(size, size))
		drawPower(s, p.Power)
	}
	if w.Rules.Mutators.Has(game.KingOfTheFlag) && w.Flag.Holder == game.NoSeat {
		s.level(0)
		s.Ring(vec(w.Flag.Pos), 1+paint.Frac(s.time), paint.Orange, 0.3*(1-paint.Frac(s.time)))
		s.upright(vec(w.Flag.Pos), 0)
		drawFlag(s)
	}
}

// drawPower draws a pickup's token, a metre in radius.
func drawPower(s *Stage, power game.Power) {
	var middle paint.Vec
	switch power {
	case game.Anvil:
		s.InkDisc(middle, 1, paint.White, 0.12)
		s.Polygon(paint.Ink, paint.V(-0.72, -0.4), paint.V(0.58, -0.4), paint.V(0.5, -0.02), paint.V(-0.25, -0.02))
		s.Box(paint.R(-0.1, -0.1, 0.36, 0.45), 0, paint.Ink)
		s.Box(paint.R(-0.36, 0.25, 0.88, 0.22), 0.06, paint.Ink)
	case game.Coolant:
		s.InkDisc(middle, 1, 0x2f8bffff, 0.12)
		for i := range 3 {
			arm := paint.Polar(0.58, math.Pi/3*float32(i)+math.Pi/6)
			s.Line(arm, arm.Mul(-1), 0.17, paint.White)
		}
		s.Ring(middle, 0.38, paint.White, 0.1)
	default:
		s.InkDisc(middle, 1, paint.Yellow, 0.12)
		s.Polygon(paint.Ink, paint.V(0.22, -0.72), paint.V(0.08, 0.12), paint.V(-0.44, 0.12))
		s.Polygon(paint.Ink, paint.V(-0.22, 0.72), paint.V(-0.08, -0.12), paint.V(0.44, -0.12))
	}
}

func drawFlag(s *Stage) {
	wave := 0.18 * paint.Sin(s.time*8)
	s.Line(paint.Vec{}, paint.V(0, -3), 0.24, paint.Ink)
	s.InkPolygon(paint.Yellow, 0.1, paint.V(0.1, -2.95), paint.V(2.1, -2.3+wave), paint.V(0.1, -1.6))
	s.Star(paint.V(0.7, -2.28+wave/3), 0.38, 0.17, 5, 0, 0, paint.Red, 0)
	s.InkDisc(paint.V(0, -3.1), 0.26, paint.White, 0.08)
}

// drawCarriedItems draws the flag, the bomb and powers on the cars that have them.
func drawCarriedItems(s *Stage, f *Frame) {
	w := f.World
	for seat := range game.NoSeat {
		v := &w.Vehicles[seat]
		if v.State != game.Driving {
			continue
		}
		at := vec(v.Pos)
		if v.Car.Power != game.NoPower && (v.Car.PowerTicks > game.Second || s.blink(6)) {
			s.upright(at, 0)
			s.Use(s.Transform().At(paint.V(1.5, 0.9)).Scaled(0.6, 0.6))
			drawPower(s, v.Car.Power)
		}
		if w.Rules.Mutators.Has(game.KingOfTheFlag) && w.Flag.Holder == seat {
			s.upright(at.Sub(paint.Polar(1, radians(v.Angle))), 0.9)
			drawFlag(s)
			s.placeTag(seat, at, 4.8)
		}
		if w.Rules.Mutators.Has(game.HotPotato) && w.Bomb.Holder == seat {
			drawBomb(s, at, seconds(w.Bomb.Fuse))
			s.placeTag(seat, at, 4.6)
		}
	}
}

func drawBomb(s *Stage, at paint.Vec, fuse float32) {
	colour, size := paint.Night, float32(1)
	if fuse < 3 && s.blink(5) {
		colour, size = paint.Red, 1.18
	}
	s.upright(at, 3.7)
	s.Use(s.Transform().Scaled(size, size))
	s.Line(paint.Vec{}, paint.V(0.7, -0.85), 0.5, paint.Ink)
	s.InkDisc(paint.Vec{}, 1.05, colour, 0.12)
	s.Arc(paint.Vec{}, 0.76, -2.9, 0.8, 0.12, paint.Lilac)
	s.Star(paint.V(1, -1.2), 0.55, 0.22, 6, s.time*14, 0, paint.Yellow, 0.06)
	s.Text(strconv.Itoa(int(fuse+0.99)), paint.Vec{}, paint.Label(1.1, paint.White).Centred().Within(1.3))
}
