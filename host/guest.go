package host

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

const (
	// maxGuests allows for a full room, and as many again waiting to be admitted.
	maxGuests = 2 * room.MaxMembers
	// staleTicks is the age at which a move is no longer worth playing out, if a
	// later one replaces it: nobody wants the key presses of an outage afterwards.
	staleTicks = game.Second / 2
	// maxInbox bounds the requests waiting for the next tick.
	maxInbox = 4
)

// What one peer may cost. A real one sends at most 60 packets a second.
var (
	receiveRate = wire.Rate{Every: time.Second / 250, Burst: 250}
	helloRate   = wire.Rate{Every: time.Second / 2, Burst: 6}
	requestRate = wire.Rate{Every: time.Second / 10, Burst: 30}
	// moveRate is for all of a peer's players together; each makes about five a second.
	moveRate = wire.Rate{Every: time.Second / 100, Burst: 200}
	// fullCouchMoveRate replaces it for more than room.MaxLocal players.
	fullCouchMoveRate = wire.Rate{Every: moveRate.Every / 2, Burst: moveRate.Burst}
	// logRate is the bytes of changes that a guest may add to the log. Each goes
	// to everyone in every packet until acknowledged: some fifteen times, across an ocean.
	logRate = wire.Rate{Every: time.Second / 200, Burst: 1200}
)

// guest is one peer's connection, the owner's included.
type guest struct {
	player room.Player
	name   string
	gone   bool // to be removed at the next tick
	heard  time.Duration

	received, hellos, requested, chatted, moved, logged wire.Budget
	// seatCooldown is the tick before which each of its players may not sit again.
	seatCooldown [room.MaxCouch]game.Tick
	idleTicks    game.Tick // of play since it last acted
	acted        bool      // has pressed a key, spoken or sat down since the last tick
	reserved     bool      // see Vouch
	pacing
	ping pingMeter

	// refusal is the answer owed to a packet on a stream that is not served.
	refusal *wire.Packet
	stream
}

// stream is the state of a guest that starts afresh with each Hello.
type stream struct {
	id       wire.Stream
	stage    stage
	sit      room.Sit
	why      wire.Reason // when refused
	approval approval
	leaving  bool // said Bye, which takes effect at the next tick

	echo   wire.Stamp // the newest stamp seen
	echoAt time.Duration

	generation wire.Generation
	chunks     []wire.Chunk // the checkpoint, until the peer has it
	nextChunk  int
	stale      bool // the peer needs a new checkpoint
	acked      wire.Seq
	transfer   transfer

	moves, requests wire.Count
	holding         [room.MaxCouch]game.Input // the latest from each player, for after an absence
	holdingUnlogged bool                      // holding is to be logged at the next tick
	inbox           []room.Change
}

type stage uint8

const (
	awaitingHello     stage = iota // no Hello yet
	awaitingAdmission              // to be admitted or refused at the next tick
	admitted
	refused
)

func (g *guest) following() bool { return g.stage == admitted && !g.gone }

// Connect lets a player's packets in. The caller has proved who it is and vouches
// for its name. Connecting again, as after a reconnection, is harmless.
func (h *Host) Connect(player room.Player, name string) {
	if name = room.CleanText(name, room.MaxName); name == "" {
		name = "Player"
	}
	if g := h.guest(player); g != nil {
		g.name, g.gone = name, false
		return
	}
	if len(h.guests) == maxGuests {
		// Members are at most half of the list, so there is a stranger to forget.
		i := slices.IndexFunc(h.guests, func(g *guest) bool { return h.member(g) == room.NoMember })
		h.guests = slices.Delete(h.guests, i, i+1)
	}
	h.guests = append(h.guests, &guest{player: player, name: name, heard: h.now})
}

// Vouch says whether a connected player's name is reserved for their key. See room.Policy.ReservedOnly.
func (h *Host) Vouch(player room.Player, reserved bool) {
	if g := h.guest(player); g != nil {
		g.reserved = reserved
	}
}

// Disconnect says that a player has left on purpose. A line that merely fails
// needs no call: the host notices the silence and keeps the seat.
func (h *Host) Disconnect(player room.Player) {
	if h.guest(player) == nil {
		h.Connect(player, "") // a member from before this host's time
	}
	h.guest(player).gone = true
}

func (h *Host) guest(player room.Player) *guest {
	for _, g := range h.guests {
		if g.player == player {
			return g
		}
	}
	return nil
}

// member is the guest's place in the room, or NoMember.
func (h *Host) member(g *guest) room.MemberID {
	if id := h.state.Find(g.player); id != room.NoMember && h.state.Members[id].Presence.InRoom() {
		return id
	}
	return room.NoMember
}

