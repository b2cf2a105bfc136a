//go:build !js

package bundle

import (
	"encoding/binary"
	"errors"
	"slices"
)

const (
	wasmHeader  = 8 // bytes before the first section
	dataSection = 11
	// A segment starts with a 0 for the first memory, and then its address between these instructions.
	opConstant, opEnd = 0x41, 0x0b
	// maxNumber bounds each size and address, at several times the largest that the client has.
	maxNumber = 1 << 26
)

var errLayout = errors.New("the client is not laid out as Go's linker was known to; build it with the Go that go.mod names")

// joinData returns a WebAssembly program with all its data in one segment. Go's linker cuts
// the data at runs of zeros, into 100,000 segments, whose addresses compress far worse than zeros do.
func joinData(program []byte) ([]byte, error) {
	for at := wasmHeader; at < len(program); {
		section, rest, ok := cutSized(program[at+1:])
		if !ok {
			break
		}
		if program[at] == dataSection {
			memory, ok := initialMemory(section)
			if !ok {
				break
			}
			joined := appendSized([]byte{1, 0, opConstant, 0, opEnd}, memory) // one segment, at address 0
			return slices.Concat(program[:at+1], appendSized(nil, joined), rest), nil
		}
		at = len(program) - len(rest)
	}
	return nil, errLayout
}

// initialMemory is what a data section puts in memory.
func initialMemory(section []byte) (memory []byte, ok bool) {
	count, rest, ok := cutNumber(section)
	for ; ok && count > 0; count-- {
		if len(rest) < 2 || rest[0] != 0 || rest[1] != opConstant {
			return nil, false
		}
		var address int
		var data []byte
		// An address is signed, but Go's are positive, and those read the same.
		if address, rest, ok = cutNumber(rest[2:]); !ok || len(rest) == 0 || rest[0] != opEnd {
			return nil, false
		}
		data, rest, ok = cutSized(rest[1:])
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	return memory, ok && len(rest) == 0
}

func cutNumber(b []byte) (n int, rest []byte, ok bool) {
	value, size := binary.Uvarint(b)
	if size <= 0 || value > maxNumber {
		return 0, nil, false
	}
	return int(value), b[size:], true
}

// cutSized splits off bytes that follow their length.
func cutSized(b []byte) (sized, rest []byte, ok bool) {
	n, rest, ok := cutNumber(b)
	if !ok || n > len(rest) {
		return nil, nil, false
	}
	return rest[:n], rest[n:], true
}

func appendSized(b, sized []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(sized))), sized...)
}
