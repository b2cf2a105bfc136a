package game

import (
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/internal/codec"
)

// A piece that crumbles wears while vehicles are on it, or as they hit it. Once
// cracked, it gives way by itself, and later comes back as new.

// CrackWarning is the Crack at which a piece starts to give way.
const CrackWarning = fixed.One / 2

const (
	// crackTicks is how long a piece takes to give way.
	crackTicks = 3 * Second / 2
	hitWear    = Second

	// A crowd wears the floor no faster than maxWearingCars cars would, or a full
	// room would have nothing left to drive on.
	maxWearingCars = 3
	// eliminationWearDivisor is how many times slower floors wear in an elimination.
	eliminationWearDivisor = 4
)

// crack is a piece's Crack at some wear, below the wear at which it is gone.
func (t *trait) crack(wear Tick) fixed.Num {
	early := min(wear, t.cracks)
	return fixed.Ratio(int(early), int(2*t.cracks)) + fixed.Ratio(int(wear-early), int(2*crackTicks))
}

func (w *World) wearPieces() {
	l, m := &w.Layout, w.Layout.Map()
	crumbling := m.crumbling
	if crumbling.empty() {
		return
	}
	for i := crumbling.takeFirst(); i != noPiece; i = crumbling.takeFirst() {
		if wear, t := Tick(l.Wear[i]), &m.traits[i]; wear >= t.cracks {
			l.Wear[i] = uint16((wear + 1) % t.back)
		}
	}
	// Where a fall is final the pieces are larger, and so hold more cars for longer.
	turn := w.Match.Age
	if w.Match.Elimination {
		if turn%eliminationWearDivisor != 0 {
			return
		}
		turn /= eliminationWearDivisor
	}
	if cars := Tick(w.Count(Driving)); cars > maxWearingCars && turn%cars >= maxWearingCars {
		return
	}
	for s := range w.Vehicles {
		v := &w.Vehicles[s]
		// A parked car wears nothing outside a round, or nobody could wait in the lobby.
		if v.State != Driving || w.Match.Phase != Playing && v.Vel == (fixed.Vec{}) {
			continue
		}
		if ground := l.Ground(v.Pos); ground != nil {
			l.wearBy(ground.Index(), 1)
		}
	}
}

// wearByHit wears a solid piece, or noPiece.
func (l *Layout) wearByHit(i int) {
	if i != noPiece {
		l.wearBy(i, hitWear)
	}
}

func (l *Layout) wearBy(i int, ticks Tick) {
	if wear, cracks := Tick(l.Wear[i]), l.m.traits[i].cracks; wear < cracks {
		l.Wear[i] = uint16(min(wear+ticks, cracks))
	}
}

// codeWear codes the pieces up to the last that is worn. Any wear is safe to step.
func (l *Layout) codeWear(c *codec.Codec) {
	var n uint16
	if c.Reading() {
		clear(l.Wear[:])
	} else if l.Wear != [MaxPieces]uint16{} {
		for n = MaxPieces; l.Wear[n-1] == 0; {
			n--
		}
	}
	codec.Max(c, &n, MaxPieces)
	for i := range n {
		codec.Uint(c, &l.Wear[i])
	}
}
