package game

import (
	"math/bits"

	"github.com/shunt/shunt/game/fixed"
)

const noPiece = -1

// A pieceSet has a bit for each piece of a map.
type pieceSet [MaxPieces / 64]uint64

func (s *pieceSet) add(i int)   { s[i/64] |= 1 << (i % 64) }
func (s *pieceSet) empty() bool { return s[0]|s[1]|s[2]|s[3] == 0 }

func (s *pieceSet) addAll(other *pieceSet) {
	s[0], s[1], s[2], s[3] = s[0]|other[0], s[1]|other[1], s[2]|other[2], s[3]|other[3]
}

// takeFirst removes and returns the lowest piece, or noPiece.
func (s *pieceSet) takeFirst() int {
	for i := range s {
		if word := s[i]; word != 0 {
			s[i] &= word - 1
			return i*64 + bits.TrailingZeros64(word)
		}
	}
	return noPiece
}

// takeLast removes and returns the highest piece, or noPiece.
func (s *pieceSet) takeLast() int {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i] != 0 {
			bit := bits.Len64(s[i]) - 1
			s[i] &^= 1 << bit
			return i*64 + bit
		}
	}
	return noPiece
}

// A pieceIndex finds the pieces that can ever touch a square, in the same short
// time for any square and any number of pieces. It cuts each axis into slots. A
// piece can touch a range of slots if it has begun by the last and not ended before the first.
type pieceIndex struct {
	x, y axisIndex
	grid *pieceGrid // nil for a few pieces
}

const (
	indexSlots = 64
	// indexSlack covers the rounding in scaling and turning.
	indexSlack = fixed.One / 16
	// minIndexed is the fewest pieces for which the index is quicker than trying each.
	minIndexed = 4
)

type axisIndex struct {
	origin         fixed.Num
	shift          int // the binary logarithm of a slot's width
	begun, unended [indexSlots]pieceSet
}

func newPieceIndex(m *Map) *pieceIndex {
	if len(m.pieces) < minIndexed {
		return nil
	}
	var xs, ys [][2]fixed.Num
	for i := range m.pieces {
		lo, hi := m.sweptBounds(i)
		xs = append(xs, [2]fixed.Num{lo.X - indexSlack, hi.X + indexSlack})
		ys = append(ys, [2]fixed.Num{lo.Y - indexSlack, hi.Y + indexSlack})
	}
	index := new(pieceIndex)
	index.x.fill(xs)
	index.y.fill(ys)
	if len(m.pieces) >= minGridded {
		index.grid = newPieceGrid(m, index)
	}
	return index
}

func (a *axisIndex) fill(spans [][2]fixed.Num) {
	lo, hi := spans[0][0], spans[0][1]
	for _, span := range spans {
		lo, hi = min(lo, span[0]), max(hi, span[1])
	}
	a.origin, a.shift = lo, bits.Len32(uint32(hi-lo)/indexSlots)
	for i, span := range spans {
		for slot := a.slot(span[0]); slot < indexSlots; slot++ {
			a.begun[slot].add(i)
		}
		for slot := range a.slot(span[1]) + 1 {
			a.unended[slot].add(i)
		}
	}
}

func (a *axisIndex) slot(at fixed.Num) int {
	return int(min(max((int64(at)-int64(a.origin))>>(a.shift&31), 0), indexSlots-1))
}

// keepNear removes from set the pieces that never come within margin of p.
func (x *pieceIndex) keepNear(set *pieceSet, p fixed.Vec, margin fixed.Num) {
	a, b := &x.x.begun[x.x.slot(p.X+margin)], &x.x.unended[x.x.slot(p.X-margin)]
	c, d := &x.y.begun[x.y.slot(p.Y+margin)], &x.y.unended[x.y.slot(p.Y-margin)]
	for i := range set {
		set[i] &= a[i] & b[i] & c[i] & d[i]
	}
	if x.grid != nil && margin <= x.grid.margin {
		cell := &x.grid.cells[x.x.slot(p.X)/slotsInCell][x.y.slot(p.Y)/slotsInCell]
		for i := range set {
			set[i] &= cell[i]
		}
	}
}

// A travelIndex says where the pieces that travel are during one span of ticks, since
// a path can cover the whole arena. Each of its bands is a few of a pieceIndex's slots.
type travelIndex struct {
	x, y   [indexSlots / slotsInBand]pieceSet
	middle Tick // of the span; 0 until it is filled
}

const (
	slotsInBand = 4
	spanTicks   = 8
)

// update makes x the index of the span that holds age.
func (x *travelIndex) update(m *Map, age Tick) {
	middle := age - age%spanTicks + spanTicks/2
	if x.middle == middle {
		return
	}
	*x = travelIndex{middle: middle}
	for set := m.travelling; m.index != nil && !set.empty(); {
		i := set.takeFirst()
		t := &m.traits[i]
		offset, _ := t.travel(middle)
		at, reach := m.pieces[i].Center.Add(offset), t.reach+t.topSpeed*spanTicks/2+indexSlack
		for band, last := m.index.x.bands(at.X, reach); band <= last; band++ {
			x.x[band].add(i)
		}
		for band, last := m.index.y.bands(at.Y, reach); band <= last; band++ {
			x.y[band].add(i)
		}
	}
}

func (a *axisIndex) bands(at, margin fixed.Num) (first, last int) {
	return a.slot(at-margin) / slotsInBand, a.slot(at+margin) / slotsInBand
}

// keepNear removes from set the travelling pieces that are not now within margin of p.
func (x *travelIndex) keepNear(m *Map, set *pieceSet, p fixed.Vec, margin fixed.Num) {
	var columns, rows pieceSet
	for band, last := m.index.x.bands(p.X, margin); band <= last; band++ {
		columns.addAll(&x.x[band])
	}
	for band, last := m.index.y.bands(p.Y, margin); band <= last; band++ {
		rows.addAll(&x.y[band])
	}
	for i := range set {
		set[i] &= columns[i]&rows[i] | ^m.travelling[i]
	}
}

// sweptBounds is a box that holds a piece at all times, at a scale of 1.
func (m *Map) sweptBounds(i int) (lo, hi fixed.Vec) {
	p, t := &m.pieces[i], &m.traits[i]
	if lo, hi = p.Bounds(); p.spin != 0 {
		reach := fixed.Vec{X: t.reach, Y: t.reach}
		lo, hi = p.Center.Sub(reach), p.Center.Add(reach)
	}
	var least, most fixed.Vec
	for _, leg := range t.legs {
		least, most = widen(least, most, leg.from)
	}
	return lo.Add(least), hi.Add(most)
}

// widen grows a box to hold p.
func widen(lo, hi, p fixed.Vec) (wideLo, wideHi fixed.Vec) {
	return fixed.Vec{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, fixed.Vec{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
}
