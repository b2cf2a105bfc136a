package arena

import (
	"fmt"
	"math"
	"slices"
)

// This file is the one description of the format: its fields, their order and
// their limits. A visitor reads, writes or checks whatever it is shown.
// Any change to the order or to a list of names is a new version, since the binary form has neither keys nor names.

const version = 1

const ships = "ships"

var (
	gameNames    = []string{"sumo", ships}
	rulesetNames = map[string][]string{"sumo": {"points", "last-car", "football"}, ships: {"free-for-all", "fleets"}}
	teamNames    = []string{"any", "orange", "blue"}
	kindNames    = []string{"floor", "ice", "shoal", "whirlpool", "hole", "wall", "bumper", "boost", "conveyor"}
	shapeNames   = []string{"disc", "box", "polygon", "arc"}
)

const maxDescription = 120 // characters

// A presence says whether a file must have a field. One that is left out is zero.
type presence bool

const (
	required presence = true
	optional presence = false
)

// A limit is the values that a number may have.
type limit struct {
	lo, hi float64
	unit   string
}

func (l limit) String() string { return fmt.Sprintf("from %v to %v %s", l.lo, l.hi, l.unit) }

var (
	coordinateLimit = limit{-MaxCoordinate, MaxCoordinate, "metres"}
	offsetLimit     = limit{-2 * MaxCoordinate, 2 * MaxCoordinate, "metres"}
	sizeLimit       = limit{0.2, 2 * MaxCoordinate, "metres"}
	radiusLimit     = limit{0.1, MaxCoordinate, "metres"}
	roundLimit      = limit{0, MaxCoordinate, "metres"}
	ringLimit       = limit{1, MaxCoordinate, "metres"}
	pitchLimit      = limit{8, 2 * MaxCoordinate, "metres"}
	goalLimit       = limit{4, 40, "metres"}
	angleLimit      = limit{-360, 360, "degrees"}
	sweepLimit      = limit{1, 360, "degrees"}
	spinLimit       = limit{-360, 360, "degrees a second"}
	pushLimit       = limit{0.1, 40, "metres a second"}
	travelLimit     = limit{0.1, 20, "metres a second"}
	waitLimit       = limit{0, 60, "seconds"}
	afterLimit      = limit{0.1, 60, "seconds"}
	backLimit       = limit{0.1, 600, "seconds"}
)

// A visitor is shown each field of a document in turn. The items of a list have the key "".
type visitor interface {
	number(key string, v *float64, l limit, p presence)
	point(key string, v *Point, l limit, p presence)
	text(key string, v *string, most int, p presence)
	colour(key string, v *Colour)
	// choice is given, and returns, a place in names.
	choice(key string, i int, names []string, p presence) int
	// object calls fields if the object is there. set says that the document has it now.
	object(key string, set bool, fields func())
	// list is given the list's length. It calls resize if it changes that, and then item for each.
	list(key string, n, least, most int, resize func(n int), item func(i int))
}

func visitEnum[T ~uint8](v visitor, key string, value *T, names []string, p presence) {
	if i := v.choice(key, int(*value), names, p); i != int(*value) {
		*value = T(i)
	}
}

func visitName(v visitor, key string, value *string, names []string) {
	was := slices.Index(names, *value)
	if i := v.choice(key, was, names, required); i != was {
		*value = names[i]
	}
}

func visitList[T any](v visitor, key string, list *[]T, least, most int, item func(*T)) {
	v.list(key, len(*list), least, most, func(n int) { *list = make([]T, n) }, func(i int) { item(&(*list)[i]) })
}

func visitRules(v visitor, rules *[]string, game string) {
	names := rulesetNames[game]
	visitList(v, "rules", rules, 0, len(names), func(id *string) { visitName(v, "", id, names) })
}

func visitPoints(v visitor, key string, points *[]Point, least, most int) {
	visitList(v, key, points, least, most, func(p *Point) { v.point("", p, offsetLimit, required) })
}

