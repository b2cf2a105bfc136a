package match

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
)

// Local is a match that runs in the window itself, with no session. Bots drive all seats but the player's, if there is one.
type Local struct {
	state room.State
	bots  [game.Seats]*bot.Bot
	seed  uint32
	// ahead is the share of the latest tick that has yet to be shown.
	ahead  float32
	before [game.Bodies]game.Body
	events []game.Event
}

// NewLocal returns a match with no drivers.
func NewLocal(rules game.Rules, seed uint32) *Local {
	return &Local{state: room.NewState(rules, room.DefaultSettings(), seed), seed: seed}
}

// Roster names the drivers.
func (l *Local) Roster() *room.Roster { return &l.state.Roster }

// Seat puts the player in a seat.
func (l *Local) Seat(seat game.Seat, name string, colour room.Colour) {
	l.state.Apply(&room.SetDriver{Seat: seat, Driver: room.Driver{Name: name, Member: room.NoMember, Colour: colour}})
}

// SeatBot puts a bot in a seat.
func (l *Local) SeatBot(seat game.Seat, name string, colour room.Colour, skill room.Skill) {
	l.Seat(seat, name, colour)
	l.bots[seat] = bot.New(skill, l.seed+uint32(seat))
}

// Start begins a match, and skips its countdown and some ticks more.
func (l *Local) Start(skip game.Tick) {
	l.state.World.StartMatch()
	for range game.CountdownTicks + skip {
		l.step(0)
	}
}

func (l *Local) step(player game.Input) {
	w := &l.state.World
	var in game.Inputs
	for seat, b := range l.bots {
		if b != nil {
			in[seat] = b.Drive(w, game.Seat(seat))
		} else if w.Vehicles[seat].State != game.Vacant {
			in[seat] = player
		}
	}
	for i := range l.before {
		l.before[i] = *w.Body(i)
	}
	game.Step(w, &in)
	l.events = append(l.events, w.Events.All()...)
}

// Advance plays on for some seconds. It sets shown to the world between two ticks, and returns what has happened.
func (l *Local) Advance(dt float32, player game.Input, shown *game.World) []game.Event {
	l.events = l.events[:0]
	for l.ahead -= dt * float32(game.Second); l.ahead < 0; l.ahead++ {
		l.step(player)
	}
	*shown = l.state.World
	for i, from := range l.before {
		if to := shown.Body(i); to.Life == from.Life {
			back := fixed.Num(l.ahead * float32(fixed.One))
			to.Pos, to.Angle = to.Pos.Add(from.Pos.Sub(to.Pos).Scale(back)), to.Angle.Add(to.Angle.To(from.Angle).Scale(back))
		}
	}
	return l.events
}
