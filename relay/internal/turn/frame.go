package turn

import (
	"encoding/binary"
	"errors"
)

const (
	channelHeader = 4
	stunHeader    = 20
	stunCookie    = 0x2112A442
)

var errFrame = errors.New("not a STUN or TURN message of a usable size")

// StartsSTUN reports whether a stream that starts with this byte speaks STUN. No
// HTTP method or TLS record starts that low.
func StartsSTUN(first byte) bool { return first < 2 }

func isChannelData(message []byte) bool {
	return len(message) >= channelHeader && message[0]>>6 == 1
}

func isSTUN(message []byte) bool {
	return len(message) >= stunHeader && len(message) <= maxMessage && message[0]>>6 == 0 &&
		binary.BigEndian.Uint32(message[4:]) == stunCookie &&
		int(binary.BigEndian.Uint16(message[2:]))+stunHeader == len(message)
}

// frameSize reads from a message's first four bytes how many bytes it takes up
// on a stream. pion's own framing overflows near 65,535 and then loops for ever.
func frameSize(header []byte) (int, error) {
	length := int(binary.BigEndian.Uint16(header[2:]))
	switch {
	case isChannelData(header) && length <= maxPayload:
		return channelHeader + padded(length), nil
	case header[0]>>6 == 0 && length%4 == 0 && stunHeader+length <= maxMessage:
		return stunHeader + length, nil
	}
	return 0, errFrame
}

func padded(length int) int { return (length + 3) &^ 3 }

// packet is a payload preceded by room for a channel header, so that it can be
// forwarded without a copy.
type packet []byte

func (p packet) payload() []byte { return p[channelHeader:] }

// parseChannelData splits a message for which isChannelData holds.
func parseChannelData(message []byte) (number uint16, p packet, ok bool) {
	length := int(binary.BigEndian.Uint16(message[2:]))
	if length > maxPayload || channelHeader+length > len(message) {
		return 0, nil, false
	}
	return binary.BigEndian.Uint16(message), message[:channelHeader+length], true
}

// onChannel turns the packet into a ChannelData message.
func (p packet) onChannel(number uint16) []byte {
	binary.BigEndian.PutUint16(p, number)
	binary.BigEndian.PutUint16(p[2:], uint16(len(p)-channelHeader))
	return p
}
