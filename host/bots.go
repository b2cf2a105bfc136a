package host

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
)

var botNames = [game.Seats]string{
	"Alloy", "Bolt", "Clank", "Dent", "Ember", "Fender", "Gasket", "Hinge",
	"Ingot", "Jolt", "Klaxon", "Lurch", "Mallet", "Nudge", "Oilcan", "Prang",
}

// keepBots adds or removes a bot if the settings call for it, and keeps their skill as set.
func (h *Host) keepBots() {
	settings, bots := h.state.Settings, 0
	for s := range game.NoSeat {
		if d := h.state.Drivers[s]; d.Bot != room.Human {
			bots++
			if d.Bot != settings.Skill {
				d.Bot = settings.Skill
				h.change(&room.SetDriver{Seat: s, Driver: d})
			}
		}
	}
	people := h.state.World.Seated() - bots
	want := min(int(settings.Bots), int(settings.Size)-people)
	if settings.Fill {
		want = int(min(settings.Bots, settings.Size)) - people
	}
	for ; bots > max(want, 0); bots-- {
		h.vacate(h.spareBot())
	}
	want = h.botsForEvenSides(bots, want)
	// Bots wait for the owner, who should not find the room full of them.
	for ; bots < want && h.state.Host != room.NoMember; bots++ {
		seat := h.freeSeat()
		h.change(&room.SetDriver{Seat: seat, Driver: room.Driver{
			Name: h.uniqueName(botNames[seat], room.NoMember, seat), Member: room.NoMember,
			Bot: settings.Skill, Colour: h.freeColour(seat, room.Colour(seat)),
		}})
	}
}

func (h *Host) lastBot() game.Seat {
	last := game.NoSeat
	for s := range game.NoSeat {
		if h.state.Drivers[s].Bot != room.Human {
			last = s
		}
	}
	return last
}

// driveBots logs each bot's input as soon as it is decided on, a reaction time
// before it takes effect, so guests rarely have to guess it.
func (h *Host) driveBots() {
	w := &h.state.World
	for s := range game.NoSeat {
		skill := h.state.Drivers[s].Bot
		if skill == room.Human {
			h.bots[s] = nil
			continue
		}
		if h.bots[s] == nil || h.bots[s].Skill() != skill {
			h.bots[s] = bot.New(skill, w.Rand+uint32(s))
		}
		h.schedule(s, w.Tick+1+h.bots[s].Reaction(), h.bots[s].Plan(w, s), nil)
	}
}
