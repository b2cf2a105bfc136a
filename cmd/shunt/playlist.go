//go:build !js

package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/session"
)

// playlistFlags choose what a room plays from one match to the next.
type playlistFlags struct {
	Playlist     []string       `placeholder:"MATCH" help:"Matches to go through, each RULES[+MUTATOR...][:ROUNDS[xLENGTH]][@ARENA], as in football,points+nitro:2x60s@pinball. Or party for a ready-made mix, or none."`
	Order        string         `help:"How the playlist picks the next match: in-order, shuffle, or vote among three. By default party has a vote."`
	Intermission *time.Duration `placeholder:"DURATION" help:"Time in the lobby before each match of a headless room."`
}

// apply sets the options that were given, and leaves the rest. --round and --rounds are for the matches that do not say.
func (f *playlistFlags) apply(o *session.Options, common ruleFlags, library arenas.Library) error {
	if f.Intermission != nil {
		if *f.Intermission != 0 && (*f.Intermission < time.Second || *f.Intermission > time.Hour) {
			return fmt.Errorf("--intermission must be from 1s to 1h, or 0 for none, not %v", *f.Intermission)
		}
		o.Policy.Intermission = uint16(f.Intermission.Round(time.Second).Seconds())
	}
	if f.Playlist == nil && f.Order != "" {
		return errors.New("--order needs a --playlist")
	}
	if f.Playlist == nil {
		return nil
	}
	list, err := parsePlaylist(f.Playlist, common, library)
	if err == nil && len(list.Items) > 0 && common.namesGame() {
		err = errors.New("--playlist says what is played, so it cannot go with --mode, --rules, --arena or --mutators")
	}
	o.Playlist = &list
	return errors.Join(err, pick(&list.Order, "--order", f.Order, room.Orders()))
}

func (f *ruleFlags) namesGame() bool {
	return f.Mode != "" || f.Rules != "" || f.Arena != "" || len(f.Mutators) > 0
}

// unasked reports whether no flag says what to play.
func (f *ruleFlags) unasked() bool { return !f.namesGame() && f.Round == nil && f.Rounds == nil }

func parsePlaylist(texts []string, common ruleFlags, library arenas.Library) (list room.Playlist, err error) {
	for _, text := range texts {
		switch text = strings.TrimSpace(text); strings.ToLower(text) {
		case "", "none":
		case "party":
			list.Order = room.Voted
			for _, rules := range room.PartyMix().Items {
				if rules, err = common.withLength(rules); err != nil {
					return list, err
				}
				list.Items = append(list.Items, rules)
			}
		default:
			rules, err := parseMatch(text, common, library)
			if err != nil {
				return list, fmt.Errorf("--playlist %q: %w", text, err)
			}
			list.Items = append(list.Items, rules)
		}
	}
	return list, list.Check()
}

// matchSyntax has the arena last, since a file's path may hold any of the other signs.
var matchSyntax = regexp.MustCompile(`^([^+:@]*)((?:\+[^+:@]+)*)(?::(\d+)(?:[xX]([^@]+))?)?(?:@(.+))?$`)

// parseMatch reads one match of a playlist as the flags that it stands for. A game's name is its first rule set.
func parseMatch(text string, common ruleFlags, library arenas.Library) (game.Rules, error) {
	parts := matchSyntax.FindStringSubmatch(text)
	if parts == nil {
		return game.Rules{}, errors.New("a match is RULES[+MUTATOR...][:ROUNDS[xLENGTH]][@ARENA], as in points+nitro:2x60s@pinball")
	}
	flags := ruleFlags{Mutators: strings.Split(parts[2], "+"), Arena: strings.TrimSpace(parts[5]), Round: common.Round, Rounds: common.Rounds}
	var all []game.Ruleset
	name := strings.ToLower(strings.TrimSpace(parts[1]))
	for _, mode := range game.Modes() {
		all = append(all, mode.Rulesets()...)
		if slices.ContainsFunc(mode.Rulesets(), func(r game.Ruleset) bool { return r.About().ID == name }) {
			flags.Mode, flags.Rules = mode.String(), name
		} else if mode.String() == name {
			flags.Mode = name
		}
	}
	if name != "" && flags.Mode == "" {
		return game.Rules{}, fmt.Errorf("%q is not one of: party, %s, %s", name, names(game.Modes()), names(all))
	}
	if parts[3] != "" {
		rounds, _ := strconv.ParseUint(parts[3], 10, 8) // too many gives 255, which the rules refuse
		flags.Rounds = new(uint8(rounds))
	}
	if parts[4] != "" {
		length, err := time.ParseDuration(strings.TrimSpace(parts[4]))
		if err != nil {
			return game.Rules{}, fmt.Errorf("%q is not a length, such as 90s or 2m", parts[4])
		}
		flags.Round = &length
	}
	return flags.rules(library)
}
