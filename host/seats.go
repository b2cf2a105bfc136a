package host

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// seatCooldownTicks is how long someone who gives up a seat in a round waits for
// another, so that standing up is no quicker way out of trouble than falling.
const seatCooldownTicks = 3 * game.Second / 2

// seat gives a member the seats that its guest asks for, as far as there are any.
func (h *Host) seat(g *guest, id room.MemberID) {
	for local, seat := range h.state.CouchSeats(id) {
		want := g.sit.Player(local)
		sitting := seat != game.NoSeat && h.state.World.Vehicles[seat].State != game.Vacant
		switch {
		case !want.Playing && seat != game.NoSeat:
			h.startSeatCooldown(g, local)
			h.vacate(seat)
			continue
		case !sitting && seat != game.NoSeat && !h.seatToSpare():
			h.vacate(seat) // it was kept for their return, but the room has filled
			continue
		case !want.Playing, !sitting && !h.maySit(g, local):
			continue
		case !sitting:
			h.makeRoom(seat)
		}
		d := room.Driver{Member: id, Local: uint8(local), Name: h.state.Members[id].Name}
		if seat == game.NoSeat {
			seat = h.freeSeat()
		}
		if local > 0 {
			d.Name = h.couchName(id, local, want.Name, seat)
		}
		// A colour that comes free, as when the host leaves, does not repaint anyone.
		if d.Colour, d.Wanted = h.state.Drivers[seat].Colour, want.Colour; !sitting || want.Colour != h.state.Drivers[seat].Wanted {
			d.Colour = h.claimColour(seat, want.Colour)
		}
		if !sitting || d != h.state.Drivers[seat] {
			h.change(&room.SetDriver{Seat: seat, Driver: d})
		}
	}
	h.resumeInputs(g, id)
}

func (h *Host) startSeatCooldown(g *guest, local int) {
	if w := &h.state.World; w.Match.Phase == game.Playing {
		g.seatCooldown[local] = w.Tick + seatCooldownTicks
	}
}

func (h *Host) maySit(g *guest, local int) bool {
	id := h.member(g)
	return h.state.World.Tick >= g.seatCooldown[local] && h.seatToSpare() && !h.benched(id) && !h.waitsForRound(h.state.CouchSeats(id)[local])
}

// benched reports whether a member must watch, by an admin's word or for being idle.
func (h *Host) benched(id room.MemberID) bool {
	m := &h.state.Members[id]
	return m.Benched || m.Activity == room.SittingOut
}

// unseatIfBenched frees a benched member's seats. seatWaiting gives them back afterwards.
func (h *Host) unseatIfBenched(id room.MemberID) {
	for _, seat := range h.state.CouchSeats(id) {
		if seat != game.NoSeat && h.benched(id) {
			h.vacate(seat)
		}
	}
}

// seatWaiting seats those who asked when they could not be.
func (h *Host) seatWaiting() {
	if !h.seatToSpare() {
		return
	}
	for _, g := range h.guests {
		id := h.member(g)
		if !g.following() || id == room.NoMember || h.state.Members[id].Presence != room.Here || !h.mayLog(g) {
			continue
		}
		for local, seat := range h.state.CouchSeats(id) {
			sitting := seat != game.NoSeat && h.state.World.Vehicles[seat].State != game.Vacant
			if from := h.log.next(); g.sit.Player(local).Playing && !sitting && h.maySit(g, local) {
				h.seat(g, id)
				h.charge(g, from)
				break
			}
		}
	}
}

func (h *Host) vacate(seat game.Seat) {
	h.log.release(h.state.World.Tick, seat)
	h.change(&room.SetDriver{Seat: seat})
}

// seatToSpare reports whether one more person can sit, if need be in place of a bot that only fills in.
func (h *Host) seatToSpare() bool {
	over := h.state.World.Seated() - int(h.state.Settings.Size)
	return over < 0 || over == 0 && h.state.Settings.Fill && h.lastBot() != game.NoSeat
}

