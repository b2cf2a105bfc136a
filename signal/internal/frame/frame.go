// Package frame lays out the binary frames of the signaling protocol: a kind,
// a 16-bit big-endian number and a payload. Control frames are JSON instead.
package frame

import "encoding/binary"

// Kind is a frame's first byte.
type Kind byte

// The kinds of frame.
const (
	Invalid  Kind = 0
	Datagram Kind = 1 // the number is the receiver's slot going up, the sender's coming down
	Signal   Kind = 2 // likewise
	Ping     Kind = 3 // the number is the sender's last round trip in milliseconds
	Pong     Kind = 4
	Control  Kind = '{'
)

const header = 3

// New returns a frame holding a copy of payload.
func New(kind Kind, number uint16, payload []byte) []byte {
	f := make([]byte, header, header+len(payload))
	f[0] = byte(kind)
	Readdress(f, number)
	return append(f, payload...)
}

// Readdress changes a binary frame's number in place.
func Readdress(f []byte, number uint16) { binary.BigEndian.PutUint16(f[1:], number) }

// Split takes a frame apart. A control frame is all payload.
func Split(f []byte) (kind Kind, number uint16, payload []byte) {
	switch {
	case len(f) > 0 && Kind(f[0]) == Control:
		return Control, 0, f
	case len(f) < header || Kind(f[0]) > Pong:
		return Invalid, 0, nil
	}
	return Kind(f[0]), binary.BigEndian.Uint16(f[1:]), f[header:]
}
