package replay

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// maxMarks bounds a replay's list of marks. Later ones play, but are not listed.
const maxMarks = 100_000

// Time is a point in a replay: ticks from its start, and parts of one.
type Time float64

// Mark is an event worth finding again: a knockout or goal in a round, or a round's end.
type Mark struct {
	game.Event
	At Time
}

func isMark(kind game.EventKind) bool {
	return kind == game.Out || kind == game.Goal || kind == game.RoundEnd
}

// Replay is a file that has been checked from end to end. It stays compressed,
// and is unpacked a block at a time. It is for one goroutine at a time.
type Replay struct {
	Length Time
	// Start is where the first match begins, or 0 if none does.
	Start   Time
	started bool
	// Cut says that the file stops short, as after a crash.
	Cut   bool
	Marks []Mark

	old bool // the file is of version 1
	// arena is the one that was shown last.
	arena *game.Map

	blocks       []block
	decompressor decompressor
	// frames holds block number loaded, and times when each is.
	loaded int
	frames []frame
	times  []Time
	// result is that of the round which ended at resultAt.
	result   *room.Result
	resultAt Time
}

type block struct {
	chunk []byte
	start Time
}

// Open reads a replay file.
func Open(path string) (*Replay, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// The start is looked at first, so that no other kind of file is read to its end.
	start, err := io.ReadAll(io.LimitReader(f, int64(headerSize)))
	if err = cmp.Or(err, checkHeader(start)); err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err == nil && info.Size() > MaxSize {
		return nil, errTooLarge
	}
	rest, err := io.ReadAll(io.LimitReader(f, MaxSize))
	if err != nil {
		return nil, err
	}
	return Parse(append(start, rest...))
}

// Parse checks a replay file's bytes, and keeps them.
func Parse(file []byte) (*Replay, error) {
	if err := checkHeader(file); err != nil {
		return nil, err
	}
	if len(file) > MaxSize {
		return nil, errTooLarge
	}
	r := &Replay{old: binary.BigEndian.Uint16(file[len(magic):]) == 1}
	for file = file[headerSize:]; ; {
		chunk, rest, err := nextChunk(file)
		r.Cut = errors.Is(err, io.ErrUnexpectedEOF)
		if r.Cut || err == nil && len(chunk) == 0 && len(rest) == 0 {
			break
		}
		if err == nil {
			err = r.index(chunk)
		}
		if errors.Is(err, errDamaged) {
			return nil, fmt.Errorf("%w, %v into the play", err, game.Tick(r.Length).Duration().Truncate(time.Second))
		} else if err != nil {
			return nil, err
		}
		file = rest
	}
	if len(r.blocks) == 0 {
		return nil, errEmpty
	}
	return r, nil
}

// Clone returns a copy for another goroutine.
func (r *Replay) Clone() *Replay {
	return &Replay{Length: r.Length, Start: r.Start, Cut: r.Cut, Marks: r.Marks, old: r.old, blocks: r.blocks, loaded: -1}
}

// index checks a block, and adds it to the end.
func (r *Replay) index(chunk []byte) error {
	if len(r.blocks) == maxBlocks {
		return errTooLarge
	}
	r.blocks = append(r.blocks, block{chunk, r.Length})
	if err := r.load(len(r.blocks) - 1); err != nil {
		return err
	}
	for i := range r.frames {
		f := &r.frames[i]
		if !r.started && phases[f.row[0]] != game.Lobby {
			r.Start, r.started = r.times[i], true
		}
		// The knockout that ends a round leaves it no longer being played.
		counts := phases[f.row[0]] == game.Playing || slices.ContainsFunc(f.events, func(m frameEvent) bool { return m.Kind == game.RoundEnd })
		for _, m := range f.events {
			if counts && isMark(m.Kind) && len(r.Marks) < maxMarks {
				r.Marks = append(r.Marks, Mark{m.Event, r.times[i] - Time(m.ago)})
			}
		}
	}
	r.Length = r.times[len(r.times)-1]
	return nil
}

func (r *Replay) load(i int) error {
	raw, err := r.decompressor.decompress(r.blocks[i].chunk)
	if err != nil {
		return err
	}
	if r.frames, err = decode(raw, r.old, r.frames); err != nil {
		return err
	}
	r.loaded, r.times = i, r.times[:0]
	at := r.blocks[i].start
	for f := range r.frames {
		at += Time(r.frames[f].ticks)
		r.times = append(r.times, at)
	}
	return nil
}

// seek loads the last block that starts at or before a time.
func (r *Replay) seek(at Time) {
	after, _ := slices.BinarySearchFunc(r.blocks, at, func(b block, at Time) int {
		return cmp.Or(cmp.Compare(b.start, at), -1)
	})
	if i := max(after-1, 0); i != r.loaded {
		_ = r.load(i) // Parse has loaded it once already
	}
}

