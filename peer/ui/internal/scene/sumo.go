package scene

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// sumo is the scene of car sumo: toy cars on a slab that floats in a comic's sky.
type sumo struct {
	theme   theme
	arena   pieceList
	edges   edgeList
	skids   skids
	cars    [game.Seats]carMotion
	ball    ballMotion
	bounced struct {
		at   paint.Vec
		time float32
	}
	// shouted is when a hit last got a word: too many would hide the cars.
	shouted float32
	order   []prop
}

// prop is something that stands on the floor, and so hides what is behind it.
type prop struct {
	depth float32
	// body is a seat or the ball; beyond those it counts the arena's solid pieces.
	body int
}

func (m *sumo) Draw(s *Stage, f *Frame) {
	w := f.World
	m.theme = themeOf(w.Layout.Map())
	if changed := m.arena.update(&w.Layout); changed || w.Match.Phase == game.Countdown {
		m.skids.marks = m.skids.marks[:0]
	}
	m.edges.update(&s.shapes, &w.Layout, m.arena.grounds)
	drawSky(s, &m.theme)
	m.drawSides(s)
	m.drawFalling(s, f, true)
	m.drawGround(s, w)
	m.skids.draw(s, &w.Layout)
	m.drawWalls(s, w)
	s.drawDust()
	m.drawFalling(s, f, false)

	m.order = m.order[:0]
	stand := func(body int, at fixed.Vec) { m.order = append(m.order, prop{s.view.Apply(vec(at)).Y, body}) }
	for seat := range game.NoSeat {
		v := &w.Vehicles[seat]
		m.cars[seat].update(s, f, seat, &m.skids)
		drawUnderCar(s, f, seat)
		if v.State == game.Driving || v.State == game.Ghost {
			stand(int(seat), v.Pos)
		}
	}
	if w.Rules.Ruleset == game.Football {
		stand(game.Seats, w.Ball.Pos)
	}
	pieces := m.arena.solids
	for i := range pieces {
		if isPost(&pieces[i]) {
			stand(game.Bodies+i, pieces[i].Center)
		}
	}
	drawFloorItems(s, w)
	slices.SortFunc(m.order, func(a, b prop) int { return int(16 * (a.depth - b.depth)) })
	for _, p := range m.order {
		switch {
		case p.body < game.Seats:
			m.drawSeat(s, f, game.Seat(p.body))
		case p.body == game.Seats:
			m.ball.draw(s, &w.Ball, f.Dt)
		default:
			m.drawBumper(s, &pieces[p.body-game.Bodies])
		}
	}
	drawCarriedItems(s, f)
}

func (m *sumo) React(s *Stage, f *Frame, ev game.Event) {
	at, near := vec(ev.Pos), f.nearness(ev)
	switch ev.Kind {
	case game.Hit, game.Bump, game.Kick:
		m.crash(s, ev, near)
	case game.Bounce:
		m.bounced.at, m.bounced.time = at, s.time
		s.scatter(particle{kind: spark, pos: at, height: 0.6, life: 0.35, size: 0.22, colour: paint.White}, 7, 16)
		s.play(sound.Bumper, near, at)
		s.shake(3 * near)
	case game.Gust:
		s.emit(particle{kind: ripple, pos: at, life: 0.45, size: num(ev.Force), colour: paint.Sky})
		s.scatter(particle{kind: puff, pos: at, life: 0.45, size: 0.4, colour: paint.White}, 10, 5*num(ev.Force))
		s.play(sound.Boost, 1, at)
	case game.Spawn:
		s.scatter(particle{kind: dust, pos: at, life: 0.45, size: 0.45, colour: paint.White}, 7, 13)
		s.play(sound.Spawn, near*near, at)
	case game.Collect, game.Pass:
		s.scatter(particle{kind: spark, pos: at, height: 1, life: 0.4, size: 0.25, colour: paint.Mint}, 10, 14)
		s.play(sound.Pickup, near, at)
	case game.FlagPoint:
		s.floatWord(at, "+1", paint.Yellow)
		s.play(sound.Score, near*near, at)
	case game.Out:
		knockOut(s, f, ev, near)
	case game.Goal:
		s.emit(particle{kind: ripple, pos: at, life: 0.8, size: 12, colour: TeamColour(ev.Team)})
		for _, colour := range [...]paint.Colour{TeamColour(ev.Team), paint.White, paint.Yellow} {
			s.scatter(particle{kind: debris, pos: at, climb: 20, life: 1.2, size: 0.5, colour: colour}, 16, 36)
		}
		s.play(sound.Explosion, 0.5, at)
		s.play(sound.Fanfare, 0.7, at)
		s.shake(9)
	default:
	}
}

