// Package host is the authority of a room: it gives out seats, schedules inputs,
// steps the world, and decides what each peer is sent.
//
// It does no I/O and has no goroutine, lock or clock. The caller passes in
// packets and the time, which is any duration from zero up that never runs
// backward, and calls Advance after each batch of Receive calls and at Next.
package host

import (
	"cmp"
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

const (
	// maxCatchUp is the most ticks that one Advance steps. After a longer stall
	// the room's clock slips instead, and so the caller can hold it by not calling.
	maxCatchUp = 15
	// settleTime is how long peers may take to follow a slip.
	settleTime = 2 * time.Second
	// epochGap is the tick numbers that a successor skips. A host that is cut off
	// holds its clock sooner than that, so no tick ever names two worlds.
	epochGap = 3 * game.Second
)

// Config is what a host needs.
type Config struct {
	Epoch wire.Epoch
	// Owner is the player on this machine. It joins like any other peer. Its key
	// owns the room, unless the state already has a room.Rights.Owner.
	Owner room.Player
	// AutoStart starts matches without waiting for anyone to be ready, once
	// MinPlayers people have seats. A room that has had a MinPlayers keeps its own.
	AutoStart  bool
	MinPlayers int
	// Send takes a packet for a peer, and may keep it. It is called only from
	// Advance and Close, and must not call back into the host, except Receive.
	Send func(to room.Player, packet []byte)
	// Reliable, if set, reports whether a peer's path repeats lost packets by itself, as TCP does.
	// A checkpoint is then seldom repeated, since the copies would only queue behind the first.
	Reliable func(to room.Player) bool
	// Granted, if set, takes each granted request that is for the relay and not for
	// the log: a *room.SetPassword or a *room.SetListing. It is called like Send.
	Granted func(request room.Change)
}

// Host runs one room for one epoch.
type Host struct {
	cfg    Config
	state  room.State
	sum    uint32 // the world's checksum
	log    log
	guests []*guest
	bots   [game.Seats]*bot.Bot
	// heard is when each member's last packet came.
	heard [room.MaxMembers]time.Duration
	// start is the time of tick 0.
	start time.Duration
	now   time.Duration
	// settled is when peers will have followed the latest slip.
	settled time.Duration
	// lastActive is the last tick at which anything was logged or moved.
	lastActive game.Tick
	// tooFew is set while a lobby waits for MinPlayers.
	tooFew bool
	move   move
}

// New opens a room; state is usually room.NewState.
func New(cfg Config, state room.State, now time.Duration) *Host {
	h := &Host{cfg: cfg, state: state, now: now, start: now - state.World.Tick.Duration()}
	h.state.MinPlayers = cmp.Or(state.MinPlayers, uint8(min(max(cfg.MinPlayers, 0), math.MaxUint8)))
	if state.Owner == (room.Key{}) {
		h.state.Apply(&room.SetOwner{Key: cfg.Owner.Key})
	}
	h.sum = h.state.World.Checksum()
	for id := range h.heard {
		h.heard[id] = now
	}
	return h
}

// Resume takes over a room from the freshest state that its last host confirmed.
// That host is marked away, and everyone coasts until their peer is heard.
func Resume(cfg Config, state room.State, now time.Duration) *Host {
	state.World.Tick += epochGap
	for s := range state.World.Vehicles {
		state.World.Vehicles[s].Input = 0
	}
	if old := state.Host; old != room.NoMember && state.Members[old].Presence == room.Here && state.Members[old].Player != cfg.Owner {
		state.Apply(&room.SetPresence{Member: old, Presence: room.Away})
	}
	return New(cfg, state, now)
}

// State is the room as of the latest tick. The caller must not change it.
func (h *Host) State() *room.State { return &h.state }

// Advance steps the ticks that are due and sends what each peer should have by now.
func (h *Host) Advance(now time.Duration) {
	h.now = now
	if behind := now - h.tickTime(h.state.World.Tick+maxCatchUp); behind > 0 {
		h.slip(now - h.tickTime(h.state.World.Tick+1))
	}
	for now >= h.tickTime(h.state.World.Tick+1) {
		h.step()
	}
	for _, g := range h.guests {
		if now >= h.due(g) {
			h.send(g)
		}
	}
}

// Next is when Advance next has work to do, if no packet comes first.
func (h *Host) Next() time.Duration {
	next := h.tickTime(h.state.World.Tick + 1)
	for _, g := range h.guests {
		next = min(next, h.due(g))
	}
	return max(next, h.now)
}

// Close steps a last tick in which the owner leaves, and tells every peer, so
// that whoever takes over has all that happened. The host is not used again.
func (h *Host) Close(now time.Duration) {
	h.Advance(now)
	h.Disconnect(h.cfg.Owner)
	h.step()
	for _, g := range h.guests {
		if g.following() {
			h.sendUpdate(g)
			h.sendUpdate(g) // against loss
		}
	}
}

func (h *Host) tickTime(t game.Tick) time.Duration { return h.start + t.Duration() }

// slip moves the room's clock back. The silence was the host's own, so it is
// not held against the members.
func (h *Host) slip(by time.Duration) {
	h.start += by
	h.settled = h.now + settleTime
	for id := range h.heard {
		h.heard[id] = min(h.heard[id]+by, h.now)
	}
}

// peersAhead reports whether peers' clocks have run on without the room's: it has
// just slipped, or is about to.
func (h *Host) peersAhead(now time.Duration) bool {
	return now < h.settled || now > h.tickTime(h.state.World.Tick+maxCatchUp)
}

// step is one tick. Changes are decided only here, just before the world moves,
// so that between ticks the state is exactly what the log says.
func (h *Host) step() {
	for _, g := range h.guests {
		h.handlePending(g)
		h.logPing(g)
	}
	h.logMove()
	h.watchMembers()
	h.watchActivity()
	h.seatWaiting()
	h.keepBots()
	h.moveOn()
	h.driveBots()

	w := &h.state.World
	h.state.Step(h.log.future, nil)
	h.log.pass(w.Tick)
	h.sum = w.Checksum()
	for _, ev := range w.Events.All() {
		if ev.Kind.Outcome() {
			h.markNews(nil)
		}
	}
	if w.Match.Phase != game.Lobby || w.Held() != (game.Inputs{}) {
		h.lastActive = w.Tick
	}
}

// change applies a change and logs it for the coming tick.
func (h *Host) change(c room.Change) {
	h.state.Apply(c)
	h.log.add(room.Entry{Tick: h.state.World.Tick + 1, Change: c})
	h.markNews(nil)
}

// schedule logs an input for a seat, at the tick asked for or as soon after as
// can be, and reports whether there was room.
func (h *Host) schedule(seat game.Seat, at game.Tick, in game.Input, from *guest) bool {
	logged, fresh := h.log.schedule(h.state.World.Tick, seat, at, in)
	if !fresh {
		return logged != 0
	}
	if logged != at {
		from = nil // it predicted wrongly, so this is news to it too
	}
	h.lastActive = h.state.World.Tick
	h.markNews(from)
	return true
}
