// Package wire is the bounded, versioned encoding of everything that a host and
// a peer say to each other. docs/protocol.md is its standard. It does no I/O.
package wire

import (
	"errors"
	"fmt"

	"github.com/shunt/shunt/game/internal/codec"
)

// Version changes whenever the packets or the rules do: peers run the host's
// physics, so they must agree on it to the bit.
const Version = 2

// MaxPacket is the most bytes that a link carries in one datagram.
const MaxPacket = 1100

// Epoch counts a room's hosts. Packets of another epoch are ignored.
type Epoch uint32

// Stream names one attempt by a peer to follow a host. Sequence numbers start
// afresh with each, so a restarted program is never mistaken for its old self.
type Stream uint16

// Packet is one datagram.
type Packet struct {
	Epoch  Epoch
	Stream Stream
	Body   Body
}

// Body is a *Hello, *Report or *Bye from a peer, or a *Chunk, *Update or
// *Refusal from a host.
type Body interface {
	kind() kind
	code(*codec.Codec)
}

type kind uint8

const (
	kindHello kind = iota + 1
	kindRefusal
	kindBye
	kindReport
	kindChunk
	kindUpdate
)

// Encode gives the packet's bytes, in a new slice.
func Encode(p Packet) []byte {
	c := codec.Writer(make([]byte, 0, 96))
	k := p.Body.kind()
	codec.Byte(&c, &k)
	codec.Uint(&c, &p.Epoch)
	codec.Word(&c, &p.Stream)
	p.Body.code(&c)
	return c.Bytes()
}

// Decode reads a packet from another machine. It keeps no reference to data.
func Decode(data []byte) (p Packet, err error) {
	if len(data) > MaxPacket {
		return p, fmt.Errorf("packet of %d bytes is over the limit of %d", len(data), MaxPacket)
	}
	c := codec.Reader(data)
	var k kind
	codec.Byte(&c, &k)
	codec.Uint(&c, &p.Epoch)
	codec.Word(&c, &p.Stream)
	switch k {
	case kindHello:
		p.Body = new(Hello)
	case kindRefusal:
		p.Body = new(Refusal)
	case kindBye:
		p.Body = new(Bye)
	case kindReport:
		p.Body = new(Report)
	case kindChunk:
		p.Body = new(Chunk)
	case kindUpdate:
		p.Body = new(Update)
	default:
		return Packet{}, errors.New("unknown kind of packet")
	}
	p.Body.code(&c)
	if err := c.Close(); err != nil {
		return Packet{}, fmt.Errorf("bad packet: %w", err)
	}
	return p, nil
}
