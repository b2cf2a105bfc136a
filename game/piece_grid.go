package game

import "github.com/shunt/shunt/game/fixed"

// A pieceGrid refines a pieceIndex by the pieces' real outlines, since a ring
// or a long slanting wall touches little of the box that holds it. Each cell has
// the ground that can touch it, and the solid pieces that can come within margin of it.
type pieceGrid struct {
	margin fixed.Num
	cells  [gridCells][gridCells]pieceSet
}

const (
	slotsInCell = 2
	gridCells   = indexSlots / slotsInCell
	// minGridded is the fewest pieces for which a grid is worth its 32 kB.
	minGridded = 48
)

func newPieceGrid(m *Map, index *pieceIndex) *pieceGrid {
	g := &pieceGrid{margin: 2 * fixed.One}
	if m.mode == Ships {
		g.margin = ShipKeel + ShipBeam
	}
	x, y := &index.x, &index.y
	size := fixed.Vec{X: slotsInCell << x.shift, Y: slotsInCell << y.shift}
	toCorner := size.Len()/2 + indexSlack
	for i := range m.pieces {
		p, t := &m.pieces[i], &m.traits[i]
		margin := indexSlack
		if p.Kind.Solid() {
			margin += g.margin
		}
		// A piece that spins sweeps the ring from its nearest point to its farthest.
		_, nearest := p.Gap(p.Center)
		reaches := func(middle fixed.Vec) bool {
			if from := middle.Sub(p.Center); p.spin != 0 {
				return from.Within(t.reach+margin+toCorner) && !from.Within(nearest-margin-toCorner)
			}
			return p.Near(middle, margin+toCorner)
		}
		lo, hi := m.sweptBounds(i)
		for column := x.slot(lo.X-margin) / slotsInCell; column <= x.slot(hi.X+margin)/slotsInCell; column++ {
			for row := y.slot(lo.Y-margin) / slotsInCell; row <= y.slot(hi.Y+margin)/slotsInCell; row++ {
				middle := fixed.Vec{X: x.origin + fixed.Num(column)*size.X + size.X/2, Y: y.origin + fixed.Num(row)*size.Y + size.Y/2}
				// A point beyond the grid counts as in the nearest cell, which is no farther from any piece.
				if len(t.legs) > 0 || reaches(middle) {
					g.cells[column][row].add(i)
				}
			}
		}
	}
	return g
}
