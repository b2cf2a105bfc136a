package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Sizes in metres.
const (
	slabDepth = 2.3
	tileDepth = 1.5
	kerbWidth = 0.8
	inkWidth  = 0.2
	// stripeLength is roughly the length of one colour of the kerb.
	stripeLength = 2
)

const iceColour paint.Colour = 0xb5ecffff

// local returns a shape's rectangle around its own middle, and its corners' radius.
func local(shape *game.Shape) (paint.Rect, float32) {
	round := num(shape.Round)
	return paint.Around(paint.Vec{}, 2*(num(shape.Half.X)+round), 2*(num(shape.Half.Y)+round)), round
}

// onShape draws from now on around the middle of a shape, at a height.
func (s *Stage) onShape(shape *game.Shape, height float32) (paint.Rect, float32) {
	s.Use(lifted(s.ground, height, s.metre()).At(vec(shape.Center)).Turned(radians(shape.Angle)))
	return local(shape)
}

// isTile tells a small floor, one of many, from a slab with a kerb.
func isTile(p *game.Piece) bool { return p.Round < p.Half.X/4 && p.Half.X == p.Half.Y }

// outline appends points clockwise round a shape shrunk by inset, two to each
// stripe of its kerb. The count is that of the shape at full size, so that
// stripes do not crawl as the arena shrinks.
func outline(points []paint.Vec, shape *game.Shape, scale, inset float32) []paint.Vec {
	half, round := vec(shape.Half), num(shape.Round)
	steps := func(length float32) int { return 2 * int(length/scale/stripeLength+0.45) }
	place := paint.Transform{X: paint.V(1, 0), Y: paint.V(0, 1), Origin: vec(shape.Center)}.Turned(radians(shape.Angle))
	radius := max(round-inset, 0)
	for range 4 {
		for i, n := 0, steps(2*half.Y); i < n; i++ {
			points = append(points, place.Apply(paint.V(half.X+radius, half.Y*(2*float32(i)/float32(n)-1))))
		}
		for i, n := 0, max(steps(round*math.Pi/2), 2); i < n; i++ {
			points = append(points, place.Apply(half.Add(paint.Polar(radius, math.Pi/2*float32(i)/float32(n)))))
		}
		place, half = place.Facing(paint.V(0, 1)), paint.V(half.Y, half.X)
	}
	return points
}

func (m *sumo) stripe(i int) paint.Colour {
	if i/2%2 == 0 {
		return m.theme.kerb
	}
	return paint.White
}

// tileDrop returns how far a floor has sunk, and how it trembles, before it gives way.
func tileDrop(s *Stage, p *game.Piece) float32 {
	t := max(num(p.Crack-game.CrackWarning)*2, 0)
	return -t*t*t*t*0.9 + 0.09*min(4*t, 1)*paint.Sin(s.time*55+num(p.Center.X))
}

// drawSides draws the thickness of every floor.
func (m *sumo) drawSides(s *Stage, l *game.Layout) {
	pieces := l.Pieces()
	for i := range pieces {
		switch p := &pieces[i]; {
		case p.Kind != game.Floor:
		case isTile(p):
			r, round := s.onShape(&p.Shape, tileDrop(s, p)-tileDepth)
			s.InkBox(r.Inset(-0.05, -0.05), round+0.2, m.theme.kerb.Mix(paint.Ink, 0.3), inkWidth)
		default:
			m.drawSlabSide(s, &p.Shape, num(l.Scale))
		}
	}
}

