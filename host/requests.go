package host

import (
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// handleRequest acts on a member's request, if it is one that they may make. Whatever a
// request says about who is asking is replaced with the truth. A change that needs
// no more than room.State.Check has no case here.
func (h *Host) handleRequest(g *guest, id room.MemberID, request room.Change) error {
	if err := h.state.Check(id, request); err != nil {
		return err
	}
	switch r := request.(type) {
	case *room.Say:
		return h.say(g, id, r)
	case *room.Command:
		h.command(g, id, r)
	case *room.SetHooks:
		h.change(&room.SetHooks{Member: id, Hooks: r.Hooks})
	case *room.AnswerJoin:
		return h.answerJoin(r)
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
		if g.player != h.cfg.Owner {
			h.change(&room.SetLine{Member: id, Line: room.Line{Path: r.Line.Path, Ping: h.state.Members[id].Line.Ping}})
		}
	case *room.Sit:
		g.sit, g.acted = *r, true
		h.seat(g, id)
	case *room.SetUnattended:
		h.change(&room.SetUnattended{Member: id, On: r.On})
	case *room.Announce:
		if r.Text != "" {
			h.change(&room.Announce{Member: id, Serial: r.Serial, To: r.To, Text: r.Text})
		}
	case *room.Petition:
		if h.mayChat(g) {
			h.petition(id, r.Kick)
		}
	case *room.Vote:
		h.change(&room.Vote{Member: id, Item: r.Item})
	case *room.SetPause:
		h.change(&room.SetPause{Member: id, On: r.On})
	case *room.SetBench:
		h.change(r)
		h.unseatIfBenched(r.Member)
	case *room.Expel:
		if target := &h.state.Members[r.Member]; r.Ban {
			h.ban(id, target.Player.Key, target.Name)
		} else {
			h.remove(r.Member, wire.Kicked)
		}
	case *room.Ban:
		h.ban(id, r.Key, r.Name)
	case *room.SetMatch:
		h.setMatch(r.Running)
	case *room.SetPassword, *room.SetListing:
		if h.cfg.Granted != nil {
			h.cfg.Granted(r)
		}
	default:
		h.change(r)
	}
	return nil
}

// mayChat allows twice the burst that a peer does, since delays bunch messages up.
func (h *Host) mayChat(g *guest) bool {
	rate := wire.ChatRate()
	rate.Burst *= 2
	return g.chatted.Take(rate, h.now, 1)
}

// ban keeps a key out, and removes each of its copies.
func (h *Host) ban(by room.MemberID, key room.Key, name string) {
	if id := h.state.FindKey(key); id != room.NoMember && name == "" {
		name = h.state.Members[id].Name
	}
	h.change(&room.Ban{Key: key, Name: name, ByStandIn: h.state.Rank(by) == room.StandIn})
	h.removeKey(key, wire.Banned)
}

func (h *Host) removeKey(key room.Key, why wire.Reason) {
	for id := range room.NoMember {
		if m := &h.state.Members[id]; m.Presence != room.Absent && m.Player.Key == key {
			h.remove(id, why)
		}
	}
}

// remove expels a member. That may be the hosting player, whose peer is then refused like any other.
func (h *Host) remove(id room.MemberID, why wire.Reason) {
	if g := h.guest(h.state.Members[id].Player); g != nil {
		h.refuseGuest(g, why)
	}
	h.releaseSeats(id)
	h.change(&room.Expel{Member: id, Ban: why == wire.Banned})
}
