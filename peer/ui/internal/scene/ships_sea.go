package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const (
	sand  paint.Colour = 0xffe3a1ff
	grass paint.Colour = 0x58c85aff
	coral paint.Colour = 0x8f7fb8ff
)

// seaColours is a sea's colours: the lagoon, and the ocean beyond the reef.
type seaColours struct{ lagoon, ocean, deep paint.Colour }

func seaColoursOf(m *game.Map) seaColours {
	c := m.Colours()
	return seaColours{opaque(c.Floor), opaque(c.Sky), opaque(c.Horizon)}
}

// sea draws the water, the land and the wind.
type sea struct {
	arena game.MapID
	// reef and palms are worked out once for each arena.
	reef, palms []paint.Vec
	// drift is how far the wind has blown, in seconds' worth.
	drift paint.Vec
}

// within draws from now on about a piece's middle, and gives its outline grown by a margin.
func within(c *paint.Canvas, ground paint.Transform, p *game.Piece, margin float32) (paint.Rect, float32) {
	c.Use(ground.At(vec(p.Center)).Turned(radians(p.Angle)))
	round := max(num(p.Round)+margin, 0)
	return paint.Around(paint.Vec{}, 2*(num(p.Half.X)+round), 2*(num(p.Half.Y)+round)), round
}

func fillPiece(c *paint.Canvas, ground paint.Transform, p *game.Piece, margin float32, colour paint.Colour, line float32) {
	r, round := within(c, ground, p, margin)
	c.InkBox(r, round, colour, line)
}

// placeScenery places the rocks of the reef, evenly round the lagoon, and the palms.
func (m *sea) placeScenery(l *game.Layout) {
	m.arena, m.reef, m.palms = l.Map().ID(), m.reef[:0], m.palms[:0]
	pieces := l.Pieces()
	lagoon := &pieces[0]
	for i := range 1024 {
		far := fixed.Angle(i * 64).Dir().Scale(2 * l.Extent.X)
		far = fixed.Vec{X: far.X.Clamp(-l.Extent.X, l.Extent.X), Y: far.Y.Clamp(-l.Extent.Y, l.Extent.Y)}
		out := vec(lagoon.Offset(far))
		at := vec(far).Sub(out).Add(out.Unit().Mul(num(lagoon.Round) + 0.9))
		if n := len(m.reef); n == 0 || at.Sub(m.reef[n-1]).Len() > 1.7+1.6*paint.Noise(n) {
			m.reef = append(m.reef, at)
		}
	}
	for i := range pieces {
		if p := &pieces[i]; p.Kind == game.Wall {
			trees := 1 + int(num(p.Half.X)/2)
			for t := range trees {
				along := num(p.Half.X) * (2*float32(t) + 1 - float32(trees)) / float32(trees) * 1.2
				m.palms = append(m.palms, vec(p.Center).Add(paint.Polar(along, radians(p.Angle))).Plus(0, paint.Noise(i+t)-0.5))
			}
		}
	}
}

// draw paints the water.
func (m *sea) draw(s *Stage, w *game.World, dt float32) {
	if m.reef == nil || m.arena != w.Layout.Map().ID() {
		m.placeScenery(&w.Layout)
	}
	m.drift = m.drift.Add(paint.Polar(dt, radians(w.Wind.Toward)))
	colours, pieces := seaColoursOf(w.Layout.Map()), w.Layout.Pieces()
	s.Use(s.flat)
	s.Backdrop(s.screen, s.view.Origin, colours.ocean, colours.deep, s.time*0.02)
	fillPiece(s.Canvas, s.ground, &pieces[0], 2.6+0.35*paint.Sin(s.time*1.3), foam.Fade(0.35), 0)
	fillPiece(s.Canvas, s.ground, &pieces[0], 1.5+0.25*paint.Sin(s.time*1.3+1), foam, 0)
	fillPiece(s.Canvas, s.ground, &pieces[0], 0.1, colours.lagoon.Mix(foam, 0.3), 0)
	fillPiece(s.Canvas, s.ground, &pieces[0], -1.6, colours.lagoon, 0)
	for i := range pieces {
		switch p := &pieces[i]; p.Kind {
		case game.Shoal:
			fillPiece(s.Canvas, s.ground, p, 0.6, colours.lagoon.Mix(sand, 0.3), 0)
			fillPiece(s.Canvas, s.ground, p, -0.4, colours.lagoon.Mix(sand, 0.62), 0)
			r, round := within(s.Canvas, s.ground, p, -0.9)
			s.FillPattern(r, round, paint.Dots, 0.9, sand.Fade(0.55))
		case game.Whirl:
			drawWhirl(s, p, colours)
		case game.Wall:
			fillPiece(s.Canvas, s.ground, p, 2.2, colours.lagoon.Mix(foam, 0.3), 0)
		default:
		}
	}
	m.drawWaves(s, &w.Layout)
}

