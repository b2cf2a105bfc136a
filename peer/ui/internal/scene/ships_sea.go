package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const (
	grass paint.Colour = 0x58c85aff
	coral paint.Colour = 0x8f7fb8ff
)

// sea draws the water, the land and the wind.
type sea struct {
	// The theme's floor is the lagoon, its sky the ocean beyond the reef, and its kerb the sand.
	theme theme
	arena pieceList
	reef  []paint.Vec
	palms []palm
	// drift is how far the wind has blown, in seconds' worth.
	drift paint.Vec
}

// placeReef places rocks round the lagoon, a little unevenly.
func (m *sea) placeReef(shapes *shapePainter, lagoon *game.Shape) {
	m.reef = m.reef[:0]
	outline, place := shapes.trace(nil, lagoon, 0.9, 0.3), placement(identity, lagoon)
	for _, p := range outline {
		if at, n := place.Apply(p), len(m.reef); n == 0 || at.Sub(m.reef[n-1]).Len() > 1.7+1.6*paint.Noise(n) {
			m.reef = append(m.reef, at)
		}
	}
}

// draw paints the water.
func (m *sea) draw(s *Stage, w *game.World, dt float32) {
	lagoon := &w.Layout.Sea().Shape
	if m.arena.update(&w.Layout) {
		m.placeReef(&s.shapes, lagoon)
	}
	m.theme, m.drift = themeOf(w.Layout.Map()), m.drift.Add(paint.Polar(dt, radians(w.Wind.Toward)))
	water := m.theme.floor
	s.Use(s.flat)
	s.Backdrop(s.screen, s.view.Origin, m.theme.skyTop, m.theme.skyBottom, s.time*0.02)
	s.shapes.fill(s.ground, lagoon, 2.6+0.35*paint.Sin(s.time*1.3), foam.Fade(0.35))
	s.shapes.fill(s.ground, lagoon, 1.5+0.25*paint.Sin(s.time*1.3+1), foam)
	s.shapes.fill(s.ground, lagoon, 0.1, water.Mix(foam, 0.3))
	s.shapes.fill(s.ground, lagoon, -1.6, water)
	for i := range m.arena.solids {
		if p := &m.arena.solids[i]; p.Kind == game.Wall {
			s.shapes.fill(s.ground, &p.Shape, 2.2, water.Mix(foam, 0.3))
		}
	}
	m.drawWaves(s, &w.Layout)
	for run := range runsOf(m.arena.grounds[min(1, len(m.arena.grounds)):]) {
		m.drawWaters(s, run)
	}
	m.arena.drawTracks(s, num(w.Layout.Scale), foam.Fade(0.4))
}

