package game

import (
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

// PieceKind says what a piece of an arena does.
type PieceKind uint8

// The kinds of piece. Later pieces lie on top of earlier ones.
const (
	Floor    PieceKind = iota
	Ice                // slippery floor
	Shoal              // sand or shallow water, which slows a vehicle
	Whirl              // turns about its centre, and pulls inward
	Hole               // no floor, whatever is beneath
	Wall               // solid
	Bumper             // solid, and throws back whatever hits it
	BoostPad           // speeds a vehicle up to Speed, toward Angle
	Conveyor           // carries a vehicle at Speed, toward Angle
)

// Solid reports whether things bounce off this kind.
func (k PieceKind) Solid() bool { return k == Wall || k == Bumper }

// MaxPieces is the most pieces in a layout.
const MaxPieces = arena.MaxPieces

// Piece is one part of an arena.
type Piece struct {
	Shape
	Kind     PieceKind
	Crumbles bool
	index    uint8
	// Crack is 0 to 1: how worn a piece is. From CrackWarning on it will give way,
	// and at 1 it leaves the layout.
	Crack fixed.Num
	Speed fixed.Num  // in metres a tick
	spin  fixed.Turn // a tick, about its centre
	vel   fixed.Vec  // of its centre, in metres a tick
}

// Index is the piece's place in its arena's file. It stays the same as other pieces come and go.
func (p *Piece) Index() int { return int(p.index) }

// Spin is how far the piece turns in a tick.
func (p *Piece) Spin() fixed.Turn { return p.spin }

const (
	// A whirlpool's current at its middle, round and inward. It fades to nothing at the rim.
	whirlRound = 9 * metrePerSecond
	whirlPull  = 6 * metrePerSecond
	// A ship is slower than that current, and could never leave a small whirlpool that had it.
	carFullWhirl, shipFullWhirl = 2 * fixed.One, 16 * fixed.One
	// padAccel takes a vehicle to a boost pad's speed within a few metres.
	padAccel = 150 * metrePerSecond2
)

const radiansPerTurn = 6283 * fixed.One / 1000

// surfaceVel is the velocity of the piece's material at a point.
func (p *Piece) surfaceVel(at fixed.Vec) fixed.Vec {
	return p.vel.Add(at.Sub(p.Center).Perp().Scale(fixed.Num(p.spin).Mul(radiansPerTurn)))
}

// ride moves a body for one tick with the ground under it, which may be nil.
// A whirlpool with less than the radius fullWhirl is weaker in proportion.
func (b *Body) ride(ground *Piece, fullWhirl fixed.Num) {
	if ground == nil {
		return
	}
	switch ground.Kind {
	case Whirl:
		out, dist := b.Pos.Sub(ground.Center).Unit()
		strength := max(fixed.One-dist.Div(ground.Round), 0).Mul(min(ground.Round.Div(fullWhirl), fixed.One))
		b.Pos = b.Pos.Add(out.Perp().Scale(whirlRound).Sub(out.Scale(whirlPull)).Scale(strength))
	case BoostPad:
		way := ground.Angle.Dir()
		b.Vel = b.Vel.Add(way.Scale((ground.Speed - b.Vel.Dot(way)).Clamp(0, padAccel)))
	case Conveyor:
		b.Pos = b.Pos.Add(ground.Angle.Dir().Scale(ground.Speed))
	default:
	}
	if ground.spin != 0 {
		b.Pos = ground.Center.Add(b.Pos.Sub(ground.Center).Rotate(fixed.Angle(ground.spin).Dir()))
		b.Angle = b.Angle.Add(ground.spin)
	}
	b.Pos = b.Pos.Add(ground.vel)
}

// A trait is how a piece changes with time, at a scale of 1.
type trait struct {
	still   bool // it neither spins nor travels
	reach   fixed.Num
	outline outline
	// A piece that travels goes through its legs once in each period.
	legs     []leg
	period   Tick
	topSpeed fixed.Num // along either axis, in metres a tick
	// A piece that crumbles starts to give way at a wear of cracks, and is as new at back.
	cracks, back Tick
}

// A leg is a straight part of a path, or a wait.
type leg struct {
	begin, end Tick
	from       fixed.Vec
	// A tick's movement, with 16 more bits than a fixed.Num has, so that a slow leg ends where it should.
	stepX, stepY int64
}

func (t *trait) addLeg(from, to fixed.Vec, ticks Tick) {
	if ticks > 0 {
		way := to.Sub(from)
		t.legs = append(t.legs, leg{t.period, t.period + ticks, from, int64(way.X) << 16 / int64(ticks), int64(way.Y) << 16 / int64(ticks)})
		t.period += ticks
		t.topSpeed = max(t.topSpeed, max(way.X.Abs(), way.Y.Abs())/fixed.Num(ticks))
	}
}

// travel is how far a piece with legs is from its start at an age, and its velocity.
func (t *trait) travel(age Tick) (offset, vel fixed.Vec) {
	age %= t.period
	i := 0
	for age >= t.legs[i].end {
		i++
	}
	l := &t.legs[i]
	ticks := int64(age - l.begin)
	return l.from.Add(fixed.Vec{X: fixed.Num(l.stepX * ticks >> 16), Y: fixed.Num(l.stepY * ticks >> 16)}),
		fixed.Vec{X: fixed.Num(l.stepX >> 16), Y: fixed.Num(l.stepY >> 16)}
}
