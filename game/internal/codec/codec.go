// Package codec writes and reads bounded binary values. A type describes its
// layout once, in a function that serves both directions, so that a writer and
// a reader cannot drift apart.
package codec

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// What a reader can find wrong.
var (
	errShort    = errors.New("cut short")
	errRange    = errors.New("a value is out of range")
	errTrailing = errors.New("bytes after the end")
)

// Codec is a writer, a reader or a hasher. A reader keeps its first error and from then
// on yields the lowest value allowed, so callers check once, with Close.
type Codec struct {
	buf     []byte
	reading bool
	err     error
	hashing bool
	hash    uint64
}

// Writer appends to buf.
func Writer(buf []byte) Codec { return Codec{buf: buf} }

// Reader reads data.
func Reader(data []byte) Codec { return Codec{buf: data, reading: true} }

// Hasher is a writer that keeps only a hash of the values, and so allocates nothing.
func Hasher() Codec { return Codec{hashing: true} }

// Sum is a hasher's result.
func (c *Codec) Sum() uint32 {
	c.mix(0)
	return uint32(c.hash >> 32)
}

// mix is one-to-one in the hash so far, so no single wrong value goes unseen
// until Sum drops half the bits.
func (c *Codec) mix(v uint32) {
	c.hash = (bits.RotateLeft64(c.hash, 29) ^ uint64(v) + 1) * 0x9e3779b97f4a7c15
}

// Reading tells the direction.
func (c *Codec) Reading() bool { return c.reading }

// Bytes is all that a writer has written, or all that a reader has left.
func (c *Codec) Bytes() []byte { return c.buf }

// Check fails a reader unless ok.
func (c *Codec) Check(ok bool) {
	if !ok {
		c.fail(errRange)
	}
}

// Close gives a reader's first error. Unread bytes are one.
func (c *Codec) Close() error {
	if len(c.buf) > 0 {
		c.fail(errTrailing)
	}
	return c.err
}

func (c *Codec) fail(err error) {
	if c.reading && c.err == nil {
		c.err, c.buf = err, nil
	}
}

func (c *Codec) uvarint() uint64 {
	v, n := binary.Uvarint(c.buf)
	if n <= 0 {
		c.fail(errShort)
		return 0
	}
	c.buf = c.buf[n:]
	return v
}

type unsigned interface{ ~uint8 | ~uint16 | ~uint32 }

// Max codes a varint of at most limit.
func Max[T unsigned](c *Codec, v *T, limit T) {
	if c.hashing {
		c.mix(uint32(*v))
		return
	}
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, uint64(*v))
		return
	}
	n := c.uvarint()
	if n > uint64(limit) {
		c.fail(errRange)
		n = 0
	}
	*v = T(n)
}

// Uint codes a varint of any value that T holds.
func Uint[T unsigned](c *Codec, v *T) { Max(c, v, ^T(0)) }

// Int codes a zigzag varint.
func Int[T ~int8 | ~int16 | ~int32](c *Codec, v *T) {
	n := int32(*v)
	zigzag := uint32(n<<1) ^ uint32(n>>31)
	Max(c, &zigzag, math.MaxUint32)
	if c.reading {
		n = int32(zigzag>>1) ^ -int32(zigzag&1)
		*v = T(n)
		c.Check(int32(*v) == n)
	}
}

// Byte codes exactly one byte.
func Byte[T ~uint8](c *Codec, v *T) {
	b := [1]byte{byte(*v)}
	c.Raw(b[:])
	if c.reading {
		*v = T(b[0])
	}
}

// Word codes exactly two bytes, high first: shorter than a varint for values
// that use their whole range.
func Word[T ~uint16](c *Codec, v *T) {
	b := [2]byte{byte(*v >> 8), byte(*v)}
	c.Raw(b[:])
	if c.reading {
		*v = T(b[0])<<8 | T(b[1])
	}
}

// Bool codes one byte, 0 or 1.
func (c *Codec) Bool(v *bool) {
	var n uint8
	if *v {
		n = 1
	}
	Max(c, &n, 1)
	if c.reading {
		*v = n == 1
	}
}

// Raw codes exactly len(b) bytes.
func (c *Codec) Raw(b []byte) {
	switch {
	case c.hashing:
		for _, v := range b {
			c.mix(uint32(v))
		}
	case !c.reading:
		c.buf = append(c.buf, b...)
	case len(c.buf) < len(b):
		c.fail(errShort)
		clear(b)
	default:
		c.buf = c.buf[copy(b, c.buf):]
	}
}

// Len codes the length of a list of at most limit items, and has a reader make
// the list. Every item takes a byte at least, which bounds the memory that a false length can take.
func Len[T any](c *Codec, list *[]T, limit uint32) {
	n := uint32(len(*list))
	Max(c, &n, limit)
	if !c.reading {
		return
	}
	*list = nil
	if int(n) > len(c.buf) {
		c.fail(errShort)
	} else if n > 0 {
		*list = make([]T, n)
	}
}

// Blob codes a length and at most limit bytes.
func (c *Codec) Blob(b *[]byte, limit uint32) {
	Len(c, b, limit)
	c.Raw(*b)
}

// String codes a length and at most limit bytes.
func (c *Codec) String(s *string, limit uint32) {
	b := []byte(*s)
	c.Blob(&b, limit)
	if c.reading {
		*s = string(b)
	}
}
