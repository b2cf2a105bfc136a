package wire

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
	"github.com/shunt/shunt/game/room"
)

// Stamp is a peer's clock in milliseconds, wrapping. The host only echoes it.
type Stamp uint16

// StampAt is the stamp for a time.
func StampAt(now time.Duration) Stamp { return Stamp(now.Milliseconds()) }

// Before gives the latest time, no later than now, that has this stamp.
func (s Stamp) Before(now time.Duration) time.Duration {
	return now.Truncate(time.Millisecond) - time.Duration(StampAt(now)-s)*time.Millisecond
}

// Hello opens a stream. A peer repeats it until a checkpoint arrives.
type Hello struct {
	Version uint32 // with another version, the other fields are not read
	Sent    Stamp
	Sit     room.Sit
}

func (*Hello) kind() kind { return kindHello }

func (h *Hello) code(c *codec.Codec) {
	if codec.Uint(c, &h.Version); h.Version != Version {
		if c.Reading() {
			c.Raw(make([]byte, len(c.Bytes())))
		}
		return
	}
	codec.Word(c, &h.Sent)
	h.Sit.Code(c)
}

// Bye says that the peer is leaving.
type Bye struct{}

func (*Bye) kind() kind        { return kindBye }
func (*Bye) code(*codec.Codec) {}

// Count numbers a stream's moves, or its requests. It wraps, which is safe
// because far fewer than half its range are ever unacknowledged.
type Count uint16

// The most that one Report carries.
const (
	MaxMoves    = 64
	MaxRequests = 1 // the longest is more than half a packet
)

// Move says that from Tick on, one of the peer's players holds Input.
type Move struct {
	Tick  game.Tick
	Local uint8
	Input game.Input
}

// Report is a peer's steady packet: all its moves and its next request that
// the host has not acknowledged, and how much of the log it has.
type Report struct {
	Sent       Stamp
	Generation Generation // of the checkpoint that the peer has loaded
	Broken     bool       // its world has differed from the host's since
	Log        Seq        // the first entry that it lacks
	// Echo is the Serial of the update that arrived last, Held milliseconds ago.
	// From these the host measures the round trip.
	Echo uint8
	Held uint16

	FirstMove    Count
	Moves        []Move
	FirstRequest Count
	Requests     []room.Change
}

func (*Report) kind() kind { return kindReport }

func (r *Report) code(c *codec.Codec) {
	codec.Word(c, &r.Sent)
	codec.Byte(c, &r.Generation)
	c.Bool(&r.Broken)
	codec.Uint(c, &r.Log)
	codec.Byte(c, &r.Echo)
	codec.Uint(c, &r.Held)
	if codec.Len(c, &r.Moves, MaxMoves); len(r.Moves) > 0 {
		codec.Uint(c, &r.FirstMove)
	}
	var last game.Tick
	for i := range r.Moves {
		m := &r.Moves[i]
		// The tick, as a step from the move before, shares a varint with Local.
		packed := int32(m.Tick-last)*room.MaxCouch + int32(m.Local)
		if i == 0 {
			codec.Uint(c, &m.Tick)
			codec.Max(c, &m.Local, room.MaxCouch-1)
		} else if codec.Int(c, &packed); c.Reading() {
			m.Tick, m.Local = last+game.Tick(packed>>3), uint8(packed&7)
		}
		m.Input.Code(c)
		last = m.Tick
	}
	if codec.Len(c, &r.Requests, MaxRequests); len(r.Requests) > 0 {
		codec.Uint(c, &r.FirstRequest)
	}
	for i := range r.Requests {
		room.CodeChange(c, &r.Requests[i])
	}
}
