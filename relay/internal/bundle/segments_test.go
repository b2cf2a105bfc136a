//go:build !js

package bundle

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// withData is a program that has a section before its data, and one after.
func withData(section []byte) []byte {
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00\x05\x03\x01\x00\x01"), appendSized([]byte{dataSection}, section), []byte("\x00\x02\x01x"))
}

func TestJoinedDataFillsMemoryAsItsSegmentsDid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var memory [1100]byte
		segments, end := rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 1, 100), 0, 9).Draw(t, "segments"), 0
		section := []byte{byte(len(segments))}
		for _, data := range segments {
			address := rapid.IntRange(0, 1000).Draw(t, "address")
			end = max(end, address+copy(memory[address:], data))
			section = appendSized(append(binary.AppendUvarint(append(section, 0, opConstant), uint64(address)), opEnd), data)
		}
		got, err := joinData(withData(section))
		if want := withData(appendSized([]byte("\x01\x00\x41\x00\x0b"), memory[:end])); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %x (%v), want %x", got, err, want)
		}
		if _, err := joinData(withData(section[:len(section)-1])); err == nil {
			t.Fatal("data that is cut short was accepted")
		}
	})
}

func FuzzJoinData(f *testing.F) {
	f.Add(withData([]byte("\x02\x00\x41\x03\x0b\x01a\x00\x41\x10\x0b\x02bc")))
	f.Fuzz(func(t *testing.T, program []byte) {
		if once, err := joinData(program); err == nil && len(once) < maxNumber {
			if twice, err := joinData(once); err != nil || !bytes.Equal(once, twice) {
				t.Fatalf("joining again changes the program (%v)", err)
			}
		}
	})
}