// freeSeat prefers a seat that nobody may come back for. There must be a vacant one.
func (h *Host) freeSeat() (free game.Seat) {
	for s := range game.NoSeat {
		if h.state.World.Vehicles[s].State == game.Vacant {
			if h.state.Drivers[s].Name == "" {
				return s
			}
			free = s
		}
	}
	return free
}

// seatWithColour is the seat, other than except, that has a colour, or NoSeat.
func (h *Host) seatWithColour(colour room.Colour, except game.Seat) game.Seat {
	for s := range game.NoSeat {
		if s != except && h.state.World.Vehicles[s].State != game.Vacant && h.state.Drivers[s].Colour == colour {
			return s
		}
	}
	return game.NoSeat
}

// freeColour is the first colour from want on that no other seat has.
func (h *Host) freeColour(seat game.Seat, want room.Colour) room.Colour {
	for h.seatWithColour(want, seat) != game.NoSeat {
		want = (want + 1) % room.Colours
	}
	return want
}

// claimColour gets a person the colour they want, repainting a bot if it has it.
// Failing that they keep the one they have.
func (h *Host) claimColour(seat game.Seat, want room.Colour) room.Colour {
	if other := h.seatWithColour(want, seat); other != game.NoSeat {
		if bot := h.state.Drivers[other]; bot.Bot != room.Human {
			bot.Colour = h.freeColour(seat, want)
			h.change(&room.SetDriver{Seat: other, Driver: bot})
		} else if h.state.Drivers[seat].Name != "" {
			want = h.state.Drivers[seat].Colour
		}
	}
	return h.freeColour(seat, want)
}

// couchName is the name of a member's further player, in a seat. Someone
// who is muted cannot choose names, since those would serve as chat.
func (h *Host) couchName(id room.MemberID, local int, wanted string, seat game.Seat) string {
	if m := &h.state.Members[id]; wanted == "" || slices.Contains(h.state.Muted, m.Player.Key) {
		wanted = withSuffix(m.Name, fmt.Sprintf(" (%d)", local+1))
	}
	return h.uniqueName(wanted, room.NoMember, seat)
}

// yieldName numbers a further player who has the name of a member. The member
// comes first, since the name may be reserved for them.
func (h *Host) yieldName(id room.MemberID) {
	for seat := range game.NoSeat {
		d := h.state.Drivers[seat]
		if d.Local > 0 && h.state.World.Vehicles[seat].State != game.Vacant && strings.EqualFold(d.Name, h.state.Members[id].Name) {
			d.Name = h.uniqueName(d.Name, room.NoMember, seat)
			h.change(&room.SetDriver{Seat: seat, Driver: d})
		}
	}
}

// uniqueName numbers a name that someone else in the room has. It is for the member
// self, or with NoMember for the bot or further player in a seat.
func (h *Host) uniqueName(name string, self room.MemberID, seat game.Seat) string {
	taken := func(name string) bool {
		for id := range room.NoMember {
			if m := &h.state.Members[id]; id != self && m.Presence.InRoom() && strings.EqualFold(m.Name, name) {
				return true
			}
		}
		for s := range game.NoSeat {
			d := &h.state.Drivers[s]
			if s != seat && (d.Bot != room.Human || d.Local > 0 && self == room.NoMember) && strings.EqualFold(d.Name, name) {
				return true
			}
		}
		return false
	}
	unique := name
	for n := 2; taken(unique); n++ {
		unique = withSuffix(name, fmt.Sprintf(" %d", n))
	}
	return unique
}

// sameName reports whether shown is name, or name as uniqueName may have numbered it.
func sameName(shown, name string) bool {
	number := shown[max(strings.LastIndexByte(shown, ' '), 0):]
	_, err := strconv.Atoi(strings.TrimSpace(number))
	return shown == name || err == nil && shown == withSuffix(name, number)
}

// withSuffix shortens a name as needed to take an ASCII suffix.
func withSuffix(name, suffix string) string {
	return room.CleanText(name, room.MaxName-len(suffix)) + suffix
}