// drawWaters paints pieces of one kind that ships sail over.
func (m *sea) drawWaters(s *Stage, run []game.Piece) {
	water, sand := m.theme.floor, m.theme.kerb
	switch run[0].Kind {
	case game.Floor:
		s.fillAll(run, 0, 0, water.Mix(m.theme.skyTop, 0.18))
	case game.Ice:
		s.fillAll(run, 0, 0.3, foam)
		m.arena.drawIce(s, run, 1)
	case game.Shoal:
		s.fillAll(run, 0, 0.6, water.Mix(sand, 0.3))
		s.fillAll(run, 0, -0.4, water.Mix(sand, 0.62))
		m.arena.printAll(s, run, 0, -0.9, paint.Dots, 0.9, water.Mix(sand, 0.83))
	case game.Whirl:
		for i := range run {
			drawWhirl(s, &run[i], water, m.theme.skyBottom, foam.Mix(water, 0.3))
		}
	case game.Hole:
		s.fillAll(run, 0, 0.7+0.15*paint.Sin(s.time*4), foam.Mix(m.theme.skyBottom, 0.45))
		s.fillAll(run, 0, 0.4, m.theme.skyBottom)
		s.fillAll(run, 0, 0.15*paint.Sin(s.time*5), paint.Ink)
	case game.BoostPad:
		s.fillAll(run, 0, 0.2, foam)
		s.fillAll(run, 0, -0.1, paint.Mint)
		m.arena.drawArrows(s, run, 1.5, paint.White)
	case game.Conveyor:
		s.fillAll(run, 0, 0.4, water.Mix(m.theme.skyTop, 0.2))
		s.fillAll(run, 0, -0.5, water.Mix(m.theme.skyTop, 0.45))
		m.arena.drawArrows(s, run, 1.7, foam.Mix(water, 0.35))
	default:
	}
	for i := range run {
		drawCracks(s, &run[i], 0)
	}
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
			s.Line(from, to, 0.2*size, foam.Mix(m.theme.floor, 0.35))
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

// drawLand paints the reef, the islands and the bumpers.
func (m *sea) drawLand(s *Stage) {
	for i, at := range m.reef {
		size := 0.65 + 0.65*paint.Noise(i+40)
		s.upright(at, 0)
		s.InkBox(paint.Around(paint.V(0, -0.2*size), 2.2*size, 1.6*size), 0.7*size, coral, 0.14)
		s.Box(paint.Around(paint.V(-0.2*size, -0.52*size), 1.1*size, 0.5*size), size, coral.Mix(paint.White, 0.4))
	}
	m.palms = m.palms[:0]
	for run := range runsOf(m.arena.solids) {
		s.fillAll(run, 0, 0.7+0.25*paint.Sin(s.time*1.6), foam)
		if run[0].Kind == game.Wall {
			m.drawIslands(s, run)
			continue
		}
		for i := range run {
			drawBumper(s, &run[i], 0, paint.Pink)
		}
	}
}

// drawIslands paints walls as sand and grass, or as bare rock if they crumble.
func (m *sea) drawIslands(s *Stage, run []game.Piece) {
	sand, top := m.theme.kerb, grass
	if run[0].Crumbles {
		sand, top = coral, coral.Mix(paint.White, 0.4)
	}
	s.fillAll(run, 0, 0.1, paint.Ink)
	s.fillAll(run, 0, -0.06, sand.Mix(timber, 0.35))
	s.fillAll(run, 0.4, -0.12, sand)
	for i := range run {
		if s.shapes.depth(&run[i].Shape) > 1.2 {
			s.fillAll(run[i:i+1], 0.5, -0.9, paint.Ink)
		}
	}
	s.fillAll(run, 0.5, -1.03, top.Mix(paint.Ink, 0.3))
	s.fillAll(run, 0.85, -1.1, top)
	for i := range run {
		if p := &run[i]; p.Crumbles {
			drawCracks(s, p, 0.85)
		} else if s.shapes.depth(&p.Shape) > 1.2 {
			m.plantPalms(s, p)
		}
	}
}

// maxPalms bounds a frame's cost.
const maxPalms = 64

type palm struct {
	at   paint.Vec
	seed int
}

// plantPalms puts palms along the middle of an island.
func (m *sea) plantPalms(s *Stage, p *game.Piece) {
	half, sweep := vec(p.Half), radians(p.HalfSweep)
	if half.Y > half.X {
		half.X = 0
	} else {
		half.Y = 0
	}
	middle, _ := s.shapes.middle(&p.Shape)
	trees := 1 + min(int((half.Len()+sweep*num(p.Radius))/2), 7)
	for t := range min(trees, maxPalms-len(m.palms)) {
		along, seed := (2*float32(t)+1)/float32(trees)-1, 8*p.Index()+t
		at := middle.Add(half.Mul(along * 1.1))
		if p.Radius > 0 {
			at = paint.Polar(num(p.Radius), along*sweep)
		}
		m.palms = append(m.palms, palm{placement(identity, &p.Shape).Apply(at).Plus(0, paint.Noise(seed)-0.5), seed})
	}
}

func (p palm) draw(s *Stage) {
	at, seed := p.at, p.seed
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
