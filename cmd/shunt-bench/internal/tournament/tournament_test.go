package tournament

import (
	"slices"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

func shortRules(mode game.Mode, ruleset game.Ruleset, arena game.Arena) game.Rules {
	return game.Rules{Mode: mode, Ruleset: ruleset, Arena: arena, Round: 60 * game.Second, Rounds: 1}
}

// This is `shunt-bench bots` in small: too few matches to judge one arena, so
// each rule set is judged over all of them.
func TestEachLevelBeatsTheOneBelow(t *testing.T) {
	if testing.Short() {
		t.Skip("plays for hours of game time")
	}
	const matches = 4
	for _, mode := range game.Modes() {
		for _, ruleset := range mode.Rulesets() {
			for _, skill := range []room.Skill{room.Normal, room.Hard} {
				t.Run(ruleset.About().ID+"/"+skill.String(), func(t *testing.T) {
					t.Parallel()
					var better, worse Totals
					for _, arena := range mode.Arenas() {
						rules := shortRules(mode, ruleset, arena)
						if ruleset == game.LastCar { // in which one fall decides a round
							rules.Rounds = 3
						}
						sides := Matchup{rules, [2]room.Skill{skill, skill - 1}, 1}.Play(1, matches)
						better.Add(sides[0])
						worse.Add(sides[1])
					}
					if better.Wins < 3*worse.Wins || better.Wins == 0 {
						t.Errorf("won %d and lost %d", better.Wins, worse.Wins)
					}
					if better.Stuck+worse.Stuck > 0 {
						t.Errorf("bots were stuck %d times", better.Stuck+worse.Stuck)
					}
					if rate := better.PerMinute(better.Mishaps); skill == room.Hard && rate > 0.5 {
						t.Errorf("%.2f mishaps a minute", rate)
					}
					if rate := better.PerMinute(better.KeyChanges) / 60; rate > 6 {
						t.Errorf("%.1f changes of keys a second", rate)
					}
				})
			}
		}
	}
}

func TestBotsScoreAndNeverStickUnderAnyMutator(t *testing.T) {
	for _, mode := range game.Modes() {
		var all game.Mutators
		var sets []game.Mutators
		for _, m := range mode.Mutators() {
			all, sets = all.With(m, true), append(sets, game.Mutators(0).With(m, true))
		}
		if testing.Short() {
			sets = nil
		}
		for i, set := range append(sets, all) {
			suited := slices.DeleteFunc(mode.Arenas(), func(a game.Arena) bool { return !a.Map().Suits(mode.Rulesets()[0]) })
			rules := shortRules(mode, mode.Rulesets()[0], suited[i%len(suited)])
			rules.Mutators = set
			sides := Matchup{rules, [2]room.Skill{room.Hard, room.Easy}, 2}.Play(1, 2) // one short match in twenty is drawn or lost
			if hard, easy := sides[0], sides[1]; hard.Points <= easy.Points || hard.Stuck+easy.Stuck > 0 {
				t.Errorf("%v with mutators %b: hard %+v, easy %+v", mode, set, hard, easy)
			}
		}
	}
}

func TestASeedGivesTheSameTournament(t *testing.T) {
	for _, mode := range game.Modes() {
		f := Matchup{shortRules(mode, mode.Rulesets()[0], mode.Arenas()[0]), [2]room.Skill{room.Normal, room.Easy}, 1}
		if first, again, other := f.Play(1, 1), f.Play(1, 1), f.Play(2, 1); first != again || first == other {
			t.Errorf("%v: seed 1 gave %v and %v, and seed 2 %v", mode, first, again, other)
		}
	}
}
