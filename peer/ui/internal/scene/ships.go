package scene

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

const (
	timber   paint.Colour = 0x9a5a30ff
	planking paint.Colour = 0xf2c078ff
	foam     paint.Colour = 0xf2fdffff
	soot     paint.Colour = 0x574a70ff
)

// ships is the scene of the ship battle: toy galleons in a lagoon.
type ships struct {
	sea   sea
	fleet [game.Seats]shipMotion
	shots shots
	// shouted is when a hit last got a word: too many would hide the ships.
	shouted float32
	order   []prop
}

func (m *ships) Draw(s *Stage, f *Frame) {
	w := f.World
	m.sea.draw(s, w, f.Dt)
	m.order = m.order[:0]
	for seat := range game.NoSeat {
		m.fleet[seat].update(s, f, seat)
		m.fleet[seat].drawWake(s)
	}
	m.sea.drawLand(s)
	for seat := range game.NoSeat {
		drawUnderShip(s, f, seat)
		if v := &w.Vehicles[seat]; v.State == game.Driving || sunk(v) < 1 {
			m.order = append(m.order, prop{s.view.Apply(vec(v.Pos)).Y, int(seat)})
		}
	}
	for i, palm := range m.sea.palms {
		m.order = append(m.order, prop{s.view.Apply(palm.at).Y, game.Seats + i})
	}
	slices.SortFunc(m.order, func(a, b prop) int { return int(16 * (a.depth - b.depth)) })
	for _, p := range m.order {
		if p.body < game.Seats {
			m.drawSeat(s, f, game.Seat(p.body))
		} else {
			m.sea.palms[p.body-game.Seats].draw(s)
		}
	}
	m.shots.draw(s, f)
	m.sea.drawGusts(s, w)
	for seat := range game.NoSeat {
		drawHullBar(s, f, seat, m.fleet[seat].shownDamage)
	}
	if !f.Background {
		drawWindDial(s, f)
	}
}

func (m *ships) React(s *Stage, f *Frame, ev game.Event) {
	at, near := vec(ev.Pos), f.nearness(ev)
	switch ev.Kind {
	case game.FirePort, game.FireStarboard:
		m.broadside(s, f, ev, near)
	case game.Hit, game.Bump:
		force := min(num(ev.Force)/9, 1)
		s.scatter(particle{kind: puff, pos: at, climb: 4, life: 0.5, size: 0.7, colour: foam}, 3+int(5*force), 12)
		s.play(sound.Ram, (0.3+force)*near, at)
		s.shake(8 * force * near * near)
	case game.Struck:
		m.struck(s, ev, near)
	case game.Spawn:
		s.emit(particle{kind: ripple, pos: at, life: 0.6, size: 6, colour: f.Look(ev.Seat).Body})
		s.play(sound.Bell, near*near, at)
	case game.Out:
		sinking(s, f, ev, near)
	default:
	}
}

func (m *ships) broadside(s *Stage, f *Frame, ev game.Event, near float32) {
	v := &f.World.Vehicles[ev.Seat]
	ahead, side := paint.Polar(1, radians(v.Angle)), sign(game.Side(ev.Kind-game.FirePort))
	out := ahead.Perp().Mul(side)
	for gun := range game.VolleyBalls {
		muzzle := vec(v.Pos).Add(ahead.Mul(1.3 * float32(gun-1))).Add(out.Mul(2.3))
		s.emit(particle{kind: burst, pos: muzzle, vel: out.Mul(6), height: 0.8, life: 0.2, size: 1.1, colour: paint.Orange})
		s.scatter(particle{kind: puff, pos: muzzle, vel: out.Mul(9), height: 0.8, climb: 0.8, life: 1, size: 0.75, colour: paint.White}, 3, 6)
	}
	m.fleet[ev.Seat].rollSpeed -= 2 * side
	s.play(sound.Cannon, near, vec(ev.Pos))
	s.shake(4 * near * near * near)
}

