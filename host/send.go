package host

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// Headers outweigh the payload several times over, so the send policy counts
// packets: send when there is news, repeat it once, and otherwise say little.
const (
	// newsGap lets inputs that arrive together share a packet.
	newsGap = 10 * time.Millisecond
	// repeatGap is when news goes out again, against loss, if nothing else has.
	repeatGap = 20 * time.Millisecond
	// The heartbeats carry confirmations and the checksum. The slow one is still
	// quick enough for guests to notice a dead host in half a second.
	heartbeat     = 100 * time.Millisecond
	idleHeartbeat = 330 * time.Millisecond
	// idleTicks of stillness in the lobby slow both ends' heartbeats.
	idleTicks = game.Second
	// quietAfter is the silence after which a peer is sent only heartbeats.
	quietAfter = 1500 * time.Millisecond

	// chunkGap is how soon a checkpoint is repeated, and checkpointGap how soon a
	// peer can have a new one.
	chunkGap      = 50 * time.Millisecond
	checkpointGap = 250 * time.Millisecond
	// reliableChunkGap replaces chunkGap on a path that loses packets only when its queue is full.
	reliableChunkGap = time.Second
	// maxBacklog is the most packets of log that are cheaper than a checkpoint.
	maxBacklog = 3
)

var (
	// packetRate keeps a guest under 7 kB/s. Repeats leave repeatReserve of it for news.
	packetRate = wire.Rate{Every: time.Second / 44, Burst: 12}
	// byteRate caps checkpoints and backlogs, as the links do no congestion control.
	byteRate = wire.Rate{Every: time.Second / 32_000, Burst: 16_000}
)

const repeatReserve = 6

// pacing is when a guest was last sent something, and what it is owed.
type pacing struct {
	sent           time.Duration
	sentTick       game.Tick
	checkpointed   time.Duration // no new checkpoint before this
	chunkSent      time.Duration
	serial         uint8
	news, repeat   bool
	packets, bytes wire.Budget
}

// markNews has the log's news sent to everyone but the guest whose news it is.
func (h *Host) markNews(except *guest) {
	for _, g := range h.guests {
		g.news = g.news || g != except
	}
}

func (h *Host) idle() bool { return h.state.World.Tick-h.lastActive > idleTicks }

// due is when a guest should next be sent something.
func (h *Host) due(g *guest) time.Duration {
	at := g.sent + heartbeat
	switch {
	case g.refusal != nil:
		return g.packets.Ready(packetRate, 1)
	case !g.following():
		return math.MaxInt64
	case g.player == h.cfg.Owner && (g.news || g.sentTick != h.state.World.Tick):
		return 0 // its link is free
	case h.now-g.heard > quietAfter:
		at = g.sent + idleHeartbeat
	case g.stale || g.chunks != nil:
		at = g.sent + chunkGap
		if g.stale {
			at = min(at, g.checkpointed)
		}
	case g.news:
		at = max(g.sent+newsGap, g.packets.Ready(packetRate, 1))
	case g.repeat:
		at = min(at, max(g.sent+repeatGap, g.packets.Ready(packetRate, repeatReserve)))
	case h.idle():
		at = g.sent + idleHeartbeat
	}
	return max(at, g.bytes.Ready(byteRate, 1))
}

func (h *Host) send(g *guest) {
	if g.refusal != nil {
		g.packets.Spend(packetRate, h.now, 1)
		refusal := *g.refusal
		g.refusal = nil
		h.cfg.Send(g.player, wire.Encode(refusal))
		return
	}
	if h.now-g.heard <= quietAfter {
		if g.stale && h.now >= g.checkpointed {
			checkpoint := wire.Checkpoint{State: h.state.For(h.member(g)), Next: h.log.next(), Future: h.log.future}
			g.generation++
			g.chunks, g.acked = checkpoint.Split(g.generation), checkpoint.Next
			g.stale, g.checkpointed, g.nextChunk = false, h.now+checkpointGap, 0
		}
		// A checkpoint that is larger than the budget goes out in turns, with updates between them.
		for i := 0; i < len(g.chunks) && h.now >= g.bytes.Ready(byteRate, 1) && !h.chunksQueued(g); i++ {
			chunk := g.chunks[g.nextChunk%len(g.chunks)]
			g.nextChunk, g.chunkSent = g.nextChunk+1, h.now
			chunk.Timing = h.timing(g)
			h.sendPacket(g, &chunk)
		}
	}
	h.sendUpdate(g)
}

