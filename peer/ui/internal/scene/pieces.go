package scene

import (
	"iter"
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// This file has the art of pieces that cars and ships share.

const iceColour paint.Colour = 0xb5ecffff

// maxMarks bounds the arrows that a frame draws, and the dots of its tracks.
const maxMarks = 1500

// pieceList is an arena's pieces in this frame.
type pieceList struct {
	id                   game.MapID
	all, grounds, solids []game.Piece
	// source is the pieces as their file has them. An old replay has none.
	source []arena.Piece
	// spots is scratch space for the stripes of one piece.
	spots []paint.Vec
}

// update reports whether the layout is of another arena than before.
func (l *pieceList) update(layout *game.Layout) (changed bool) {
	if changed = l.all == nil || l.id != layout.Map().ID(); changed {
		l.id, l.source, l.all = layout.Map().ID(), layout.Map().Document().Pieces, []game.Piece{}
	}
	l.all, l.grounds, l.solids = layout.AppendPieces(l.all[:0]), l.grounds[:0], l.solids[:0]
	for _, p := range l.all {
		if p.Kind.Solid() {
			l.solids = append(l.solids, p)
		} else {
			l.grounds = append(l.grounds, p)
		}
	}
	return changed
}

func (l *pieceList) stops(p *game.Piece) []arena.Point {
	if p.Index() >= len(l.source) {
		return nil
	}
	return l.source[p.Index()].Path.Stops
}

func (l *pieceList) moves(p *game.Piece) bool { return p.Spin() != 0 || len(l.stops(p)) > 0 }

// anchor holds a pattern to a piece that moves. Still pieces share the arena's, so that they join without a seam.
func (l *pieceList) anchor(p *game.Piece) paint.Transform {
	if l.moves(p) {
		return identity
	}
	return placement(identity, &p.Shape)
}

// runsOf gives neighbours of the same kind together. A run is drawn layer by layer,
// so that pieces which touch look like one, and the GPU gets few batches.
func runsOf(pieces []game.Piece) iter.Seq[[]game.Piece] {
	return func(yield func([]game.Piece) bool) {
		for len(pieces) > 0 {
			n := 1
			for n < len(pieces) && pieces[n].Kind == pieces[0].Kind && pieces[n].Crumbles == pieces[0].Crumbles {
				n++
			}
			if !yield(pieces[:n]) {
				return
			}
			pieces = pieces[n:]
		}
	}
}

// planeOf is the plane at a height above a piece, which trembles and sinks before it gives way.
func (s *Stage) planeOf(p *game.Piece, height float32) paint.Transform {
	if t := num(p.Crack-game.CrackWarning) * 2; t > 0 {
		height += -t*t*t*t*0.9 + 0.09*min(4*t, 1)*paint.Sin(s.time*55+float32(p.Index()))
	}
	return s.plane(height)
}

// reddened warns of a piece that is giving way.
func reddened(p *game.Piece, colour paint.Colour) paint.Colour {
	if p.Crack < game.CrackWarning || colour == paint.Ink {
		return colour
	}
	return colour.Mix(paint.Red, num(p.Crack)*0.8)
}

func (s *Stage) fillAll(run []game.Piece, height, margin float32, colour paint.Colour) {
	for i := range run {
		s.shapes.fill(s.planeOf(&run[i], height), &run[i].Shape, margin, reddened(&run[i], colour))
	}
}

func (l *pieceList) printAll(s *Stage, run []game.Piece, height, margin float32, pattern paint.Pattern, cell float32, colour paint.Colour) {
	for i := range run {
		if p := &run[i]; s.shapes.place(s.planeOf(p, height), &p.Shape, margin) {
			s.FillOutlinePattern(s.shapes.outlineOf(&p.Shape, margin), l.anchor(p), pattern, cell, colour)
		}
	}
}

func (l *pieceList) drawIce(s *Stage, run []game.Piece, scale float32) {
	s.fillAll(run, 0, 0, paint.Sky)
	s.fillAll(run, 0, -0.22, iceColour)
	l.printAll(s, run, 0, -0.22, paint.Stripes, 2.2*scale, iceColour.Mix(paint.White, 0.35))
}

// drawArrows covers boost pads or conveyors with arrows that run the way that they push.
func (l *pieceList) drawArrows(s *Stage, run []game.Piece, size float32, colour paint.Colour) {
	for i := range run {
		p := &run[i]
		local := p.Shape
		local.Center, local.Angle = fixed.Vec{}, 0
		low, high := local.Bounds()
		middle, span := vec(low).Lerp(vec(high), 0.5), vec(high.Sub(low))
		arm := min(size*0.7, s.shapes.depth(&local)*0.6)
		most := float32(max(maxMarks/len(l.grounds), 4))
		pitch := max(2.1*arm, float32(math.Sqrt(float64(span.X*span.Y/most))), max(span.X, span.Y)/most, 0.1)
		speed := num(p.Speed) * float32(game.Second)
		if p.Kind == game.BoostPad {
			speed = 3 * pitch // At their true speed they would flicker.
		}
		rows := max(int(span.Y/pitch/1.4), 1)
		s.Use(placement(s.planeOf(p, 0), &p.Shape))
		for x := pitch * paint.Frac(s.time*speed/pitch); x < span.X; x += pitch {
			for row := range rows {
				at := middle.Plus(x-span.X/2, span.Y*((float32(row)+0.5)/float32(rows)-0.5))
				// An arrow shrinks away as it nears the edge.
				_, gap := local.Gap(fixedVec(at))
				if arm := min(arm, -0.75*num(gap)); arm > 0.05 {
					tip := at.Plus(0.4*arm, 0)
					s.Line(at.Plus(-0.4*arm, -arm), tip, 0.45*arm, colour)
					s.Line(at.Plus(-0.4*arm, arm), tip, 0.45*arm, colour)
				}
			}
		}
	}
}

// drawTracks dots the paths that pieces travel, so that players can tell where they will go.
func (l *pieceList) drawTracks(s *Stage, scale float32, colour paint.Colour) {
	s.level(0)
	left := maxMarks
	for i := range l.solids {
		stops := l.stops(&l.solids[i])
		if len(stops) == 0 {
			continue
		}
		start := l.source[l.solids[i].Index()].At
		at := func(stop arena.Point) paint.Vec { return paint.V(float32(start.X+stop.X), float32(start.Y+stop.Y)) }
		from := at(stops[len(stops)-1])
		for leg := -1; leg < len(stops) && (leg < 0 || len(stops) > 1); leg++ {
			to := at(arena.Point{})
			if leg >= 0 {
				to = at(stops[leg])
			}
			dots := int(to.Sub(from).Len()/1.2) + 1
			for dot := 0; dot < dots && left > 0; dot, left = dot+1, left-1 {
				s.Disc(from.Lerp(to, float32(dot)/float32(dots)).Mul(scale), 0.16, colour)
			}
			from = to
		}
	}
}

// drawCracks shows how worn a piece is, on its top at a height.
func drawCracks(s *Stage, p *game.Piece, height float32) {
	if !p.Crumbles {
		return
	}
	// Floor tiles are known by their frames. Anything else starts with a few cracks, to show that it can break.
	crack, arms := num(p.Crack), 0
	if p.Kind != game.Floor {
		arms = 2
	}
	middle, room := s.shapes.middle(&p.Shape)
	s.Use(placement(s.planeOf(p, height), &p.Shape).At(middle))
	for arm := range min(arms+int(crack*12), 6) {
		angle := float32(arm)*2.4 + paint.Noise(p.Index())*6
		length := room * (0.4 + 0.54*min(2*crack, 1))
		knee := paint.Polar(length/2, angle+paint.Noise(p.Index()*17+arm*3)-0.5)
		s.Line(paint.Vec{}, knee, 0.08+0.18*crack, paint.Ink)
		s.Line(knee, paint.Polar(length, angle), 0.06+0.1*crack, paint.Ink)
	}
}

// drawWhirl draws a spiral that darkens from one colour at its rim to another at its eye.
func drawWhirl(s *Stage, p *game.Piece, rim, eye, streak paint.Colour) {
	s.Use(s.planeOf(p, 0))
	at, radius := vec(p.Center), num(p.Round)
	detail := min(int(radius), 7)
	rings, arms, steps := max(detail-1, 3), max(detail, 3), max(2*detail, 6)
	for i := range rings {
		t := float32(i) / float32(rings)
		s.Disc(at, radius*(1-t*0.92), rim.Mix(eye, 0.1+t))
	}
	for arm := range arms {
		var from paint.Vec
		for step := range steps + 1 {
			t := float32(step) / float32(steps)
			to := at.Add(paint.Polar(radius*(0.97-0.8*t), s.time*0.7+2*math.Pi*float32(arm)/float32(arms)+t*(1.4+2*t)))
			if step > 0 {
				s.Line(from, to, (0.1+0.4*paint.Sin(math.Pi*t))*min(radius/8+0.25, 1), streak)
			}
			from = to
		}
	}
}

// drawBumper draws a stack of rubber rings, swollen by a margin.
func drawBumper(s *Stage, p *game.Piece, margin float32, colour paint.Colour) {
	s.shapes.fill(s.ground.At(paint.V(0.25, 0.3)), &p.Shape, margin+0.1, paint.Ink.Fade(0.22))
	for i, fill := range [...]paint.Colour{paint.Grape, paint.White, reddened(p, colour)} {
		plane := s.planeOf(p, 0.42*float32(i))
		s.shapes.fill(plane, &p.Shape, margin+0.08, paint.Ink)
		s.shapes.fill(plane, &p.Shape, margin-0.05, fill)
	}
	middle, room := s.shapes.middle(&p.Shape)
	s.Use(placement(s.planeOf(p, 0.84), &p.Shape).At(middle))
	room = min(room+margin, 4)
	s.InkDisc(paint.Vec{}, room*0.68, paint.White, 0.08)
	s.Star(paint.Vec{}, room*0.52, room*0.24, 5, s.time, 0, colour, 0.06)
	drawCracks(s, p, 0.84)
}

func (*sumo) Map(c *paint.Canvas, r paint.Rect, m *game.Map) {
	t := themeOf(m)
	c.InkBox(r, 8, t.skyTop.Mix(t.skyBottom, 0.5), 3)
	drawMap(c, r, m, squash, [...]paint.Colour{
		game.Floor: t.floor, game.Ice: iceColour, game.Shoal: sandTrap, game.Whirl: paint.Lilac, game.Hole: paint.Ink,
		game.Wall: paint.Yellow, game.Bumper: paint.Pink, game.BoostPad: paint.Mint, game.Conveyor: beltColour,
	})
}

func (*ships) Map(c *paint.Canvas, r paint.Rect, m *game.Map) {
	t := themeOf(m)
	c.InkBox(r, 10, t.skyTop, 2.5)
	drawMap(c, r, m, 1, [...]paint.Colour{
		game.Floor: t.floor, game.Ice: iceColour, game.Shoal: t.floor.Mix(t.kerb, 0.62), game.Whirl: t.floor.Mix(t.skyBottom, 0.4), game.Hole: paint.Ink,
		game.Wall: grass, game.Bumper: paint.Pink, game.BoostPad: paint.Mint, game.Conveyor: t.floor.Mix(t.skyTop, 0.45),
	})
}

// drawMap draws an arena small, with a colour for each kind of piece.
func drawMap(c *paint.Canvas, r paint.Rect, m *game.Map, slant float32, colours [game.Conveyor + 1]paint.Colour) {
	layout, flat, shapes := m.Preview(), c.Transform(), shapePainter{Canvas: c}
	k := min((r.W-16)/num(2*layout.Extent.X), (r.H-14)/num(2*layout.Extent.Y)/slant)
	plane, bounds := flat.At(r.Centre()).Scaled(k, k*slant), paint.Around(paint.Vec{}, r.W/k, r.H/k/slant)
	pieces := layout.Pieces()
	for _, solid := range [...]bool{false, true} {
		for run := range runsOf(pieces) {
			for layer, colour := range [...]paint.Colour{paint.Ink, colours[run[0].Kind]} {
				for i := 0; i < len(run) && run[0].Kind.Solid() == solid; i++ {
					// There is no clipping, so a piece that would spill out of the picture is left out.
					if low, high := run[i].Bounds(); bounds.Has(vec(low)) && bounds.Has(vec(high)) {
						margin := float32(1-layer) * 1.2
						if layer == 1 && run[i].Crumbles {
							margin = -0.4 // so that tiles show apart
						}
						shapes.fill(plane, &run[i].Shape, margin/k, colour)
					}
				}
			}
		}
	}
	c.Use(flat)
}
