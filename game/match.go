package game

import (
	"cmp"
	"slices"
)

// Phase is the stage that a match is in.
type Phase uint8

// The phases, in order. Vehicles drive in all but the countdown.
const (
	Lobby Phase = iota
	Countdown
	Playing
	Scoreboard
	Podium
)

// How long the phases that end by themselves last.
const (
	CountdownTicks  = 3 * Second
	ScoreboardTicks = 8 * Second // with time to see the deciding knockout again
	podiumTicks     = 30 * Second
)

// SeatSet is a set of seats.
type SeatSet uint16

// Has reports whether s is in the set.
func (set SeatSet) Has(s Seat) bool { return set&(1<<s) != 0 }

// Match is how far a match has come.
type Match struct {
	Phase Phase
	Since Tick  // ticks spent in Phase
	Round uint8 // from 1; 0 in the lobby
	Arena Arena // the one in use, which on a tour is not Rules.Arena

	Age         Tick // ticks that the arena has been running, which drives its moving parts
	Clock       Tick // ticks left in the round, or in its sudden death
	SuddenDeath bool
	Squeeze     Tick // how far the arena has shrunk, up to maxSqueeze

	// Copied from the rule set, whose hooks cannot look it up without an
	// initialisation cycle.
	Teams, Elimination bool

	starters uint8    // vehicles that began the round
	Goals    [2]int16 // each team's score this round
	Winners  SeatSet  // of the round that has just ended; empty for a draw
}

// StartMatch begins the first round's countdown, from any phase.
func (w *World) StartMatch() {
	w.clearTotals()
	w.balanceTeams()
	w.setUpRound(Countdown, 1, w.Rules.Arena)
}

// OpenLobby abandons any match and lets everyone drive about under w.Rules.
func (w *World) OpenLobby() {
	w.clearTotals()
	w.setUpRound(Lobby, 0, w.Rules.Arena)
}

// SetRules changes the rules, which must be valid. It ends a running match. In
// the lobby nobody is moved unless the ground under them changes.
func (w *World) SetRules(r Rules) {
	old := w.Rules
	w.Rules = r
	if w.Match.Phase != Lobby || r.Map().id != old.Map().id || r.Ruleset != old.Ruleset || r.Mutators != old.Mutators {
		w.OpenLobby()
	}
	w.Match.Clock, w.Match.Arena = r.Round, r.Arena
	w.loadArena()
}

func (w *World) clearTotals() {
	w.teamWins = [2]uint8{}
	for s := range w.Vehicles {
		v := &w.Vehicles[s]
		v.Score, v.Total, v.Wins = 0, 0, 0
	}
}

// setUpRound lays out a fresh arena and puts every vehicle at its starting point.
func (w *World) setUpRound(phase Phase, round uint8, arena Arena) {
	rules := &rulesets[w.Rules.Ruleset]
	w.Pause = 0
	w.Match = Match{
		Phase: phase, Round: round, Arena: arena, Clock: w.Rules.Round,
		Teams: rules.teams, Elimination: rules.elimination, starters: uint8(w.Seated()),
	}
	for s := range w.Vehicles {
		v := &w.Vehicles[s]
		v.Total, v.Score = v.Total+v.Score, 0
	}
	w.Bomb, w.Flag = Bomb{Holder: NoSeat}, Flag{Holder: NoSeat}
	clear(w.Pickups[:])
	clear(w.Layout.Wear[:])
	w.Wind = Wind{}
	if begin := modes[w.Rules.Mode].begin; begin != nil {
		begin(w)
	}
	w.loadArena()
	w.centreBall()
	w.lineUp()
}

func (w *World) setPhase(phase Phase) { w.Match.Phase, w.Match.Since = phase, 0 }

func (w *World) stepMatch() {
	switch m := &w.Match; {
	case m.Phase == Countdown && m.Since >= CountdownTicks:
		w.setPhase(Playing)
		w.emitGlobal(Go)
	case m.Phase == Countdown && m.Since%Second == 1:
		w.emitGlobal(Beep)
	case m.Phase == Playing:
		w.stepRound()
	case m.Phase == Scoreboard && m.Since >= ScoreboardTicks && m.Round < w.Rules.Rounds:
		w.setUpRound(Countdown, m.Round+1, w.nextArena())
	case m.Phase == Scoreboard && m.Since >= ScoreboardTicks:
		w.setPhase(Podium)
		w.emitGlobal(MatchEnd)
	case m.Phase == Podium && m.Since >= podiumTicks:
		w.OpenLobby()
	}
	// Rounds are won by the team, so a player who joins one or changes sides has its count.
	for s := 0; w.Match.Teams && s < Seats; s++ {
		if v := &w.Vehicles[s]; v.State != Vacant {
			v.Wins = w.teamWins[v.Team]
		}
	}
	if w.Match.Phase > Playing {
		w.Match.Squeeze -= min(w.Match.Squeeze, maxSqueeze/Second)
	}
}

