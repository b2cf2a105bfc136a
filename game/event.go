package game

import "github.com/shunt/shunt/game/fixed"

// EventKind names something that a player should see or hear.
type EventKind uint8

// Effects are shown as soon as they are predicted.
const (
	Hit      EventKind = iota // Seat and Other collided
	Bump                      // Seat hit a wall or land, or the ball (NoSeat) did
	Bounce                    // Seat, or the ball (NoSeat), hit a bumper
	Kick                      // Seat hit the ball
	Gust                      // the ghost in Seat blew, or Seat set off a shock pickup; Force is the reach
	Spawn                     // Seat came onto the arena
	Collect                   // Seat took a pickup
	Pass                      // Seat got the bomb or the flag, from Other
	Beep                      // a second of the countdown began
	Go                        // the round began
	FirePort                  // Seat fired a broadside from Pos
	FireStarboard
)

// Outcomes are shown only once the host has confirmed them.
const (
	Out         EventKind = iota + firstOutcome // Seat went out for Cause; Other, unless NoSeat, did it
	Goal                                        // Team scored; Seat touched the ball last
	FlagPoint                                   // Seat scored by holding the flag
	SuddenDeath                                 // time ran out on a tie
	RoundEnd                                    // Match.Winners is set
	MatchEnd                                    // the podium begins
	Struck                                      // the ship in Seat took Force of damage for Cause, from Other unless NoSeat

	firstOutcome = 64
)

// Outcome reports whether events of this kind wait for the host.
func (k EventKind) Outcome() bool { return k >= firstOutcome }

// Event is one thing that happened in a tick.
type Event struct {
	Kind        EventKind
	Seat, Other Seat
	Cause       Cause
	Team        Team
	Pos         fixed.Vec
	Force       fixed.Num // of a collision: the closing speed in metres a second
}

// Events is the events of one tick.
type Events struct {
	list [effectLimit + outcomeLimit]Event
	n    uint8
}

// Effects and Struck events beyond effectLimit in one tick are dropped. The room
// after it is enough for every seat to go out as the round ends, so no other is.
const (
	effectLimit  = 20
	outcomeLimit = Seats + 4
)

// All lists the events in order. The slice is valid until the next Step.
func (e *Events) All() []Event { return e.list[:e.n] }

func (w *World) emit(ev Event) {
	e := &w.Events
	if e.n < effectLimit || ev.Kind.Outcome() && ev.Kind != Struck && int(e.n) < len(e.list) {
		e.list[e.n] = ev
		e.n++
	}
}

// emitGlobal emits an event that is about nobody.
func (w *World) emitGlobal(kind EventKind) {
	w.emit(Event{Kind: kind, Seat: NoSeat, Other: NoSeat})
}

// emitAt emits an event about one seat, where its vehicle is.
func (w *World) emitAt(kind EventKind, seat, other Seat) {
	w.emit(Event{Kind: kind, Seat: seat, Other: other, Pos: w.Vehicles[seat].Pos})
}
