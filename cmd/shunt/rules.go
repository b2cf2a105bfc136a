//go:build !js

package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
)

// ruleFlags choose what a room plays.
type ruleFlags struct {
	Mode     string         `help:"The game: ${modes}. By default the arena's, or else the first."`
	Rules    string         `help:"The rule set: ${rulesets}."`
	Arena    string         `placeholder:"NAME|FILE" help:"Play every round here instead of touring: a file, one of your arenas, or ${arenas}."`
	Mutators []string       `placeholder:"A,B" help:"Any of: ${mutators}."`
	Round    *time.Duration `placeholder:"DURATION" help:"A round's length."`
	Rounds   *uint8         `placeholder:"N" help:"Rounds in a match."`
	Bots     uint8          `placeholder:"N" help:"Bots to add."`
	Fill     bool           `help:"Make --bots the size to keep the room at: bots give up seats as people come."`
	Skill    string         `default:"normal" help:"How well the bots drive: easy, normal, hard."`
	Size     uint8          `default:"16" placeholder:"N" help:"Seats in the room."`
}

type choice interface{ About() game.About }

// choices lists the values of the rule flags, for the help text.
func choices() map[string]string {
	var rulesets, places, mutators []string
	for _, mode := range game.Modes() {
		of := " (" + mode.String() + ")"
		rulesets = append(rulesets, names(mode.Rulesets())+of)
		places = append(places, names(mode.Arenas())+of)
		mutators = append(mutators, names(mode.Mutators())+of)
	}
	return map[string]string{
		"modes": names(game.Modes()), "rulesets": strings.Join(rulesets, "; "),
		"arenas": strings.Join(places, "; "), "mutators": strings.Join(mutators, "; "),
	}
}

func names[T choice](list []T) string {
	var ids []string
	for _, c := range list {
		ids = append(ids, c.About().ID)
	}
	return strings.Join(ids, ", ")
}

// pick sets *into to the choice with the given name, unless the name is empty.
func pick[T choice](into *T, flag, name string, list []T) error {
	i := slices.IndexFunc(list, func(c T) bool { return strings.EqualFold(c.About().ID, strings.TrimSpace(name)) })
	if i >= 0 {
		*into = list[i]
	} else if name != "" {
		return fmt.Errorf("%s %q is not one of: %s", flag, name, names(list))
	}
	return nil
}

// gameAndArena is the default rules for the mode, the rule set and the arena. An arena's file chooses whichever of the others is not given.
func (f *ruleFlags) gameAndArena(library arenas.Library) (rules game.Rules, err error) {
	var mode game.Mode
	var arena *game.Map
	if f.Arena != "" {
		if arena, err = library.Find(f.Arena); errors.Is(err, arenas.ErrUnknown) {
			return rules, fmt.Errorf("--arena: %w", err)
		} else if err != nil {
			return rules, badFile(err)
		}
		mode = arena.Mode()
	}
	if err := pick(&mode, "--mode", f.Mode, game.Modes()); err != nil {
		return rules, err
	}
	if rules = game.DefaultRules(mode); arena != nil && arena.Mode() != mode {
		return rules, fmt.Errorf("--arena %q is for %s, not for %s", f.Arena, arena.Mode(), mode)
	} else if arena != nil {
		rules = rules.WithMap(arena)
	}
	ruleset := rules.Ruleset
	if err := pick(&ruleset, "--rules", f.Rules, mode.Rulesets()); err != nil {
		return rules, err
	}
	if arena == nil {
		return rules.WithRuleset(ruleset), nil
	}
	rules.Ruleset = ruleset
	return rules, nil
}

func (f *ruleFlags) rules(library arenas.Library) (game.Rules, error) {
	rules, err := f.gameAndArena(library)
	if err != nil {
		return rules, err
	}
	for _, name := range f.Mutators {
		var mutator game.Mutator
		name = strings.TrimSpace(name)
		if err := pick(&mutator, "--mutators", name, rules.Mode.Mutators()); err != nil {
			return rules, err
		}
		if name != "" {
			rules.Mutators = rules.Mutators.With(mutator, true)
		}
	}
	return f.withLength(rules)
}

// withLength applies --round and --rounds, and checks the rules.
func (f *ruleFlags) withLength(rules game.Rules) (game.Rules, error) {
	if f.Round != nil {
		if *f.Round < game.MinRound.Duration() || *f.Round > game.MaxRound.Duration() {
			return rules, fmt.Errorf("--round must be from %v to %v", game.MinRound.Duration(), game.MaxRound.Duration())
		}
		rules.Round = game.Ticks(*f.Round)
	}
	if f.Rounds != nil {
		rules.Rounds = *f.Rounds
	}
	return rules, rules.Check()
}

func (f *ruleFlags) settings() (room.Settings, error) {
	settings := room.Settings{Size: f.Size, Bots: f.Bots, Fill: f.Fill}
	for _, skill := range []room.Skill{room.Easy, room.Normal, room.Hard} {
		if strings.EqualFold(skill.String(), strings.TrimSpace(f.Skill)) {
			settings.Skill = skill
		}
	}
	if settings.Skill == room.Human {
		return settings, fmt.Errorf("--skill %q is not one of: easy, normal, hard", f.Skill)
	}
	if !settings.Valid() || f.Bots > f.Size {
		return settings, fmt.Errorf("--size must be from 1 to %d, and --bots no more than that", game.Seats)
	}
	return settings, nil
}
