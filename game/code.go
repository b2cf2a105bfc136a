package game

import (
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/internal/codec"
)

// Checksum identifies the world: it is a hash of all that Code writes.
func (w *World) Checksum() uint32 {
	c := codec.Hasher()
	w.Code(&c)
	return c.Sum()
}

// Code writes or reads the world. Whatever a reader accepts is safe to Step.
func (w *World) Code(c *codec.Codec) {
	codec.Uint(c, &w.Tick)
	w.Rules.Code(c)
	w.Match.code(c)
	codec.Max(c, &w.Pause, Paused)
	codec.Uint(c, &w.Rand)
	for s := range w.Vehicles {
		v := &w.Vehicles[s]
		codeUnlessZero(c, v, func() { v.code(c) })
	}
	codec.Uint(c, &w.teamWins[0])
	codec.Uint(c, &w.teamWins[1])
	w.codeItems(c)
	if c.Reading() {
		rules := &rulesets[w.Rules.Ruleset]
		w.Match.Teams, w.Match.Elimination = rules.teams, rules.elimination
		c.Check(arenas[w.Match.Arena].mode == w.Rules.Mode)
		w.loadArena()
	}
}

// Code writes or reads the rules. A reader accepts only valid ones. Of a custom
// arena it gets only the ID, in an empty Map, for which a room then finds the real one.
func (r *Rules) Code(c *codec.Codec) {
	codec.Max(c, &r.Mode, Mode(len(modes)-1))
	codec.Max(c, &r.Ruleset, Ruleset(len(rulesets)-1))
	codec.Max(c, &r.Arena, Arena(len(arenas)-1))
	custom := r.Custom != nil
	if c.Bool(&custom); c.Reading() {
		if r.Custom = nil; custom {
			r.Custom = &Map{mode: r.Mode}
		}
	}
	if custom {
		c.Raw(r.Custom.id[:])
	}
	c.Bool(&r.Tour)
	codec.Uint(c, &r.Mutators)
	codec.Uint(c, &r.Round)
	codec.Uint(c, &r.Rounds)
	if c.Reading() {
		c.Check(r.Check() == nil)
	}
}

// Code writes or reads an input as one byte.
func (in *Input) Code(c *codec.Codec) {
	codec.Byte(c, in)
	c.Check(in.Valid())
}

func (m *Match) code(c *codec.Codec) {
	codec.Max(c, &m.Phase, Podium)
	codec.Uint(c, &m.Since)
	codec.Uint(c, &m.Round)
	codec.Max(c, &m.Arena, Arena(len(arenas)-1))
	codec.Uint(c, &m.Age)
	codec.Uint(c, &m.Clock)
	c.Bool(&m.SuddenDeath)
	codec.Max(c, &m.Squeeze, maxSqueeze)
	codec.Uint(c, &m.starters)
	codec.Int(c, &m.Goals[0])
	codec.Int(c, &m.Goals[1])
	codec.Uint(c, &m.Winners)
}

func codeVec(c *codec.Codec, v *fixed.Vec) {
	codec.Int(c, &v.X)
	codec.Int(c, &v.Y)
}

func (b *Body) code(c *codec.Codec) {
	codeVec(c, &b.Pos)
	codeVec(c, &b.Vel)
	codec.Word(c, &b.Angle)
	codec.Int(c, &b.Spin)
	codec.Byte(c, &b.Life)
}

func (v *Vehicle) code(c *codec.Codec) {
	v.Body.code(c)
	codec.Max(c, &v.State, Ghost)
	codec.Uint(c, &v.Since)
	codec.Max(c, &v.Cause, causes-1)
	v.Input.Code(c)
	c.Bool(&v.Away)
	codec.Max(c, &v.Team, 1)
	codec.Int(c, &v.Score)
	codec.Int(c, &v.Total)
	codec.Uint(c, &v.Wins)
	codec.Max(c, &v.Toucher, NoSeat)
	codec.Uint(c, &v.touchAge)
	c.Bool(&v.parked)
	codec.Uint(c, &v.Shield)
	codec.Max(c, &v.Home, spawnPoints-1)
	v.Car.code(c)
	codeUnlessZero(c, &v.Ship, func() { v.Ship.code(c) })
}

// codeUnlessZero spends one byte on a part of the world that is not in use.
func codeUnlessZero[T comparable](c *codec.Codec, part *T, code func()) {
	var zero T
	used := *part != zero
	if c.Bool(&used); used {
		code()
	} else if c.Reading() {
		*part = zero
	}
}

func (ship *Ship) code(c *codec.Codec) {
	codec.Int(c, &ship.Sail)
	codec.Int(c, &ship.Rudder)
	codec.Int(c, &ship.Damage)
	c.Check(min(ship.Sail, ship.Damage) >= 0 && ship.Rudder >= -fixed.One && max(ship.Sail, ship.Rudder, ship.Damage) <= fixed.One)
	for side := range ship.Guns {
		codec.Uint(c, &ship.Guns[side].Reload)
		volley := &ship.Guns[side].Volley
		codeUnlessZero(c, volley, func() {
			codeVec(c, &volley.Origin)
			codeVec(c, &volley.Vel)
			codec.Word(c, &volley.Keel)
			codec.Uint(c, &volley.Fired)
			codec.Max(c, &volley.Live, allBalls)
		})
	}
}

func (car *Car) code(c *codec.Codec) {
	codec.Int(c, &car.Radius)
	codec.Int(c, &car.thrust)
	codec.Int(c, &car.Heat)
	codec.Uint(c, &car.Skid)
	codec.Max(c, &car.Power, Shock)
	codec.Uint(c, &car.PowerTicks)
	c.Check(car.Radius >= 0 && car.Radius <= 4*carRadius && car.Heat >= 0 && car.Heat <= fixed.One)
}

func (w *World) codeItems(c *codec.Codec) {
	w.Ball.code(c)
	codec.Max(c, &w.Ball.toucher, NoSeat)
	codec.Uint(c, &w.Ball.Dead)

	codec.Max(c, &w.Bomb.Holder, NoSeat)
	codec.Max(c, &w.Bomb.from, NoSeat)
	codec.Max(c, &w.Bomb.Fuse, BombFuse)
	codec.Uint(c, &w.Bomb.held)

	codec.Max(c, &w.Flag.Holder, NoSeat)
	codeVec(c, &w.Flag.Pos)
	codec.Uint(c, &w.Flag.Held)

	for i := range w.Pickups {
		p := &w.Pickups[i]
		codec.Max(c, &p.Power, Shock)
		codeVec(c, &p.Pos)
		codec.Uint(c, &p.Since)
	}
	w.Layout.codeWear(c)
	codec.Word(c, &w.Wind.Toward)
	codec.Word(c, &w.Wind.target)
}
