// Package peer is a player's end of a room: it keeps a clock ahead of the
// host's, follows the confirmed world, predicts from it, and blends what is
// shown toward the prediction.
//
// It does no I/O and has no goroutine, lock or clock. The caller passes in
// packets and the time, which is any duration from zero up that never runs
// backward, and calls Advance after each batch of other calls and at Next.
package peer

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// maxCatchUp is the most ticks that one Advance plays out. After a longer stall it skips.
const maxCatchUp = 15

// Config is what a peer needs. Its functions must not call back into the peer.
type Config struct {
	Player room.Player
	// Sit is the seats to ask for; its zero value spectates.
	Sit room.Sit
	// Feel chooses the input delay.
	Feel Feel
	// Stream should be random, to tell this run of the program from the last.
	Stream wire.Stream
	// Send takes a packet for the host, and may keep it.
	Send func(packet []byte)

	// Confirmed, if set, gets the room at each confirmed tick, once and in order,
	// with that tick's notices; state.World.Events holds its events. Ticks are
	// skipped only by loading a checkpoint, whose notices are the latest chat and
	// results among them. Both are valid only during the call.
	Confirmed func(state *room.State, notices []room.Notice)
	// Show, if set, gets each event to draw or play, once: effects when they are
	// first predicted, and outcomes when they are confirmed.
	Show func(game.Event)
	// Pilot, if set, drives the first player in place of SetInput. It is asked once
	// a tick, and sees the world as a player would.
	Pilot func(w *game.World, seat game.Seat) game.Input
}

// Peer follows one room, through any number of hosts.
type Peer struct {
	cfg     Config
	now     time.Duration
	epoch   wire.Epoch
	heard   time.Duration
	refusal error
	stream

	clock clock
	// tick is the one being played toward: it is shown fully when the next begins.
	tick game.Tick
	keys [room.MaxCouch]keys

	confirmed room.State
	joined    bool
	broken    bool      // confirmed differs from the host's world; only a checkpoint repairs it
	reported  game.Tick // the last that Config.Confirmed was given
	notices   []room.Notice
	states    states
	effects   effects

	requests []room.Change
	chatted  wire.Budget
	serial   room.Serial // of the latest chat or emote
	path     room.Path
	stats    Stats
}

// stream is the state that starts afresh with each host.
type stream struct {
	id   wire.Stream
	open bool // Follow has been called
	held bool // the host has said wire.AwaitingApproval

	assembly   wire.Assembly
	loaded     bool
	generation wire.Generation

	entries []room.Entry // logged for ticks not yet confirmed
	next    wire.Seq
	through game.Tick // the log is whole up to here
	checks  []check
	early   []*wire.Update // those that begin past next

	loss         loss
	echo         uint8 // the serial of the update that came last
	echoAt       time.Duration
	reportedPath room.Path
	idle         bool
	delay        game.Tick

	moves                   []wire.Move // not yet acknowledged
	firstMove, firstRequest wire.Count
	pacing
}

// New makes a peer that does nothing until Follow.
func New(cfg Config) *Peer {
	return &Peer{cfg: cfg, stream: stream{id: cfg.Stream}, serial: room.Serial(cfg.Stream)}
}

// Follow starts joining the host of an epoch, and stops hearing any other. What
// is on screen carries on meanwhile. There is no need to call it after a mere
// outage: the protocol recovers from any loss by itself.
func (p *Peer) Follow(now time.Duration, epoch wire.Epoch) {
	p.confirm(p.through)
	p.now, p.epoch, p.heard, p.refusal = now, epoch, now, nil
	p.stream = stream{id: p.id + 1, open: true}
	p.clock.forget()
	for i := range p.keys {
		p.keys[i].sent = 0
	}
}

// Joined reports whether a world has arrived.
func (p *Peer) Joined() bool { return p.joined }

// Following reports whether the world of the epoch being followed has arrived.
func (p *Peer) Following() bool { return p.loaded }

// AwaitsApproval reports whether the host is waiting for a script to let this peer in.
func (p *Peer) AwaitsApproval() bool { return p.held && !p.loaded }

// Err is the wire.Reason for which the host turned this peer away, or nil.
func (p *Peer) Err() error { return p.refusal }

// Heard is when the host's last packet came, or Follow was called. A healthy
// host is heard at least three times a second.
func (p *Peer) Heard() time.Duration { return p.heard }

// Confirmed is the freshest state that the host has confirmed, from which a
// successor can resume. It is nil before Joined, and valid until the next call.
// sound is false if its checksum was wrong and the repair has not come yet.
func (p *Peer) Confirmed() (state *room.State, sound bool) {
	if !p.joined {
		return nil, false
	}
	p.confirm(p.through)
	return &p.confirmed, !p.broken
}

// Advance plays the ticks that are due and sends what the host should have by
// now. It reports whether the view has changed.
func (p *Peer) Advance(now time.Duration) (changed bool) {
	p.now = now
	if p.joined {
		p.clock.steer(now, p.delayTime())
		target := p.clock.tick(now)
		if target > p.tick+maxCatchUp || target+maxCatchUp < p.tick {
			p.tick = target - 1
		}
		for ; p.tick < target; changed = true {
			p.tick++
			p.play()
		}
		p.takePresses()
	}
	if now >= p.due() {
		p.send()
	}
	return changed
}

// Next is when Advance next has work to do, if nothing else is called first.
func (p *Peer) Next() time.Duration {
	next := time.Duration(math.MaxInt64)
	if p.joined {
		next = p.clock.timeOf(p.tick + 1)
	}
	return max(min(next, p.due()), p.now)
}

// play is one tick.
func (p *Peer) play() {
	p.confirm(min(p.through, p.tick-1))
	seats := p.confirmed.CouchSeats(p.confirmed.Find(p.cfg.Player))
	if p.cfg.Pilot != nil && seats[0] != game.NoSeat {
		p.keys[0].held = p.cfg.Pilot(&p.states.visible, seats[0])
	}
	for local := range p.keys {
		p.takeKeys(local, p.tick+p.delay)
	}
	p.predict(seats)
	p.reportPath()
}

// Leave tells the host that this player is going. The peer is not used again.
func (p *Peer) Leave() {
	if p.open {
		for range 3 { // against loss; failing that, the host notices the silence
			p.sendPacket(&wire.Bye{})
		}
		p.open = false
	}
}