// chunksQueued reports whether a whole copy of the checkpoint has lately gone onto a reliable path.
func (h *Host) chunksQueued(g *guest) bool {
	whole := g.nextChunk > 0 && g.nextChunk%len(g.chunks) == 0
	return whole && h.now < g.chunkSent+reliableChunkGap && h.reliable(g)
}

func (h *Host) reliable(g *guest) bool { return h.cfg.Reliable != nil && h.cfg.Reliable(g.player) }

// sendUpdate sends all of the log that the guest has not acknowledged, or during a transfer what it has not been sent.
func (h *Host) sendUpdate(g *guest) {
	g.sent, g.sentTick, g.repeat, g.news = h.now, h.state.World.Tick, g.news, false
	if g.player != h.cfg.Owner {
		g.packets.Take(packetRate, h.now, 1)
	}
	u := wire.Update{
		Generation: g.generation, Timing: h.timing(g), Idle: h.idle(), Delay: h.delay(g),
		Checksum: uint16(h.sum), Moves: g.moves, First: g.acked,
		// One that still waits would be lost with this host, so the peer keeps it.
		Requests: g.requests - wire.Count(len(g.inbox)),
	}
	backlog, kept := h.log.since(g.acked)
	parts, rest := packetsOf(backlog, u.Tick)
	heard := h.now-g.heard <= quietAfter
	long := len(rest) > 0 || g.transfer.active && len(parts) > 1
	transferring := long && !g.stale && h.longOnlyByArenas(backlog)
	behind := !kept || len(rest) > 0 && !transferring
	g.stale = g.stale || behind
	whole := !behind && (len(parts) == 1 || heard)
	switch {
	case !whole || transferring && g.chunks != nil:
		parts, whole, g.transfer.active = [][]room.Entry{nil}, false, false // a sign of life only
	case transferring:
		u.First = h.resumeAt(g)
		parts, rest = packetsOf(backlog[u.First-g.acked:], u.Tick)
		whole, g.news = len(rest) == 0, len(rest) > 0
	default:
		g.transfer.active = false
	}
	for i, part := range parts {
		g.serial++
		g.ping.sent(g.serial, h.now)
		u.Serial, u.Entries, u.Whole = g.serial, part, whole && i == len(parts)-1
		h.sendPacket(g, &u)
		u.First += wire.Seq(len(part))
	}
	g.transfer.next = u.First
}

// packetsOf cuts entries into at least one update's worth and at most maxBacklog, and gives what is left.
func packetsOf(entries []room.Entry, tick game.Tick) (parts [][]room.Entry, rest []room.Entry) {
	for len(parts) == 0 || len(entries) > 0 && len(parts) < maxBacklog {
		n := wire.Fit(entries, tick)
		parts, entries = append(parts, entries[:n]), entries[n:]
	}
	return parts, entries
}

func (h *Host) sendPacket(g *guest, body wire.Body) {
	packet := wire.Encode(wire.Packet{Epoch: h.cfg.Epoch, Stream: g.id, Body: body})
	if g.player != h.cfg.Owner {
		g.bytes.Spend(byteRate, h.now, len(packet))
	}
	h.cfg.Send(g.player, packet)
}

func (h *Host) timing(g *guest) wire.Timing {
	tick := h.state.World.Tick
	return wire.Timing{
		Tick: tick, Phase: uint8(min(max((h.now-h.tickTime(tick)).Milliseconds(), 0), math.MaxUint8)),
		Echo: g.echo, Held: uint16(min(max((h.now-g.echoAt).Milliseconds(), 0), math.MaxUint16)),
	}
}
