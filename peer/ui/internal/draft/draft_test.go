package draft

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/arenas"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func places(d *Draft, kind arena.Kind) (list []Point) {
	for _, p := range d.Map().Document().Pieces {
		if p.Kind == kind {
			list = append(list, p.At)
		}
	}
	return list
}

func TestTwinsArePlacedMovedAndDeletedTogether(t *testing.T) {
	d := New(Blank(game.Points))
	d.Symmetry = Symmetry{Turns: 4}
	must(t, d.Place(NewPiece(arena.Hole, game.Sumo), Point{X: 6.2, Y: 2.9}))
	d.Settle()
	d.Select(Point{X: -3, Y: 6}, 0.1)
	must(t, d.Move(Point{X: -3, Y: 6})(Point{X: 0.2, Y: 8}))
	if got, want := places(d, arena.Hole), []Point{{X: 8}, {Y: 8}, {X: -8}, {Y: -8}}; !slices.Equal(got, want) {
		t.Errorf("the holes are at %v, not %v", got, want)
	}
	if again := New(d.Map()); again.Symmetry.Turns < 2 {
		t.Errorf("opened again, it has the symmetry %v", again.Symmetry)
	}
	if must(t, d.Delete()); places(d, arena.Hole) != nil {
		t.Errorf("holes are left at %v", places(d, arena.Hole))
	}
}

func TestAMirroredGoalIsTheOtherTeams(t *testing.T) {
	d := New(Blank(game.Points))
	must(t, d.Suit(game.Football, true))
	d.Settle()
	d.Symmetry = Symmetry{Mirror: true}
	must(t, d.Place(NewGoal(), Point{X: 12, Y: 8}))
	want := []arena.Goal{{Team: arena.Blue, At: Point{X: 12, Y: 8}, Width: 8}, {Team: arena.Orange, At: Point{X: -12, Y: 8}, Angle: 180, Width: 8}}
	if got := d.Map().Document().Goals[2:]; !slices.Equal(got, want) {
		t.Errorf("the goals are %v, not %v", got, want)
	}
}

func TestHandlesResizeAndRotate(t *testing.T) {
	d := New(Blank(game.Points))
	must(t, d.Draw(NewPiece(arena.Floor, game.Sumo), Point{X: 20})(Point{X: 30, Y: 6}))
	pull := func(role Role, to Point) Item {
		handles := d.Handles(1)
		h := handles[slices.IndexFunc(handles, func(h Handle) bool { return h.Role == role })]
		must(t, d.Pull(h, h.At)(to))
		it, _ := d.Selected()
		return it
	}
	if it := pull(Resize, Point{X: 34.2, Y: 9.9}); it.At != (Point{X: 27, Y: 5}) || it.Size != (Point{X: 14, Y: 10}) {
		t.Errorf("with its far corner kept, the box is %v at %v", it.Size, it.At)
	}
	if it := pull(Rotate, Point{X: 40, Y: 5.5}); it.Angle != 90 {
		t.Errorf("the box is turned by %v", it.Angle)
	}
}

// Whatever is done to any arena, it stays one that can be saved, each refusal is in the editor's words, and undo finds the start again.
func TestRandomEditsCanBeSavedAndUndone(t *testing.T) {
	for seed, start := range arenas.BuiltIn() {
		d, r := New(start), rand.New(rand.NewPCG(uint64(seed), 0))
		if must(t, d.Describe(func(*arena.Document) {})); d.Map().ID() != start.ID() {
			t.Errorf("opening %s changes it", start.About().ID)
		}
		for range 60 {
			before := d.Map()
			var problem *arena.Problem
			if err := editAtRandom(d, r); errors.As(err, &problem) || err != nil && d.Map() != before {
				t.Errorf("%s: an edit failed badly: %v", start.About().ID, err)
			}
			d.Settle()
		}
		end := d.Map()
		if saved, err := game.ParseMap(end.Document().Encode()); err != nil || saved.ID() != end.ID() {
			t.Errorf("%s does not come back from its file: %v", start.About().ID, err)
		}
		for d.CanUndo() {
			d.Undo()
		}
		undone := d.Map()
		for d.CanRedo() {
			d.Redo()
		}
		if undone.ID() != start.ID() || d.Map().ID() != end.ID() {
			t.Errorf("%s: undo or redo ends at another arena", start.About().ID)
		}
	}
}

func editAtRandom(d *Draft, r *rand.Rand) error {
	point := func() Point {
		return polar([]float64{20, 20, 20, 400}[r.IntN(4)]*r.Float64(), 360*r.Float64())
	}
	mode := d.Map().Mode()
	fresh := []Item{NewSpawn(), NewGoal(), NewPiece(arena.Kind(r.IntN(9)), mode)}[min(r.IntN(9), 2)]
	if r.IntN(3) == 0 {
		d.Select(point(), 0.5)
	}
	handles, properties := d.Handles(1), d.Properties()
	it, selected := d.Selected()
	switch n := r.IntN(14); {
	case n == 0:
		d.Symmetry, d.Grid = Symmetries()[r.IntN(len(Symmetries()))], float64(r.IntN(2))
		return d.Suit(mode.Rulesets()[r.IntN(2)], r.IntN(2) == 0)
	case n == 1:
		return d.Place(fresh, point())
	case n == 2 || !selected:
		return d.Draw(fresh, point())(point())
	case n == 3:
		return d.Move(it.At)(point())
	case n == 4:
		return d.Duplicate()
	case n == 5:
		return d.Restack(r.IntN(2) == 0)
	case n == 6 && it.Type == Piece && it.Kind != arena.Whirlpool && !d.IsSea():
		return d.Change(func(it *Item) { it.Reshape(arena.Shape(r.IntN(4))) })
	case n < 9 && handles != nil:
		h := handles[r.IntN(len(handles))]
		return d.Pull(h, h.At)(point())
	case n < 12 && properties != nil:
		return d.Step(properties[r.IntN(len(properties))], r.IntN(21)-10)
	}
	return d.Delete()
}

// BenchmarkDrag is one frame of dragging a piece and its seven twins about a full arena.
func BenchmarkDrag(b *testing.B) {
	d := New(Blank(game.Points))
	d.Symmetry = Symmetry{Turns: 8}
	for i := 0; d.Place(NewPiece(arena.Wall, game.Sumo), polar(float64(10+i), 7*float64(i))) == nil; i++ {
		d.Settle()
	}
	it, _ := d.Selected()
	drag := d.Move(it.At)
	for i := 0; b.Loop(); i++ {
		if err := drag(Point{X: 60, Y: float64(i % 9)}); err != nil || len(d.Twins()) != 7 {
			b.Fatal(err)
		}
	}
}
