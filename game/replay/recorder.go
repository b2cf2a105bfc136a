package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/shunt/shunt/game/room"
)

// maxQueued is the blocks that wait for a slow disk: four minutes of play. More are dropped.
const maxQueued = 60

// Recorder writes a replay as it is played. Its methods are for one goroutine at a time.
type Recorder struct {
	encoder encoder
	blocks  chan []byte
	dropped int
	done    chan error
}

// NewRecorder starts a replay on what open gives. Opening, compressing and
// writing are done by a goroutine of its own, which ends with Close.
func NewRecorder(open func() (io.WriteCloser, error)) *Recorder {
	r := &Recorder{blocks: make(chan []byte, maxQueued+1), done: make(chan error, 1)}
	go func() {
		w, err := open()
		if err == nil {
			err = errors.Join(write(w, r.blocks), w.Close())
		}
		r.done <- err
	}()
	return r
}

// Add records a confirmed tick. It never waits.
func (r *Recorder) Add(state *room.State) {
	switch block := r.encoder.add(state); {
	case block == nil:
	case len(r.blocks) < maxQueued: // the last place is for Close
		r.blocks <- block
	default:
		r.dropped++
	}
}

// Close finishes the file, and says if any of the play is not in it.
func (r *Recorder) Close() error {
	if block := r.encoder.open(); block != nil {
		r.blocks <- block
	}
	close(r.blocks)
	err := <-r.done
	if err == nil && r.dropped > 0 {
		err = fmt.Errorf("%d seconds were left out, because the disk could not keep up", r.dropped*blockSeconds)
	}
	return err
}

// write writes each block as it comes, so that a crash loses only the open one.
func write(w io.Writer, blocks <-chan []byte) error {
	var p compressor
	end := appendChunk(nil, nil)
	size, count, full := headerSize+len(end), 0, false
	if _, err := w.Write(header()); err != nil {
		return err
	}
	for block := range blocks {
		chunk := p.appendBlock(nil, block)
		if size, count = size+len(chunk), count+1; size > MaxSize || count > maxBlocks {
			full = true
			break
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	_, err := w.Write(end)
	if err == nil && full {
		err = fmt.Errorf("recording stopped early: %w", errTooLarge)
	}
	return err
}
