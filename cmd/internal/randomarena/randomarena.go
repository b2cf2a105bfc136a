// Package randomarena makes arenas from a seed, for tests and benchmarks.
package randomarena

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
)

type generator struct {
	*rand.Rand
	doc arena.Document
	// half is the half-size of the main floor, and unit the size of a small piece, in metres.
	half arena.Point
	unit float64
}

func newGenerator(seed uint64, mode game.Mode) *generator {
	return &generator{
		Rand: rand.New(rand.NewPCG(seed, uint64(mode))),
		doc:  arena.Document{Name: fmt.Sprint("Random ", seed), Game: mode.String(), Colours: arena.DefaultColours(mode.String())},
	}
}

// New returns an arena of about a built-in one's size: a floor of any shape, up
// to three more at its edge, and 4 to 16 pieces of any kind and shape, anywhere.
// Of those, one in five spins, one in five travels and one in six crumbles.
func New(seed uint64, mode game.Mode) *game.Map {
	g := newGenerator(seed, mode)
	g.half, g.unit = arena.Point{X: g.between(17, 28), Y: g.between(14, 20)}, 2
	if mode == game.Ships {
		g.half, g.unit = arena.Point{X: g.between(45, 58), Y: g.between(32, 40)}, 3
	}
	g.addMainFloor()
	for range g.IntN(4) {
		if mode == game.Sumo {
			p := g.piece(arena.Floor, 2.5*g.unit)
			p.At = g.place(1)
			g.add(p)
		}
	}
	g.scatter(4 + g.IntN(13))
	return g.compile()
}

// Largest returns an arena like New's, but 120 by 80 m and with all the pieces that a file may have.
func Largest(seed uint64, mode game.Mode) *game.Map {
	g := newGenerator(seed, mode)
	g.half, g.unit = arena.Point{X: 60, Y: 40}, 1.5
	g.addMainFloor()
	g.scatter(arena.MaxPieces - 1)
	return g.compile()
}

// Busiest is Largest with the most going on: every piece but the floor spins, crumbles and crosses the whole arena.
func Busiest(seed uint64, mode game.Mode) *game.Map {
	d := Largest(seed, mode).Document()
	d.Pieces[0] = arena.Piece{Shape: arena.Box, Size: arena.Point{X: 120, Y: 80}}
	for i := range d.Pieces[1:] {
		p := &d.Pieces[i+1]
		if p.Shape == arena.Polygon {
			p.Shape, p.Radius = arena.Disc, 1.5
		}
		p.Spin, p.Crumble = 90, arena.Crumble{After: 2, Back: 2}
		p.Path = arena.Path{Speed: 10, Stops: []arena.Point{{X: 55 - p.At.X, Y: 35 - p.At.Y}, {X: -55 - p.At.X, Y: -35 - p.At.Y}}}
	}
	return (&generator{doc: *d}).compile()
}

// Wheel has all the pieces that a file may have, as short arcs that turn about the middle in eight rings, so that the box round each covers many others.
func Wheel(seed uint64, mode game.Mode) *game.Map {
	g := newGenerator(seed, mode)
	g.half = arena.Point{X: 45, Y: 45}
	g.addMainFloor()
	for i := range arena.MaxPieces - 1 {
		ring := float64(i % 8)
		p := arena.Piece{
			Kind: arena.Kind(g.IntN(3)), Shape: arena.Arc, Radius: 4 + 5*ring, Sweep: 11, Thickness: 5,
			Angle: float64(i/8) * 11.25, Spin: 4*ring - 14, Crumble: arena.Crumble{After: 1, Back: 3},
		}
		if g.IntN(5) == 0 {
			p.Kind, p.Thickness = arena.Wall, 1
		}
		g.add(p)
	}
	return g.compile()
}

// Lattice has all the pieces that a file may have, as thin strips of ice across the whole floor, at any angle.
func Lattice(seed uint64, mode game.Mode) *game.Map {
	g := newGenerator(seed, mode)
	g.half = arena.Point{X: 60, Y: 40}
	g.addMainFloor()
	for range arena.MaxPieces - 1 {
		g.add(arena.Piece{Kind: arena.Ice, Shape: arena.Box, At: g.place(g.Float64() / 2), Size: arena.Point{X: 100, Y: 0.2}, Angle: g.between(0, 180)})
	}
	return g.compile()
}