// drawSlabSide carries the kerb's stripes down the side of a slab, lit from the left.
func (m *sumo) drawSlabSide(s *Stage, shape *game.Shape, scale float32) {
	m.rim = outline(m.rim[:0], shape, scale, 0)
	s.Use(s.flat)
	down, ink := paint.V(0, slabDepth*rise*s.camera.zoom), inkWidth*s.camera.zoom
	edge := func(i int) (a, b paint.Vec, visible bool) {
		a, b = s.view.Apply(m.rim[i%len(m.rim)]), s.view.Apply(m.rim[(i+1)%len(m.rim)])
		return a, b, b.X < a.X-0.01
	}
	for i := range m.rim {
		if a, b, visible := edge(i); visible {
			colour := m.stripe(i).Mix(paint.Night, 0.4+0.22*b.Sub(a).Unit().Y)
			belt := down.Mul(0.68)
			s.Facet(colour, [...]paint.Vec{a, b, b.Add(belt), a.Add(belt)})
			s.Facet(paint.Night, [...]paint.Vec{a.Add(belt), b.Add(belt), b.Add(down), a.Add(down)})
		}
	}
	for i := range m.rim {
		a, b, visible := edge(i)
		if _, _, next := edge(i + 1); next != visible {
			s.Line(b, b.Add(down), ink, paint.Ink)
		}
		if !visible {
			continue
		}
		s.Line(a.Add(down), b.Add(down), ink, paint.Ink)
		s.Line(a.Add(down.Mul(0.68)), b.Add(down.Mul(0.68)), ink*0.7, paint.Ink)
		// A fairground's bulbs chase each other round the rim.
		bulb := paint.Orange.Mix(paint.Night, 0.45)
		if (i+int(s.time*6))%4 < 2 {
			bulb = paint.Yellow
		}
		s.Disc(a.Lerp(b, 0.5).Add(down.Mul(0.83)), 0.17*s.camera.zoom, bulb)
	}
}

func (m *sumo) drawFloor(s *Stage, w *game.World) {
	pieces, scale := w.Layout.Pieces(), num(w.Layout.Scale)
	marked := false
	for i := range pieces {
		p := &pieces[i]
		if !marked && p.Kind > game.Ice {
			m.drawMarkings(s, w)
			marked = true
		}
		switch r, round := s.onShape(&p.Shape, 0); {
		case p.Kind == game.Floor && isTile(p):
			m.drawTile(s, p, scale)
		case p.Kind == game.Floor:
			m.drawSlab(s, w, p)
		case p.Kind == game.Ice:
			s.Box(r, round, iceColour)
			s.FillPattern(r, round, paint.Stripes, 2.2*scale, paint.White.Fade(0.35))
			s.Frame(r, round, paint.Sky, 0.22)
		case p.Kind == game.Hole:
			m.drawHole(s, &p.Shape)
		case p.Kind == game.Wall:
			drawWall(s, &p.Shape)
		}
	}
	if !marked {
		m.drawMarkings(s, w)
	}
}

func (m *sumo) floorColour(w *game.World) paint.Colour {
	if w.Rules.Mutators.Has(game.BlackIce) {
		return iceColour
	}
	if w.Rules.Ruleset == game.Football {
		return 0xa6e887ff
	}
	return m.theme.floor
}

func (m *sumo) drawSlab(s *Stage, w *game.World, p *game.Piece) {
	scale := num(w.Layout.Scale)
	r, round := s.onShape(&p.Shape, 0)
	s.Tiles(r, round, 4*scale, m.floorColour(w))
	width := min(kerbWidth, round/3)
	m.rim = outline(m.rim[:0], &p.Shape, scale, 0)
	n := len(m.rim)
	m.rim = outline(m.rim, &p.Shape, scale, width)
	outer, inner := m.rim[:n], m.rim[n:]
	s.level(0)
	// The kerb flashes while the floor is closing in.
	alarm := w.Match.Phase == game.Playing && w.Match.Squeeze > 0 && s.blink(1.5)
	for i := range n {
		colour, j := m.stripe(i), (i+1)%n
		if alarm && colour == paint.White {
			colour = paint.Yellow
		}
		s.Facet(colour, [...]paint.Vec{outer[i], outer[j], inner[j], inner[i]})
	}
	for i := range n {
		j := (i + 1) % n
		s.Line(outer[i], outer[j], inkWidth*1.3, paint.Ink)
		s.Line(inner[i], inner[j], inkWidth/2, paint.Ink)
		if i%2 == 0 {
			s.Line(inner[i], outer[i], inkWidth/3, paint.Ink)
		}
	}
}

