package room

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// A member asks for a change by sending it to the host, which grants what
// State.Check allows. The host fills in who is speaking, and their ping.

// Want is one of a machine's players, as the machine would like it.
type Want struct {
	Playing bool
	Colour  Colour // granted if no other person has it
	// Name is for any player but the first, who has the member's. Without one
	// they get the member's name and a number.
	Name string
}

// maxWantedName is the bytes sent of a Want's name, so that a full Sit fits a packet.
const maxWantedName = 3 * MaxName

func (w *Want) code(c *codec.Codec) {
	if c.Bool(&w.Playing); !w.Playing {
		return
	}
	codec.Max(c, &w.Colour, Colours-1)
	name := CleanText(w.Name[:min(len(w.Name), maxWantedName)], MaxName)
	if c.String(&name, maxWantedName); c.Reading() {
		w.Name = CleanText(name, MaxName)
	}
}

// Sit asks for a seat for each player at a machine, and gives up the rest. With
// nobody playing, the member spectates. It is only ever a request: the host
// answers with SetDriver.
type Sit struct {
	Players [MaxLocal]Want
	More    [MaxCouch - MaxLocal]Want
}

// Player returns the entry of Players or More for a local player, below MaxCouch.
func (c *Sit) Player(local int) *Want {
	if local < MaxLocal {
		return &c.Players[local]
	}
	return &c.More[local-MaxLocal]
}

// Solo is a Sit for one player.
func Solo(colour Colour) Sit { return Sit{Players: [MaxLocal]Want{{Playing: true, Colour: colour}}} }

// Count is the number of seats asked for.
func (c *Sit) Count() (n int) {
	for local := range MaxCouch {
		if c.Player(local).Playing {
			n++
		}
	}
	return n
}

func (*Sit) apply(*State) Notice { return Notice{} }

// Code writes or reads the request.
func (c *Sit) Code(w *codec.Codec) { c.code(w) }

// Ready counts the members with a seat who are here and not idle, and those of them who are ready.
func (r *Roster) Ready() (ready, of int) {
	for id := range NoMember {
		m := &r.Members[id]
		if m.Presence != Here || m.Activity != Active && !m.Ready {
			continue
		}
		for _, seat := range r.CouchSeats(id) {
			if seat != game.NoSeat {
				of++
				if m.Ready {
					ready++
				}
				break
			}
		}
	}
	return ready, of
}
