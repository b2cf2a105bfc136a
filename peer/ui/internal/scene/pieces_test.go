package scene

import (
	"math"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

func compile(t testing.TB, mode game.Mode, pieces ...arena.Piece) *game.Map {
	t.Helper()
	m, err := game.Compile(&arena.Document{Name: "Test", Game: mode.About().ID, SpawnRing: arena.Point{X: 3, Y: 3}, Pieces: pieces})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// everyShape returns a small piece of a kind in each shape. The polygon is concave.
func everyShape(kind arena.Kind) (pieces []arena.Piece) {
	for shape := range arena.Arc + 1 {
		p := arena.Piece{
			Kind: kind, Shape: shape, Angle: 25, Radius: 1.5, Size: arena.Point{X: 4, Y: 2}, Round: 0.5, Sweep: 200, Thickness: 1, Speed: 5,
			Corners: []arena.Point{{X: -2, Y: -2}, {X: 2, Y: -2}, {X: 2, Y: 2}, {}, {X: -2, Y: 2}},
		}
		if kind == arena.Whirlpool {
			p.Shape = arena.Disc
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func TestWhatIsDrawnIsWhereTheRulesHaveIt(t *testing.T) {
	shapes := shapePainter{Canvas: paint.NewCanvas()}
	shapes.Reset(40)
	layout := compile(t, game.Sumo, everyShape(arena.Floor)...).Preview()
	for _, p := range layout.Pieces() {
		for _, spacing := range []float32{0, 1} {
			points := shapes.trace(nil, &p.Shape, 0, spacing)
			if len(points) < 5 || spacing > 0 && len(points) != len(shapes.trace(nil, &p.Shape, -0.3, spacing)) {
				t.Errorf("piece %d has %d points, and must have as many inside its kerb", p.Index(), len(points))
			}
			for _, at := range points {
				if _, gap := p.Gap(fixedVec(placement(identity, &p.Shape).Apply(at))); gap.Abs() > fixed.One/50 {
					t.Fatalf("piece %d is drawn %v m from its edge", p.Index(), gap.Float())
				}
			}
		}
	}
}

func TestTheKerbRunsOnlyAlongADrop(t *testing.T) {
	square := arena.Piece{Shape: arena.Box, Size: arena.Point{X: 10, Y: 10}}
	beside := square
	beside.At = arena.Point{X: 6.3, Y: 3.3}
	layout := compile(t, game.Sumo, square, beside, arena.Piece{Kind: arena.Ice, Radius: 2}).Preview()
	var edges edgeList
	edges.update(&shapePainter{Canvas: paint.NewCanvas()}, &layout, layout.Pieces())
	var length float32
	for _, e := range edges.list {
		length += e.outer[1].Sub(e.outer[0]).Len()
	}
	if want := 2 * (16.3 + 13.3); math.Abs(float64(length)-want) > 0.6 {
		t.Errorf("the kerb is %v m long, and the two floors together are %v m round", length, want)
	}
}

// BenchmarkArena builds frames of the Ring, and of 256 pieces of every kind and shape that all spin.
func BenchmarkArena(b *testing.B) {
	full := func(mode game.Mode) *game.Map {
		pieces := []arena.Piece{{Shape: arena.Box, Size: arena.Point{X: 84, Y: 84}}}
		for i := 1; i < arena.MaxPieces; i++ {
			p := everyShape(arena.Kind(i % 9))[i%4]
			p.At, p.Spin = arena.Point{X: float64(i%16*5 - 38), Y: float64(i/16*5 - 38)}, 20
			pieces = append(pieces, p)
		}
		return compile(b, mode, pieces...)
	}
	for name, m := range map[string]*game.Map{"ring": game.Ring.Map(), "cars-256": full(game.Sumo), "ships-256": full(game.Ships)} {
		b.Run(name, func(b *testing.B) {
			state := room.NewState(game.DefaultRules(game.Sumo).WithMap(m), room.DefaultSettings(), 1)
			screen, stage := paint.R(0, 0, 960, 540), NewStage(paint.NewCanvas(), &sound.Synth{})
			f := &Frame{World: &state.World, Roster: &state.Roster, Local: Nobody(), Window: screen, Dt: seconds(1)}
			for age := game.Tick(0); b.Loop(); age++ {
				state.World.Layout = m.Layout(state.World.Rules.Ruleset, age, fixed.One)
				stage.Reset(2)
				stage.Draw(screen, f, nil)
			}
		})
	}
}

func TestStripesAreAsWideOnAWallAtAnyAngle(t *testing.T) {
	shapes := shapePainter{Canvas: paint.NewCanvas()}
	shapes.Reset(40)
	for angle := 0.0; angle < 180; angle += 15 {
		x, y := math.Cos(angle*math.Pi/180), math.Sin(angle*math.Pi/180)
		layout := compile(t, game.Sumo, arena.Piece{Radius: 30},
			arena.Piece{Kind: arena.Wall, Shape: arena.Box, Angle: angle, At: arena.Point{Y: 20}, Size: arena.Point{X: 10, Y: 1}},
			arena.Piece{Kind: arena.Wall, Shape: arena.Polygon, At: arena.Point{Y: -20}, Corners: []arena.Point{{}, {X: 9 * x, Y: 9 * y}, {X: 9*x - y, Y: 9*y + x}, {X: -y, Y: x}}},
			arena.Piece{Kind: arena.Wall, Shape: arena.Arc, Angle: angle, Radius: 14, Sweep: 300, Thickness: 1},
		).Preview()
		var pieces pieceList
		pieces.update(&layout)
		for _, p := range pieces.solids {
			points := shapes.trace(nil, &p.Shape, 0, 0)
			spots := pieces.wallSpots(nil, &shapes, &p, points)
			for i := 1; i < len(points); i++ {
				length, moved := points[i].Sub(points[i-1]).Len(), spots[i].Sub(spots[i-1])
				if stripes := paint.Abs(moved.X + moved.Y); length > 0.8 && paint.Abs(stripes/length-1) > 0.1 {
					t.Fatalf("at %v°, %v m of piece %d has %v m of stripes", angle, length, p.Index(), stripes)
				}
			}
		}
	}
}
