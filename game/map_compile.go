package game

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

// thousandths is the one step from a file's number to an integer. A product and
// a rounding cannot be fused, so they give the same on every machine.
func thousandths(x float64) int { return int(math.Round(x * 1000)) }

// convert is x times unit, divided by per, to the nearest whole number.
func convert(x float64, unit, per int64) int64 {
	n, d := int64(thousandths(x))*unit, 1000*per
	if n < 0 {
		return (n - d/2) / d
	}
	return (n + d/2) / d
}

func toNum(x float64) fixed.Num     { return fixed.Num(convert(x, int64(fixed.One), 1)) }
func toVec(p arena.Point) fixed.Vec { return fixed.Vec{X: toNum(p.X), Y: toNum(p.Y)} }
func toAngle(degrees float64) fixed.Angle {
	return fixed.Angle(convert(degrees, int64(fixed.Circle), 360))
}
func toTicks(seconds float64) Tick { return Tick(convert(seconds, int64(Second), 1)) }

func toSpeed(metresASecond float64) fixed.Num {
	return fixed.Num(convert(metresASecond, int64(fixed.One), int64(Second)))
}

func toBox(size arena.Point, round float64) Shape {
	half := toVec(size).Scale(fixed.One / 2)
	return box(fixed.Vec{}, half, min(toNum(round), half.X, half.Y))
}

func toRulesets(ids []string) (list []Ruleset) {
	for _, id := range ids {
		if r := Ruleset(slices.IndexFunc(rulesets[:], func(r ruleset) bool { return r.ID == id })); !slices.Contains(list, r) {
			list = append(list, r)
		}
	}
	return list
}

// compile fills m in from a document that has been checked.
func (m *Map) compile(d *arena.Document) {
	m.about, m.author, m.colours = About{d.Name, d.Name, d.Description}, d.Author, d.Colours
	m.mode = Mode(slices.IndexFunc(modes[:], func(m mode) bool { return m.ID == d.Game }))
	m.suits = toRulesets(d.Rules)
	for i := range d.Pieces {
		m.add(compilePiece(&d.Pieces[i]), compileTrait(&d.Pieces[i]), toRulesets(d.Pieces[i].Rules))
	}
	m.index, m.extent = newPieceIndex(m), m.measure()

	m.ring = toVec(d.SpawnRing)
	for _, s := range d.Spawns {
		point := spawnPoint{at: toVec(s.At)}
		if s.Team == arena.Blue || s.Team == arena.AnyTeam && point.at.X > 0 {
			point.team = 1
		}
		m.spawns, m.ring = append(m.spawns, point), m.extent.Scale(2*fixed.One/3)
	}

	m.pitch = toBox(d.Pitch.Size, d.Pitch.Round)
	if d.Pitch == (arena.Pitch{}) && m.mode == Sumo {
		m.pitch = box(fixed.Vec{}, m.extent, min(m.extent.X, m.extent.Y)/2)
	}
	for _, g := range d.Goals {
		m.goals = append(m.goals, GoalLine{Team(g.Team - arena.Orange), toVec(g.At), toAngle(g.Angle), toNum(g.Width) / 2})
	}
	if len(m.goals) == 0 && m.mode == Sumo {
		m.goals = endGoals(&m.pitch)
	}
}

// add puts a piece on top, for some rule sets or with none for all.
func (m *Map) add(p Piece, t trait, only []Ruleset) {
	i := len(m.pieces)
	p.index, p.Crumbles = uint8(i), t.cracks > 0
	t.reach, t.still = p.Reach(), p.spin == 0 && len(t.legs) == 0
	if m.binary != nil { // restored pieces are scaled and turned already
		t.outline = outlineOf(&p, len(t.legs) > 0)
	}
	m.pieces, m.traits = append(m.pieces, p), append(m.traits, t)
	if p.Crumbles {
		m.crumbling.add(i)
	}
	if len(t.legs) > 0 {
		m.travelling.add(i)
	}
	for r := range rulesetCount {
		switch {
		case len(only) > 0 && !slices.Contains(only, r):
		case p.Kind.Solid():
			m.solids[r].add(i)
		default:
			m.grounds[r].add(i)
			if p.Kind == Hole && !t.still {
				m.movingHoles[r].add(i)
			} else if p.Kind == Hole {
				m.stillHoles[r].add(i)
			}
		}
	}
}

// measure is the half-size of a box about the middle that holds all that can be driven on.
func (m *Map) measure() fixed.Vec {
	extent := fixed.V(4, 4)
	for i := range m.pieces {
		if p := &m.pieces[i]; !p.Kind.Solid() && p.Kind != Hole && (m.mode != Ships || i == 0) {
			lo, hi := m.sweptBounds(i)
			extent = fixed.Vec{X: max(extent.X, -lo.X, hi.X), Y: max(extent.Y, -lo.Y, hi.Y)}
		}
	}
	return extent
}

func compilePiece(p *arena.Piece) Piece {
	var shape Shape
	switch p.Shape {
	case arena.Disc:
		shape = disc(fixed.Vec{}, toNum(p.Radius))
	case arena.Box:
		shape = toBox(p.Size, p.Round)
	case arena.Polygon:
		corners := make([]fixed.Vec, len(p.Corners))
		for i, corner := range p.Corners {
			corners[i] = toVec(corner)
		}
		shape = Shape{polygon: newPolygon(corners), size: fixed.One}
	case arena.Arc:
		shape = Shape{Radius: toNum(p.Radius), Round: toNum(p.Thickness) / 2, HalfSweep: fixed.Angle(convert(p.Sweep, int64(fixed.Half), 360))}
	}
	shape.Center, shape.Angle = toVec(p.At), toAngle(p.Angle)
	spin := fixed.Turn(convert(p.Spin, int64(fixed.Circle), 360*int64(Second)))
	return Piece{Shape: shape, Kind: PieceKind(p.Kind), Speed: toSpeed(p.Speed), spin: spin}
}

func compileTrait(p *arena.Piece) (t trait) {
	if p.Crumble != (arena.Crumble{}) {
		t.cracks = toTicks(p.Crumble.After)
		t.back = t.cracks + crackTicks + toTicks(p.Crumble.Back)
	}
	if len(p.Path.Stops) == 0 {
		return t
	}
	var from fixed.Vec
	for _, stop := range append(slices.Clip(p.Path.Stops), arena.Point{}) {
		to := toVec(stop)
		t.addLeg(from, from, toTicks(p.Path.Wait))
		t.addLeg(from, to, max(Tick(to.Sub(from).Len()/toSpeed(p.Path.Speed)), 1))
		from = to
	}
	return t
}
