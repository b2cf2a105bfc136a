package peer

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// Bounds on what a host can make a peer hold or work through. An honest one
// stays far below them; past them the peer asks for a checkpoint.
const (
	maxEntries = 4096
	maxBehind  = 30 * game.Second
	maxChecks  = 16
)

// maxEarly is how many updates may wait for an earlier one: enough for all the arenas of a room.
const maxEarly = 64

// check is a checksum to compare when the confirmed world reaches its tick.
type check struct {
	tick game.Tick
	sum  uint16
}

// Receive takes a packet from the host. One that is malformed, or of another
// epoch or stream, is dropped. It never calls Config.Send.
func (p *Peer) Receive(now time.Duration, data []byte) {
	packet, err := wire.Decode(data)
	if err != nil || !p.open || packet.Epoch != p.epoch || packet.Stream != p.id {
		return
	}
	p.now = now
	switch body := packet.Body.(type) {
	case *wire.Refusal:
		switch body.Reason {
		case wire.UnknownStream:
			p.Follow(now, p.epoch)
		case wire.AwaitingApproval:
			p.heard, p.held = now, true
		default:
			p.refusal, p.open = body.Reason, false
		}
	case *wire.Chunk:
		p.noteHeard(body.Timing)
		p.takeChunk(body)
	case *wire.Update:
		p.noteHeard(body.Timing)
		p.loss.arrived(body.Serial)
		p.echo, p.echoAt = body.Serial, now
		if p.loaded && body.Generation == p.generation {
			p.takeInOrder(body)
		}
	}
}

func (p *Peer) noteHeard(t wire.Timing) {
	p.heard = p.now
	p.clock.sample(p.now, t)
}

func (p *Peer) takeChunk(chunk *wire.Chunk) {
	if p.loaded && !chunk.Generation.After(p.generation) {
		p.sendSoon() // the host has not heard that it arrived
		return
	}
	checkpoint, err := p.assembly.Add(chunk)
	if checkpoint == nil || err != nil {
		return
	}
	if p.loaded {
		p.confirm(min(p.through, checkpoint.State.World.Tick))
		p.stats.Repairs++
	}
	p.confirmed, p.entries, p.next = checkpoint.State, checkpoint.Future, checkpoint.Next
	p.through, p.checks, p.early = p.confirmed.World.Tick, nil, nil
	p.loaded, p.generation, p.broken = true, chunk.Generation, false
	p.states.stale = true
	if p.notices = p.notices[:0]; p.joined {
		p.notices = p.confirmed.Recap(p.notices, p.reported)
	} else {
		p.joined = true
		p.states.start(&p.confirmed.World)
		p.dropOldHooks()
	}
	p.report()
	p.sendSoon()
}

// takeInOrder takes an update and those that waited for it. One that has overtaken
// another waits, since the host does not repeat the parts of an arena at once.
func (p *Peer) takeInOrder(u *wire.Update) {
	due := func(u *wire.Update) bool { return int32(p.next-u.First) >= 0 }
	if !due(u) {
		p.early = slices.DeleteFunc(p.early, func(old *wire.Update) bool { return old.First == u.First && len(old.Entries) <= len(u.Entries) })
		if len(p.early) < maxEarly {
			p.early = append(p.early, u)
		}
		return
	}
	p.takeUpdate(u)
	for i := slices.IndexFunc(p.early, due); i >= 0; i = slices.IndexFunc(p.early, due) {
		p.takeUpdate(p.early[i])
		p.early = slices.Delete(p.early, i, i+1)
	}
}

func (p *Peer) takeUpdate(u *wire.Update) {
	known := int(int32(p.next - u.First))
	if len(p.entries) > maxEntries || u.Tick > p.confirmed.World.Tick+maxBehind {
		p.requestCheckpoint()
		return
	}
	if known < len(u.Entries) {
		p.entries = append(p.entries, u.Entries[known:]...)
		p.next = u.First + wire.Seq(len(u.Entries))
		p.states.stale = true
		if slices.ContainsFunc(u.Entries[known:], func(e room.Entry) bool { return e.Change != nil }) {
			p.sendSoon() // changes are long, so stop their repeats soon
		}
	}
	if !u.Whole || u.Tick < p.through {
		return
	}
	if u.Tick > p.through && len(p.checks) < maxChecks {
		p.checks = append(p.checks, check{u.Tick, u.Checksum})
	}
	p.through, p.idle, p.delay = u.Tick, u.Idle, p.inputDelay(u.Delay)
	p.acknowledge(u.Moves, u.Requests)
}

func (p *Peer) requestCheckpoint() {
	if !p.broken {
		p.broken = true
		p.sendSoon()
	}
}

// confirm steps the confirmed world up to a tick whose frames have all arrived.
func (p *Peer) confirm(upTo game.Tick) {
	w := &p.confirmed.World
	if !p.loaded || w.Tick >= upTo {
		return
	}
	tell := func(n room.Notice) { p.notices = append(p.notices, n) }
	for w.Tick < upTo {
		p.notices = p.notices[:0]
		p.confirmed.Step(p.entries, tell)
		if len(p.checks) > 0 && p.checks[0].tick == w.Tick {
			if !p.broken && uint16(w.Checksum()) != p.checks[0].sum {
				p.stats.Mismatches++
				p.requestCheckpoint()
			}
			p.checks = slices.Delete(p.checks, 0, 1)
		}
		p.show(w, true)
		p.report()
	}
	p.entries = slices.DeleteFunc(p.entries, func(e room.Entry) bool {
		// Changes are not predicted.
		p.states.stale = p.states.stale || e.Tick <= w.Tick && e.Change != nil
		return e.Tick <= w.Tick
	})
	// A move that missed its tick was predicted too early.
	if len(p.moves) > 0 && p.moves[0].Tick <= w.Tick {
		p.states.stale = true
	}
}

func (p *Peer) report() {
	if tick := p.confirmed.World.Tick; tick > p.reported {
		p.reported = tick
		if p.cfg.Confirmed != nil {
			p.cfg.Confirmed(&p.confirmed, p.notices)
		}
	}
}