// visit writes to d only if v is a reader, so others can share it.
func (d *Document) visit(v visitor) {
	v.text("name", &d.Name, MaxName, required)
	v.text("author", &d.Author, MaxName, optional)
	v.text("description", &d.Description, maxDescription, optional)
	visitName(v, "game", &d.Game, gameNames)
	visitRules(v, &d.Rules, d.Game)
	v.object("colours", true, func() {
		v.colour("sky", &d.Colours.Sky)
		v.colour("horizon", &d.Colours.Horizon)
		v.colour("floor", &d.Colours.Floor)
		v.colour("trim", &d.Colours.Trim)
	})
	v.point("spawn_ring", &d.SpawnRing, ringLimit, optional)
	visitList(v, "spawns", &d.Spawns, 0, MaxSpawns, func(s *Spawn) {
		v.object("", true, func() {
			v.point("at", &s.At, coordinateLimit, required)
			visitEnum(v, "team", &s.Team, teamNames, optional)
		})
	})
	v.object("pitch", d.Pitch != Pitch{}, func() {
		v.point("size", &d.Pitch.Size, pitchLimit, required)
		v.number("round", &d.Pitch.Round, roundLimit, optional)
	})
	visitList(v, "goals", &d.Goals, 0, MaxGoals, func(g *Goal) {
		v.object("", true, func() {
			if i := v.choice("team", int(g.Team)-1, teamNames[Orange:], required); i != int(g.Team)-1 {
				g.Team = Team(i + 1)
			}
			v.point("at", &g.At, coordinateLimit, required)
			v.number("angle", &g.Angle, angleLimit, required)
			v.number("width", &g.Width, goalLimit, required)
		})
	})
	visitList(v, "pieces", &d.Pieces, 1, MaxPieces, func(p *Piece) {
		v.object("", true, func() { p.visit(v, d.Game) })
	})
}

func (p *Piece) visit(v visitor, game string) {
	visitEnum(v, "kind", &p.Kind, kindNames, required)
	visitEnum(v, "shape", &p.Shape, shapeNames, required)
	v.point("at", &p.At, coordinateLimit, required)
	switch p.Shape {
	case Disc:
		v.number("radius", &p.Radius, radiusLimit, required)
	case Box:
		v.point("size", &p.Size, sizeLimit, required)
		v.number("round", &p.Round, roundLimit, optional)
	case Polygon:
		visitPoints(v, "corners", &p.Corners, 3, MaxCorners)
	case Arc:
		v.number("radius", &p.Radius, radiusLimit, required)
		v.number("sweep", &p.Sweep, sweepLimit, required)
		v.number("thickness", &p.Thickness, sizeLimit, required)
	}
	v.number("angle", &p.Angle, angleLimit, optional)
	if p.Kind == Boost || p.Kind == Conveyor {
		v.number("speed", &p.Speed, pushLimit, required)
	}
	v.number("spin", &p.Spin, spinLimit, optional)
	v.object("path", len(p.Path.Stops) > 0, func() {
		visitPoints(v, "stops", &p.Path.Stops, 1, MaxStops)
		v.number("speed", &p.Path.Speed, travelLimit, required)
		v.number("wait", &p.Path.Wait, waitLimit, optional)
	})
	if p.Kind != Hole {
		v.object("crumble", p.Crumble != Crumble{}, func() {
			v.number("after", &p.Crumble.After, afterLimit, required)
			v.number("back", &p.Crumble.Back, backLimit, required)
		})
	}
	visitRules(v, &p.Rules, game)
}

// thousandths is a number as it counts. One product and a rounding are the same on every machine.
func thousandths(x float64) int64 { return int64(math.Round(x * 1000)) }

// rounded is a number to three decimals, without a negative zero.
func rounded(x float64) float64 { return math.Round(x*1000)/1000 + 0 }
