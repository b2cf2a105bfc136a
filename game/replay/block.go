package replay

import (
	"slices"
	"unicode/utf8"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/internal/codec"
	"github.com/shunt/shunt/game/room"
)

const (
	// sampleTicks is the most ticks from one saved state to the next.
	sampleTicks game.Tick = 3
	// A block needs nothing before it, so it is what seeking starts from and what a crash loses.
	blockSeconds           = 4
	blockTicks   game.Tick = blockSeconds * game.Second
	// maxEvents is the most events between two states: more than the rules can make.
	maxEvents = 128
	maxID     = 40 // bytes
)

// frame is a saved state, and what led up to it.
type frame struct {
	// ticks since the frame before. A block's first has 0, and repeats the last of the block before.
	ticks  game.Tick
	setup  *setup // shared by frames until it changes
	row    row    // at stored precision
	events []frameEvent
}

// frameEvent is an event, some ticks before its frame.
type frameEvent struct {
	game.Event
	ago game.Tick
}

// setup is what seldom changes: the rules and who plays.
type setup struct {
	rules game.Rules // Arena is the one in use, and Custom is not set
	// arena is the Map.Binary of the arena in use, built in or custom. Version 1 has none.
	arena   string
	custom  bool
	drivers [game.Seats]driver
}

type driver struct {
	name   string
	colour room.Colour
	bot    room.Skill
}

func setupOf(state *room.State) (s setup) {
	s.rules = state.World.Rules
	s.rules.Arena, s.rules.Custom, s.rules.Tour = state.World.Match.Arena, nil, false
	s.custom = state.World.Rules.Custom != nil
	for i := range s.drivers {
		d := &state.Drivers[i]
		s.drivers[i] = driver{d.Name, d.Colour, d.Bot}
	}
	return s
}

// blockCoder writes or reads the frames of one block. It keeps what it needs to
// predict each number, and stores only the errors.
type blockCoder struct {
	codec.Codec
	old       bool // the file is of version 1
	setup     *setup
	last      row
	change    row       // from the frame before last to last
	lastTicks game.Tick // that the change took
	// newer is set on reading a name that this version does not know.
	newer bool
}

func (c *blockCoder) frame(f *frame) {
	first := c.setup == nil
	codec.Max(&c.Codec, &f.ticks, sampleTicks)
	c.Check(first == (f.ticks == 0))

	changed := f.setup != c.setup
	if c.Bool(&changed); changed || first {
		if c.Check(changed); c.Reading() {
			f.setup = new(setup)
		}
		c.setup = f.setup
		c.codeSetup(c.setup)
	}
	f.setup = c.setup

	c.codeRow(&f.row, f.ticks)
	codec.Len(&c.Codec, &f.events, maxEvents)
	known := f.events[:0]
	for _, m := range f.events {
		if codec.Max(&c.Codec, &m.ago, max(f.ticks, 1)-1); c.event(&m.Event) && c.Reading() {
			known = append(known, m)
		}
	}
	if c.Reading() {
		f.events = known
	}
}

// predict is a channel's next number, some ticks on.
func (c *blockCoder) predict(i int, ticks game.Tick) int32 {
	if c.change[i] == 0 || c.lastTicks == 0 {
		return c.last[i]
	}
	return schema[i].wrap(c.last[i] + c.change[i]*int32(ticks)/int32(c.lastTicks))
}

// codeRow codes each wrong prediction as how many channels on from the last it is,
// and the error. A distance of 0 ends the list.
func (c *blockCoder) codeRow(r *row, ticks game.Tick) {
	var step uint32
	var residual int32
	if c.Reading() {
		for i := range r {
			r[i] = c.predict(i, ticks)
		}
		for at := -1; ; {
			if codec.Max(&c.Codec, &step, uint32(channels-1-at)); step == 0 {
				break
			}
			at += int(step)
			c.Check(!c.old || at < version1Channels)
			codec.Int(&c.Codec, &residual)
			r[at] = schema[at].wrap(r[at] + residual)
		}
	} else {
		at := -1
		for i := range r {
			if guess := c.predict(i, ticks); guess != r[i] {
				step, residual, at = uint32(i-at), schema[i].delta(guess, r[i]), i
				codec.Uint(&c.Codec, &step)
				codec.Int(&c.Codec, &residual)
			}
		}
		codec.Uint(&c.Codec, new(uint32))
	}
	for i, v := range r {
		if c.change[i] = 0; v == c.last[i] {
			continue
		}
		ch := &schema[i]
		c.Check(v >= ch.lo>>ch.shift && v <= ch.hi>>ch.shift)
		// A jump says nothing of what comes next.
		if gap := ch.delta(c.last[i], v); ch.extrapolate && max(gap, -gap) <= min(ch.maxStep, 4*metre)>>ch.shift {
			c.change[i] = gap
		}
	}
	c.last, c.lastTicks = *r, ticks
}

