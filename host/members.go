package host

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

const (
	// A member who is silent for awayAfter coasts, rather than driving off the
	// edge on a held key. An idle peer sends only once a second, so it gets longer.
	awayAfter     = 750 * time.Millisecond
	idleAwayAfter = 3500 * time.Millisecond
	// keepSeatTicks is how long a seat and its score wait for their player.
	keepSeatTicks = 125 * game.Second
)

// handlePending acts on what a guest has asked for since the last tick.
func (h *Host) handlePending(g *guest) {
	if g.gone || g.leaving {
		if id := h.member(g); id != room.NoMember {
			for local := range g.seatCooldown {
				h.startSeatCooldown(g, local)
			}
			h.setPresence(id, room.Left)
		}
		g.leaving = false
		return
	}
	if g.holdingUnlogged {
		g.holdingUnlogged = false
		h.resumeInputs(g, h.member(g))
	}
	// Over its budget a guest waits, and loses nothing.
	if g.stage == awaitingAdmission && h.mayLog(g) {
		from := h.log.next()
		if why, ok := h.admit(g); ok {
			g.stage, g.stale, g.checkpointed = admitted, true, 0
		} else if why != wire.AwaitingApproval {
			h.refuseGuest(g, why)
		}
		h.charge(g, from)
	}
	for len(g.inbox) > 0 && h.mayLog(g) && !h.moving() {
		if id, from := h.member(g), h.log.next(); id != room.NoMember {
			_ = h.handleRequest(g, id, g.inbox[0]) // only a room.Command is told why not
			// At a chat's rate, a stand-in's arena would take a minute.
			if _, part := g.inbox[0].(*room.ArenaPart); !part {
				h.charge(g, from)
			}
		}
		g.inbox = slices.Delete(g.inbox, 0, 1)
	}
}

// unlimited reports whether a guest's requests may write any amount to the log.
func (h *Host) unlimited(g *guest) bool {
	return g.player == h.cfg.Owner || h.state.KeyRank(g.player.Key) >= room.Admin
}

func (h *Host) mayLog(g *guest) bool {
	return h.unlimited(g) || h.now >= g.logged.Ready(logRate, 1)
}

// charge counts all that has been logged since an entry against a guest's budget.
func (h *Host) charge(g *guest, from wire.Seq) {
	if h.unlimited(g) {
		return
	}
	entries, _ := h.log.since(from)
	g.logged.Spend(logRate, h.now, wire.Size(entries, h.state.World.Tick))
}

func (h *Host) refuseGuest(g *guest, why wire.Reason) {
	g.stage, g.why = refused, why
	h.refuse(g, g.id, why)
}

// admit lets a guest in, or back in.
func (h *Host) admit(g *guest) (why wire.Reason, ok bool) {
	id, owner := h.member(g), g.player == h.cfg.Owner
	admin := owner || h.state.KeyRank(g.player.Key) >= room.Admin // no lock or lack of seats keeps them out
	switch {
	case !admin && slices.Contains(h.state.Bans, g.player.Key):
		return wire.Banned, false
	case !admin && h.state.VotedOut(g.player.Key):
		return wire.Kicked, false
	case id == room.NoMember:
		id = h.state.Find(g.player)
		known := id != room.NoMember
		if !known {
			id = h.freeMember()
		}
		switch {
		case !admin && !known && h.state.Settings.Locked:
			return wire.RoomLocked, false
		case !admin && !known && h.state.Policy.ReservedOnly && !g.reserved:
			return wire.NameNotReserved, false
		case id == room.NoMember, !admin && g.sit.Count() > 0 && !h.seatToSpare():
			return wire.RoomFull, false
		case !admin:
			if why, ok := h.approve(g); !ok {
				return why, false
			}
		}
		if !known && h.state.Members[id].Presence != room.Absent {
			h.setPresence(id, room.Absent)
		}
		h.change(&room.Admit{Member: id, Player: g.player, Name: h.uniqueName(g.name, id, game.NoSeat)})
	case !sameName(h.state.Members[id].Name, g.name): // their program was restarted under a new name
		h.setPresence(id, room.Here)
		h.change(&room.Admit{Member: id, Player: g.player, Name: h.uniqueName(g.name, id, game.NoSeat)})
	}
	h.yieldName(id)
	h.heard[id] = h.now
	if owner && h.state.Host != id {
		h.change(&room.SetHost{Member: id})
	}
	h.unseatIfBenched(id) // a handover may have seated them
	h.seat(g, id)
	return 0, true
}

// freeMember is an empty slot, or else that of whoever left longest ago.
func (h *Host) freeMember() room.MemberID {
	best := room.NoMember
	for id := range room.NoMember {
		switch m := &h.state.Members[id]; {
		case m.Presence == room.Absent:
			return id
		case m.Presence == room.Left && (best == room.NoMember || m.Since < h.state.Members[best].Since):
			best = id
		}
	}
	return best
}

// setPresence changes a member's presence, and lets go of their keys unless they are here.
func (h *Host) setPresence(id room.MemberID, presence room.Presence) {
	if presence != room.Here {
		h.releaseSeats(id)
	}
	h.change(&room.SetPresence{Member: id, Presence: presence})
}

func (h *Host) releaseSeats(id room.MemberID) {
	for _, seat := range h.state.CouchSeats(id) {
		if seat != game.NoSeat {
			h.log.release(h.state.World.Tick, seat)
		}
	}
}

// watchMembers notices who has fallen silent, who is back, and who is not coming.
func (h *Host) watchMembers() {
	w := &h.state.World
	for id := range room.NoMember {
		m := &h.state.Members[id]
		switch m.Presence {
		case room.Here:
			if m.Player != h.cfg.Owner && h.now-h.heard[id] > h.silenceLimit(id) {
				h.setPresence(id, room.Away)
			}
		case room.Away, room.Left:
			g := h.guest(m.Player)
			if m.Presence == room.Away && g != nil && g.following() && h.now-g.heard < awayAfter {
				h.setPresence(id, room.Here)
				h.resumeInputs(g, id)
			} else if w.Tick-m.Since > keepSeatTicks {
				h.setPresence(id, room.Absent)
				if g != nil && g.stage == admitted {
					g.stage = awaitingHello
				}
			}
		}
	}
	h.guests = slices.DeleteFunc(h.guests, func(g *guest) bool { return g.gone })
}

// silenceLimit is how long a member may be silent. A peer that holds a key, or that
// has had time to learn of a running match, sends often.
func (h *Host) silenceLimit(id room.MemberID) time.Duration {
	w := &h.state.World
	if w.Match.Phase == game.Playing {
		return awayAfter
	}
	for _, seat := range h.state.CouchSeats(id) {
		if seat != game.NoSeat && w.Vehicles[seat].Input != 0 {
			return awayAfter
		}
	}
	return idleAwayAfter
}

func (h *Host) resumeInputs(g *guest, id room.MemberID) {
	for local, seat := range h.state.CouchSeats(id) {
		if seat != game.NoSeat {
			h.schedule(seat, 0, g.holding[local], nil)
		}
	}
}
