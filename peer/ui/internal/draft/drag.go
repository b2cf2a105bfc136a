package draft

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
)

// angleStep is the degrees to which angles snap while there is a grid.
const angleStep = 15

// narrowest is the metres of a floor that is drawn as a line: enough for a car.
const narrowest = 4

// A Drag is told each place that the pointer moves to. It works from the arena as
// it was at the start, so nothing builds up on the way. Settle or Cancel ends it.
type Drag func(to Point) error

// Role says what a handle does.
type Role uint8

// The roles.
const (
	Resize Role = iota
	Rotate
	AddCorner
	Stop // of a path
)

// Handle is a point of the selected item that can be dragged.
type Handle struct {
	At   Point
	Role Role
	move func(it *Item, to Point)
}

func (d *Draft) snap(p Point) Point { return Point{X: snap(p.X, d.Grid), Y: snap(p.Y, d.Grid)} }

func (d *Draft) snapAngle(angle float64) float64 {
	if d.Grid == 0 {
		return math.Round(angle)
	}
	return snap(angle, angleStep)
}

// Pull starts to drag a handle, which was taken hold of at a point.
func (d *Draft) Pull(h Handle, from Point) Drag {
	start := d.now
	return func(to Point) error {
		it := start.items[start.selected].clone()
		h.move(&it, add(h.At, sub(to, from)))
		return d.replace(start, it)
	}
}

// Move starts to drag the selected item from a point on it. What must stay in the middle is resized instead.
func (d *Draft) Move(from Point) Drag {
	it, _ := d.Selected()
	if it.Type == Ring || it.Type == Pitch {
		return d.Pull(Handle{At: from, move: func(it *Item, to Point) {
			it.Size = d.snap(scale(it.Size, length(to)/max(length(from), 0.1)))
		}}, from)
	}
	return d.Pull(Handle{At: it.At, move: func(it *Item, to Point) { it.At = d.snap(to) }}, from)
}

// Place puts a new item at a point.
func (d *Draft) Place(it Item, at Point) error { return d.add(d.settled, d.position(it, at)) }

// Preview returns what Place would add.
func (d *Draft) Preview(it Item, at Point) []Item { return d.images(d.position(it, at), none) }

func (d *Draft) position(it Item, at Point) Item {
	if it.At = d.snap(at); it.Type == Goal {
		// It faces outward, and belongs to the team on whose half it is.
		it.Angle, it.Team = snap(angleOf(it.At), 90), arena.Orange
		if it.At.X > 0 {
			it.Team = arena.Blue
		}
	}
	return it
}

// Draw starts to stretch a new item from a point. A wall, a boost pad or a conveyor runs along the way that is drawn.
func (d *Draft) Draw(it Item, from Point) Drag {
	from = d.snap(from)
	return func(to Point) error {
		way := sub(d.snap(to), from)
		it.At = add(from, scale(way, 0.5))
		switch {
		case it.Type != Piece:
			return d.Place(it, to)
		case it.Shape == arena.Disc:
			it.At, it.Radius = from, snap(length(way), d.Grid/2)
		case it.Kind == arena.Wall || it.Pushes():
			it.Angle, it.Size.X = angleOf(way), length(way)+2*it.Round
		default:
			it.Size = Point{X: max(math.Abs(way.X), narrowest), Y: max(math.Abs(way.Y), narrowest)}
		}
		return d.add(d.settled, it)
	}
}

// Handles lists those of the selected item. Any that would be nearer than gap to another is left out.
func (d *Draft) Handles(gap float64) (handles []Handle) {
	it, selected := d.Selected()
	if !selected || it.Type == Spawn {
		return nil
	}
	offer := func(role Role, own Point, move func(*Item, Point)) {
		at := it.placed(own)
		if !slices.ContainsFunc(handles, func(h Handle) bool { return length(sub(h.At, at)) < gap }) {
			handles = append(handles, Handle{at, role, move})
		}
	}
	for i, stop := range it.Path.Stops {
		offer(Stop, turn(stop, -it.Angle), func(it *Item, to Point) { it.Path.Stops[i] = sub(d.snap(to), it.At) })
	}
	stalk := Point{X: it.reach() + 1.5*gap}
	switch it.Shape {
	case arena.Disc:
		offer(Resize, polar(max(it.Radius, gap), 45-it.Angle), func(to *Item, p Point) {
			to.Radius = snap(length(sub(p, it.At))-max(gap-it.Radius, 0), d.Grid/2)
		})
	case arena.Box:
		d.boxHandles(it, gap, offer)
		stalk = Point{Y: -it.Size.Y/2 - 1.5*gap}
	case arena.Polygon:
		d.polygonHandles(it, gap, offer)
	case arena.Arc:
		for _, side := range []float64{1, -1} {
			offer(Resize, polar(it.Radius, side*it.Sweep/2), func(it *Item, to Point) {
				it.Sweep = 2 * math.Abs(d.snapAngle(angleOf(it.local(to))))
			})
		}
		out := it.Thickness/2 + gap/2
		offer(Resize, Point{X: it.Radius + out}, func(it *Item, to Point) { it.Radius = snap(it.local(to).X-out, d.Grid/2) })
		stalk.X += gap / 2
	}
	if it.Turns() {
		offer(Rotate, stalk, func(it *Item, to Point) { it.Angle = d.snapAngle(angleOf(sub(to, it.At)) - angleOf(stalk)) })
	}
	return handles
}

