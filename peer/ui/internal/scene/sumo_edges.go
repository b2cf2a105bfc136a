package scene

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// maxEdges is about the most edges in an arena. A longer kerb gets longer stripes.
const maxEdges = 1500

// An edge is half a stripe of the kerb, which runs wherever the ground meets a drop.
type edge struct {
	outer, inner [2]paint.Vec
	piece        int // its Index
	count        int // of edges before it round the piece
}

// edgeList is the arena's edges, in the order of their pieces.
type edgeList struct {
	list []edge
	// of is the ground that list was worked out for.
	of  []game.Piece
	rim []paint.Vec
}

func (e *edgeList) update(shapes *shapePainter, l *game.Layout, grounds []game.Piece) {
	if slices.EqualFunc(e.of, grounds, func(a, b game.Piece) bool { return a.Shape == b.Shape && a.Kind == b.Kind }) {
		return
	}
	e.of, e.list = append(e.of[:0], grounds...), e.list[:0]
	var length float32
	for i := range grounds {
		if !grounds[i].Crumbles {
			length += 6 * num(grounds[i].Reach())
		}
	}
	// The spacing follows the scale, so that stripes do not crawl as the arena shrinks.
	spacing, holes := max(stripeLength/2*num(l.Scale), length/maxEdges, 0.01), false
	for i := range grounds {
		p := &grounds[i]
		holes = holes || p.Kind == game.Hole
		inland := i > 0 && !holes && grounds[0].Near(p.Center, -p.Reach())
		if p.Kind != game.Hole && !p.Crumbles && !inland {
			e.add(shapes, l, p, spacing)
		}
	}
}

// add appends the parts of a piece's rim that have no ground beside them.
func (e *edgeList) add(shapes *shapePainter, l *game.Layout, p *game.Piece, spacing float32) {
	e.rim = shapes.trace(e.rim[:0], &p.Shape, 0, spacing)
	n, place := len(e.rim), placement(identity, &p.Shape)
	e.rim = shapes.trace(e.rim, &p.Shape, -min(kerbWidth, shapes.depth(&p.Shape)/3), spacing)
	for i := range e.rim {
		e.rim[i] = place.Apply(e.rim[i])
	}
	outer, inner := e.rim[:n], e.rim[n:]
	for i := range n {
		j := (i + 1) % n
		side := outer[j].Sub(outer[i])
		beside := side.Unit().Perp().Mul(-0.1 - 0.02*side.Len())
		drop := func(t float32) bool { return l.Ground(fixedVec(outer[i].Add(side.Mul(t)).Add(beside))) == nil }
		first, last := drop(0.03), drop(0.97)
		if !first && !last {
			continue
		}
		span := [2]float32{0, 1}
		if first != last {
			for range 5 {
				if middle := (span[0] + span[1]) / 2; drop(middle) == first {
					span[0] = middle
				} else {
					span[1] = middle
				}
			}
			if first {
				span[0] = 0
			} else {
				span[1] = 1
			}
		}
		added := edge{piece: p.Index(), count: i}
		for end, t := range span {
			added.outer[end], added.inner[end] = outer[i].Lerp(outer[j], t), inner[i].Lerp(inner[j], t)
		}
		e.list = append(e.list, added)
	}
}

func (m *sumo) stripe(e *edge) paint.Colour {
	if e.count/2%2 == 0 {
		return m.theme.kerb
	}
	return paint.White
}

// drawSides draws the thickness of the ground. It carries the kerb's stripes down, lit from the left.
func (m *sumo) drawSides(s *Stage) {
	for layer, colour := range [...]paint.Colour{paint.Ink, m.theme.kerb.Mix(paint.Ink, 0.3)} {
		for i := range m.arena.grounds {
			if p := &m.arena.grounds[i]; p.Crumbles {
				s.shapes.prism(s.planeOf(p, -tileDepth), s.planeOf(p, 0), &p.Shape, 0.05-inkWidth*float32(layer), colour)
			}
		}
	}
	s.Use(s.flat)
	edges, down, ink := m.edges.list, paint.V(0, slabDepth*rise*s.camera.zoom), inkWidth*s.camera.zoom
	belt := down.Mul(0.68)
	ends := func(i int) (a, b paint.Vec, visible bool) {
		if i >= 0 && i < len(edges) {
			a, b = s.view.Apply(edges[i].outer[0]), s.view.Apply(edges[i].outer[1])
		}
		return a, b, b.X < a.X-0.01
	}
	for i := range edges {
		if a, b, visible := ends(i); visible {
			colour := m.stripe(&edges[i]).Mix(paint.Night, 0.4+0.22*b.Sub(a).Unit().Y)
			s.Facet(colour, [...]paint.Vec{a, b, b.Add(belt), a.Add(belt)})
			s.Facet(paint.Night, [...]paint.Vec{a.Add(belt), b.Add(belt), b.Add(down), a.Add(down)})
		}
	}
	for i := range edges {
		a, b, visible := ends(i)
		if !visible {
			continue
		}
		if _, before, joined := ends(i - 1); !joined || before.Sub(a).Len() > ink {
			s.Line(a, a.Add(down), ink, paint.Ink)
		}
		if after, _, joined := ends(i + 1); !joined || after.Sub(b).Len() > ink {
			s.Line(b, b.Add(down), ink, paint.Ink)
		}
		s.Line(a.Add(down), b.Add(down), ink, paint.Ink)
		s.Line(a.Add(belt), b.Add(belt), ink*0.7, paint.Ink)
		// A fairground's bulbs chase each other round the rim.
		bulb := paint.Orange.Mix(paint.Night, 0.45)
		if (edges[i].count+int(s.time*6))%4 < 2 {
			bulb = paint.Yellow
		}
		s.Disc(a.Lerp(b, 0.5).Add(down.Mul(0.83)), min(0.17*s.camera.zoom, (a.X-b.X)/2+ink/2), bulb)
	}
}

func (m *sumo) drawKerb(s *Stage, w *game.World, edges []edge) {
	s.level(0)
	// The kerb flashes while the floor is closing in.
	alarm := w.Match.Phase == game.Playing && w.Match.Squeeze > 0 && s.blink(1.5)
	for i := range edges {
		e := &edges[i]
		colour := m.stripe(e)
		if alarm && colour == paint.White {
			colour = paint.Yellow
		}
		s.Facet(colour, [...]paint.Vec{e.outer[0], e.outer[1], e.inner[1], e.inner[0]})
	}
	for i := range edges {
		e := &edges[i]
		s.Line(e.outer[0], e.outer[1], inkWidth*1.3, paint.Ink)
		s.Line(e.inner[0], e.inner[1], inkWidth/2, paint.Ink)
		if e.count%2 == 0 {
			s.Line(e.inner[0], e.outer[0], inkWidth/3, paint.Ink)
		}
	}
}
