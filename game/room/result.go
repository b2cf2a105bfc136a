package room

import (
	"cmp"
	"slices"

	"github.com/shunt/shunt/game"
)

// Result ranks the players of a round or a match, best first. It holds all that
// is needed to show it, so it stays true when players leave or change teams.
type Result struct {
	Mode    game.Mode
	Ruleset game.Ruleset
	Arena   string // the ID of the round's arena
	Round   uint8  // from 1; 0 in the lobby
	Scores  []Score
	// Teams is empty unless the rule set has teams. It then holds both, best first.
	Teams []TeamScore
	// Awards are for the whole match, and so come only with its last round.
	Awards []Award
}

// Score is one seat's line of a Result.
type Score struct {
	Name   string
	Points int16 // in the round
	Total  int16 // in the match, this round included
	Wins   uint8 // rounds won in the match
	// Place counts from 1. Equals share a place, and so do the players of a team.
	Place uint8
	// Won is set for the winner, or for all the winning team. Nobody wins a draw.
	Won bool

	Seat   game.Seat
	Member MemberID // NoMember for a bot, and for everyone in a replay
	Colour Colour
	Team   game.Team
}

// TeamScore is one team's line of a Result.
type TeamScore struct {
	Team   game.Team
	Points int16 // goals or sinkings in the round
	Wins   uint8
	Place  uint8
	Won    bool
}

// Result ranks the round: as it stands while it is played, and afterwards as it
// ended. On the podium it ranks the match. It is shared, and so not to be changed.
func (s *State) Result() *Result {
	r := s.LastRound
	if r == nil || s.World.Match.Phase < game.Scoreboard {
		r = s.rankRound()
	}
	if s.World.Match.Phase == game.Podium {
		return r.Match()
	}
	return r
}

func (s *State) rankRound() *Result {
	m := &s.World.Match
	r := &Result{Mode: s.World.Rules.Mode, Ruleset: s.World.Rules.Ruleset, Arena: cmp.Or(s.World.Rules.Custom, m.Arena.Map()).About().ID, Round: m.Round}
	if m.Teams {
		r.Teams = []TeamScore{{Team: 0, Points: m.Goals[0]}, {Team: 1, Points: m.Goals[1]}}
	}
	for seat := range game.NoSeat {
		v, d := &s.World.Vehicles[seat], &s.Drivers[seat]
		if v.State == game.Vacant {
			continue
		}
		won := m.Winners.Has(seat)
		r.Scores = append(r.Scores, Score{
			Name: d.Name, Points: v.Score, Total: v.Total + v.Score, Wins: v.Wins, Won: won,
			Seat: seat, Member: d.Member, Colour: d.Colour, Team: v.Team,
		})
		if m.Teams {
			team := &r.Teams[v.Team]
			team.Wins, team.Won = max(team.Wins, v.Wins), team.Won || won
		}
	}
	r.rank(
		func(a, b Score) int { return cmp.Or(trueFirst(a.Won, b.Won), cmp.Compare(b.Points, a.Points)) },
		func(a, b TeamScore) int { return cmp.Compare(b.Points, a.Points) })
	return r
}

// Match ranks the same players over the whole match: by rounds won, and then,
// unless they play in teams, by their total.
func (r *Result) Match() *Result {
	m := &Result{Mode: r.Mode, Ruleset: r.Ruleset, Arena: r.Arena, Round: r.Round, Scores: slices.Clone(r.Scores), Teams: slices.Clone(r.Teams), Awards: r.Awards}
	m.rank(
		func(a, b Score) int { return cmp.Or(cmp.Compare(b.Wins, a.Wins), cmp.Compare(b.Total, a.Total)) },
		func(a, b TeamScore) int { return cmp.Compare(b.Wins, a.Wins) })
	draw := len(m.Scores) > 1 && m.Scores[1].Place == 1
	if len(m.Teams) > 0 {
		draw = m.Teams[1].Place == 1
		m.Teams[0].Won, m.Teams[1].Won = !draw, false
	}
	for i := range m.Scores {
		m.Scores[i].Won = m.Scores[i].Place == 1 && !draw
	}
	return m
}

// rank sorts the lines and numbers their places. A team's players take its place.
func (r *Result) rank(players func(a, b Score) int, teams func(a, b TeamScore) int) {
	slices.SortStableFunc(r.Teams, teams)
	var order, teamPlace [2]uint8
	for i, team := range r.Teams {
		r.Teams[i].Place = placeOf(r.Teams, i, teams)
		order[team.Team], teamPlace[team.Team] = uint8(i), r.Teams[i].Place
	}
	slices.SortStableFunc(r.Scores, func(a, b Score) int { return cmp.Or(cmp.Compare(order[a.Team], order[b.Team]), players(a, b)) })
	for i, score := range r.Scores {
		r.Scores[i].Place = cmp.Or(teamPlace[score.Team], placeOf(r.Scores, i, players))
	}
}

// placeOf is the place of line i in a sorted list: that of the first line equal to it.
func placeOf[T Score | TeamScore](sorted []T, i int, compare func(a, b T) int) uint8 {
	return uint8(slices.IndexFunc(sorted, func(line T) bool { return compare(line, sorted[i]) == 0 }) + 1)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
