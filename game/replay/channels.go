package replay

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

// A saved state is a row of numbers, one for each channel. This file is the one
// place that says which they are, and any change to it is a new format version.
const (
	version1Channels = 46 + game.Seats*39 + rowPieces*8
	channels         = version1Channels + game.MaxPieces
	// rowPieces is the most pieces in a row. They are all that version 1 has of its
	// arena, and version 2 uses them only for a layout that has no file.
	rowPieces = 36
)

type row [channels]int32

// channel is how one number is stored.
type channel struct {
	shift  uint8 // low bits dropped
	lo, hi int32 // what a reader accepts, and so what is safe to draw
	// extrapolate says that it tends to carry on at the rate that it had.
	extrapolate bool
	// maxStep is the largest change between two states that playback draws as
	// movement. Anything more is a jump.
	maxStep int32
	// wraps marks an angle.
	wraps bool
	// life is the channel whose change makes this one jump: its body's life, or else the phase.
	life int
}

const metre = int32(fixed.One)

// The kinds of channel.
var (
	bit           = channel{hi: 1}
	small         = channel{hi: math.MaxUint8}
	seat          = channel{hi: int32(game.NoSeat)}
	score         = channel{lo: math.MinInt16, hi: math.MaxInt16}
	tickCount     = channel{hi: 1 << 30}
	timer         = channel{hi: 1 << 30, extrapolate: true, maxStep: int32(sampleTicks)}
	position      = channel{shift: 9, lo: -500 * metre, hi: 500 * metre, extrapolate: true, maxStep: 500 * metre}
	fixedPosition = channel{shift: 8, lo: -500 * metre, hi: 500 * metre, maxStep: metre / 2}
	size          = channel{shift: 8, hi: 100 * metre, maxStep: metre / 2}
	speed         = channel{shift: 8, lo: -2 * metre, hi: 2 * metre, maxStep: 4 * metre}
	shot          = channel{shift: 4, lo: -2 * metre, hi: 2 * metre}
	heading       = channel{shift: 6, hi: math.MaxUint16, extrapolate: true, maxStep: 1 << 13, wraps: true}
	share         = channel{shift: 10, hi: metre, maxStep: metre / 8}
	wear          = channel{shift: 2, hi: math.MaxUint16 - 3, extrapolate: true, maxStep: 8}
	rudder        = channel{shift: 13, lo: -metre, hi: metre, maxStep: metre}
)

// The format's numbers for the game's enumerations are their places in these lists.
var (
	phases = []game.Phase{game.Lobby, game.Countdown, game.Playing, game.Scoreboard, game.Podium}
	states = []game.State{game.Vacant, game.Waiting, game.Driving, game.Falling, game.Ghost}
	causes = []game.Cause{game.Fell, game.Overheated, game.Bombed, game.Shot, game.Rammed, game.Wrecked}
	powers = []game.Power{game.NoPower, game.Anvil, game.Coolant, game.Shock}
	kinds  = []game.PieceKind{game.Floor, game.Ice, game.Hole, game.Wall, game.Bumper, game.Shoal, game.Whirl}
	keys   = []game.Input{game.Throttle, game.Brake, game.Drift, game.Boost}
)

// schema describes each channel.
var schema = func() (all [channels]channel) {
	w := rowCopier{row: new(row), schema: &all}
	w.world(new(game.World))
	return all
}()

// rowCopier copies a world to a row, or with restore a row to a world. The row is
// at the world's own precision.
type rowCopier struct {
	row     *row
	restore bool
	whole   bool // when restoring: the setup holds the arena
	next    int
	// schema, if set, is filled in on the way.
	schema *[channels]channel
	life   int
}

type integer interface {
	~uint8 | ~uint16 | ~uint32 | ~int16 | ~int32
}

func number[T integer](w *rowCopier, v *T, kind *channel) {
	if w.restore {
		*v = T(w.row[w.next])
	} else {
		w.row[w.next] = min(max(int32(*v), kind.lo), kind.hi)
	}
	if w.schema != nil {
		w.schema[w.next] = *kind
		w.schema[w.next].life = w.life
	}
	w.next++
}

func oneOf[T comparable](w *rowCopier, v *T, list []T) {
	i := int32(max(slices.Index(list, *v), 0))
	number(w, &i, &channel{hi: int32(len(list) - 1)})
	if w.restore {
		*v = list[i]
	}
}

func (w *rowCopier) flag(v *bool) { oneOf(w, v, []bool{false, true}) }

func (w *rowCopier) vec(v *fixed.Vec, kind *channel) {
	number(w, &v.X, kind)
	number(w, &v.Y, kind)
}

func (w *rowCopier) world(g *game.World) {
	m := &g.Match
	oneOf(w, &m.Phase, phases)
	number(w, &m.Since, &timer)
	number(w, &m.Round, &small)
	number(w, &m.Age, &timer)
	number(w, &m.Clock, &timer)
	w.flag(&m.SuddenDeath)
	w.flag(&m.Teams)
	w.flag(&m.Elimination)
	number(w, &m.Goals[0], &score)
	number(w, &m.Goals[1], &score)
	number(w, &m.Winners, &channel{hi: math.MaxUint16})
	number(w, &g.Wind.Toward, &heading)

	w.body(&g.Ball.Body)
	number(w, &g.Ball.Dead, &timer)
	number(w, &g.Bomb.Holder, &seat)
	number(w, &g.Bomb.Fuse, &timer)
	number(w, &g.Flag.Holder, &seat)
	number(w, &g.Flag.Held, &timer)
	w.vec(&g.Flag.Pos, &fixedPosition)
	for i := range g.Pickups {
		p := &g.Pickups[i]
		oneOf(w, &p.Power, powers)
		w.vec(&p.Pos, &fixedPosition)
		number(w, &p.Since, &timer)
	}
	for s := range g.Vehicles {
		w.vehicle(&g.Vehicles[s])
	}
	w.layout(&g.Layout)
}

