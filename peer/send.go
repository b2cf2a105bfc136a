package peer

import (
	"math"
	"slices"
	"time"

	"github.com/shunt/shunt/game/wire"
)

// Headers outweigh the payload several times over, so the send policy counts
// packets: send when an input changes, repeat it briefly, and otherwise say little.
const (
	// A change goes out again after firstRepeat, in time for its tick if only the
	// first copy was lost, and once more after secondRepeat, past a burst of loss.
	firstRepeat  = 8 * time.Millisecond
	secondRepeat = 30 * time.Millisecond

	heartbeat     = 125 * time.Millisecond
	idleHeartbeat = time.Second
	helloGap      = 60 * time.Millisecond
	// hostQuietAfter is the host's silence after which even an idle peer sends often.
	hostQuietAfter = 500 * time.Millisecond
)

// packetRate keeps a guest under 4.5 kB/s. A change is always sent at once; only repeats wait for it.
var packetRate = wire.Rate{Every: time.Second / 20, Burst: 10}

// pacing is when the host was last sent something, and what it is owed.
type pacing struct {
	sent    time.Duration
	started bool
	news    bool
	repeats int
	packets wire.Budget
}

func (p *Peer) sendSoon() { p.news = true }

// acknowledge drops the moves and requests that the host has.
func (p *Peer) acknowledge(moves, requests wire.Count) {
	if n := int(moves - p.firstMove); n <= len(p.moves) {
		p.moves, p.firstMove = slices.Delete(p.moves, 0, n), moves
		p.states.stale = p.states.stale || n > 0
	}
	if n := int(requests - p.firstRequest); n > 0 && n <= len(p.requests) {
		p.requests, p.firstRequest = slices.Delete(p.requests, 0, n), requests
		p.news = p.news || len(p.requests) > 0
	}
}

// due is when the host should next be sent something.
func (p *Peer) due() time.Duration {
	waiting := len(p.moves) > 0 || len(p.requests) > 0 || p.broken
	switch {
	case !p.open:
		return math.MaxInt64
	case !p.started || p.loaded && p.news:
		return 0
	case !p.loaded || p.broken:
		return p.sent + helloGap
	case len(p.moves) > 0 && p.repeats > 0:
		gap, reserve := firstRepeat, 1
		if p.repeats == 1 {
			gap, reserve = secondRepeat, packetRate.Burst/2
		}
		return min(max(p.sent+gap, p.packets.Ready(packetRate, reserve)), p.sent+heartbeat)
	case p.idle && !waiting:
		return max(p.sent+heartbeat, min(p.sent+idleHeartbeat, p.heard+hostQuietAfter))
	}
	return p.sent + heartbeat
}

func (p *Peer) send() {
	p.sent, p.started = p.now, true
	p.packets.Take(packetRate, p.now, 1)
	if !p.loaded {
		p.sendPacket(&wire.Hello{Version: wire.Version, Sent: wire.StampAt(p.now), Sit: p.cfg.Sit})
		return
	}
	p.repeats = max(p.repeats-1, 0)
	if p.news {
		p.news, p.repeats = false, 2
	}
	p.sendPacket(&wire.Report{
		Sent: wire.StampAt(p.now), Generation: p.generation, Broken: p.broken, Log: p.next,
		Echo: p.echo, Held: uint16(min((p.now - p.echoAt).Milliseconds(), math.MaxUint16)),
		FirstMove: p.firstMove, Moves: p.moves,
		FirstRequest: p.firstRequest, Requests: p.requests[:min(len(p.requests), wire.MaxRequests)],
	})
}

func (p *Peer) sendPacket(body wire.Body) {
	p.cfg.Send(wire.Encode(wire.Packet{Epoch: p.epoch, Stream: p.id, Body: body}))
}
