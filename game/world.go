// Package game holds the rules: the world, the inputs, and the one Step that
// the host, prediction, offline play and tests all call. It does no I/O and
// uses only integers, so that a world is bit-identical on every machine.
//
// A later release may retune the rules, and so change the constants that
// describe them. Enumerations only grow, at the end, and an About.ID keeps its
// meaning for ever. The Code methods, here and in package room, are for packages
// under game, which alone can make their argument.
package game

import (
	"time"

	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/internal/chance"
)

// Tick counts steps, as a point in a room's life or as a span.
type Tick uint32

// Second is the number of ticks in a second.
const Second Tick = 60

// Duration is how long t ticks last.
func (t Tick) Duration() time.Duration {
	return time.Duration(t) * time.Second / time.Duration(Second)
}

// Ticks is the whole number of ticks nearest to d, which must not be negative.
func Ticks(d time.Duration) Tick {
	return Tick((d*time.Duration(Second) + time.Second/2) / time.Second)
}

// Seat numbers a vehicle and whoever drives it.
type Seat uint8

// Seats is the most vehicles in a world. NoSeat stands for nobody.
const (
	Seats  = 16
	NoSeat = Seat(Seats)
)

// Team is 0 (whose goal is on the left) or 1. It matters only in a rule set with teams.
type Team uint8

// Name is the team's name, which is that of its colour.
func (t Team) Name() string { return [...]string{"Orange", "Blue"}[t] }

// Body is whatever moves, and so whatever a client blends.
type Body struct {
	Pos   fixed.Vec // metres
	Vel   fixed.Vec // metres a tick
	Angle fixed.Angle
	Spin  fixed.Turn // a tick
	// Life changes when the body is put somewhere new, so that a client snaps
	// to it instead of streaking across the arena.
	Life uint8
}

// State is what a seat's vehicle is doing.
type State uint8

// The states of a vehicle.
const (
	Vacant  State = iota // nobody has the seat
	Waiting              // not on the arena: about to respawn, or watching until the next round
	Driving
	Falling // on its way out, for FallTicks; Cause says how
	Ghost   // out for the round, but hovering about and blowing gusts
)

// FallTicks is how long a vehicle is Falling.
const FallTicks Tick = 45

// Cause says why a vehicle went out.
type Cause uint8

// The causes.
const (
	Fell Cause = iota // off the platform, or into a whirlpool
	Overheated
	Bombed
	Shot
	Rammed
	Wrecked // on land
	causes
)

// Vehicle is one seat's part of the world.
type Vehicle struct {
	Body
	State State
	Since Tick  // ticks spent in State
	Cause Cause // of the latest fall
	Input Input // applied last, and held until another is known
	Away  bool  // the driver's line is down: the vehicle coasts and loses no points
	Team  Team

	Score int16 // this round
	Total int16 // earlier rounds of this match
	Wins  uint8 // rounds won this match; with teams, by its team

	Toucher  Seat  // gets the point if the vehicle goes out now
	touchAge Tick  // ticks since Toucher touched it
	parked   bool  // nobody is driving, so it earns nothing
	Shield   Tick  // ticks left in which a fresh vehicle passes through others
	Home     uint8 // the spawn point it comes back at

	Car  Car
	Ship Ship
}

// World is everything that Step reads and writes. It is a plain value: copy it
// to save it. Make one with NewWorld.
type World struct {
	Tick     Tick
	Rules    Rules
	Match    Match
	Pause    Pause
	Rand     uint32 // the state of the only source of chance
	Vehicles [Seats]Vehicle
	teamWins [2]uint8 // rounds won this match

	Ball    Ball
	Bomb    Bomb
	Flag    Flag
	Pickups [3]Pickup
	Wind    Wind

	// Layout follows from the fields above, except for its Wear. Events is what
	// the latest Step did, and is not encoded.
	Layout Layout
	Events Events
}

// NewWorld is an empty lobby. The rules must be valid.
func NewWorld(rules Rules, seed uint32) World {
	w := World{Rules: rules, Rand: seed}
	w.OpenLobby()
	return w
}

// Bodies is how many bodies a world has: the vehicles by seat, then the ball.
const Bodies = Seats + 1

// Body gives body i, below Bodies.
func (w *World) Body(i int) *Body {
	if i < Seats {
		return &w.Vehicles[i].Body
	}
	return &w.Ball.Body
}

// Held gives the inputs that each seat applied last.
func (w *World) Held() (in Inputs) {
	for s := range w.Vehicles {
		in[s] = w.Vehicles[s].Input
	}
	return in
}

// Count is the number of vehicles in a state.
func (w *World) Count(state State) (n int) {
	for s := range w.Vehicles {
		if w.Vehicles[s].State == state {
			n++
		}
	}
	return n
}

// Seated is the number of seats taken.
func (w *World) Seated() int { return Seats - w.Count(Vacant) }

// random is a number below n.
func (w *World) random(n int) int { return chance.Below(&w.Rand, n) }

func (v *Vehicle) setState(state State) { v.State, v.Since = state, 0 }

// countDown takes a tick off a timer that stops at zero.
func countDown(t *Tick) {
	if *t > 0 {
		*t--
	}
}
