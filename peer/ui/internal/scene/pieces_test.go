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
