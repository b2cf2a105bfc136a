package draft

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
)

// Type says what an Item is.
type Type uint8

// The types of item.
const (
	Piece Type = iota
	Spawn      // a disc
	Goal       // a box, whose Size.Y is its width
	Ring       // the spawn ring: an ellipse of a Size, about the middle
	Pitch      // a box about the middle
)

// Sizes in metres.
const (
	spawnRadius = 1.3
	goalDepth   = 3
	// tolerance is how far apart two points can be and still count as one.
	tolerance = 0.03
)

// Item is anything that can be selected. All types are held as pieces, so that one set of tools moves them.
type Item struct {
	Type Type
	arena.Piece
	Team arena.Team // of a Spawn or a Goal
}

func spawnAt(at Point, team arena.Team) Item {
	return Item{Spawn, arena.Piece{At: at, Radius: spawnRadius}, team}
}

func goalOf(g arena.Goal) Item {
	return Item{Goal, arena.Piece{Shape: arena.Box, At: g.At, Angle: g.Angle, Size: Point{X: goalDepth, Y: g.Width}}, g.Team}
}

func ringOf(radii Point) Item {
	return Item{Type: Ring, Piece: arena.Piece{Shape: arena.Box, Size: scale(radii, 2)}}
}

func pitchOf(p arena.Pitch) Item {
	return Item{Type: Pitch, Piece: arena.Piece{Shape: arena.Box, Size: p.Size, Round: p.Round}}
}

func itemsOf(d *arena.Document) (items []Item) {
	for _, p := range d.Pieces {
		items = append(items, Item{Piece: p})
	}
	if d.Pitch != (arena.Pitch{}) {
		items = append(items, pitchOf(d.Pitch))
	}
	for _, g := range d.Goals {
		items = append(items, goalOf(g))
	}
	for _, s := range d.Spawns {
		items = append(items, spawnAt(s.At, s.Team))
	}
	if len(d.Spawns) == 0 {
		items = append(items, ringOf(d.SpawnRing))
	}
	return items
}

// document replaces all but the header of d with items.
func document(d *arena.Document, items []Item) *arena.Document {
	d.Pieces, d.Spawns, d.Goals, d.SpawnRing, d.Pitch = nil, nil, nil, Point{}, arena.Pitch{}
	for _, it := range items {
		switch it.Type {
		case Piece:
			d.Pieces = append(d.Pieces, it.Piece)
		case Spawn:
			d.Spawns = append(d.Spawns, arena.Spawn{At: it.At, Team: it.Team})
		case Goal:
			d.Goals = append(d.Goals, arena.Goal{Team: it.Team, At: it.At, Angle: it.Angle, Width: it.Size.Y})
		case Ring:
			d.SpawnRing = scale(it.Size, 0.5)
		case Pitch:
			d.Pitch = arena.Pitch{Size: it.Size, Round: it.Round}
		}
	}
	return d
}

// withPitch adds a pitch and goals that fit an arena, if items has none.
func withPitch(items []Item, m *game.Map) []Item {
	has := func(t Type) bool { return slices.ContainsFunc(items, func(it Item) bool { return it.Type == t }) }
	layout := m.Preview()
	size := scale(pointOf(layout.Pitch.Half), 2)
	if size = add(size, scale(Point{X: 1, Y: 1}, 2*layout.Pitch.Round.Float())); !has(Pitch) {
		pitch := pitchOf(arena.Pitch{Size: sub(size, Point{X: 4, Y: 4}), Round: layout.Pitch.Round.Float()})
		pitch.limit()
		items, size = append(items, pitch), pitch.Size
	}
	if !has(Goal) {
		items = append(items,
			goalOf(arena.Goal{Team: arena.Orange, At: Point{X: -size.X / 2}, Angle: 180, Width: 8}),
			goalOf(arena.Goal{Team: arena.Blue, At: Point{X: size.X / 2}, Width: 8}))
	}
	return items
}

