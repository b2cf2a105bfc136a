package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Rules is what the host picks before a match.
type Rules struct {
	Mode    Mode
	Ruleset Ruleset
	Arena   Arena
	// Custom, if set, is played in every round in place of Arena.
	Custom   *Map
	Tour     bool // each round after the first moves on to the next arena that suits the rule set
	Mutators Mutators
	Round    Tick  // a round's length, MinRound to MaxRound
	Rounds   uint8 // rounds in a match, 1 to MaxRounds
}

// The limits of Rules.
const (
	MinRound  = Second
	MaxRound  = 60 * 60 * Second
	MaxRounds = 15
)

// DefaultRules is how a mode plays when nobody has picked anything.
func DefaultRules(mode Mode) Rules {
	return Rules{
		Mode: mode, Ruleset: mode.Rulesets()[0], Arena: mode.Arenas()[0],
		Tour: true, Round: modes[mode].round, Rounds: 3,
	}
}

// Map is the arena of the first round: Custom, or else Arena's.
func (r Rules) Map() *Map { return cmp.Or(r.Custom, r.Arena.Map()) }

// WithMap is r with every round on m, which may be built in. It changes the
// mode and the rule set if m does not suit them.
func (r Rules) WithMap(m *Map) Rules {
	if m.mode != r.Mode {
		rounds := r.Rounds
		r = DefaultRules(m.mode)
		r.Rounds = rounds
	}
	if !m.Suits(r.Ruleset) {
		r = r.WithRuleset(m.Rulesets()[0])
	}
	r.Custom, r.Tour = m, false
	if i := slices.Index(arenas[:], m); i >= 0 {
		r.Arena, r.Custom = Arena(i), nil
	}
	return r
}

// WithRuleset is r with another of its mode's rule sets, less the mutators that
// this does not allow. It moves to the rule set's default arena, which for Football
// is the Stadium, unless another that suits has been picked.
func (r Rules) WithRuleset(set Ruleset) Rules {
	if r.Ruleset == set {
		return r
	}
	r.Ruleset = set
	for _, m := range r.Mode.Mutators() {
		r.Mutators = r.Mutators.With(m, r.Mutators.Has(m) && set.allows(m))
	}
	switch suits := r.Map().Suits(set); {
	case suits && r.Custom != nil:
	case set == Football && (!suits || r.Arena == Ring):
		r.Arena, r.Custom, r.Tour = Stadium, nil, false
	case !suits:
		r.Arena, r.Custom, r.Tour = r.Mode.Arenas()[0], nil, true
	}
	return r
}

// Check says what, if anything, is wrong with r.
func (r Rules) Check() error {
	switch {
	case int(r.Mode) >= len(modes):
		return errors.New("unknown mode")
	case int(r.Ruleset) >= len(rulesets) || rulesets[r.Ruleset].mode != r.Mode:
		return fmt.Errorf("%s has no such rule set", r.Mode)
	case int(r.Arena) >= len(arenas) || arenas[r.Arena].mode != r.Mode:
		return fmt.Errorf("%s has no such arena", r.Mode)
	case r.Custom != nil && r.Custom.mode != r.Mode:
		return fmt.Errorf("%s is an arena for %s, not for %s", r.Custom.about.Name, r.Custom.mode, r.Mode)
	case r.Round < MinRound || r.Round > MaxRound:
		return fmt.Errorf("a round lasts from %v to %v", MinRound.Duration(), MaxRound.Duration())
	case r.Rounds < 1 || r.Rounds > MaxRounds:
		return fmt.Errorf("a match has from 1 to %d rounds", MaxRounds)
	}
	unknown := r.Mutators
	for _, m := range r.Mode.Mutators() {
		if unknown = unknown.With(m, false); r.Mutators.Has(m) && !r.Ruleset.allows(m) {
			return fmt.Errorf("%s earns points, which do not decide %s", m.About().ID, r.Ruleset.About().ID)
		}
	}
	if unknown != 0 {
		return fmt.Errorf("%s has no such mutator", r.Mode)
	}
	return nil
}

// About describes one of the host's choices.
type About struct {
	ID    string // for flags, events and replays
	Name  string // for menus
	Blurb string // one line on how it plays
}

// Mode is a game: its vehicles and how they move.
type Mode uint8

// The modes.
const (
	Sumo Mode = iota
	Ships
)

type mode struct {
	About
	// How long a round and its sudden death last, a vehicle that went out waits
	// after FallTicks, and a fresh one is shielded. The fall and the wait outlast
	// any prediction, so a client knows that a fall is real before it shows the return.
	round, suddenDeath, respawn, shield Tick
	shrinks                             bool  // the arena does, in sudden death
	controls                            Input // those that move a vehicle at rest

	move        func(*World) // one tick of every vehicle's physics
	foresee     func(w *World, s Seat, plan []Input) Vehicle
	initVehicle func(*World, *Vehicle) // prepares a vehicle that has just been placed
	begin       func(*World)           // optional: runs as a round or the lobby is set up
}