func (w *rowCopier) body(b *game.Body) {
	life := w.next
	number(w, &b.Life, &small)
	w.life = life
	w.vec(&b.Pos, &position)
	w.vec(&b.Vel, &speed)
	number(w, &b.Angle, &heading)
	w.life = 0
}

func (w *rowCopier) vehicle(v *game.Vehicle) {
	w.body(&v.Body)
	w.input(&v.Input)
	number(w, &v.Car.Heat, &share)
	number(w, &v.Ship.Sail, &share)
	number(w, &v.Ship.Rudder, &rudder)
	number(w, &v.Ship.Damage, &channel{shift: 8, hi: metre})
	oneOf(w, &v.State, states)
	number(w, &v.Since, &timer)
	number(w, &v.Shield, &timer)
	oneOf(w, &v.Cause, causes)
	w.flag(&v.Away)
	number(w, &v.Team, &bit)
	number(w, &v.Score, &score)
	number(w, &v.Total, &score)
	number(w, &v.Wins, &small)
	number(w, &v.Home, &small)
	number(w, &v.Car.Radius, &channel{shift: 8, hi: 10 * metre})
	oneOf(w, &v.Car.Power, powers)
	for side := range v.Ship.Guns {
		guns := &v.Ship.Guns[side]
		number(w, &guns.Reload, &timer)
		number(w, &guns.Volley.Live, &small)
		w.vec(&guns.Volley.Origin, &channel{shift: fixedPosition.shift, lo: fixedPosition.lo, hi: fixedPosition.hi})
		w.vec(&guns.Volley.Vel, &shot)
		number(w, &guns.Volley.Keel, &channel{shift: 8, hi: math.MaxUint16, wraps: true})
		number(w, &guns.Volley.Fired, &tickCount)
	}
}

// input is a bit for each of keys, and above them the steering: 0 straight, 1 left, 2 right.
func (w *rowCopier) input(in *game.Input) {
	steers := [...]int{0, -game.MaxSteer, game.MaxSteer}
	var bits int32
	for i, key := range keys {
		if in.Has(key) {
			bits |= 1 << i
		}
	}
	if steer := in.Steer(); steer != 0 {
		bits |= int32(slices.Index(steers[:], steer/max(steer, -steer)*game.MaxSteer)) << len(keys)
	}
	if number(w, &bits, &channel{hi: int32(len(steers))<<len(keys) - 1}); !w.restore {
		return
	}
	*in = game.Input(0).WithSteer(steers[bits>>len(keys)])
	for i, key := range keys {
		if bits&(1<<i) != 0 {
			*in |= key
		}
	}
}

// layout stores what changes of the arena. The rest is in the setup, so that an old replay shows the arena as it was.
func (w *rowCopier) layout(l *game.Layout) {
	w.vec(&l.Extent, &size)
	number(w, &l.Scale, &channel{shift: 4, hi: 4 * metre, maxStep: metre / 8})
	w.vec(&l.Pitch.Half, &size)
	number(w, &l.Pitch.Round, &size)
	spawn := l.SpawnRing()
	w.vec(&spawn, &size)

	var pieces [rowPieces]game.Piece
	var count int32
	if !w.restore && l.Map().Binary() == nil {
		count = int32(copy(pieces[:], l.Pieces()))
	}
	number(w, &count, &channel{hi: rowPieces})
	for i := range pieces {
		p := &pieces[i]
		oneOf(w, &p.Kind, kinds)
		w.vec(&p.Center, &fixedPosition)
		w.vec(&p.Half, &size)
		number(w, &p.Round, &size)
		number(w, &p.Angle, &heading)
		number(w, &p.Crack, &channel{shift: 12, hi: metre})
	}
	for i := range l.Wear {
		number(w, &l.Wear[i], &wear)
	}
	if !w.restore {
		return
	}
	// A piece is drawn in detail that suits its size before any shrinking, so that is what is bounded.
	l.Scale = max(l.Scale, fixed.One/16)
	most := fixed.Num(size.hi).Mul(min(l.Scale, fixed.One))
	for i := range pieces {
		p := &pieces[i]
		p.Half, p.Round = fixed.Vec{X: min(p.Half.X, most), Y: min(p.Half.Y, most)}, min(p.Round, most)
		p.Crumbles = p.Kind == game.Floor && p.Half.X == p.Half.Y && p.Round < p.Half.X/4 // a tile
	}
	if !w.whole {
		l.Restore(spawn, pieces[:count])
	}
}

// round is a number at its stored precision.
func (c *channel) round(v int32) int32 { return c.wrap((v + 1<<c.shift>>1) >> c.shift) }

// wrap brings a stored angle within a turn.
func (c *channel) wrap(stored int32) int32 {
	if c.wraps {
		return stored & (c.hi >> c.shift)
	}
	return stored
}

// delta is the change from one stored number to another: for an angle, the short way round.
func (c *channel) delta(from, to int32) int32 {
	if c.wraps {
		return int32(int16((to-from)<<c.shift)) >> c.shift
	}
	return to - from
}
