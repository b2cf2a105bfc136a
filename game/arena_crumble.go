package game

import "github.com/shunt/shunt/game/fixed"

const (
	crumbleColumns, crumbleRows = 7, 5
	crumbleTiles                = crumbleColumns * crumbleRows
	tileSize                    = 6 * fixed.One

	// A tile wears while cars are on it. Once cracked, it gives way by itself,
	// and later comes back as new.
	tileCracked = 2 * Second
	tileGone    = tileCracked + 3*Second/2
	tileBack    = tileGone + 4*Second

	// A crowd wears the floor no faster than maxWearingCars cars would, or a full
	// room would have nothing left to drive on.
	maxWearingCars = 3
	// eliminationWearDivisor is how many times slower tiles wear in an elimination.
	eliminationWearDivisor = 4
)

var crumble = arena{
	About:  About{"crumble", "Crumble", "Tiles crack under your wheels. Keep moving."},
	extent: fixed.V(21, 15),
	spawn:  fixed.V(16, 10),
	pitch:  box(fixed.Vec{}, fixed.V(19, 13), 6*fixed.One),
	build: func(w *World, l *Layout) {
		for i, wear := range w.wear {
			if wear >= tileGone {
				continue
			}
			center := fixed.V(i%crumbleColumns-crumbleColumns/2, i/crumbleColumns-crumbleRows/2).Scale(tileSize)
			// Tiles overlap a little, so that no car drops between rounded corners.
			const half = tileSize/2 + fixed.One/8
			tile := l.add(Floor, box(center, fixed.Vec{X: half, Y: half}, fixed.One/4))
			tile.Crack = fixed.Ratio(int(min(wear, tileCracked)), int(2*tileCracked)) +
				fixed.Ratio(int(wear-min(wear, tileCracked)), int(2*(tileGone-tileCracked)))
		}
	},
	step: wearTiles,
}

func wearTiles(w *World) {
	for i := range w.wear {
		if w.wear[i] >= tileCracked {
			w.wear[i] = (w.wear[i] + 1) % tileBack
		}
	}
	// Where a fall is final the tiles are larger, and so hold more cars for longer.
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
		size := tileSize.Mul(w.Layout.Scale)
		x, y := v.Pos.X+size*crumbleColumns/2, v.Pos.Y+size*crumbleRows/2
		if x < 0 || y < 0 || x >= size*crumbleColumns || y >= size*crumbleRows {
			continue
		}
		if wear := &w.wear[y/size*crumbleColumns+x/size]; *wear < tileCracked {
			*wear++
		}
	}
}