var modes = [...]mode{
	Sumo: {
		About: About{"sumo", "Car Sumo", "Shove the other cars off the platform."},
		round: 90 * Second, suddenDeath: 15 * Second, respawn: 3 * Second / 4, shield: Second, shrinks: true,
		controls: Throttle | Brake | Boost, move: moveCars, foresee: foreseeCar,
		initVehicle: func(_ *World, v *Vehicle) { v.Car = Car{Radius: carRadius} },
	},
	Ships: {
		About: About{"ships", "Ship Battle", "Catch the wind, turn broadside and send them to the bottom."},
		round: 120 * Second, suddenDeath: 30 * Second, respawn: 2 * Second, shield: 3 * Second,
		controls: ^Input(0), move: moveShips, foresee: foreseeShip, initVehicle: initShip, begin: initWind,
	},
}

// Modes lists every mode.
func Modes() []Mode { return enumerate(len(modes), func(Mode) bool { return true }) }

// About describes the mode.
func (m Mode) About() About { return modes[m].About }

// String is the mode's ID.
func (m Mode) String() string { return m.About().ID }

// Rulesets lists the mode's rule sets, the default first.
func (m Mode) Rulesets() []Ruleset {
	return enumerate(len(rulesets), func(r Ruleset) bool { return rulesets[r].mode == m })
}

// Arenas lists the mode's arenas, the default first.
func (m Mode) Arenas() []Arena {
	return enumerate(len(arenas), func(a Arena) bool { return arenas[a].mode == m })
}

// Mutators lists the mode's mutators. A rule set may allow fewer.
func (m Mode) Mutators() []Mutator {
	return enumerate(len(mutators), func(u Mutator) bool { return mutators[u].mode == m })
}

func enumerate[T ~uint8](n int, keep func(T) bool) (list []T) {
	for i := range T(n) {
		if keep(i) {
			list = append(list, i)
		}
	}
	return list
}

// Ruleset is a way to win a round.
type Ruleset uint8

// The rule sets.
const (
	Points Ruleset = iota
	LastCar
	Football
	FreeForAll
	Fleets
	rulesetCount
)

type ruleset struct {
	About
	mode        Mode
	teams       bool
	elimination bool         // nobody respawns, and the last one left wins
	step        func(*World) // optional
}

var rulesets = [rulesetCount]ruleset{
	Points: {
		About: About{"points", "Points", "+1 for a knockout, -1 for falling on your own. A tie goes to sudden death."},
	},
	LastCar: {
		About:       About{"last-car", "Last Car Standing", "No respawns, and the floor shrinks. +1 for each car that you outlast. The fallen blow gusts."},
		elimination: true,
	},
	Football: {
		About: About{"football", "Football", "Two teams, one big ball. Shoving is encouraged."},
		teams: true, step: stepBall,
	},
	FreeForAll: {
		About: About{"free-for-all", "Free-for-all", "+1 for a sinking, -1 for wrecking yourself. In sudden death any hit sinks."},
		mode:  Ships,
	},
	Fleets: {
		About: About{"fleets", "Fleets", "Two teams, and the one that sinks more wins. Shot passes over friends."},
		mode:  Ships, teams: true,
	},
}

// About describes the rule set.
func (r Ruleset) About() About { return rulesets[r].About }

// Teams reports whether seats play in two teams.
func (r Ruleset) Teams() bool { return rulesets[r].teams }

// Mutators lists the mutators that can be played with the rule set.
func (r Ruleset) Mutators() []Mutator { return enumerate(len(mutators), r.allows) }

func (r Ruleset) allows(m Mutator) bool {
	set := &rulesets[r]
	return mutators[m].mode == set.mode && (!mutators[m].scores || !set.teams && !set.elimination)
}

// Mutator is a twist on the rules. Those that a rule set allows combine freely.
type Mutator uint8

// The mutators. To add one, write its file and list it last here and in mutators.
const (
	Nitro Mutator = iota
	BlackIce
	Heavyweights
	Rubber
	HotPotato
	KingOfTheFlag
	PowerUps
	Gale
	PowderMonkeys
	IronRams
	ChainShot
	PowderKegs
	Plunder
)

type mutator struct {
	About
	mode Mode
	// scores says that it is about earning points, and so is only for rule sets that they decide.
	scores bool
	// Each hook is optional.
	tuneCar  func(w *World, s Seat, h handling) handling // changes how a car drives
	tuneShip func(r shipTuning) shipTuning               // changes how ships sail and fight
	step     func(w *World)                              // runs each tick, after the physics
	hit      func(w *World, a, b Seat)                   // runs when two vehicles collide
}

var mutators = [...]mutator{
	Nitro: nitro, BlackIce: blackIce, Heavyweights: heavyweights, Rubber: rubber,
	HotPotato: hotPotato, KingOfTheFlag: kingOfTheFlag, PowerUps: powerUps,
	Gale: gale, PowderMonkeys: powderMonkeys, IronRams: ironRams, ChainShot: chainShot, PowderKegs: powderKegs, Plunder: plunder,
}

// About describes the mutator.
func (m Mutator) About() About { return mutators[m].About }

// Mutators is a set of mutators.
type Mutators uint32

// Has reports whether m is in the set.
func (set Mutators) Has(m Mutator) bool { return set&(1<<m) != 0 }

// With is the set with m switched on or off.
func (set Mutators) With(m Mutator, on bool) Mutators {
	if on {
		return set | 1<<m
	}
	return set &^ (1 << m)
}
