package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/shunt/shunt/cmd/shunt-bench/internal/tournament"
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// winShare is how much of its matches a level must win against the one below.
const winShare = 0.75

type botsCommand struct {
	Seed    uint32 `default:"1" help:"Picks the matches."`
	Matches int    `default:"12" help:"Matches of three rounds for each line."`
	PerSide int    `default:"1" help:"Bots of each level in a match, up to 8."`
	Mode    string `help:"Only this mode."`
	JSON    bool   `name:"json" help:"Print one JSON object a line."`
}

// botsLine is how one level did against the one below.
type botsLine struct {
	Ruleset string  `json:"ruleset"`
	Arena   string  `json:"arena"`
	Level   string  `json:"level"`
	Won     float64 `json:"won"`
	Mishaps float64 `json:"mishaps_a_minute"`
	Keys    float64 `json:"key_changes_a_second"`
	Stuck   int     `json:"stuck"`
}

func (c *botsCommand) Validate() error {
	if c.Matches < 1 || c.PerSide < 1 || c.PerSide > game.Seats/2 {
		return fmt.Errorf("--matches must be at least 1, and --per-side from 1 to %d", game.Seats/2)
	}
	if len(c.matchups()) == 0 {
		return fmt.Errorf("there is no mode %q", c.Mode)
	}
	return nil
}

func (c *botsCommand) matchups() (list []tournament.Matchup) {
	for _, mode := range game.Modes() {
		if c.Mode != "" && c.Mode != mode.String() {
			continue
		}
		for _, ruleset := range mode.Rulesets() {
			for _, arena := range mode.Arenas() {
				if !arena.Map().Suits(ruleset) {
					continue
				}
				rules := game.DefaultRules(mode)
				rules.Ruleset, rules.Arena, rules.Tour = ruleset, arena, false
				for _, skill := range []room.Skill{room.Hard, room.Normal} {
					list = append(list, tournament.Matchup{Rules: rules, Skills: [2]room.Skill{skill, skill - 1}, PerSide: c.PerSide})
				}
			}
		}
	}
	return list
}

func (c *botsCommand) Run() (verdict error) {
	if !c.JSON {
		fmt.Printf("%-13s %-12s %-7s %5s %12s %7s %6s\n", "rule set", "arena", "level", "won", "mishaps/min", "keys/s", "stuck")
	}
	for _, f := range c.matchups() {
		sides := f.Play(c.Seed, c.Matches)
		t := &sides[0]
		line := botsLine{
			Ruleset: f.Rules.Ruleset.About().ID, Arena: f.Rules.Arena.About().ID, Level: f.Skills[0].String(),
			Won: float64(t.Wins) / float64(c.Matches), Mishaps: t.PerMinute(t.Mishaps), Keys: t.PerMinute(t.KeyChanges) / 60,
			Stuck: t.Stuck + sides[1].Stuck,
		}
		if line.Won < winShare || line.Stuck > 0 {
			verdict = errors.New("a level won too few of its matches, or a bot was stuck")
		}
		if !c.JSON {
			fmt.Printf("%-13s %-12s %-7s %4.0f%% %12.2f %7.1f %6d\n", line.Ruleset, line.Arena, line.Level, 100*line.Won, line.Mishaps, line.Keys, line.Stuck)
		} else if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
			return err
		}
	}
	return verdict
}
