package game

import (
	"cmp"

	"github.com/shunt/shunt/game/fixed"
)

// Layout is the arena as it stands this tick. Its middle is the origin. It shares
// its Map, and works out where a piece is only when asked, so it is cheap to
// copy and to step. The pieces that it returns may be shared: do not change them.
type Layout struct {
	// Extent is the half-size of a box that holds the arena at a Scale of 1.
	Extent fixed.Vec
	// Scale is 1, more as an elimination begins, or less once the arena has
	// shrunk. The pieces are scaled already.
	Scale fixed.Num
	// Pitch fences in the ball, but not the cars.
	Pitch Shape
	// Wear is how far each piece that crumbles has gone, in ticks, by Piece.Index.
	Wear [MaxPieces]uint16

	m       *Map
	ruleset Ruleset
	age     Tick
	ahead   Tick        // how far past age a Forecast is looking
	travel  travelIndex // about age
}

// emptyMap is the map of the zero Layout.
var emptyMap Map

// Map is the arena that is laid out.
func (l *Layout) Map() *Map {
	if l.m == nil {
		return &emptyMap
	}
	return l.m
}

// Pieces lists the arena's parts from the bottom up, in a new slice.
func (l *Layout) Pieces() []Piece { return l.AppendPieces(make([]Piece, 0, len(l.Map().pieces))) }

// AppendPieces is Pieces for a caller that keeps a slice from frame to frame.
func (l *Layout) AppendPieces(list []Piece) []Piece {
	var scratch Piece
	set := l.Map().grounds[l.ruleset]
	set.addAll(&l.Map().solids[l.ruleset])
	for i := set.takeFirst(); i != noPiece; i = set.takeFirst() {
		if piece := l.piece(i, &scratch); piece != nil {
			list = append(list, *piece)
		}
	}
	return list
}

// Sea is the first piece, whose edge is a reef for ships. A sea keeps its size.
func (l *Layout) Sea() *Piece {
	if pieces := l.Map().pieces; len(pieces) > 0 {
		return &pieces[0]
	}
	return new(Piece)
}

// Goals lists football's goals.
func (l *Layout) Goals() []GoalLine { return l.Map().goals }

// SpawnRing is the radii of the ellipse on which vehicles appear. If the arena
// lists its spawn points, it only bounds where items appear.
func (l *Layout) SpawnRing() fixed.Vec {
	if m := l.Map(); m.binary != nil {
		return m.ring.Scale(l.Scale)
	}
	return l.Map().ring
}

// Restore sets the spawn ring and at most MaxPieces pieces, for a world that is
// only to be drawn. The arena keeps its name and its colours.
func (l *Layout) Restore(spawnRing fixed.Vec, pieces []Piece) {
	was := l.Map()
	m := &Map{id: was.id, about: was.about, colours: was.colours, mode: was.mode, ring: spawnRing, goals: endGoals(&l.Pitch)}
	for _, p := range pieces[:min(len(pieces), MaxPieces)] {
		m.add(p, trait{}, nil)
		m.pieces[len(m.pieces)-1].Crumbles = p.Crumbles
	}
	l.m = m
}

func (l *Layout) setAge(age Tick) {
	if l.age = age; !l.Map().travelling.empty() {
		l.travel.update(l.m, age)
	}
}

// piece returns a piece as it stands, or nil if it has crumbled. One that has changed is put in scratch.
func (l *Layout) piece(i int, scratch *Piece) *Piece {
	p, t, wear := &l.m.pieces[i], &l.m.traits[i], Tick(l.Wear[i])
	if t.cracks == 0 {
		wear = 0
	}
	if t.still && wear == 0 && l.Scale == fixed.One || l.m.binary == nil {
		return p
	}
	if wear > 0 && wear >= t.cracks {
		if wear += l.ahead; wear >= t.cracks+crackTicks {
			return nil
		}
	}
	*scratch = *p
	age := l.age + l.ahead
	scratch.Angle = p.Angle.Add(p.spin * fixed.Turn(age))
	if len(t.legs) > 0 {
		offset, vel := t.travel(age)
		scratch.Center, scratch.vel = p.Center.Add(offset), vel.Scale(l.Scale)
	}
	if wear > 0 {
		scratch.Crack = t.crack(wear)
	}
	if l.Scale != fixed.One {
		scratch.scale(l.Scale)
	}
	return scratch
}

// pieceNear is piece, but nil unless p is inside the piece or within margin of it.
func (l *Layout) pieceNear(i int, p fixed.Vec, margin fixed.Num, scratch *Piece) *Piece {
	if t := &l.m.traits[i]; t.outline.kind != noOutline {
		if at, reach := l.unscaled(p, margin); t.excludes(at, reach, l.age+l.ahead) {
			return nil
		}
	}
	if piece := l.piece(i, scratch); piece != nil && piece.Near(p, margin) {
		return piece
	}
	return nil
}

