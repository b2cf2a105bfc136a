package wire

import (
	"fmt"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
	"github.com/shunt/shunt/game/room"
)

// MaxLead is the most ticks ahead that a host logs an input.
const MaxLead = game.Second

const (
	chunkSize = 1024
	// maxChunks is for what two signals can hand over, and for the custom arenas.
	maxChunks = 31 + room.MaxArenaBytes/chunkSize + 1
	// maxCheckpoint is the most bytes in an encoded checkpoint. The fullest room fits.
	maxCheckpoint = chunkSize * maxChunks
)

// Checkpoint is everything needed to follow a host's log from Next on.
type Checkpoint struct {
	State  room.State
	Next   Seq
	Future []room.Entry // the entries before Next that are for later ticks
}

func (p *Checkpoint) code(c *codec.Codec) {
	p.State.Code(c)
	c.Check(p.State.World.Tick <= lastTick)
	codec.Uint(c, &p.Next)
	codeEntries(c, &p.Future, p.State.World.Tick, game.Seats*uint32(MaxLead+1))
}

// Encode gives the checkpoint's bytes.
func (p *Checkpoint) Encode() []byte {
	c := codec.Writer(nil)
	p.code(&c)
	return c.Bytes()
}

// DecodeCheckpoint reads a checkpoint from another machine.
func DecodeCheckpoint(data []byte) (*Checkpoint, error) {
	if len(data) > maxCheckpoint {
		return nil, fmt.Errorf("checkpoint of %d bytes is over the limit of %d", len(data), maxCheckpoint)
	}
	c, p := codec.Reader(data), new(Checkpoint)
	p.code(&c)
	if err := c.Close(); err != nil {
		return nil, fmt.Errorf("bad checkpoint: %w", err)
	}
	return p, nil
}

// Generation numbers the checkpoints of one stream. It wraps.
type Generation uint8

// After reports whether g is the newer.
func (g Generation) After(other Generation) bool { return int8(g-other) > 0 }

// Chunk is one piece of a checkpoint.
type Chunk struct {
	Generation Generation
	Timing
	Index, Last uint8
	Data        []byte
}

func (*Chunk) kind() kind { return kindChunk }

func (k *Chunk) code(c *codec.Codec) {
	codec.Byte(c, &k.Generation)
	k.Timing.code(c)
	codec.Max(c, &k.Last, maxChunks-1)
	codec.Max(c, &k.Index, k.Last)
	c.Blob(&k.Data, chunkSize)
	c.Check(len(k.Data) > 0)
}

// Split cuts a checkpoint into chunks that each fit a packet.
func (p *Checkpoint) Split(g Generation) []Chunk {
	data := p.Encode()
	var chunks []Chunk
	for piece := range slices.Chunk(data, chunkSize) {
		chunks = append(chunks, Chunk{Generation: g, Index: uint8(len(chunks)), Last: uint8((len(data) - 1) / chunkSize), Data: piece})
	}
	return chunks
}

// Assembly puts a checkpoint together from chunks that come in any order and any
// number of times. A newer generation replaces an unfinished one. The zero value is ready.
type Assembly struct {
	generation Generation
	pieces     [][]byte
}

// Add gives the checkpoint once it is whole, and until then nil.
func (a *Assembly) Add(k *Chunk) (*Checkpoint, error) {
	if a.pieces == nil || k.Generation.After(a.generation) {
		a.generation, a.pieces = k.Generation, make([][]byte, int(k.Last)+1)
	}
	if k.Generation != a.generation || int(k.Last)+1 != len(a.pieces) {
		return nil, nil
	}
	a.pieces[k.Index] = k.Data
	if slices.ContainsFunc(a.pieces, func(piece []byte) bool { return piece == nil }) {
		return nil, nil
	}
	data := slices.Concat(a.pieces...)
	a.pieces = nil
	return DecodeCheckpoint(data)
}