func (m *sumo) drawTile(s *Stage, p *game.Piece, scale float32) {
	r, round := s.onShape(&p.Shape, tileDrop(s, p))
	cell := vec(p.Center).Mul(1 / r.W)
	id := int(cell.X+100.5)*31 + int(cell.Y+100.5)
	crack, colour := num(p.Crack), m.theme.floor
	if id%2 == 0 {
		colour = colour.Mix(m.theme.kerb, 0.14)
	}
	if p.Crack >= game.CrackWarning {
		colour = colour.Mix(paint.Red, crack*0.8)
	}
	s.InkBox(r, round+0.2, colour, 0.16)
	s.Frame(r.Inset(0.45*scale, 0.45*scale), round, paint.White.Fade(0.4), 0.12)
	for arm := range min(int(crack*12), 6) {
		seed := id*17 + arm*3
		angle := float32(arm)*2.4 + paint.Noise(id)*6
		length := r.W * (0.2 + 0.27*min(2*crack, 1))
		knee := paint.Polar(length/2, angle+paint.Noise(seed)-0.5)
		s.Line(paint.Vec{}, knee, 0.08+0.18*crack, paint.Ink)
		s.Line(knee, paint.Polar(length, angle), 0.06+0.1*crack, paint.Ink)
	}
}

// drawMarkings paints the game's name, or a football pitch, on the floor.
func (m *sumo) drawMarkings(s *Stage, w *game.World) {
	if w.Rules.Ruleset == game.Football {
		drawPitch(s, &w.Layout.Pitch)
		return
	}
	if pieces := w.Layout.Pieces(); len(pieces) == 0 || isTile(&pieces[0]) {
		return
	}
	size := num(w.Layout.Scale) * s.metre()
	s.Use(paint.Transform{X: paint.V(size, 0), Y: paint.V(0, size*squash), Origin: s.ground.Origin}.Turned(-0.14))
	paintwork := m.theme.kerb.Fade(0.3)
	s.Ring(paint.Vec{}, 5.4, paintwork, 0.4)
	s.Ring(paint.Vec{}, 4.75, paintwork, 0.12)
	s.Text("Shunt", paint.Vec{}, paint.Label(2.35, paintwork).Centred())
	for _, y := range [...]float32{-2.6, 2.6} {
		s.Star(paint.V(0, y), 1.1, 0.48, 5, 0, 0, paintwork, 0)
	}
}

func (*sumo) Map(c *paint.Canvas, r paint.Rect, arena *game.Map) {
	t, layout := themeOf(arena), arena.Preview()
	c.InkBox(r, 8, t.skyTop.Mix(t.skyBottom, 0.5), 3)
	k := min((r.W-16)/num(2*layout.Extent.X), (r.H-14)/num(2*layout.Extent.Y)/squash)
	flat, pieces := c.Transform(), layout.Pieces()
	for i := range pieces {
		p := &pieces[i]
		c.Use(flat.At(r.Centre()).Scaled(k, k*squash).At(vec(p.Center)).Turned(radians(p.Angle)))
		box, round := local(&p.Shape)
		fill := [...]paint.Colour{game.Floor: t.floor, game.Ice: iceColour, game.Hole: paint.Ink, game.Wall: paint.Yellow, game.Bumper: paint.Pink,
			game.Shoal: sand, game.Whirl: paint.Sky, game.BoostPad: paint.Mint, game.Conveyor: paint.Grape}[p.Kind]
		c.InkBox(box.Inset(-0.5/k, -0.5/k), round+0.5/k, fill, 1.3/k)
	}
	c.Use(flat)
}