func (m *ships) struck(s *Stage, ev game.Event, near float32) {
	at := vec(ev.Pos)
	m.fleet[ev.Seat].struck = 1
	m.fleet[ev.Seat].rollSpeed += s.random(-1.5, 1.5)
	s.scatter(particle{kind: debris, pos: at, height: 1, climb: 12, life: 0.65, size: 0.5, colour: planking}, 4, 20)
	s.emit(particle{kind: burst, pos: at, height: 1, life: 0.25, size: 1.7, colour: paint.Yellow})
	s.play(sound.Splinter, near, at)
	s.shake(5 * near * near)
	// Only a raking ball does this much harm by itself.
	const rake = 0.11
	if heavy := num(ev.Force) > rake; heavy && s.time-m.shouted > 0.6/near {
		m.shouted = s.time
		s.burstWord(at, map[bool]string{true: "Raked!", false: "Crunch!"}[ev.Cause == game.Shot], 3, paint.Yellow)
	}
}

func sinking(s *Stage, f *Frame, ev game.Event, near float32) {
	at := vec(ev.Pos)
	s.emit(particle{kind: ripple, pos: at, life: 0.9, size: 7, colour: foam})
	s.scatter(particle{kind: debris, pos: at, climb: 17, life: 1, size: 0.7, colour: f.Look(ev.Seat).Body}, 8, 26)
	s.play(sound.Sink, near, at)
	s.shake(9 * near)
	if f.World.Rules.Mutators.Has(game.PowderKegs) {
		s.emit(particle{kind: ripple, pos: at, life: 0.5, size: 10, colour: paint.Orange})
		for _, colour := range [...]paint.Colour{soot, paint.Orange, paint.Yellow} {
			s.scatter(particle{kind: puff, pos: at, climb: 3, life: 0.8, size: 1.6, colour: colour}, 6, 26)
		}
		s.burstWord(at, "Kaboom!", 5, paint.Red)
		s.play(sound.Explosion, 1, at)
	} else {
		// High enough to leave the wreck in view.
		s.emit(particle{kind: burst, pos: at, height: 7, climb: 1.5, life: 0.7, size: 3.2, colour: paint.Pink, text: "Sunk!"})
	}
	score := func(at paint.Vec, text string, colour paint.Colour) {
		s.emit(particle{kind: word, pos: at, height: 11.5, climb: 3, life: 1.2, size: 3.2, colour: colour, text: text})
	}
	switch {
	case f.World.Match.Phase != game.Playing:
	case ev.Other != game.NoSeat:
		score(vec(f.World.Vehicles[ev.Other].Pos), "+1", paint.Mint)
		if f.Mine(ev.Other) {
			s.play(sound.Score, 1, at)
		}
	case !f.World.Vehicles[ev.Seat].Away && !f.World.Match.Teams:
		score(at, "-1", paint.Red)
	}
}

// sign is which way a side lies along a ship's Y axis.
func sign(side game.Side) float32 { return 2*float32(side) - 1 }

// Engine is the rush of water along the hull.
func (*ships) Engine(v *game.Vehicle) sound.Engine {
	return sound.Engine{Boost: 0.05 + 0.3*min(velocity(&v.Body).Len()/9, 1)}
}

func (*ships) Portrait(c *paint.Canvas, at paint.Vec, size, angle float32, look Look) {
	flat, metres := c.Transform(), size/(shipLength+1)
	ship := shipPose{
		look: look, sail: 1, belly: 1, brace: 0.4, wind: paint.V(1, 0), metre: flat.X.Len() * metres,
		base: flat.At(at.Plus(0, size/8)).Scaled(metres, metres*squash).Turned(angle),
	}
	ship.draw(c)
	c.Use(flat)
}

func (*ships) ActionNames() [settings.Actions]string {
	return [...]string{"Hoist", "Furl", "Left", "Right", "Fire left", "Fire right"}
}

func (*ships) KnockoutText(cause game.Cause, blamed bool) (toAll, toDriver string) {
	switch {
	case cause == game.Fell && blamed:
		return "%s got driven into the whirlpool by %s", "You got driven into the whirlpool by %s"
	case cause == game.Fell:
		return "%s sailed into the whirlpool", "You sailed into the whirlpool"
	case cause == game.Wrecked && blamed:
		return "%s got driven aground by %s", "You got driven aground by %s"
	case cause == game.Wrecked:
		return "%s ran aground", "You ran aground"
	case cause == game.Bombed && blamed:
		return "%s went up with %s", "You went up with %s"
	case cause == game.Bombed:
		return "%s blew up", "You blew up"
	case cause == game.Rammed && blamed:
		return "%s got rammed by %s", "You got rammed by %s"
	case blamed:
		return "%s got sunk by %s", "You got sunk by %s"
	}
	return "%s sank", "You sank"
}