// Receive takes a packet from a connected player. One that is malformed, of
// another epoch or over the rate limit is dropped.
func (h *Host) Receive(now time.Duration, from room.Player, data []byte) {
	g := h.guest(from)
	if g == nil || g.gone || !g.received.Take(receiveRate, now, 1) {
		return
	}
	p, err := wire.Decode(data)
	if err != nil || p.Epoch != h.cfg.Epoch {
		return
	}
	current := g.stage != awaitingHello && p.Stream == g.id
	switch body := p.Body.(type) {
	case *wire.Hello:
		switch {
		case body.Version != wire.Version:
			h.refuse(g, p.Stream, wire.VersionMismatch)
		case current && g.stage == refused:
			h.refuse(g, g.id, g.why)
		case current:
			if h.noteHeard(g, now, body.Sent); g.stage == awaitingAdmission && g.approval.asked {
				h.refuse(g, g.id, wire.AwaitingApproval)
			}
		case g.hellos.Take(helloRate, now, 1):
			g.stream = stream{id: p.Stream, stage: awaitingAdmission, sit: body.Sit, echo: body.Sent, echoAt: now}
			g.heard = now
		}
	case *wire.Report:
		switch {
		case current && g.stage == admitted:
			h.noteHeard(g, now, body.Sent)
			g.ping.echoed(body, now)
			h.takeReport(g, now, body)
		case current && g.stage == refused:
			h.refuse(g, g.id, g.why)
		default:
			h.refuse(g, p.Stream, wire.UnknownStream)
		}
	case *wire.Bye:
		if current {
			g.stage, g.why, g.leaving = refused, wire.UnknownStream, true
		}
	}
}

func (h *Host) refuse(g *guest, stream wire.Stream, why wire.Reason) {
	g.refusal = &wire.Packet{Epoch: h.cfg.Epoch, Stream: stream, Body: &wire.Refusal{Reason: why}}
}

func (h *Host) noteHeard(g *guest, now time.Duration, sent wire.Stamp) {
	if now-g.heard > quietAfter {
		g.news = true // it has catching up to do
	}
	// Stamps wrap, so after a long silence any is the newest.
	if int16(sent-g.echo) > 0 || now-g.echoAt > 10*time.Second {
		g.echo, g.echoAt = sent, now
	}
	g.heard = now
	if id := h.member(g); id != room.NoMember {
		h.heard[id] = now
	}
}

func (h *Host) takeReport(g *guest, now time.Duration, r *wire.Report) {
	if r.Generation == g.generation {
		g.chunks = nil
		g.stale = g.stale || r.Broken
		if r.Log-g.acked <= h.log.next()-g.acked {
			g.acked = r.Log
		}
	}
	if id := h.member(g); id != room.NoMember {
		h.takeMoves(g, now, h.state.CouchSeats(id), r)
	}
	for i, request := range r.Requests {
		g.news = true // for the acknowledgement, which may have been lost
		// A request over the limit is not lost: the peer repeats it until it is taken.
		if r.FirstRequest+wire.Count(i) == g.requests && len(g.inbox) < maxInbox && g.requested.Take(requestRate, now, 1) {
			g.inbox = append(g.inbox, request)
			g.requests++
		}
	}
}

// takeMoves logs the moves not seen before. A move names one of the sender's own
// players and never a seat, so it cannot touch anyone else's.
func (h *Host) takeMoves(g *guest, now time.Duration, seats [room.MaxCouch]game.Seat, r *wire.Report) {
	rate := moveRate
	if g.sit.Count() > room.MaxLocal {
		rate = fullCouchMoveRate
	}
	seen := int(int16(g.moves - r.FirstMove))
	if seen < 0 && len(r.Moves) > 0 { // the peer's queue overflowed
		g.moves, seen = r.FirstMove, 0
	}
	for i := max(seen, 0); i < len(r.Moves); i++ {
		m, tick := r.Moves[i], h.state.World.Tick
		// Moves stamped by a clock that ran on through a stall would hold up all
		// behind them, so only what they leave held counts.
		early := m.Tick > tick+wire.MaxLead || m.Tick > tick+maxCatchUp && h.peersAhead(now)
		g.holdingUnlogged = g.holdingUnlogged || early
		skip := early || m.Tick+staleTicks < tick &&
			slices.ContainsFunc(r.Moves[i+1:], func(later wire.Move) bool { return later.Local == m.Local })
		if seat := seats[m.Local]; seat != game.NoSeat && !skip {
			if !g.moved.Take(rate, now, 1) || !h.schedule(seat, m.Tick, m.Input, g) {
				return // the peer repeats it
			}
		}
		g.acted = g.acted || m.Input != g.holding[m.Local]
		g.holding[m.Local] = m.Input
		g.moves++
	}
}