func (w *World) nextArena() Arena {
	next := w.Match.Arena
	for w.Rules.Tour && w.Rules.Custom == nil {
		next = (next + 1) % Arena(len(arenas))
		if arenas[next].Suits(w.Rules.Ruleset) {
			break
		}
	}
	return next
}

func (w *World) stepRound() {
	m := &w.Match
	countDown(&m.Clock)
	if m.Elimination {
		w.stepElimination()
		return
	}
	mode := &modes[w.Rules.Mode]
	if m.SuddenDeath && !m.Teams && mode.shrinks {
		m.Squeeze = maxSqueeze * (mode.suddenDeath - min(m.Clock, mode.suddenDeath)) / mode.suddenDeath
	}
	if m.Clock > 0 && !m.SuddenDeath {
		return
	}
	switch leaders, tied := w.leaders(); {
	case !tied:
		w.endRound(leaders)
	case !m.SuddenDeath:
		m.SuddenDeath, m.Clock = true, mode.suddenDeath
		w.emitGlobal(SuddenDeath)
	case m.Clock == 0:
		w.endRound(0)
	}
}

// stepElimination shrinks the arena to nothing as the clock runs out, and ends
// the round when one vehicle is left. Someone practising alone plays until they
// fall. A vehicle scores a point for each that goes out before it.
func (w *World) stepElimination() {
	m := &w.Match
	gone := uint64(w.Rules.Round - min(m.Clock, w.Rules.Round))
	m.Squeeze = Tick(uint64(maxSqueeze) * gone / uint64(w.Rules.Round))
	left := w.Count(Driving)
	for s := range w.Vehicles {
		if v := &w.Vehicles[s]; v.State == Driving {
			v.Score = int16(int(m.starters) - left)
		}
	}
	if m.Clock > 0 && (left > 1 || left == 1 && m.starters <= 1) {
		return
	}
	var winners SeatSet
	for s := range w.Vehicles {
		if left == 1 && w.Vehicles[s].State == Driving {
			winners = 1 << s
		}
	}
	w.endRound(winners)
}

// leaders gives the seats of the best player or team, unless there is a tie.
func (w *World) leaders() (set SeatSet, tied bool) {
	var best int16
	for s := range w.Vehicles {
		v := &w.Vehicles[s]
		score := v.Score
		if w.Match.Teams {
			score = w.Match.Goals[v.Team]
		}
		switch {
		case v.State == Vacant:
		case set == 0 || score > best:
			set, best, tied = 1<<s, score, false
		case score == best:
			set, tied = set|1<<s, true
		}
	}
	if w.Match.Teams {
		tied = w.Match.Goals[0] == w.Match.Goals[1]
	}
	return set, tied
}

func (w *World) endRound(winners SeatSet) {
	w.Match.Winners = winners
	for s := range w.Vehicles {
		if winners.Has(Seat(s)) {
			w.Vehicles[s].Wins++
		}
	}
	for team, goals := range w.Match.Goals {
		if goals > w.Match.Goals[team^1] {
			w.teamWins[team]++
		}
	}
	w.setPhase(Scoreboard)
	w.emitGlobal(RoundEnd)
}

// Standings lists the taken seats, best first: on the podium by rounds won and
// then points in all, and otherwise by this round's result and score. It follows
// players as they come and go; room.State.Result keeps a result as it ended.
func (w *World) Standings() []Seat {
	seats := enumerate(Seats, func(s Seat) bool { return w.Vehicles[s].State != Vacant })
	rank := func(s Seat) int {
		const lead = 1 << 20 // more than any score
		v := &w.Vehicles[s]
		switch {
		case w.Match.Phase == Podium:
			return int(v.Wins)*lead + int(v.Total) + int(v.Score)
		case w.Match.Winners.Has(s):
			return lead + int(v.Score)
		}
		return int(v.Score)
	}
	slices.SortStableFunc(seats, func(a, b Seat) int { return cmp.Compare(rank(b), rank(a)) })
	return seats
}