// spawns turns a ring into points.
func (it Item) spawns() (points []Item) {
	for i := range 8 {
		way := polar(0.5, 22.5+45*float64(i))
		points = append(points, spawnAt(Point{X: way.X * it.Size.X, Y: way.Y * it.Size.Y}, arena.AnyTeam))
	}
	return points
}

func (it Item) clone() Item {
	it.Corners, it.Path.Stops, it.Rules = slices.Clone(it.Corners), slices.Clone(it.Path.Stops), slices.Clone(it.Rules)
	return it
}

// Pushes reports whether the item is a boost pad or a conveyor.
func (it Item) Pushes() bool { return it.Kind == arena.Boost || it.Kind == arena.Conveyor }

// Small reports whether the item is something that stands on the ground, and not a stretch of ground or a line on it.
func (it Item) Small() bool {
	const largest = 10.5 // metres from its middle: a whirlpool for ships
	return it.Type == Spawn || it.Type == Goal ||
		it.Type == Piece && (it.Kind == arena.Wall || it.Kind == arena.Bumper || it.Pushes() || it.reach() < largest)
}

// Turns reports whether the item's angle makes any difference.
func (it Item) Turns() bool {
	return it.Type == Goal || it.Type == Piece && (it.Shape != arena.Disc || it.Pushes())
}

// placed turns a point of the item's own into one of the arena, and local turns it back.
func (it Item) placed(p Point) Point { return add(it.At, turn(p, it.Angle)) }
func (it Item) local(p Point) Point  { return turn(sub(p, it.At), -it.Angle) }

// reach is how far the item's farthest point is from At.
func (it Item) reach() (far float64) {
	switch it.Shape {
	case arena.Disc:
		return it.Radius
	case arena.Box:
		return length(it.Size) / 2
	case arena.Arc:
		return it.Radius + it.Thickness/2
	default:
		for _, corner := range it.Corners {
			far = max(far, length(corner))
		}
		return far
	}
}

// Outline is points round the item, where it starts a round.
func (it Item) Outline() (points []Point) {
	curve := func(centre, radii Point, from, sweep float64) {
		steps := int(math.Abs(sweep)/10) + 1
		for i := range steps + 1 {
			way := polar(1, from+sweep*float64(i)/float64(steps))
			points = append(points, add(centre, Point{X: way.X * radii.X, Y: way.Y * radii.Y}))
		}
	}
	round := func(radius float64) Point { return Point{X: radius, Y: radius} }
	switch half := scale(it.Size, 0.5); {
	case it.Type == Ring:
		curve(Point{}, half, 0, 360)
	case it.Shape == arena.Disc:
		curve(Point{}, round(it.Radius), 0, 360)
	case it.Shape == arena.Box:
		for i, sign := range []Point{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
			curve(Point{X: sign.X * (half.X - it.Round), Y: sign.Y * (half.Y - it.Round)}, round(it.Round), 90*float64(i), 90)
		}
	case it.Shape == arena.Arc:
		end, cap := it.Sweep/2, round(it.Thickness/2)
		curve(Point{}, round(it.Radius+cap.X), -end, it.Sweep)
		curve(polar(it.Radius, end), cap, end, 180)
		curve(Point{}, round(it.Radius-cap.X), end, -it.Sweep)
		curve(polar(it.Radius, -end), cap, 180-end, 180)
	default:
		points = slices.Clone(it.Corners)
	}
	for i, p := range points {
		points[i] = it.placed(p)
	}
	return points
}

// hit reports whether a point is on the item, or within reach of its outline.
func (it Item) hit(p Point, reach float64) bool {
	if length(sub(p, it.At)) > it.reach()+reach {
		return false
	}
	inside, outline := false, it.Outline()
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		if distanceToLine(p, a, b) < reach {
			return true
		}
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside && it.Type != Ring && it.Type != Pitch
}

