package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/shunt/shunt/cmd/internal/randomarena"
	"github.com/shunt/shunt/cmd/shunt-bench/internal/tournament"
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// mishapRatio is how many times more often bots may come to grief by themselves on random arenas than on the built-in ones.
const mishapRatio = 2

type arenasCommand struct {
	Seed   uint32 `default:"1" help:"Picks the arenas and the matches."`
	Arenas int    `default:"40" help:"Random arenas for each game, with a match of four bots on each. The built-in ones share as many matches."`
	JSON   bool   `name:"json" help:"Print one JSON object a line."`
}

// arenasLine compares one level of bot on the built-in arenas and on random ones.
type arenasLine struct {
	Mode    string  `json:"mode"`
	Level   string  `json:"level"`
	BuiltIn float64 `json:"built_in_mishaps_a_minute"`
	Random  float64 `json:"random_mishaps_a_minute"`
	// Stuck is how often, for each hour driven on the random arenas.
	Stuck float64 `json:"stuck_an_hour"`
}

func (c *arenasCommand) Validate() error {
	if c.Arenas < 1 {
		return errors.New("--arenas must be at least 1")
	}
	return nil
}

func (c *arenasCommand) measure(mode game.Mode, skill room.Skill) arenasLine {
	rules := game.DefaultRules(mode)
	var builtIn []*game.Map
	for _, a := range mode.Arenas() {
		if a.Map().Suits(rules.Ruleset) {
			builtIn = append(builtIn, a.Map())
		}
	}
	var totals [2]tournament.Totals
	for i := range c.Arenas {
		seed := c.Seed*1000 + uint32(i)
		for group, m := range [...]*game.Map{builtIn[i%len(builtIn)], randomarena.New(uint64(seed), mode)} {
			matchup := tournament.Matchup{Rules: rules.WithMap(m), Skills: [2]room.Skill{skill, skill}, PerSide: 2}
			for _, side := range matchup.Play(seed, 1) {
				totals[group].Add(side)
			}
		}
	}
	known, random := &totals[0], &totals[1]
	return arenasLine{mode.String(), skill.String(), known.PerMinute(known.Mishaps), random.PerMinute(random.Mishaps), 60 * random.PerMinute(random.Stuck)}
}

func (c *arenasCommand) Run() (verdict error) {
	if !c.JSON {
		fmt.Printf("%-6s %-7s %22s %7s %6s %11s\n", "game", "level", "mishaps/min: built-in", "random", "ratio", "stuck/hour")
	}
	for _, mode := range game.Modes() {
		for skill := room.Easy; skill <= room.Hard; skill++ {
			line := c.measure(mode, skill)
			if line.Random > mishapRatio*line.BuiltIn {
				verdict = fmt.Errorf("a level has over %d times the mishaps on random arenas", mishapRatio)
			}
			if !c.JSON {
				ratio := "-"
				if line.BuiltIn > 0 {
					ratio = fmt.Sprintf("%.2f", line.Random/line.BuiltIn)
				}
				fmt.Printf("%-6s %-7s %22.3f %7.3f %6s %11.1f\n", line.Mode, line.Level, line.BuiltIn, line.Random, ratio, line.Stuck)
			} else if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
				return err
			}
		}
	}
	return verdict
}