func (d *Draft) boxHandles(it Item, gap float64, offer func(Role, Point, func(*Item, Point))) {
	// A box keeps its far side, unless moving its centre would spoil the symmetry.
	images := d.images(it, d.now.selected)
	centred := length(it.At) < tolerance || slices.ContainsFunc(images[1:], it.coincides)
	stretch := func(size, centre *float64, side, to float64) {
		if side == 0 {
			return
		}
		was := *size
		if centred {
			*size = 2 * snap(side*to, d.Grid/2)
		} else {
			*size = max(snap(side*to+was/2, d.Grid), 0.5)
			*centre = side * (*size - was) / 2
		}
	}
	for i, side := range []Point{{X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		// A thin box has handles only at its ends, so that its middle is free to drag.
		thin := Point{X: math.Abs(side.X) * (1.6*gap - it.Size.X), Y: math.Abs(side.Y) * (1.6*gap - it.Size.Y)}
		tiny := max(it.Size.X, it.Size.Y) < 1.6*gap
		if tiny && i > 0 || !tiny && max(thin.X, thin.Y) > 0 || (it.Type == Goal && !tiny || it.Type == Ring) && side.X*side.Y != 0 || it.Type == Goal && side.Y == 0 {
			continue
		}
		offer(Resize, Point{X: side.X * it.Size.X / 2, Y: side.Y * it.Size.Y / 2}, func(it *Item, to Point) {
			var centre Point
			if to = it.local(to); it.Type != Goal {
				stretch(&it.Size.X, &centre.X, side.X, to.X)
			}
			stretch(&it.Size.Y, &centre.Y, side.Y, to.Y)
			it.At = it.placed(centre)
		})
	}
}

func (d *Draft) polygonHandles(it Item, gap float64, offer func(Role, Point, func(*Item, Point))) {
	n := len(it.Corners)
	for i, corner := range it.Corners {
		offer(Resize, corner, func(it *Item, to Point) {
			// A corner that is dropped on its neighbour goes.
			own := it.local(to)
			if n > 3 && min(length(sub(own, it.Corners[(i+1)%n])), length(sub(own, it.Corners[(i+n-1)%n]))) < gap/2 {
				it.Corners = slices.Delete(it.Corners, i, i+1)
			} else {
				it.Corners[i] = it.local(d.snap(to))
			}
		})
	}
	for i := 0; i < n && n < arena.MaxCorners; i++ {
		offer(AddCorner, scale(add(it.Corners[i], it.Corners[(i+1)%n]), 0.5), func(it *Item, to Point) {
			it.Corners = slices.Insert(it.Corners, i+1, it.local(d.snap(to)))
		})
	}
}

// NewPiece returns a piece of a kind, of a size that suits a game.
func NewPiece(kind arena.Kind, mode game.Mode) Item {
	box := func(x, y, round float64) arena.Piece {
		return arena.Piece{Shape: arena.Box, Size: Point{X: x, Y: y}, Round: round}
	}
	p := [...]arena.Piece{
		arena.Floor: box(12, 12, 2), arena.Ice: {Radius: 4}, arena.Shoal: {Radius: 3.5}, arena.Whirlpool: {Radius: 5}, arena.Hole: {Radius: 2.5},
		arena.Wall: box(8, 1, 0.5), arena.Bumper: {Radius: 1.5}, arena.Boost: box(5, 3, 0.5), arena.Conveyor: box(12, 4, 0),
	}[kind]
	p.Kind, p.Speed = kind, map[arena.Kind]float64{arena.Boost: 24, arena.Conveyor: 6}[kind]
	if mode == game.Ships {
		p.Radius, p.Size, p.Round, p.Speed = 2*p.Radius, scale(p.Size, 2), 2*p.Round, p.Speed*2/3
		if kind == arena.Wall {
			p.Size, p.Round = Point{X: 12, Y: 6}, 3
		}
	}
	return Item{Piece: p}
}

// NewSpawn returns a spawn point for either team.
func NewSpawn() Item { return spawnAt(Point{}, arena.AnyTeam) }

// NewGoal returns a goal, whose team and angle follow from where it is placed.
func NewGoal() Item { return goalOf(arena.Goal{Team: arena.Orange, Width: 8}) }
