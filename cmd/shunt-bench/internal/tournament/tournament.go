// Package tournament plays seeded matches between bots, and counts what shows
// whether they play well: wins, mishaps (unforced errors), and getting stuck.
package tournament

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
)

// A vehicle is stuck if it stays within stuckRadius of one spot for stuckTicks.
const (
	stuckRadius = 3 * fixed.One / 2
	stuckTicks  = 10 * game.Second
)

// Matchup is a kind of match: two sides of bots, each of one skill.
type Matchup struct {
	Rules  game.Rules
	Skills [2]room.Skill
	// PerSide is the bots on each side. Without teams they fight each other too.
	PerSide int
}

// Totals is what one side did.
type Totals struct {
	Wins       int // matches
	Points     int // knockouts and sinkings, or goals
	Mishaps    int // falls, blow-ups and groundings that no opponent caused
	Stuck      int // times that a bot got stuck
	KeyChanges int
	Driven     game.Tick // by all of the side's bots together
}

// Add adds o to t.
func (t *Totals) Add(o Totals) {
	*t = Totals{t.Wins + o.Wins, t.Points + o.Points, t.Mishaps + o.Mishaps, t.Stuck + o.Stuck, t.KeyChanges + o.KeyChanges, t.Driven + o.Driven}
}

// PerMinute is a count for each minute that one bot drove.
func (t *Totals) PerMinute(count int) float64 { return float64(count) / t.Driven.Duration().Minutes() }

// Play plays some matches. The sides swap seats from one to the next.
func (m Matchup) Play(seed uint32, matches int) (sides [2]Totals) {
	for i := range matches {
		m.match(seed*7919+uint32(i)*104729, i%2, &sides)
	}
	return sides
}

// contestant is one seat in a match.
type contestant struct {
	bot   *bot.Bot
	side  int
	spot  fixed.Vec
	since game.Tick // when it came to spot
}

func (m Matchup) match(seed uint32, first int, sides *[2]Totals) {
	w := game.NewWorld(m.Rules, seed)
	seats := make([]contestant, 2*m.PerSide)
	for s := range seats {
		side := (s + first) % 2
		seats[s] = contestant{bot: bot.New(m.Skills[side], seed*31+uint32(s)*977), side: side}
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

func (e *contestant) observe(w *game.World, v *game.Vehicle, in game.Input, t *Totals) {
	t.Driven++
	if in != v.Input {
		t.KeyChanges++
	}
	// On a floor that has shrunk to a few cars' width there is nowhere to go.
	moved := !v.Pos.Sub(e.spot).Within(stuckRadius) || w.Layout.Scale < fixed.One/3
	if moved || w.Tick-e.since >= stuckTicks {
		if !moved {
			t.Stuck++
		}
		e.spot, e.since = v.Pos, w.Tick
	}
}

func count(w *game.World, ev game.Event, seats []contestant, sides *[2]Totals) {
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