func (g *generator) compile() *game.Map {
	m, err := game.Compile(&g.doc)
	if err != nil {
		panic(err)
	}
	return m
}

func (g *generator) between(lo, hi float64) float64 { return lo + (hi-lo)*g.Float64() }

// place is a point in a random direction, a share of the way to the main floor's edge.
func (g *generator) place(share float64) arena.Point {
	sin, cos := math.Sincos(g.between(0, 2*math.Pi))
	return arena.Point{X: cos * share * g.half.X, Y: sin * share * g.half.Y}
}

// star is the corners of a polygon that may be concave, at from least to all of the way to an ellipse.
func (g *generator) star(n int, half arena.Point, least float64) (corners []arena.Point) {
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + g.between(-0.2, 0.2)) / float64(n))
		share := g.between(least, 1)
		corners = append(corners, arena.Point{X: cos * share * half.X, Y: sin * share * half.Y})
	}
	return corners
}

func (g *generator) addMainFloor() {
	floor := arena.Piece{Shape: arena.Shape(g.IntN(3)), Size: arena.Point{X: 2 * g.half.X, Y: 2 * g.half.Y}, Round: g.between(0, g.half.Y-1)}
	switch floor.Shape {
	case arena.Disc:
		floor.Radius = (g.half.X + g.half.Y) / 2
		g.half = arena.Point{X: floor.Radius, Y: floor.Radius}
	case arena.Polygon:
		floor.Corners = g.star(6+g.IntN(9), arena.Point{X: 1.2 * g.half.X, Y: 1.2 * g.half.Y}, 0.7)
	default:
	}
	g.doc.Pieces, g.doc.SpawnRing = []arena.Piece{floor}, arena.Point{X: 0.68 * g.half.X, Y: 0.68 * g.half.Y}
}

func (g *generator) scatter(n int) {
	for range n {
		p := g.piece(arena.Kind(g.IntN(int(arena.Conveyor)+1)), g.unit)
		p.At = g.place(math.Sqrt(g.Float64()) * 0.9)
		g.add(p)
	}
}

// add drops a piece's points if the file has no room for them.
func (g *generator) add(p arena.Piece) {
	points := len(p.Corners) + len(p.Path.Stops)
	for _, other := range g.doc.Pieces {
		points += len(other.Corners) + len(other.Path.Stops)
	}
	if points > arena.MaxPoints {
		p.Shape, p.Corners, p.Path = arena.Disc, nil, arena.Path{}
	}
	g.doc.Pieces = append(g.doc.Pieces, p)
}

func (g *generator) piece(kind arena.Kind, unit float64) arena.Piece {
	p := arena.Piece{
		Kind: kind, Shape: arena.Shape(g.IntN(4)), Angle: g.between(-180, 180), Radius: g.between(0.6, 1.6) * unit,
		Size: arena.Point{X: g.between(1, 5) * unit, Y: g.between(0.6, 2) * unit}, Speed: g.between(3, 8),
	}
	switch {
	case kind == arena.Whirlpool:
		p.Shape, p.Radius = arena.Disc, 2*p.Radius
	case p.Shape == arena.Box:
		p.Round = g.between(0, 0.49) * min(p.Size.X, p.Size.Y)
	case p.Shape == arena.Polygon:
		p.Corners = g.star(4+g.IntN(5), arena.Point{X: 2 * unit, Y: 2 * unit}, 0.4)
	case p.Shape == arena.Arc:
		p.Radius, p.Sweep, p.Thickness = 2*p.Radius, g.between(45, 200), g.between(0.4, 1.2)*unit
	}
	if kind == arena.Boost {
		p.Speed = g.between(15, 25)
	}
	if g.IntN(5) == 0 {
		p.Spin = g.between(-60, 60)
	}
	if g.IntN(5) == 0 {
		p.Path = arena.Path{Speed: g.between(1, 5), Wait: float64(g.IntN(3))}
		for range 1 + g.IntN(3) {
			p.Path.Stops = append(p.Path.Stops, arena.Point{X: g.between(-5, 5) * unit, Y: g.between(-5, 5) * unit})
		}
	}
	if g.IntN(6) == 0 {
		p.Crumble = arena.Crumble{After: g.between(1, 3), Back: g.between(2, 6)}
	}
	return p
}
