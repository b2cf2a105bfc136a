package replay

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
	"github.com/shunt/shunt/game/room"
)

// encoder turns a room's ticks into blocks. It does no I/O and no compression,
// so it is cheap enough for the goroutine that runs the game.
type encoder struct {
	blockCoder
	frame frame
	// pending says that frame holds a state that is not yet in the block.
	pending bool
	world   game.World
	setup   setup
	// ticks is how long the open block lasts.
	ticks game.Tick
}

// add takes a tick, and gives a block if that completes one. Ticks that were
// skipped, as in a change of host, take no time in the replay, and nor do pauses.
func (e *encoder) add(state *room.State) (block []byte) {
	f := &e.frame
	if state.World.Pause != 0 && f.setup != nil {
		return nil
	}
	file := e.setup.arena
	if m := state.World.Layout.Map(); m != e.world.Layout.Map() {
		file = string(m.Binary())
	}
	e.world, e.setup, e.pending = state.World, setupOf(state), true
	e.setup.arena = file
	if f.setup != nil {
		f.ticks++
	}
	for i := range f.events {
		f.events[i].ago++
	}
	// An outcome gets a state of its own, so that the scores beside it are exact.
	due := f.setup == nil || f.ticks == sampleTicks
	for _, ev := range state.World.Events.All() {
		if len(f.events) < maxEvents && slices.Contains(eventKinds, ev.Kind) {
			f.events = append(f.events, frameEvent{Event: ev})
		}
		due = due || isMark(ev.Kind)
	}
	if due {
		e.save()
	}
	// Each change of the setup repeats the arena, so a large one can fill a block before its time.
	if e.ticks < blockTicks && len(e.Bytes()) < maxBlock*3/4 {
		return nil
	}
	block = e.Bytes()
	e.blockCoder, e.ticks = blockCoder{Codec: codec.Writer(make([]byte, 0, len(block)))}, 0
	e.blockCoder.frame(f)
	return block
}

// save puts the latest tick in the open block.
func (e *encoder) save() {
	f := &e.frame
	if f.setup == nil || *f.setup != e.setup {
		f.setup = new(e.setup)
	}
	(&rowCopier{row: &f.row}).world(&e.world)
	for i, v := range f.row {
		if v != 0 {
			f.row[i] = schema[i].round(v)
		}
	}
	e.blockCoder.frame(f)
	e.ticks, e.pending = e.ticks+f.ticks, false
	f.ticks, f.events = 0, f.events[:0]
}

// open is the open block with all that has been added, or nil if nothing has.
// It works on a copy, so more can be added afterwards.
func (e *encoder) open() []byte {
	last := *e
	last.Codec = codec.Writer(slices.Clone(e.Bytes()))
	if last.pending {
		last.save()
	}
	return last.Bytes()
}
