package scene

import (
	"math"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// maxParticles bounds a frame's cost; in a pile-up further ones are dropped.
const maxParticles = 400

type particleKind uint8

// The kinds are drawn in this order, so that words stay on top.
const (
	dust   particleKind = iota // a puff that stays beneath the vehicles, for a scene that calls drawDust
	ripple                     // a ring that spreads over the ground
	puff                       // smoke
	spark
	debris
	burst // a comic's starburst, with any word in it
	word
	particleKinds
)

// particle is a short-lived decoration. Lengths are in metres, times in seconds.
type particle struct {
	kind          particleKind
	pos, vel      paint.Vec
	height, climb float32
	age, life     float32
	size, angle   float32
	colour        paint.Colour
	text          string
}

func (s *Stage) emit(p particle) {
	if len(s.particles) < maxParticles || p.kind >= burst && len(s.particles) < maxParticles+32 {
		p.angle = s.random(-1, 1)
		s.particles = append(s.particles, p)
	}
}

// scatter emits count particles like p in all directions, at up to a speed.
func (s *Stage) scatter(p particle, count int, speed float32) {
	for range count {
		q := p
		q.vel = p.vel.Add(paint.Polar(speed*s.random(0.35, 1), s.random(0, 2*math.Pi)))
		q.life *= s.random(0.7, 1.3)
		q.size *= s.random(0.7, 1.3)
		q.climb *= s.random(0.4, 1.3)
		s.emit(q)
	}
}

// burstWord shows a word in a starburst.
func (s *Stage) burstWord(at paint.Vec, text string, size float32, colour paint.Colour) {
	s.emit(particle{kind: burst, pos: at, height: 2, climb: 1.5, life: 0.6, size: size, colour: colour, text: text})
}

// floatWord shows a word that drifts upward.
func (s *Stage) floatWord(at paint.Vec, text string, colour paint.Colour) {
	s.emit(particle{kind: word, pos: at, height: 4.4, climb: 2, life: 1.2, size: 1.9, colour: colour, text: text})
}

func (s *Stage) drawParticles(dt float32) {
	const gravity = 30
	drag := 1 - paint.Approach(dt, 0.16)
	live := s.particles[:0]
	for _, p := range s.particles {
		p.pos, p.vel, p.height = p.pos.Add(p.vel.Mul(dt)), p.vel.Mul(drag), p.height+p.climb*dt
		if p.kind == debris {
			p.climb -= gravity * dt
		}
		if p.age += dt; p.age < p.life {
			live = append(live, p)
		}
	}
	s.particles = live
	for kind := dust + 1; kind < particleKinds; kind++ {
		s.drawKind(kind)
	}
}

func (s *Stage) drawDust() { s.drawKind(dust) }

func (s *Stage) drawKind(kind particleKind) {
	for i := range s.particles {
		if p := &s.particles[i]; p.kind == kind {
			s.drawParticle(p)
		}
	}
}

func (s *Stage) drawParticle(p *particle) {
	t := p.age / p.life
	var origin paint.Vec
	s.upright(p.pos, p.height)
	switch p.kind {
	case ripple:
		s.level(0)
		radius := p.size * (1 - (1-t)*(1-t)*(1-t))
		s.Ring(p.pos, radius+0.1, paint.Ink, 0.9*(1-t)+0.1)
		s.Ring(p.pos, radius, p.colour, 0.8*(1-t))
	case dust, puff:
		radius := p.size * min(0.5+4*t, 1) * (1 - t*t)
		s.Disc(origin, radius, p.colour.Mix(paint.Grape, 0.3))
		s.Disc(paint.V(-0.12, -0.16).Mul(radius), radius*0.8, p.colour)
	case spark:
		s.level(p.height)
		tail := p.pos.Sub(p.vel.Mul(0.055))
		s.Line(tail, p.pos, p.size*(1-t)+0.12, paint.Ink)
		s.Line(tail, p.pos, p.size*(1-t), p.colour)
	case debris:
		s.Use(s.Transform().Turned(p.angle * (3 + 14*p.age)))
		size := p.size * min(4*(1-t), 1)
		s.InkBox(paint.Around(origin, size*1.5, size), size/4, p.colour, 0.08)
	case burst, word:
		size := p.size * paint.Pop(p.age*9) * min(6*(1-t), 1)
		s.Use(s.Transform().Turned(p.angle*0.22).Scaled(size, size))
		style := paint.Headline(1, p.colour).Centred()
		if p.kind == burst {
			seed := 1000 + int(p.angle*900)
			s.Use(s.Transform().Scaled(1, 0.8))
			s.Star(origin, 1.25, 0.72, 10, p.angle, seed, p.colour, 0.06)
			s.Star(origin, 0.85, 0.52, 10, p.angle, seed, p.colour.Mix(paint.White, 0.6), 0)
			s.Use(s.Transform().Scaled(1, 1.25))
			style = paint.Headline(0.56, paint.White).Centred().Within(2.1)
		}
		if p.text != "" {
			s.Text(p.text, origin, style)
		}
	default:
	}
}