// unscaled is a point and a margin at a scale of 1, as the index and the outlines take them.
func (l *Layout) unscaled(p fixed.Vec, margin fixed.Num) (at fixed.Vec, reach fixed.Num) {
	if l.Scale != fixed.One {
		p, margin = fixed.Vec{X: p.X.Div(l.Scale), Y: p.Y.Div(l.Scale)}, margin.Div(l.Scale)
	}
	return p, max(margin, 0)
}

// keepNear removes from set most pieces that are not within margin of p.
func (l *Layout) keepNear(set *pieceSet, p fixed.Vec, margin fixed.Num) {
	index := l.Map().index
	if index == nil {
		return
	}
	at, reach := l.unscaled(p, margin)
	if index.keepNear(set, at, reach); l.ahead == 0 && !l.m.travelling.empty() {
		l.travel.keepNear(l.m, set, at, reach)
	}
}

func (l *Layout) solidsNear(p fixed.Vec, margin fixed.Num) pieceSet {
	set := l.Map().solids[l.ruleset]
	if !set.empty() {
		l.keepNear(&set, p, margin)
	}
	return set
}

// Ground is the floor, ice or water under p, or nil over a drop.
func (l *Layout) Ground(p fixed.Vec) *Piece { return l.ground(p, new(Piece)) }

func (l *Layout) ground(p fixed.Vec, scratch *Piece) *Piece {
	near := l.Map().grounds[l.ruleset]
	l.keepNear(&near, p, 0)
	at, _ := l.unscaled(p, 0)
	for i := near.takeLast(); i != noPiece; i = near.takeLast() {
		if t := &l.m.traits[i]; t.outline.kind != noOutline && t.excludes(at, 0, l.age+l.ahead) {
			continue
		}
		if piece := l.piece(i, scratch); piece != nil && piece.Near(p, 0) {
			if piece.Kind == Hole {
				return nil
			}
			return piece
		}
	}
	return nil
}

// Firm reports whether p has ground that is not giving way, and nothing solid near.
func (l *Layout) Firm(p fixed.Vec) bool {
	ground := l.Ground(p)
	return ground != nil && ground.Crack < CrackWarning && l.Obstacle(p, fixed.One) == nil
}

// Obstacle is a solid piece within a margin of p, or nil.
func (l *Layout) Obstacle(p fixed.Vec, margin fixed.Num) *Piece {
	return l.obstacle(p, margin, new(Piece))
}

func (l *Layout) obstacle(p fixed.Vec, margin fixed.Num, scratch *Piece) *Piece {
	near := l.solidsNear(p, margin)
	for i := near.takeFirst(); i != noPiece; i = near.takeFirst() {
		if piece := l.pieceNear(i, p, margin, scratch); piece != nil {
			return piece
		}
	}
	return nil
}

func (l *Layout) onSpawnRing(at fixed.Angle) fixed.Vec {
	dir, ring := at.Dir(), l.SpawnRing()
	return fixed.Vec{X: dir.X.Mul(ring.X), Y: dir.Y.Mul(ring.Y)}
}

// maxSqueeze is the Match.Squeeze at which the arena is at its smallest.
const maxSqueeze Tick = 6000

const (
	// smallestScale leaves room for about one car.
	smallestScale = fixed.One / 10
	// eliminationScale is where the arena starts when a fall is final. At its
	// usual size one good ram is a knockout, and a round is over in ten seconds.
	eliminationScale = 5 * fixed.One / 2
)

// loadArena points the layout at the arena of the rules and the match. It keeps the wear.
func (w *World) loadArena() {
	l, m := &w.Layout, cmp.Or(w.Rules.Custom, arenas[w.Match.Arena])
	l.m, l.ruleset, l.Extent, l.Pitch, l.travel = m, w.Rules.Ruleset, m.extent, m.pitch, travelIndex{}
	w.buildLayout()
}

// buildLayout brings the layout up to the match's age and squeeze.
func (w *World) buildLayout() {
	full := fixed.One
	if w.Match.Elimination {
		full = eliminationScale
	}
	w.Layout.setAge(w.Match.Age)
	w.Layout.Scale = full - (full - smallestScale).Mul(fixed.Ratio(int(w.Match.Squeeze), int(maxSqueeze)))
}

// ResolveMap gives a world that was decoded the custom arena that its rules
// name by ID. It reports whether m is that arena.
func (w *World) ResolveMap(m *Map) bool {
	if w.Rules.Custom == nil || w.Rules.Custom.id != m.id || m.mode != w.Rules.Mode {
		return false
	}
	w.Rules.Custom = m
	w.loadArena()
	return true
}
