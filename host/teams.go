package host

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// sides counts each team's vehicles, and the bots among them.
func (h *Host) sides() (size, bots [2]int) {
	for s := range game.NoSeat {
		if v := &h.state.World.Vehicles[s]; v.State != game.Vacant {
			if size[v.Team]++; h.state.Drivers[s].Bot != room.Human {
				bots[v.Team]++
			}
		}
	}
	return size, bots
}

func (h *Host) inTeamMatch() bool { return h.state.World.Match.Teams && !h.betweenMatches() }

// waitsForRound reports whether a latecomer would make the sides of a round uneven.
// kept is the seat that they had before, or NoSeat: someone who is back is no latecomer.
func (h *Host) waitsForRound(kept game.Seat) bool {
	if m := &h.state.World.Match; !m.Teams || m.Phase != game.Playing || kept != game.NoSeat {
		return false
	}
	size, bots := h.sides()
	return size[0] == size[1] && size[0] > 0 && bots == [2]int{}
}

// makeRoom takes a bot away for a person who is about to sit, if the room is full
// or the sides would be uneven. kept is the seat that they had before, or NoSeat.
func (h *Host) makeRoom(kept game.Seat) {
	w, bot := &h.state.World, game.NoSeat
	switch size, _ := h.sides(); {
	case !h.inTeamMatch():
	case kept != game.NoSeat:
		if team := w.Vehicles[kept].Team; size[team] >= size[team^1] {
			bot = h.lastBotOn(team)
		}
	case size[0] == size[1]:
		bot = h.spareBot() // the person then joins that side, as the smaller
	}
	if bot == game.NoSeat && w.Seated() >= int(h.state.Settings.Size) {
		bot = h.spareBot()
	}
	if bot != game.NoSeat {
		h.vacate(bot)
	}
}

// spareBot is the bot to take away first, or NoSeat. With teams it is one of the
// larger side, or else of the side with fewer people.
func (h *Host) spareBot() game.Seat {
	size, bots := h.sides()
	var team game.Team
	if size[1] > size[0] || size[1] == size[0] && bots[1] >= bots[0] {
		team = 1
	}
	if !h.state.World.Match.Teams || bots[team] == 0 {
		return h.lastBot()
	}
	return h.lastBotOn(team)
}

func (h *Host) lastBotOn(team game.Team) game.Seat {
	last := game.NoSeat
	for s := range game.NoSeat {
		if h.state.Drivers[s].Bot != room.Human && h.state.World.Vehicles[s].Team == team {
			last = s
		}
	}
	return last
}

// botsForEvenSides is how many bots to have, given how many there are and are wanted.
// In a team match, one that would make the sides uneven stays out until the match is over.
func (h *Host) botsForEvenSides(bots, want int) int {
	size, _ := h.sides()
	if extra := want - bots - max(size[0]-size[1], size[1]-size[0]); h.inTeamMatch() && extra > 0 {
		return want - extra%2
	}
	return want
}

// evenTeamsWithBots moves bots to the smaller team. A match evens the teams as
// it starts, and would otherwise move people who chose their side.
func (h *Host) evenTeamsWithBots() {
	size, _ := h.sides()
	for s := range game.NoSeat {
		if team := h.state.World.Vehicles[s].Team; h.state.Drivers[s].Bot != room.Human && size[team] > size[team^1]+1 {
			h.change(&room.SetTeam{Seat: s, Team: team ^ 1})
			size[team]--
			size[team^1]++
		}
	}
}