func drawWhirl(s *Stage, p *game.Piece, colours seaColours) {
	const rings, arms, steps = 6, 7, 14
	s.level(0)
	at, radius := vec(p.Center), num(p.Round)
	for i := range rings {
		t := float32(i) / rings
		s.Disc(at, radius*(1-t*0.92), colours.lagoon.Mix(colours.deep, 0.1+t))
	}
	for arm := range arms {
		spiral := func(step int) paint.Vec {
			t := float32(step) / steps
			return at.Add(paint.Polar(radius*(0.97-0.8*t), s.time*0.7+2*math.Pi*float32(arm)/arms+t*(1.4+2*t)))
		}
		for step := range steps {
			s.Line(spiral(step), spiral(step+1), 0.1+0.4*paint.Sin(math.Pi*float32(step)/steps), foam.Mix(colours.lagoon, 0.3))
		}
	}
	s.Disc(at, 3+0.15*paint.Sin(s.time*5), paint.Ink)
}

// wrapped is a place in a box of a half-size that a speck has drifted to, in and out at its sides.
func wrapped(seed int, drift, half paint.Vec) paint.Vec {
	x, y := paint.Frac(float32(seed)*0.7548777+drift.X/(2*half.X)), paint.Frac(float32(seed)*0.5698403+drift.Y/(2*half.Y))
	return paint.V((2*x-1)*half.X, (2*y-1)*half.Y)
}

// drawWaves draws crests that rise, drift downwind and sink again.
func (m *sea) drawWaves(s *Stage, l *game.Layout) {
	for i := range 90 {
		size := paint.Sin(2 * math.Pi * paint.Frac(s.time*0.16+paint.Noise(i)))
		if size < 0.1 {
			continue
		}
		s.upright(wrapped(i, m.drift.Mul(0.8), vec(l.Extent).Mul(1.25)), 0)
		from := paint.V(-1.2*size, 0)
		for k := 1; k <= 4; k++ {
			to := paint.V(0.6*size*float32(k-2), -0.36*size*float32(k%2))
			s.Line(from, to, 0.2*size, foam.Mix(seaColoursOf(l.Map()).lagoon, 0.35))
			from = to
		}
	}
}

// drawGusts draws streaks that race over the ships with the wind.
func (m *sea) drawGusts(s *Stage, w *game.World) {
	streaks, speed := 14, float32(11)
	if w.Rules.Mutators.Has(game.Gale) {
		streaks, speed = 36, 22
	}
	s.level(3)
	wind := paint.Polar(1, radians(w.Wind.Toward))
	for i := range streaks {
		strength := paint.Sin(2 * math.Pi * paint.Frac(s.time*0.22+paint.Noise(500+i)))
		if strength <= 0 {
			continue
		}
		head, colour := wrapped(200+i, m.drift.Mul(speed), vec(w.Layout.Extent).Mul(1.2)), paint.White.Fade(0.6*strength)
		tail := head.Sub(wind.Mul(7 * strength))
		s.Polygon(colour, head.Add(wind.Mul(0.5)), head.Add(wind.Perp().Mul(0.2)), tail, head.Sub(wind.Perp().Mul(0.2)))
	}
}

