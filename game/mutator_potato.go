package game

// BombFuse is how long a bomb burns in all.
const BombFuse = 10 * Second

const (
	bombGap      = 3 * Second // between bombs
	bombCooldown = Second / 2 // before a bomb can be passed again
)

// Bomb is the hot potato.
type Bomb struct {
	Holder Seat // NoSeat between bombs
	from   Seat // passed it last, and gets the knockout
	Fuse   Tick // ticks until it goes off
	held   Tick // ticks since Holder last changed
}

var hotPotato = mutator{
	About: About{"hot-potato", "Hot Potato", "Someone carries a bomb. Hit another car to pass it on."},
	tuneCar: func(w *World, s Seat, h handling) handling {
		if s == w.Bomb.Holder { // or it could never catch anyone
			h.topSpeed = h.topSpeed * 6 / 5
		}
		return h
	},
	step: stepBomb,
	hit: func(w *World, a, b Seat) {
		if w.Bomb.Holder == b {
			a, b = b, a
		}
		if w.Bomb.Holder == a && w.Bomb.held >= bombCooldown {
			w.Bomb = Bomb{Holder: b, from: w.credited(a), Fuse: w.Bomb.Fuse}
			w.emitAt(Pass, b, a)
		}
	},
}

func stepBomb(w *World) {
	b := &w.Bomb
	b.held++
	countDown(&b.Fuse)
	switch {
	case b.Holder == NoSeat:
		if b.held >= bombGap && w.Match.Phase == Playing && w.Count(Driving) > 1 {
			w.lightBomb()
		}
	case w.Vehicles[b.Holder].State != Driving || w.Match.Phase != Playing:
		*b = Bomb{Holder: NoSeat}
	case b.Fuse == 0:
		w.Vehicles[b.Holder].Toucher = b.from
		w.explode(b.Holder, Bombed)
		*b = Bomb{Holder: NoSeat}
	}
}

func (w *World) lightBomb() {
	pick := w.random(w.Count(Driving))
	for s := range Seat(Seats) {
		if w.Vehicles[s].State != Driving {
			continue
		}
		if pick--; pick < 0 {
			w.Bomb = Bomb{Holder: s, from: NoSeat, Fuse: BombFuse}
			w.emitAt(Pass, s, NoSeat)
			return
		}
	}
}
