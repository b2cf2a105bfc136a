package game

import (
	"cmp"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

// spawnPoints are spread round an arena's spawn ellipse, unless it lists its own.
const spawnPoints = arena.MaxSpawns

// A spawnPoint is a place to appear. With teams it is for one of them.
type spawnPoint struct {
	at   fixed.Vec
	team Team
}

// Enter puts a driver in a vacant seat. One who is back keeps the seat's score
// and team. In an elimination round the vehicle waits for the next.
func (w *World) Enter(s Seat, back bool) {
	v := &w.Vehicles[s]
	if !back {
		*v = Vehicle{Body: Body{Life: v.Life}, Team: w.smallerTeam()}
	}
	v.Away, v.Home = false, w.safestSpawn(s)
	v.setState(Waiting)
	if w.Match.Phase == Countdown {
		w.Match.starters++
	}
	if w.mayRespawn() {
		w.respawn(s)
	}
}

// Exit empties a seat. Its score stays, in case the driver comes back.
func (w *World) Exit(s Seat) {
	w.Vehicles[s].setState(Vacant)
	for o := range w.Vehicles {
		if w.Vehicles[o].Toucher == s {
			w.Vehicles[o].Toucher = NoSeat
		}
	}
	// The seat may be taken again at once, and nothing passes on with it.
	if w.Bomb.Holder == s {
		w.Bomb = Bomb{Holder: NoSeat}
	}
	for _, seat := range [...]*Seat{&w.Bomb.from, &w.Flag.Holder, &w.Ball.toucher} {
		if *seat == s {
			*seat = NoSeat
		}
	}
}

func (w *World) smallerTeam() Team {
	var size [2]int
	for s := range w.Vehicles {
		if v := &w.Vehicles[s]; v.State != Vacant {
			size[v.Team]++
		}
	}
	if size[1] < size[0] {
		return 1
	}
	return 0
}

// balanceTeams evens out teams that people have left, moving as few as it can. If all
// chose one side, it is the last seats that change.
func (w *World) balanceTeams() {
	half := (w.Seated() + 1) / 2
	var size [2]int
	for s := range w.Vehicles {
		if v := &w.Vehicles[s]; v.State != Vacant {
			if size[v.Team] >= half {
				v.Team ^= 1
			}
			size[v.Team]++
		}
	}
}

func (w *World) mayRespawn() bool { return !w.Match.Elimination || w.Match.Phase != Playing }

// knockOut takes a driving vehicle out and settles the score. Teams and
// elimination rounds count points in their own way, and nobody loses any.
func (w *World) knockOut(s Seat, cause Cause) {
	v := &w.Vehicles[s]
	switch {
	case w.Match.Teams, w.Match.Elimination:
	case v.Toucher != NoSeat:
		w.award(v.Toucher, 1)
	case !v.Away:
		w.award(s, -1)
	}
	v.setState(Falling)
	v.Cause, v.Home = cause, w.safestSpawn(s)
	w.emit(Event{Kind: Out, Seat: s, Other: v.Toucher, Cause: cause, Pos: v.Pos})
}

// stepStates moves each vehicle on through falling, waiting and respawning.
func (w *World) stepStates() {
	for s := range Seat(Seats) {
		v := &w.Vehicles[s]
		if v.State == Vacant {
			continue
		}
		v.Since++
		countDown(&v.Shield)
		if v.touchAge++; v.touchAge > creditTicks {
			v.Toucher, v.touchAge = NoSeat, creditTicks
		}
		switch {
		case v.State == Falling && v.Since >= FallTicks:
			v.setState(Waiting)
		case v.State == Ghost && w.mayRespawn():
			v.setState(Waiting)
		case v.State != Waiting || v.Since < modes[w.Rules.Mode].respawn || v.Away:
			// A driver who is away stays off the arena, where nobody can farm them.
		case w.mayRespawn():
			w.respawn(s)
		default:
			w.place(s, w.SpawnPoint(v.Home), Ghost)
		}
	}
}

// SpawnPoint is where a vehicle with that Home comes back.
func (w *World) SpawnPoint(home uint8) fixed.Vec {
	if spawns := w.Layout.Map().spawns; len(spawns) > 0 {
		return spawns[int(home)%len(spawns)].at.Scale(w.Layout.Scale)
	}
	return w.Layout.onSpawnRing(fixed.Angle(int(home) * int(fixed.Circle) / spawnPoints))
}

// homes lists the spawn points that a team may use. One that has none of its own uses them all.
func (w *World) homes(team Team, list *[spawnPoints]uint8) []uint8 {
	spawns, homes := w.Layout.Map().spawns, list[:0]
	for _, all := range [...]bool{!w.Match.Teams, true} {
		for i := range uint8(cmp.Or(len(spawns), spawnPoints)) {
			if all || len(spawns) > 0 && spawns[i].team == team || len(spawns) == 0 && (w.SpawnPoint(i).X > 0) == (team == 1) {
				homes = append(homes, i)
			}
		}
		if len(homes) > 0 {
			break
		}
	}
	return homes
}

// safestSpawn is the point with firm ground that is farthest from other vehicles, and on the team's side.
func (w *World) safestSpawn(s Seat) (home uint8) {
	best := fixed.Num(-1)
	homes := w.homes(w.Vehicles[s].Team, new([spawnPoints]uint8))
	home = homes[0]
	for _, i := range homes {
		p := w.SpawnPoint(i)
		if !w.Layout.safe(p) {
			continue
		}
		room := 100 * fixed.One
		for o := range Seat(Seats) {
			other := &w.Vehicles[o]
			at := other.Pos
			if other.State != Driving {
				at = w.SpawnPoint(other.Home)
			}
			if gap := at.Sub(p); o != s && other.State != Vacant && gap.Within(room) {
				room = gap.Len()
			}
		}
		if room > best {
			best, home = room, i
		}
	}
	return home
}

func (w *World) respawn(s Seat) {
	v := &w.Vehicles[s]
	if !w.Layout.safe(w.SpawnPoint(v.Home)) {
		v.Home = w.safestSpawn(s)
	}
	w.place(s, w.clearSpot(w.SpawnPoint(v.Home), 0), Driving)
	v.Shield = modes[w.Rules.Mode].shield
	w.emitAt(Spawn, s, NoSeat)
}

// safe reports whether a vehicle can appear at p, and have time to drive.
func (l *Layout) safe(p fixed.Vec) bool {
	const hull = ShipKeel + ShipBeam
	return l.Firm(p) && l.Ground(p).Kind != BoostPad && (l.m.mode != Ships || l.Sea().Near(p, -hull) && l.Obstacle(p, hull) == nil)
}

// holeComing reports whether a vehicle that appears at p would meet a hole before it could get away.
func (l *Layout) holeComing(p fixed.Vec) bool {
	const soon, step = 2 * Second, Second / 6
	var scratch Piece
	margin := 2 * fixed.One
	// A ship appears under sail and needs room to turn, which a shrunken sea does not have.
	if l.m.mode == Ships && l.Scale == fixed.One {
		margin = 6 * fixed.One
		for holes := l.m.stillHoles[l.ruleset]; !holes.empty(); {
			if l.pieceNear(holes.takeFirst(), p, margin, &scratch) != nil {
				return true
			}
		}
	}
	future := *l
	for holes := l.m.movingHoles[l.ruleset]; !holes.empty(); {
		i := holes.takeFirst()
		for future.ahead = 0; future.ahead <= soon; future.ahead += step {
			if future.pieceNear(i, p, margin, &scratch) != nil {
				return true
			}
		}
	}
	return false
}

// clearSpot is p, or the nearest place that is safe and free of the vehicles in taken, and if it
// can be, out of a hole's way. So any arena holds a full room, however few spawn points it has.
func (w *World) clearSpot(p fixed.Vec, taken SeatSet) fixed.Vec {
	const rings, ways = 6, 8
	apart := 2 * carRadius
	if w.Rules.Mode == Ships {
		apart = ShipKeel + 2*ShipBeam
	}
	nearest, found := p, false
	for i := range 1 + rings*ways {
		ring := (i + ways - 1) / ways
		way := fixed.Angle(i*int(fixed.Circle)/ways + ring*int(fixed.Circle)/(2*ways))
		spot := p.Add(way.Dir().Scale(fixed.Num(ring) * (apart + apart/8)))
		free := true
		for o := range Seat(Seats) {
			if taken.Has(o) && w.Vehicles[o].Pos.Sub(spot).Within(apart) {
				free = false
			}
		}
		switch {
		case !free || !w.Layout.safe(spot):
		case !w.Layout.holeComing(spot):
			return spot
		case !found:
			nearest, found = spot, true
		}
	}
	return nearest
}

// place puts a fresh vehicle at p, facing the middle.
func (w *World) place(s Seat, p fixed.Vec, state State) {
	v := &w.Vehicles[s]
	v.Body = Body{Pos: p, Angle: p.Neg().Angle(), Life: v.Life + 1}
	v.Toucher, v.touchAge, v.Shield, v.Car, v.Ship = NoSeat, creditTicks, 0, Car{}, Ship{}
	v.parked = true
	modes[w.Rules.Mode].initVehicle(w, v)
	v.setState(state)
}

// lineUp spreads everyone evenly over the spawn points, or each team over
// its own. The points move on each round, since not all are equally safe.
func (w *World) lineUp() {
	var size, placed [2]int
	side := func(v *Vehicle) Team {
		if w.Match.Teams {
			return v.Team
		}
		return 0
	}
	for s := range w.Vehicles {
		if v := &w.Vehicles[s]; v.State != Vacant {
			size[side(v)]++
		}
	}
	shift, taken := w.random(Seats), SeatSet(0)
	for s := range Seat(Seats) {
		v := &w.Vehicles[s]
		if v.State == Vacant {
			continue
		}
		team := side(v)
		mark := (placed[team] + shift) % size[team]
		placed[team]++
		at := fixed.Half + fixed.Angle(mark*int(fixed.Circle)/size[team])
		if w.Match.Teams {
			at = fixed.Quarter + fixed.Angle(team)*fixed.Half + fixed.Angle((2*mark+1)*int(fixed.Quarter)/size[team])
		}
		p := w.Layout.onSpawnRing(at)
		if len(w.Layout.Map().spawns) > 0 {
			// A team fills its points in order, so that an author can set a formation.
			homes := w.homes(team, new([spawnPoints]uint8))
			if !w.Match.Teams {
				mark = mark * max(len(homes), size[team]) / size[team]
			}
			p = w.SpawnPoint(homes[mark%len(homes)])
		}
		w.place(s, w.clearSpot(p, taken), Driving)
		taken |= 1 << s
	}
}