// drawLand paints the reef and the islands.
func (m *sea) drawLand(s *Stage, l *game.Layout) {
	for i, at := range m.reef {
		size := 0.65 + 0.65*paint.Noise(i+40)
		s.upright(at, 0)
		s.InkBox(paint.Around(paint.V(0, -0.2*size), 2.2*size, 1.6*size), 0.7*size, coral, 0.14)
		s.Box(paint.Around(paint.V(-0.2*size, -0.52*size), 1.1*size, 0.5*size), size, coral.Mix(paint.White, 0.4))
	}
	pieces := l.Pieces()
	for i := range pieces {
		if p := &pieces[i]; p.Kind == game.Wall {
			fillPiece(s.Canvas, s.ground, p, 0.7+0.25*paint.Sin(s.time*1.6+float32(i)), foam, 0)
			fillPiece(s.Canvas, s.ground, p, 0.1, sand.Mix(timber, 0.35), 0.16)
			fillPiece(s.Canvas, lifted(s.ground, 0.4, s.metre()), p, -0.12, sand, 0)
			fillPiece(s.Canvas, lifted(s.ground, 0.5, s.metre()), p, -0.9, grass.Mix(paint.Ink, 0.3), 0.13)
			fillPiece(s.Canvas, lifted(s.ground, 0.85, s.metre()), p, -1.1, grass, 0)
		}
	}
}

func drawPalm(s *Stage, at paint.Vec, seed int) {
	s.upright(at, 0.7)
	lean := 1.6*paint.Noise(seed) - 0.8
	knee, crown := paint.V(0.2*lean, -1.3), paint.V(lean+0.12*paint.Sin(s.time*1.5+float32(seed)), -2.5-0.6*paint.Noise(seed+7))
	for i, colour := range [...]paint.Colour{paint.Ink, timber} {
		s.Line(paint.Vec{}, knee, 0.66-0.26*float32(i), colour)
		s.Line(knee, crown, 0.58-0.26*float32(i), colour)
	}
	for i, angle := range [...]float32{-1.2, -2, -0.45, -2.75, 0.35, 2.8} {
		out := paint.Polar(1.9, angle+0.08*paint.Sin(s.time*2.3+float32(seed+i)))
		middle, width := crown.Add(out.Mul(0.55)).Plus(0, -0.2), out.Perp().Mul(0.2)
		s.InkPolygon(grass.Mix(0x0c8a5aff, 1-0.18*float32(i)), 0.1, crown, middle.Add(width), crown.Add(out).Plus(0, 0.3), middle.Sub(width))
	}
}

// WindDialWidth is the space that the wind dial takes in the top left corner of Frame.Window.
const WindDialWidth = 72

// drawWindDial shows the way the wind blows, in a corner.
func drawWindDial(s *Stage, f *Frame) {
	const radius = 27
	at := paint.V(f.Window.X+radius+16, f.Window.Y+radius+14)
	if f.World.Match.Phase == game.Lobby { // whose buttons stand in that corner
		at.X = f.Window.X + f.Window.W - radius - 16
	}
	s.Use(s.flat)
	s.InkDisc(at, radius, paint.Paper, 3)
	s.Text("Wind", at.Plus(0, radius+9), paint.Headline(13, paint.White).Centred())
	way := s.view.Apply(paint.Polar(1, radians(f.World.Wind.Toward))).Sub(s.view.Origin).Unit()
	s.Use(s.flat.At(at).Facing(way))
	s.Line(paint.V(-15, 0), paint.V(4, 0), 10, paint.Ink)
	s.InkPolygon(paint.Sky, 2.2, paint.V(18, 0), paint.V(3, 10), paint.V(3, -10))
	s.Line(paint.V(-15, 0), paint.V(4, 0), 5.5, paint.Sky)
}

func (*ships) Map(c *paint.Canvas, r paint.Rect, arena *game.Map) {
	layout, colours, flat := arena.Preview(), seaColoursOf(arena), c.Transform()
	c.InkBox(r, 10, colours.ocean, 2.5)
	k := min((r.W-16)/(2*num(layout.Extent.X)), (r.H-16)/(2*num(layout.Extent.Y)))
	ground, pieces := flat.At(r.Centre()).Scaled(k, k), layout.Pieces()
	for i := range pieces {
		colour, line := colours.lagoon, 1.5/k
		switch pieces[i].Kind {
		case game.Shoal:
			colour, line = colours.lagoon.Mix(sand, 0.62), 0
		case game.Whirl:
			colour, line = colours.lagoon.Mix(colours.deep, 0.4), 0
		case game.Hole:
			colour = paint.Ink
		case game.Wall:
			colour = grass
		default:
		}
		fillPiece(c, ground, &pieces[i], 0, colour, line)
	}
	c.Use(flat)
}
