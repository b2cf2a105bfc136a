// Package replay records play and plays it back. A replay holds saved states
// and events, never inputs to be stepped again, so it still opens after the
// physics is retuned. docs/replays.md describes the format.
package replay

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

// extension ends a replay file's name.
const extension = ".shunt"

// The header is magic, then version in two bytes. The line ends in the magic
// catch a file that was transferred as text.
const (
	magic      = "\x89SHUNT\r\n"
	version    = 2
	headerSize = len(magic) + 2
)

// The limits of a file. A day's play in a full room is over both, an evening's far under.
const (
	// MaxSize is the most bytes in a file.
	MaxSize = 64 << 20
	// maxBlocks is twelve hours' worth.
	maxBlocks = 12 * 60 * 60 / blockSeconds
	// maxBlock is the most bytes in a block, packed or not.
	maxBlock = 512 << 10
)

// What can be wrong with a file.
var (
	errNotReplay = errors.New("this is not a Shunt replay")
	errNewer     = errors.New("this replay was made by a newer version of Shunt; update to watch it")
	errDamaged   = errors.New("this replay is damaged")
	errEmpty     = errors.New("this replay ends before any play")
	errTooLarge  = fmt.Errorf("a replay holds at most %d MB and %d hours", MaxSize>>20, maxBlocks*blockSeconds/3600)
)

func header() []byte { return binary.BigEndian.AppendUint16([]byte(magic), version) }

// checkHeader takes the start of a file, or all of it.
func checkHeader(data []byte) error {
	switch {
	case len(data) == 0 || !bytes.HasPrefix([]byte(magic), data[:min(len(data), len(magic))]):
		return errNotReplay
	case len(data) < headerSize:
		return errEmpty
	}
	switch v := binary.BigEndian.Uint16(data[len(magic):]); {
	case v > version:
		return errNewer
	case v == 0:
		return errDamaged
	}
	return nil
}

// appendChecked appends data and its checksum.
func appendChecked(out, data []byte) []byte {
	return binary.BigEndian.AppendUint32(append(out, data...), crc32.ChecksumIEEE(data))
}

// appendChunk appends a length and that many bytes, each with a checksum, so
// that a damaged length is not taken for a file cut short. An empty chunk ends a file.
func appendChunk(out, data []byte) []byte {
	return appendChecked(appendChecked(out, binary.BigEndian.AppendUint32(nil, uint32(len(data)))), data)
}

// nextChunk gives io.ErrUnexpectedEOF if the file stops before the chunk does.
func nextChunk(file []byte) (data, rest []byte, err error) {
	checked := func(n int) ([]byte, error) {
		if len(file) < n+crc32.Size {
			return nil, io.ErrUnexpectedEOF
		}
		part, sum := file[:n], file[n:n+crc32.Size]
		if binary.BigEndian.Uint32(sum) == crc32.ChecksumIEEE(part) {
			file = file[n+crc32.Size:]
			return part, nil
		}
		// After a power cut, a file system may give zeros for what it had yet to write.
		if !slices.ContainsFunc(file[n:], func(b byte) bool { return b != 0 }) {
			return nil, io.ErrUnexpectedEOF
		}
		return nil, errDamaged
	}
	length, err := checked(4)
	if err != nil {
		return nil, nil, err
	}
	n := binary.BigEndian.Uint32(length)
	if n > maxBlock {
		return nil, nil, errDamaged
	}
	data, err = checked(int(n))
	return data, file, err
}

// compressor compresses blocks. It is large, and worth keeping.
type compressor struct {
	flate *flate.Writer
	buf   bytes.Buffer
}

// appendBlock appends a block as a chunk.
func (p *compressor) appendBlock(out, block []byte) []byte {
	p.buf.Reset()
	if p.flate == nil {
		p.flate, _ = flate.NewWriter(&p.buf, flate.DefaultCompression) // fails only for a bad level
	}
	p.flate.Reset(&p.buf)
	_, _ = p.flate.Write(block) // a bytes.Buffer takes everything
	_ = p.flate.Close()
	return appendChunk(out, p.buf.Bytes())
}

// decompressor undoes a compressor.
type decompressor struct {
	flate io.Reader
	buf   bytes.Buffer
}

// decompress gives a block, which is valid until the next call.
func (u *decompressor) decompress(chunk []byte) ([]byte, error) {
	if reused, ok := u.flate.(flate.Resetter); !ok || reused.Reset(bytes.NewReader(chunk), nil) != nil {
		u.flate = flate.NewReader(bytes.NewReader(chunk))
	}
	u.buf.Reset()
	if n, err := u.buf.ReadFrom(io.LimitReader(u.flate, maxBlock+1)); err != nil || n > maxBlock {
		return nil, errDamaged
	}
	return u.buf.Bytes(), nil
}
