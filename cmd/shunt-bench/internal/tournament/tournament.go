// Package tournament plays seeded matches between bots, and counts what shows
// whether they play well: wins, mishaps of their own making, and getting stuck.
package tournament

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
)

// A vehicle is stuck if it stays within stuckReach of one spot for stuckTicks.
const (
	stuckReach = 3 * fixed.One / 2
	stuckTicks = 10 * game.Second
)

// Fixture is a kind of match: two sides of bots, each of one skill.
type Fixture struct {
	Rules  game.Rules
	Skills [2]room.Skill
	// PerSide is the bots on each side. Without teams they fight each other too.
	PerSide int
}

// Tally is what one side did.
type Tally struct {
	Wins    int       // matches
	Points  int       // knockouts and sinkings, or goals
	Mishaps int       // falls, blow-ups and groundings with nobody else to blame
	Stuck   int       // times that a bot was
	Changes int       // of keys
	Driven  game.Tick // by all of the side's bots together
}

// Add adds another tally to t.
func (t *Tally) Add(o Tally) {
	*t = Tally{t.Wins + o.Wins, t.Points + o.Points, t.Mishaps + o.Mishaps, t.Stuck + o.Stuck, t.Changes + o.Changes, t.Driven + o.Driven}
}

// PerMinute is a count for each minute that one bot drove.
func (t *Tally) PerMinute(count int) float64 { return float64(count) / t.Driven.Duration().Minutes() }

// Play plays some matches. The sides swap seats from one to the next.
func (f Fixture) Play(seed uint32, matches int) (sides [2]Tally) {
	for i := range matches {
		f.match(seed*7919+uint32(i)*104729, i%2, &sides)
	}
	return sides
}

// entrant is one seat in a match.
type entrant struct {
	bot   *bot.Bot
	side  int
	spot  fixed.Vec
	since game.Tick // when it came to spot
}

func (f Fixture) match(seed uint32, first int, sides *[2]Tally) {
	w := game.NewWorld(f.Rules, seed)
	seats := make([]entrant, 2*f.PerSide)
	for s := range seats {
		side := (s + first) % 2
		seats[s] = entrant{bot: bot.New(f.Skills[side], seed*31+uint32(s)*977), side: side}
		w.Enter(game.Seat(s), false)
	}
	w.StartMatch()
	for w.Match.Phase != game.Podium {
		var in game.Inputs
		playing := w.Match.Phase == game.Playing
		for s := range seats {
			e, v := &seats[s], &w.Vehicles[s]
			in[s] = e.bot.Drive(&w, game.Seat(s))
			if playing && v.State == game.Driving {
				e.observe(&w, v, in[s], &sides[e.side])
			} else {
				e.since = w.Tick
			}
		}
		game.Step(&w, &in)
		for _, ev := range w.Events.All() {
			if playing {
				count(&w, ev, seats, sides)
			}
		}
	}
	// The match goes to the side with the most rounds, and then the most points.
	var rank [2]int
	for s, e := range seats {
		v := &w.Vehicles[s]
		rank[e.side] += int(v.Wins)<<16 + int(v.Total+v.Score)
	}
	for side := range sides {
		if rank[side] > rank[1-side] {
			sides[side].Wins++
		}
	}
}

func (e *entrant) observe(w *game.World, v *game.Vehicle, in game.Input, t *Tally) {
	t.Driven++
	if in != v.Input {
		t.Changes++
	}
	// On a floor that has shrunk to a few cars' width there is nowhere to go.
	moved := !v.Pos.Sub(e.spot).Within(stuckReach) || w.Layout.Scale < fixed.One/3
	if moved || w.Tick-e.since >= stuckTicks {
		if !moved {
			t.Stuck++
		}
		e.spot, e.since = v.Pos, w.Tick
	}
}

func count(w *game.World, ev game.Event, seats []entrant, sides *[2]Tally) {
	switch {
	case ev.Kind == game.Goal:
		sides[seats[ev.Team].side].Points++
	case ev.Kind == game.Out && ev.Other == game.NoSeat && ev.Cause != game.Bombed && ev.Cause != game.Wrecked,
		ev.Kind == game.Struck && ev.Cause == game.Wrecked && w.Vehicles[ev.Seat].Toucher == game.NoSeat:
		sides[seats[ev.Seat].side].Mishaps++
	case ev.Kind == game.Out && ev.Other != game.NoSeat && w.Rules.Ruleset != game.Football:
		sides[seats[ev.Other].side].Points++
	}
}
