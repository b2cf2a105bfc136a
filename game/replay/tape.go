package replay

import (
	"slices"
	"sync"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// maxTape is the bytes that a tape holds: over half an hour in a full room.
// Beyond it the start of the match is dropped.
const maxTape = 16 << 20

// Tape keeps the latest match in memory. The zero value is ready, and it is safe
// for concurrent use: the lock is never held to compress.
type Tape struct {
	mu      sync.Mutex
	matches Matches
	encoder *encoder
	blocks  [][]byte
	size    int
}

// Add records a confirmed tick.
func (t *Tape) Add(state *room.State) {
	t.mu.Lock()
	defer t.mu.Unlock()
	on, fresh := t.matches.Follow(&state.World)
	if fresh {
		t.encoder, t.blocks, t.size = new(encoder), nil, 0
	}
	if !on {
		return
	}
	if block := t.encoder.add(state); block != nil {
		t.blocks, t.size = append(t.blocks, block), t.size+len(block)
	}
	for t.size > maxTape || len(t.blocks) >= maxBlocks {
		t.size -= len(t.blocks[0])
		t.blocks = slices.Delete(t.blocks, 0, 1)
	}
}

// Empty reports whether no match has been seen yet.
func (t *Tape) Empty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.encoder == nil
}

// File is the latest match so far, as a replay file.
func (t *Tape) File() []byte { return t.Last(maxBlocks * blockTicks) }

// Last is a replay file of at least the last so many ticks of the latest match.
func (t *Tape) Last(ticks game.Tick) []byte {
	t.mu.Lock()
	blocks := slices.Clone(t.blocks[max(len(t.blocks)-int(ticks/blockTicks)-1, 0):])
	if t.encoder != nil {
		blocks = append(blocks, t.encoder.open())
	}
	t.mu.Unlock()
	var p compressor
	file := header()
	for _, block := range blocks {
		file = p.appendBlock(file, block)
	}
	return appendChunk(file, nil)
}
