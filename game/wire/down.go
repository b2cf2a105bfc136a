package wire

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
	"github.com/shunt/shunt/game/room"
)

// Reason is why a host turns a peer away.
type Reason uint8

// The reasons.
const (
	VersionMismatch Reason = iota
	RoomFull
	RoomLocked
	Kicked
	Banned
	// UnknownStream is not for players: the peer just says Hello again.
	UnknownStream
	NameNotReserved
	// AwaitingApproval is not final: the peer goes on saying Hello while a script decides.
	AwaitingApproval
	NotApproved

	reasons
)

// Error names the reason. The words for players are package session's.
func (r Reason) Error() string {
	names := [...]string{"another version", "room full", "room locked", "kicked", "banned", "unknown stream", "name not reserved", "awaiting approval", "not approved", "unknown reason"}
	return "refused by the host: " + names[min(int(r), len(names)-1)]
}

// Refusal turns a peer away. Every version encodes it alike.
type Refusal struct{ Reason Reason }

func (*Refusal) kind() kind            { return kindRefusal }
func (r *Refusal) code(c *codec.Codec) { codec.Max(c, &r.Reason, reasons-1) }

// Timing ties the peer's clock to the host's, which counts ticks: the packet
// that the peer stamped Echo arrived Held before this one left, which was Phase
// after Tick was stepped. From that the peer knows how early its inputs arrive.
type Timing struct {
	Tick  game.Tick
	Phase uint8 // milliseconds
	Echo  Stamp
	Held  uint16 // milliseconds
}

// lastTick is over two years into a room's life, and leaves clocks room not to wrap.
const lastTick game.Tick = 1<<32 - 1<<20

func (t *Timing) code(c *codec.Codec) {
	codec.Max(c, &t.Tick, lastTick)
	codec.Byte(c, &t.Phase)
	codec.Word(c, &t.Echo)
	codec.Uint(c, &t.Held)
}

// Seq numbers the entries of one host's log. It wraps.
type Seq uint32

// MaxDelay is the most ticks by which a peer delays its inputs.
const MaxDelay game.Tick = 3

// Update is a host's steady packet: the part of the log that the peer has not
// acknowledged.
type Update struct {
	Generation Generation // of the checkpoint that the log carries on from
	Serial     uint8      // counts updates, to measure loss
	Timing

	// Whole says that Entries reach the end of the log. Only then are all ticks
	// up to Timing.Tick confirmed, and do the next three fields hold.
	Whole    bool
	Checksum uint16 // the low bits of the world's, at Timing.Tick
	Moves    Count  // the first that the host has not logged
	Requests Count  // the first that the host has neither granted nor turned down

	Idle  bool      // nothing is happening, so both ends send seldom
	Delay game.Tick // the input delay to use, up to MaxDelay

	First   Seq
	Entries []room.Entry
}

func (*Update) kind() kind { return kindUpdate }

func (u *Update) code(c *codec.Codec) {
	const whole, idle = 4, 8
	codec.Byte(c, &u.Generation)
	codec.Byte(c, &u.Serial)
	u.Timing.code(c)
	flags := uint8(u.Delay)
	if u.Whole {
		flags |= whole
	}
	if u.Idle {
		flags |= idle
	}
	if codec.Max(c, &flags, 15); c.Reading() {
		u.Delay, u.Whole, u.Idle = game.Tick(flags)&MaxDelay, flags&whole != 0, flags&idle != 0
	}
	if u.Whole {
		codec.Word(c, &u.Checksum)
		codec.Uint(c, &u.Moves)
		codec.Uint(c, &u.Requests)
	}
	codec.Uint(c, &u.First)
	codeEntries(c, &u.Entries, u.Tick, MaxPacket/2)
}

// Fit gives how many of the entries fit in one Update for that tick.
func Fit(entries []room.Entry, tick game.Tick) int {
	const header = 40 // the most that the other fields take
	c := codec.Writer(make([]byte, 0, 128))
	for i := range entries {
		if codeEntry(&c, &entries[i], &tick); len(c.Bytes()) > MaxPacket-header {
			return i
		}
	}
	return len(entries)
}

// Size is the bytes that the entries take in an Update for that tick.
func Size(entries []room.Entry, tick game.Tick) int {
	c := codec.Writer(nil)
	for i := range entries {
		codeEntry(&c, &entries[i], &tick)
	}
	return len(c.Bytes())
}

func codeEntries(c *codec.Codec, entries *[]room.Entry, tick game.Tick, limit uint32) {
	codec.Len(c, entries, limit)
	for i := range *entries {
		codeEntry(c, &(*entries)[i], &tick)
	}
}

// codeEntry takes two bytes for most inputs. The first holds the seat, and the
// tick as a step from the entry before; a step of -8 says that the real one
// follows. The second is the input, or changeMark and then a change.
func codeEntry(c *codec.Codec, e *room.Entry, last *game.Tick) {
	const farStep, changeMark = -8, game.Input(0x80)
	step := int32(e.Tick - *last)
	near := int8(farStep)
	if step > farStep && step < -farStep {
		near = int8(step)
	}
	head, in := uint8(near<<4)|uint8(e.Seat), e.Input
	if e.Change != nil {
		in = changeMark
	}
	codec.Byte(c, &head)
	if near = int8(head) >> 4; near == farStep {
		codec.Int(c, &step)
	} else {
		step = int32(near)
	}
	*last += game.Tick(step)
	codec.Byte(c, &in)
	if c.Reading() {
		e.Tick, e.Seat = *last, game.Seat(head&15)
	}
	if in == changeMark {
		room.CodeChange(c, &e.Change)
	} else if c.Reading() {
		e.Input = in
		c.Check(in.Valid())
	}
}