// At sets state to the room at a time, between the saved states on either side.
// It has what drawing and scoring need, and must not be stepped.
func (r *Replay) At(at Time, state *room.State) {
	at = min(max(at, 0), r.Length)
	if r.restore(at, state); state.World.Match.Phase >= game.Scoreboard {
		state.LastRound = r.lastRound(at, &state.World.Match)
	}
}

// lastRound is the result of the round that m is past, as it was when the round
// ended. It is nil if the recording missed that moment.
func (r *Replay) lastRound(at Time, m *game.Match) *room.Result {
	earliest := at - Time(m.Since+sampleTicks)
	if m.Phase == game.Podium {
		earliest -= Time(game.ScoreboardTicks)
	}
	first, _ := slices.BinarySearchFunc(r.Marks, earliest, func(mark Mark, at Time) int { return cmp.Compare(mark.At, at) })
	for _, mark := range r.Marks[first:] {
		if mark.At > at {
			break
		}
		if mark.Kind != game.RoundEnd {
			continue
		}
		if r.result == nil || r.resultAt != mark.At {
			var then room.State
			r.restore(mark.At, &then)
			r.result, r.resultAt = then.Result(), mark.At
		}
		return r.result
	}
	return nil
}

// restore sets state to the saved world and drivers at a time within the replay.
func (r *Replay) restore(at Time, state *room.State) {
	r.seek(at)
	next, exact := slices.BinarySearch(r.times, at)
	from, to := &r.frames[next], &r.frames[next]
	var part float64
	if !exact {
		from = &r.frames[next-1]
		part = float64(at-r.times[next-1]) / float64(to.ticks)
	}
	var now row
	for i := range now {
		ch := &schema[i]
		now[i] = from.row[i] << ch.shift
		gap := ch.delta(from.row[i], to.row[i]) << ch.shift
		if gap != 0 && max(gap, -gap) <= ch.maxStep && from.row[ch.life] == to.row[ch.life] {
			now[i] += int32(float64(gap) * part)
		}
	}
	*state = room.State{Roster: room.Roster{Host: room.NoMember}}
	w := &state.World
	w.Tick, w.Rules, w.Match.Arena = game.Tick(at), from.setup.rules, from.setup.rules.Arena
	m := r.arenaOf(from.setup)
	w.Layout = cmp.Or(m, w.Rules.Map()).Preview()
	(&rowCopier{row: &now, restore: true, whole: m != nil}).world(w)
	if m != nil {
		wear := w.Layout.Wear
		w.Layout = m.Layout(w.Rules.Ruleset, w.Match.Age, w.Layout.Scale)
		w.Layout.Wear = wear
	}
	if from.setup.custom {
		w.Rules.Custom = m
	}
	for s, d := range from.setup.drivers {
		if d.name != "" {
			state.Drivers[s] = room.Driver{Name: d.name, Member: room.NoMember, Bot: d.bot, Colour: d.colour}
		}
	}
}

// arenaOf returns the arena that a setup holds, or nil.
func (r *Replay) arenaOf(s *setup) *game.Map {
	if s.arena == "" {
		return nil
	}
	if r.arena == nil || string(r.arena.Binary()) != s.arena {
		r.arena, _ = game.DecodeMap([]byte(s.arena)) // Parse has checked it
	}
	return r.arena
}

// Events appends to list the events after one time, up to and at another. An
// event is given with the state that follows it, so that the two agree.
func (r *Replay) Events(list []game.Event, after, upTo Time) []game.Event {
	r.seek(after)
	for {
		for i, at := range r.times {
			for _, m := range r.frames[i].events {
				if at > after && at <= upTo {
					list = append(list, m.Event)
				}
			}
		}
		if r.loaded+1 == len(r.blocks) || r.blocks[r.loaded+1].start >= upTo || r.load(r.loaded+1) != nil {
			return list
		}
	}
}

// Decider is the mark that settled the last round to end, if any did: the last
// goal or knockout to the winners' credit, or in an elimination the last fall.
func (r *Replay) Decider() (Mark, bool) {
	end := len(r.Marks) - 1
	for end >= 0 && r.Marks[end].Kind != game.RoundEnd {
		end--
	}
	if end < 0 {
		return Mark{}, false
	}
	var state room.State
	r.At(r.Marks[end].At, &state)
	w := &state.World
	winners := w.Match.Winners
	if winners == 0 || w.Seated() == 0 {
		return Mark{}, false
	}
	team, last := w.Vehicles[w.Standings()[0]].Team, r.Marks[end].At
	for _, m := range slices.Backward(r.Marks[:end]) {
		switch {
		case m.Kind == game.RoundEnd:
			return Mark{}, false
		case m.Kind == game.Goal:
			if m.Team == team {
				return m, true
			}
		case w.Rules.Ruleset == game.Football || winners.Has(m.Seat):
		case winners.Has(m.Other) || w.Match.Elimination || w.Match.SuddenDeath && m.At == last:
			return m, true
		}
	}
	return Mark{}, false
}