// coincides reports whether two items are of one kind, and cover the same ground on the same path.
func (it Item) coincides(other Item) bool {
	near := func(a, b Point) bool { return length(sub(a, b)) < tolerance }
	if it.Type != other.Type || it.Kind != other.Kind || it.Shape != other.Shape || !near(it.At, other.At) ||
		math.Abs(it.reach()-other.reach()) > tolerance || !slices.Equal(it.Rules, other.Rules) || !slices.EqualFunc(it.Path.Stops, other.Path.Stops, near) {
		return false
	}
	mine, theirs := it.landmarks(), other.landmarks()
	return len(mine) == len(theirs) && !slices.ContainsFunc(mine, func(a Point) bool {
		return !slices.ContainsFunc(theirs, func(b Point) bool { return near(it.placed(a), other.placed(b)) })
	})
}

// landmarks are the item's own points that, with its centre and reach, tell where it lies.
func (it Item) landmarks() []Point {
	switch half := scale(it.Size, 0.5); {
	case it.Shape == arena.Box:
		return []Point{half, {X: -half.X, Y: half.Y}, scale(half, -1), {X: half.X, Y: -half.Y}}
	case it.Shape == arena.Polygon:
		return it.Corners
	case it.Shape == arena.Arc && it.Sweep < 360:
		return []Point{polar(it.Radius, -it.Sweep/2), {X: it.Radius}, polar(it.Radius, it.Sweep/2)}
	}
	return nil
}

// Reshape gives a piece another shape, of about the same size.
func (it *Item) Reshape(shape arena.Shape) {
	if shape == it.Shape {
		return
	}
	radius := it.reach()
	if it.Shape == arena.Box {
		radius = (it.Size.X + it.Size.Y) / 4
	}
	radius = max(math.Round(2*radius)/2, 1)
	switch shape {
	case arena.Disc:
		it.Radius = radius
	case arena.Box:
		it.Size = Point{X: 2 * radius, Y: 2 * radius}
	case arena.Polygon:
		it.Corners = nil
		for i := range 6 {
			it.Corners = append(it.Corners, polar(radius, 60*float64(i)))
		}
	case arena.Arc:
		it.Radius, it.Sweep, it.Thickness = max(radius, 4), 120, 1
		if it.Kind != arena.Wall && it.Kind != arena.Bumper {
			it.Thickness = max(3, math.Round(radius/2))
		}
	}
	it.Shape = shape
}

// limit brings values that are too large or small to the nearest that the format allows.
func (it *Item) limit() {
	const most = arena.MaxCoordinate
	clampPoint := func(p Point, low, high float64) Point {
		return Point{X: clamp(p.X, low, high), Y: clamp(p.Y, low, high)}
	}
	it.At, it.Angle = clampPoint(it.At, -most, most), math.Mod(math.Mod(it.Angle, 360)+360, 360)
	switch it.Type {
	case Goal:
		it.Size = Point{X: goalDepth, Y: clamp(it.Size.Y, 4, 40)}
	case Ring:
		it.At, it.Size = Point{}, clampPoint(it.Size, 2, 2*most)
	case Pitch:
		it.At, it.Size = Point{}, clampPoint(it.Size, 8, 2*most)
	default:
	}
	it.Size, it.Radius = clampPoint(it.Size, 0.5, 2*most), clamp(it.Radius, 0.5, most)
	it.Round = clamp(it.Round, 0, math.Floor(500*min(it.Size.X, it.Size.Y))/1000)
	it.Sweep, it.Thickness = clamp(it.Sweep, 5, 360), clamp(it.Thickness, 0.5, math.Floor(2000*it.Radius)/1000)
	// The format limits the speed of the rim to 40 m/s.
	fastest := min(math.Floor(40*180/math.Pi/(it.reach()+0.01)), 360)
	it.Spin = clamp(it.Spin, -fastest, fastest)
}