type choice interface{ About() game.About }

// codeChoice codes one of the host's choices by its ID, and reports whether a reader knows it.
func codeChoice[T choice](c *blockCoder, v *T, known []T) bool {
	var id string
	if !c.Reading() {
		id = (*v).About().ID
	}
	c.String(&id, maxID)
	i := slices.IndexFunc(known, func(k T) bool { return k.About().ID == id })
	if c.Reading() {
		*v = known[max(i, 0)]
	}
	return i >= 0
}

// codeSetup names things by ID, so that a new arena or mutator needs no new
// format. A reader can show an arena or do without a mutator that it does not know.
func (c *blockCoder) codeSetup(s *setup) {
	r := &s.rules
	modeKnown := codeChoice(c, &r.Mode, game.Modes())
	c.newer = !codeChoice(c, &r.Ruleset, r.Mode.Rulesets()) || !modeKnown || c.newer
	codeChoice(c, &r.Arena, r.Mode.Arenas())
	mutators := slices.DeleteFunc(r.Mode.Mutators(), func(m game.Mutator) bool { return !r.Mutators.Has(m) })
	codec.Len(&c.Codec, &mutators, 64)
	for _, m := range mutators {
		if codeChoice(c, &m, r.Mode.Mutators()) && c.Reading() {
			r.Mutators = r.Mutators.With(m, true)
		}
	}
	codec.Uint(&c.Codec, &r.Round)
	codec.Uint(&c.Codec, &r.Rounds)
	for i := range s.drivers {
		d := &s.drivers[i]
		if c.String(&d.name, room.MaxName*utf8.UTFMax); c.Reading() {
			d.name = room.CleanText(d.name, room.MaxName)
		}
		codec.Max(&c.Codec, &d.colour, room.Colours-1)
		codec.Max(&c.Codec, &d.bot, room.Hard)
	}
	if c.old {
		return
	}
	c.Bool(&s.custom)
	if c.String(&s.arena, arena.MaxBinary); c.Reading() && s.arena != "" {
		var d arena.Document
		c.Check(d.UnmarshalBinary([]byte(s.arena)) == nil && (d.Game == r.Mode.String() || c.newer))
	}
}

// eventKinds numbers the kinds of event. Those from firstSeated on are always about a seat.
// A new kind goes at the end, where an older reader passes over it.
var eventKinds = []game.EventKind{
	game.Beep, game.Go, game.SuddenDeath, game.RoundEnd, game.MatchEnd, game.Bump, game.Bounce, game.Goal,
	game.Hit, game.Kick, game.Gust, game.Spawn, game.Collect, game.Pass, game.Out, game.FlagPoint,
	game.FirePort, game.FireStarboard, game.Struck,
}

const firstSeated = 8

// codeEnum codes a value by its place in a list. A reader takes a place beyond the
// end, from a later release, as the first value.
func codeEnum[T comparable](c *blockCoder, v *T, list []T) (place int, known bool) {
	i := uint8(max(slices.Index(list, *v), 0))
	codec.Uint(&c.Codec, &i)
	if known = int(i) < len(list); !known {
		i = 0
	}
	if c.Reading() {
		*v = list[i]
	}
	return int(i), known
}

func (c *blockCoder) event(ev *game.Event) (known bool) {
	kind, known := codeEnum(c, &ev.Kind, eventKinds)
	codec.Max(&c.Codec, &ev.Seat, game.NoSeat)
	c.Check(kind < firstSeated || ev.Seat != game.NoSeat)
	codec.Max(&c.Codec, &ev.Other, game.NoSeat)
	codeEnum(c, &ev.Cause, causes)
	codec.Max(&c.Codec, &ev.Team, 1)
	c.coarse(&ev.Pos.X, 13)
	c.coarse(&ev.Pos.Y, 13)
	c.coarse(&ev.Force, 10)
	return known
}

// coarse codes a number, of at most 500, without its low bits.
func (c *blockCoder) coarse(v *fixed.Num, shift uint8) {
	limit := position.hi >> shift
	n := min(max(int32(*v)>>shift, -limit), limit)
	codec.Int(&c.Codec, &n)
	if c.Check(n >= -limit && n <= limit); c.Reading() {
		*v = fixed.Num(n << shift)
	}
}

// decode reads a block's frames, into frames if it has room.
func decode(block []byte, old bool, frames []frame) ([]frame, error) {
	c := &blockCoder{Codec: codec.Reader(block), old: old}
	var ticks game.Tick
	for frames = frames[:0]; len(c.Bytes()) > 0 && ticks < blockTicks; {
		frames = append(frames, frame{})
		c.frame(&frames[len(frames)-1])
		ticks += frames[len(frames)-1].ticks
	}
	switch {
	case c.Close() != nil || len(frames) == 0:
		return nil, errDamaged
	case c.newer:
		return nil, errNewer
	}
	return frames, nil
}
