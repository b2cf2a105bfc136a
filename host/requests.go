package host

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// With AutoStart, how long a lobby or a podium is shown before the next match.
const (
	autoLobbyTicks  = game.Second / 2
	autoPodiumTicks = 5 * game.Second
)

// handleRequest acts on a member's request, if it is one that they may make. Whatever a
// request says about who is asking is replaced with the truth.
func (h *Host) handleRequest(g *guest, id room.MemberID, request room.Change) {
	owner := g.player == h.cfg.Owner
	switch r := request.(type) {
	case *room.Say:
		if r.Text != "" && h.mayChat(g) {
			h.change(&room.Say{Member: id, Serial: r.Serial, Text: r.Text})
		}
	case *room.Emote:
		if h.mayChat(g) {
			h.change(&room.Emote{Member: id, Serial: r.Serial, Local: r.Local, Emote: r.Emote})
		}
	case *room.SetReady:
		// One that crossed the start of a match would count for the next.
		if h.betweenMatches() {
			h.change(&room.SetReady{Member: id, Ready: r.Ready})
		}
	case *room.SetLine:
		if !owner {
			h.change(&room.SetLine{Member: id, Line: room.Line{Path: r.Line.Path, Ping: h.state.Members[id].Line.Ping}})
		}
	case *room.Sit:
		g.sit = *r
		h.seat(g, id)
	case *room.SetTeam:
		if owner || h.state.Drivers[r.Seat].Member == id && h.betweenMatches() {
			h.change(r)
		}
	case *room.Expel:
		if owner && r.Member != id && h.state.Members[r.Member].Presence != room.Absent {
			h.expel(r)
		}
	case *room.SetMatch:
		if owner {
			h.setMatch(r.Running)
		}
	case *room.SetRules, *room.SetSettings, *room.Pardon:
		if owner {
			h.change(r)
		}
	}
}

// mayChat allows twice the burst that a peer does, since delays bunch messages up.
func (h *Host) mayChat(g *guest) bool {
	rate := wire.ChatRate()
	rate.Burst *= 2
	return g.chatted.Take(rate, h.now, 1)
}

// expel removes a member. A ban is of a key, so it takes the key's other copies too.
func (h *Host) expel(r *room.Expel) {
	if !r.Ban {
		h.remove(r, wire.Kicked)
		return
	}
	key := h.state.Members[r.Member].Player.Key
	h.remove(r, wire.Banned)
	for id := range room.NoMember {
		if m := &h.state.Members[id]; m.Presence.InRoom() && m.Player.Key == key && m.Player != h.cfg.Owner {
			h.remove(&room.Expel{Member: id}, wire.Banned)
		}
	}
}

func (h *Host) remove(r *room.Expel, why wire.Reason) {
	if g := h.guest(h.state.Members[r.Member].Player); g != nil {
		h.refuseGuest(g, why)
	}
	h.releaseSeats(r.Member)
	h.change(r)
}

func (h *Host) setMatch(running bool) {
	if running && h.state.World.Rules.Ruleset.Teams() {
		h.evenTeamsWithBots()
	}
	h.change(&room.SetMatch{Running: running})
}

func (h *Host) betweenMatches() bool {
	phase := h.state.World.Match.Phase
	return phase == game.Lobby || phase == game.Podium
}

// startWhenReady starts a match once everyone is ready, or with AutoStart once enough are seated.
func (h *Host) startWhenReady() {
	w := &h.state.World
	if !h.betweenMatches() || w.Seated() == 0 {
		return
	}
	wait := autoLobbyTicks
	if w.Match.Phase == game.Podium {
		wait = autoPodiumTicks
	}
	due := h.cfg.AutoStart && w.Match.Since >= wait && h.state.People() >= int(h.state.MinPlayers)
	if ready, of := h.state.Ready(); of > 0 && ready == of || due {
		h.setMatch(true)
	}
}