func (m *sumo) crash(s *Stage, ev game.Event, near float32) {
	// A head-on hit at full boost closes at about this speed, in metres a second.
	const hardest = 28
	at, force := vec(ev.Pos), min(num(ev.Force)/hardest, 1)
	s.scatter(particle{kind: spark, pos: at, height: 0.5, life: 0.32, size: 0.24, colour: paint.Yellow}, 2+int(12*force), 10+20*force)
	s.play(sound.Hit, (0.2+force)*near, at)
	s.shake(9 * force * near * near)
	for _, seat := range [...]game.Seat{ev.Seat, ev.Other} {
		if seat != game.NoSeat {
			m.cars[seat].struck = max(m.cars[seat].struck, force)
		}
	}
	if ev.Kind == game.Hit && force > 0.55 && s.time-m.shouted > 0.3/near {
		m.shouted = s.time
		words := [...]string{"Bam!", "Pow!", "Wham!", "Bonk!", "Crunch!", "Shunt!"}
		s.burstWord(at, words[int(s.random(0, float32(len(words))))%len(words)], 1+force, paint.Yellow)
	} else if force > 0.2 {
		s.emit(particle{kind: burst, pos: at, height: 0.7, life: 0.2, size: 0.5 + force, colour: paint.Yellow})
	}
}

func knockOut(s *Stage, f *Frame, ev game.Event, near float32) {
	at := vec(ev.Pos)
	if ev.Cause == game.Fell {
		s.play(sound.Fall, near, at)
		s.scatter(particle{kind: dust, pos: at, life: 0.5, size: 0.55, colour: paint.White}, 6, 8)
		if ev.Other != game.NoSeat {
			// It goes beside the fall, which is the thing to see.
			s.burstWord(at.Add(at.Unit().Perp().Mul(3.2)), "K.O.!", 1.9, paint.Pink)
		}
	} else {
		s.emit(particle{kind: ripple, pos: at, life: 0.5, size: 7, colour: paint.Orange})
		for _, colour := range [...]paint.Colour{paint.Night, paint.Orange, paint.Yellow} {
			s.scatter(particle{kind: puff, pos: at, climb: 3, life: 0.8, size: 1.1, colour: colour}, 7, 15)
		}
		s.scatter(particle{kind: debris, pos: at, climb: 16, life: 1, size: 0.5, colour: f.Look(ev.Seat).Body}, 10, 28)
		s.burstWord(at, "Kaboom!", 3.2, paint.Red)
		s.play(sound.Explosion, 1, at)
		s.shake(13)
	}
	switch m := &f.World.Match; {
	case m.Phase != game.Playing || m.Teams:
	case ev.Other != game.NoSeat:
		s.floatWord(vec(f.World.Vehicles[ev.Other].Pos), "+1", paint.Mint)
		if f.Mine(ev.Other) {
			s.play(sound.Score, 1, at)
		}
	case !f.World.Vehicles[ev.Seat].Away:
		s.floatWord(at, "-1", paint.Red)
	}
}

func (*sumo) Engine(v *game.Vehicle) sound.Engine {
	e := sound.Engine{Revs: min(velocity(&v.Body).Len()/22, 1), Load: 0.3}
	if v.Input.Has(game.Throttle | game.Brake | game.Boost) {
		e.Revs, e.Load = e.Revs*0.85+0.15, 1
	}
	if v.Input.Has(game.Boost) {
		e.Boost = 1
	}
	if sliding(v) {
		e.Skid = 1
	}
	return e
}

func (*sumo) Portrait(c *paint.Canvas, at paint.Vec, size, angle float32, look Look) {
	flat, metres := c.Transform(), size/carLength
	car := carPose{look: look, base: flat.At(at).Scaled(metres, metres*squash).Turned(angle), metre: flat.X.Len() * metres}
	car.drawShadow(c)
	car.draw(c)
	c.Use(flat)
}

func (*sumo) ActionNames() [settings.Actions]string {
	return [...]string{"Drive", "Reverse", "Left", "Right", "Drift", "Boost"}
}

func (*sumo) KnockoutText(cause game.Cause, blamed bool) (toAll, toDriver string) {
	switch {
	case cause == game.Overheated:
		return "%s boosted too long", "You boosted too long"
	case cause == game.Bombed && blamed:
		return "%s got the bomb from %s", "You got the bomb from %s"
	case cause == game.Bombed:
		return "%s kept the bomb", "You kept the bomb"
	case blamed:
		return "%s got shunted by %s", "You got shunted by %s"
	}
	return "%s drove off the edge", "You drove off the edge"
}
