package game

import "github.com/shunt/shunt/game/fixed"

// PieceKind says what a piece of an arena does.
type PieceKind uint8

// The kinds of piece. Later pieces lie on top of earlier ones.
const (
	Floor  PieceKind = iota
	Ice              // slippery floor
	Shoal            // water that slows a ship
	Whirl            // water that turns about its centre, and pulls inward
	Hole             // no floor, whatever is beneath
	Wall             // solid
	Bumper           // solid, and throws back whatever hits it
)

// Solid reports whether things bounce off this kind.
func (k PieceKind) Solid() bool { return k == Wall || k == Bumper }

// Piece is one part of an arena.
type Piece struct {
	Shape
	Kind PieceKind
	spin fixed.Turn // a tick, about its centre
	// Crack is 0 to 1: how worn a floor is. From CrackWarning on it will give way,
	// and at 1 it leaves the layout.
	Crack fixed.Num
}

// CrackWarning is the Crack at which a floor starts to give way.
const CrackWarning = fixed.One / 2

// MaxPieces is the most pieces in a layout.
const MaxPieces = 36

// Layout is the arena as it stands this tick. Its middle is the origin.
type Layout struct {
	// Extent is the half-size of a box that holds the arena at a Scale of 1.
	Extent fixed.Vec
	// Scale is 1, more as an elimination begins, or less once the arena has
	// shrunk. The pieces are scaled already.
	Scale fixed.Num
	// Pitch fences in the ball, but not the cars. Its goals are at its left and
	// right ends, GoalHalfWidth to each side of the X axis.
	Pitch Shape

	spawn  fixed.Vec // the radii of the ellipse on which vehicles appear
	pieces [MaxPieces]Piece
	n      uint8
}

// Pieces lists the arena's parts from the bottom up.
func (l *Layout) Pieces() []Piece { return l.pieces[:l.n] }

// SpawnRing is the radii of the ellipse on which vehicles appear.
func (l *Layout) SpawnRing() fixed.Vec { return l.spawn }

// Restore sets the spawn ring and at most MaxPieces pieces, for a world that is only to be drawn.
func (l *Layout) Restore(spawnRing fixed.Vec, pieces []Piece) {
	l.spawn, l.pieces = spawnRing, [MaxPieces]Piece{}
	l.n = uint8(copy(l.pieces[:], pieces))
}

func (l *Layout) add(kind PieceKind, shape Shape) *Piece {
	l.pieces[l.n] = Piece{Kind: kind, Shape: shape}
	l.n++
	return &l.pieces[l.n-1]
}

// Ground is the floor, ice or water under p, or nil over a drop.
func (l *Layout) Ground(p fixed.Vec) *Piece {
	for i := int(l.n) - 1; i >= 0; i-- {
		if piece := &l.pieces[i]; !piece.Kind.Solid() && piece.Near(p, 0) {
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
	for i := range l.Pieces() {
		if piece := &l.pieces[i]; piece.Kind.Solid() && piece.Near(p, margin) {
			return piece
		}
	}
	return nil
}

func (l *Layout) onSpawnRing(at fixed.Angle) fixed.Vec {
	dir := at.Dir()
	return fixed.Vec{X: dir.X.Mul(l.spawn.X), Y: dir.Y.Mul(l.spawn.Y)}
}

// arena is a place to play, at a scale of 1.
type arena struct {
	About
	mode   Mode
	extent fixed.Vec
	spawn  fixed.Vec
	pitch  Shape
	build  func(w *World, l *Layout) // adds the pieces as they are at w.Match.Age
	step   func(w *World)            // optional: runs each tick, after the physics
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

// buildLayout rebuilds the layout from the rest of the world.
func (w *World) buildLayout() {
	a, l := &arenas[w.Match.Arena], &w.Layout
	was := l.n
	l.n, l.Extent, l.Pitch = 0, a.extent, a.pitch
	a.build(w, l)
	clear(l.pieces[l.n:max(was, l.n)]) // so that equal worlds compare equal
	full := fixed.One
	if w.Match.Elimination {
		full = eliminationScale
	}
	l.Scale = full - (full - smallestScale).Mul(fixed.Ratio(int(w.Match.Squeeze), int(maxSqueeze)))
	l.spawn = a.spawn.Scale(l.Scale)
	if l.Scale != fixed.One {
		for i := range l.Pieces() {
			l.pieces[i].scale(l.Scale)
		}
	}
}

// Preview is the arena's layout at its usual size.
func (a Arena) Preview() Layout {
	w := World{Match: Match{Arena: a}}
	w.buildLayout()
	return w.Layout
}
