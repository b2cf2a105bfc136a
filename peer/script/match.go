package script

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
)

// The commands about what is played.

func (o *order) start() ([]room.Change, error) {
	switch w := &o.state.World; {
	case o.state.Check(o.me, &room.SetMatch{}) != nil: // the host says so
	case running(&w.Match):
		return nil, problem("A match is running. Stop it first.")
	case w.Seated() == 0:
		return nil, problem("Nobody has a seat.")
	}
	return one(&room.SetMatch{Running: true}, nil)
}

func parseTeam(name string) (game.Team, error) {
	for team := range game.Team(2) {
		if word(name) == word(team.Name()) {
			return team, nil
		}
	}
	return 0, problemf(`"team" must be %q or %q.`, game.Team(0).Name(), game.Team(1).Name())
}

// team works under any rules, so that sides can be picked before the game is.
func (o *order) team() ([]room.Change, error) {
	seat, err := o.seat()
	if err != nil {
		return nil, err
	}
	team := o.state.World.Vehicles[seat].Team ^ 1
	if o.Team != "" {
		team, err = parseTeam(o.Team)
	}
	return one(&room.SetTeam{Seat: seat, Team: team}, err)
}

func pick[T interface{ About() game.About }](field, name string, list []T) (choice T, err error) {
	var ids []string
	for _, c := range list {
		if about := c.About(); word(name) == about.ID || word(name) == word(about.Name) {
			return c, nil
		}
		ids = append(ids, c.About().ID)
	}
	return choice, problemf("%q cannot be %.40q here. It can be: %s.", field, name, strings.Join(ids, ", "))
}

func (o *order) rules() (changes []room.Change, err error) {
	if o.Bots != nil {
		settings := o.state.Settings
		if *o.Bots < 0 || *o.Bots > int(settings.Size) {
			return nil, problemf(`"bots" must be from 0 to %d.`, settings.Size)
		}
		settings.Bots = uint8(*o.Bots)
		changes = append(changes, &room.SetSettings{Settings: settings})
	}
	if o.Mode+o.Ruleset+o.Arena == "" && o.Mutators == nil && o.Round == nil && o.Rounds == nil {
		if changes == nil {
			return nil, problem(`Give "mode", "rules", "arena", "mutators", "round", "rounds" or "bots".`)
		}
		return changes, nil
	}
	rules, err := o.gameAndArena()
	if err != nil {
		return nil, err
	}
	if o.Mutators != nil {
		rules.Mutators = 0
	}
	for _, name := range o.Mutators {
		mutator, err := pick("mutators", name, rules.Ruleset.Mutators())
		if err != nil {
			return nil, err
		}
		rules.Mutators = rules.Mutators.With(mutator, true)
	}
	if o.Round != nil {
		rules.Round = game.Ticks(min(max(time.Duration(*o.Round), 0), 2*game.MaxRound.Duration()))
	}
	if o.Rounds != nil {
		rules.Rounds = uint8(min(max(*o.Rounds, 0), math.MaxUint8))
	}
	if err := rules.Check(); err != nil {
		return nil, problemf("Those rules cannot be played: %v.", err)
	}
	return append(changes, &room.SetRules{Rules: rules}), nil
}

// gameAndArena is the room's rules with the mode, rule set and arena that are named. Each brings along whichever of the others it needs.
func (o *order) gameAndArena() (rules game.Rules, err error) {
	rules, modes := o.state.World.Rules, game.Modes()
	setMode := func(mode game.Mode) {
		if rounds := rules.Rounds; mode != rules.Mode {
			rules = game.DefaultRules(mode)
			rules.Rounds = rounds
		}
	}
	if o.Mode != "" {
		mode, err := pick("mode", o.Mode, modes)
		if err != nil {
			return rules, err
		}
		setMode(mode)
		modes = []game.Mode{mode}
	}
	if o.Ruleset != "" {
		var rulesets []game.Ruleset
		modeOf := map[game.Ruleset]game.Mode{}
		for _, mode := range modes {
			for _, ruleset := range mode.Rulesets() {
				rulesets, modeOf[ruleset] = append(rulesets, ruleset), mode
			}
		}
		ruleset, err := pick("rules", o.Ruleset, rulesets)
		if err != nil {
			return rules, err
		}
		setMode(modeOf[ruleset])
		rules = rules.WithRuleset(ruleset)
	}
	if o.Arena == "" {
		return rules, nil
	}
	arena, err := o.arenas.Find(o.Arena)
	switch {
	case err != nil:
		return rules, problemf("That arena cannot be played: %.600v", err)
	case o.Mode+o.Ruleset != "" && arena.Mode() != rules.Mode, o.Ruleset != "" && !arena.Suits(rules.Ruleset):
		return rules, problemf("%s is not an arena for %s.", arena.About().Name, rules.Ruleset.About().ID)
	}
	return rules.WithMap(arena), nil
}

func (o *order) score() ([]room.Change, error) {
	points := cmp.Or(o.Score, o.Add)
	switch {
	case (o.Player == "") == (o.Team == ""):
		return nil, problem(`Give either "player" or "team".`)
	case (o.Score == nil) == (o.Add == nil):
		return nil, problem(`Give either "score" or "add".`)
	case *points < -room.MaxScore || *points > room.MaxScore:
		return nil, problemf("A score is from %d to %d.", -room.MaxScore, room.MaxScore)
	}
	c := &room.SetScore{Seat: game.NoSeat, Points: int16(*points), Add: o.Add != nil}
	var err error
	if o.Player != "" {
		c.Seat, err = o.seat()
	} else {
		c.Team, err = parseTeam(o.Team)
	}
	return one(c, err)
}

func (o *order) move() ([]room.Change, error) {
	c := &room.MoveBody{Seat: game.NoSeat, SetPos: o.X != nil, SetVel: o.VX != nil, SetAngle: o.Angle != nil}
	switch {
	case (o.Player != "") == o.Ball:
		return nil, problem(`Give either "player" or "ball": true.`)
	case c.SetPos != (o.Y != nil), c.SetVel != (o.VY != nil), !c.SetPos && !c.SetVel && !c.SetAngle:
		return nil, problem(`Give "x" and "y", "vx" and "vy", or "angle".`)
	case c.SetPos && !(max(math.Abs(*o.X), math.Abs(*o.Y)) <= room.MaxMovePos):
		return nil, problemf(`"x" and "y" must be from %d to %d metres.`, -room.MaxMovePos, room.MaxMovePos)
	case c.SetVel && !(math.Hypot(*o.VX, *o.VY) <= room.MaxMoveSpeed):
		return nil, problemf("The greatest speed is %d metres a second.", room.MaxMoveSpeed)
	case c.SetAngle && !(math.Abs(*o.Angle) <= 360):
		return nil, problem(`"angle" must be from -360 to 360 degrees.`)
	}
	if c.SetPos {
		c.Pos = vector(*o.X, *o.Y, 1)
	}
	if c.SetVel {
		c.Vel = vector(*o.VX, *o.VY, float64(game.Second))
	}
	if c.SetAngle {
		c.Angle = fixed.Angle(int(*o.Angle / 360 * float64(fixed.Circle)))
	}
	var err error
	if !o.Ball {
		c.Seat, err = o.seat()
	}
	return one(c, err)
}

func vector(x, y, divisor float64) fixed.Vec {
	return fixed.Vec{X: fixed.Num(x * float64(fixed.One) / divisor), Y: fixed.Num(y * float64(fixed.One) / divisor)}
}
