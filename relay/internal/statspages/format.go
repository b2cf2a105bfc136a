//go:build !js

package statspages

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
)

// person is a name as a template draws it.
type person struct {
	stats.Who
	Link string
}

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"number":     humanize.Comma,
		"size":       size,
		"ago":        ago,
		"game":       gameName,
		"teams":      byTeam,
		"count":      func(n int) string { return humanize.Comma(int64(n)) },
		"place":      func(index int) int { return index + 1 },
		"coordinate": func(v float64) string { return strconv.FormatFloat(v, 'f', 2, 64) },
		"rfc3339":    func(t time.Time) string { return t.Format(time.RFC3339) },
		// players is the relative address of the profiles, from the page that is being made.
		"person": func(players string, who stats.Who) person {
			if who.Key == (signal.Key{}) {
				return person{Who: who}
			}
			return person{Who: who, Link: players + who.Key.String()}
		},
		"rounds": func(players string, rounds []stats.Round) roundList { return roundList{players, rounds} },
	}
}

type roundList struct {
	Players string
	Rounds  []stats.Round
}

type teamResults struct {
	signal.Team
	Results []stats.Result
}

// byTeam groups a round's results, the best team first. Those in no team come
// last, in a group with no name.
func byTeam(round stats.Round) []teamResults {
	var teams []teamResults
	for _, team := range round.Teams {
		teams = append(teams, teamResults{Team: team})
	}
	slices.SortStableFunc(teams, func(a, b teamResults) int { return cmp.Compare(b.Points, a.Points) })
	teams = append(teams, teamResults{})
	for _, result := range round.Results {
		i := slices.IndexFunc(teams, func(t teamResults) bool { return t.Name == result.Team || t.Name == "" })
		teams[i].Results = append(teams[i].Results, result)
	}
	return slices.DeleteFunc(teams, func(t teamResults) bool { return t.Name == "" && t.Results == nil })
}

// gameName names a mode and a rule set as the game's menus do. Hosts send the
// mode's ID, and older ones no rule set.
func gameName(mode, rules string) string {
	name := cmp.Or(map[string]string{"sumo": "Car Sumo", "ships": "Ship Battle"}[mode], mode)
	if rules == "" {
		return name
	}
	return name + ": " + rules
}

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func ago(t time.Time) string {
	switch d := time.Since(t); {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h ago", d/time.Hour)
	}
	return t.Format("2 Jan 2006")
}
