package script

import (
	"fmt"
	"strings"

	"github.com/shunt/shunt/game/room"
)

// Result ranks the players of a round, best first.
type Result struct {
	Mode    string `json:"mode"`
	Ruleset string `json:"rules"`
	Arena   string `json:"arena"`
	Round   int    `json:"round"`
	// Winner is a player's name, or with teams a team's. It is empty for a draw.
	Winner  string        `json:"winner"`
	Players []PlayerScore `json:"players"`
	Teams   []TeamScore   `json:"teams,omitempty"`
	// Awards are for the whole match, and so come only with its last round.
	Awards []Award `json:"awards,omitempty"`
	// Final marks the scores as they stood when the room closed.
	Final bool `json:"final,omitempty"`
}

// PlayerScore is a line of a Result. Total and Wins count the match so far.
type PlayerScore struct {
	Player
	Score int    `json:"score"`
	Place int    `json:"place"`
	Won   bool   `json:"won"`
	Total int    `json:"total"`
	Wins  int    `json:"wins"`
	Team  string `json:"team"` // empty without teams
}

// TeamScore is a team's line of a Result.
type TeamScore struct {
	Team  string `json:"team"`
	Score int    `json:"score"`
	Place int    `json:"place"`
	Won   bool   `json:"won"`
	Wins  int    `json:"wins"`
}

// Award is something that stood out in a match. See room.AwardKind.
type Award struct {
	Award string `json:"award"`
	Name  string `json:"name"`
	Count int    `json:"count"`
	// Of a rivalry: the other player, and how often they got Name.
	Rival   string `json:"rival,omitempty"`
	Against int    `json:"against,omitempty"`
}

// Standing is a person's line of the room's standings.
type Standing struct {
	Player
	Evening Tally `json:"evening"`
	Total   Tally `json:"total"` // of all evenings
}

// Tally is what a person has earned over some matches.
type Tally struct {
	Points  uint32 `json:"points"`
	Matches uint32 `json:"matches"`
	Wins    uint32 `json:"wins"`
}

func standingsOf(roster *room.Roster) []Standing {
	list := []Standing{}
	for _, line := range roster.Standings.Lines {
		list = append(list, Standing{playerOf(line.Name, line.Key), Tally(line.Evening), Tally(line.Total)})
	}
	return list
}

// Kind implements Event.
func (Result) Kind() string { return "result" }

// ResultOf describes a result. The roster gives the keys of the players whom it still has.
func ResultOf(result *room.Result, roster *room.Roster) Result {
	r := Result{
		Mode: result.Mode.String(), Ruleset: result.Ruleset.About().ID, Arena: result.Arena,
		Round: int(result.Round), Players: []PlayerScore{},
	}
	for _, s := range result.Scores {
		p := PlayerScore{
			Player: Player{Name: s.Name}, Score: int(s.Points), Place: int(s.Place), Won: s.Won, Total: int(s.Total), Wins: int(s.Wins),
		}
		// By now the member's slot may be somebody else's.
		if d := &roster.Drivers[s.Seat]; s.Member != room.NoMember && (roster.Members[s.Member].Name == s.Name || d.Name == s.Name && d.Member == s.Member) {
			p.Player = playerOf(s.Name, roster.Members[s.Member].Player.Key)
		}
		if len(result.Teams) > 0 {
			p.Team = s.Team.Name()
		} else if s.Won {
			r.Winner = s.Name
		}
		r.Players = append(r.Players, p)
	}
	for _, t := range result.Teams {
		if t.Won {
			r.Winner = t.Team.Name()
		}
		r.Teams = append(r.Teams, TeamScore{Team: t.Team.Name(), Score: int(t.Points), Place: int(t.Place), Won: t.Won, Wins: int(t.Wins)})
	}
	for _, a := range result.Awards {
		r.Awards = append(r.Awards, Award{a.Kind.String(), result.Name(a.Seat), int(a.Count), result.Name(a.Other), int(a.Against)})
	}
	return r
}

// String is the scores on one line.
func (r Result) String() string {
	title := "Round over: "
	if r.Final {
		title = "Final scores: "
	}
	if len(r.Teams) == 0 {
		return title + r.scoresOf("")
	}
	var teams []string
	for _, t := range r.Teams {
		teams = append(teams, fmt.Sprintf("%s %d (%s)", t.Team, t.Score, r.scoresOf(t.Team)))
	}
	return title + strings.Join(teams, ", ")
}

func (r Result) scoresOf(team string) string {
	var scores []string
	for _, p := range r.Players {
		if p.Team == team {
			scores = append(scores, fmt.Sprintf("%s %d", p.Name, p.Score))
		}
	}
	return strings.Join(scores, ", ")
}

// String is the rounds that each has won, on one line.
func (m MatchEnded) String() string {
	if m.Stopped {
		return "The match was stopped."
	}
	var wins []string
	for _, t := range m.Teams {
		wins = append(wins, fmt.Sprintf("%s %d", t.Team, t.Wins))
	}
	for _, p := range m.Players {
		if len(m.Teams) == 0 {
			wins = append(wins, fmt.Sprintf("%s %d", p.Name, p.Wins))
		}
	}
	return "Match over. Rounds won: " + strings.Join(wins, ", ")
}
