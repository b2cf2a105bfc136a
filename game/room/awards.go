package room

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// maxAwards is the most that a match gives.
const maxAwards = 4

// AwardKind names something that a player did in a match.
type AwardKind uint8

// The kinds of award, in the order in which a match gives them. Later releases may add more.
const (
	TopScorer     AwardKind = iota // scored the most goals
	MostKnockouts                  // knocked out or sank the most
	Rivalry                        // got Other Count times, and Other got them Against times
	OwnGoals                       // scored the most for the other side
	Streak                         // got the most knockouts without going out
	Untouched                      // alone never went out, while the others did Count times
	MostFalls                      // went out the most with nobody's help
	FirstKnockout
	awardKinds
)

// String is the award's name in events.
func (k AwardKind) String() string {
	return [...]string{"top-scorer", "most-knockouts", "rivalry", "own-goals", "streak", "untouched", "most-falls", "first-knockout"}[k]
}

// Award is something worth telling about a match. Its seats are those of the Result's Scores.
type Award struct {
	Kind           AwardKind
	Seat, Other    game.Seat // Other is game.NoSeat except in a Rivalry
	Count, Against uint8
}

func (a *Award) code(c *codec.Codec) {
	codec.Max(c, &a.Kind, awardKinds-1)
	codec.Max(c, &a.Seat, game.NoSeat-1)
	codec.Max(c, &a.Other, game.NoSeat)
	codec.Byte(c, &a.Count)
	codec.Byte(c, &a.Against)
}

// Name is the name that a seat has in the result, or empty.
func (r *Result) Name(seat game.Seat) string {
	if i := slices.IndexFunc(r.Scores, func(s Score) bool { return s.Seat == seat }); i >= 0 {
		return r.Scores[i].Name
	}
	return ""
}

// seatStats is what the driver of a seat has done in this match. Counts stop at 255.
type seatStats struct {
	victims            [game.Seats]uint8
	knockouts, outs    uint8
	falls              uint8 // the outs that nobody caused
	goals, ownGoals    uint8
	streak, bestStreak uint8
	first              uint8 // 1 for the match's first knockout
	late               bool  // missed a part of the match
}

// matchStats is what the awards are made from.
type matchStats struct {
	seats     [game.Seats]seatStats
	knockouts uint8
}

func countUp(n *uint8) { *n = min(*n, math.MaxUint8-1) + 1 }

// note counts an event of a round that is being played.
func (m *matchStats) note(w *game.World, ev game.Event) {
	if ev.Seat == game.NoSeat {
		return
	}
	own := &m.seats[ev.Seat]
	switch {
	case ev.Kind == game.Goal && w.Vehicles[ev.Seat].Team == ev.Team:
		countUp(&own.goals)
	case ev.Kind == game.Goal:
		countUp(&own.ownGoals)
	case ev.Kind == game.Out:
		countUp(&own.outs)
		own.streak = 0
		switch {
		case w.Vehicles[ev.Seat].Away: // a lost connection is nothing to tease about
		case ev.Other == game.NoSeat:
			countUp(&own.falls)
		case !w.Match.Teams || w.Vehicles[ev.Seat].Team != w.Vehicles[ev.Other].Team:
			m.noteKnockout(&m.seats[ev.Other], ev.Seat)
		}
	}
}

func (m *matchStats) noteKnockout(by *seatStats, victim game.Seat) {
	countUp(&by.victims[victim])
	countUp(&by.knockouts)
	countUp(&by.streak)
	by.bestStreak = max(by.bestStreak, by.streak)
	if countUp(&m.knockouts); m.knockouts == 1 {
		by.first = 1
	}
}

// forget is for a seat that changes hands.
func (m *matchStats) forget(seat game.Seat) {
	m.seats[seat] = seatStats{late: true}
	for s := range m.seats {
		m.seats[s].victims[seat] = 0
	}
}

// awards picks what stands out among the players of a result. An award needs a single best player.
func (m *matchStats) awards(scores []Score) (awards []Award) {
	most := func(kind AwardKind, least uint8, count func(*seatStats) uint8) {
		best, tied := Award{Kind: kind, Other: game.NoSeat}, false
		for _, score := range scores {
			if n := count(&m.seats[score.Seat]); n >= best.Count {
				best.Seat, best.Count, tied = score.Seat, n, n == best.Count
			}
		}
		if best.Count >= least && !tied {
			awards = append(awards, best)
		}
	}
	most(TopScorer, 1, func(s *seatStats) uint8 { return s.goals })
	most(MostKnockouts, 2, func(s *seatStats) uint8 { return s.knockouts })
	if rivalry := m.rivalry(scores); int(rivalry.Count)+int(rivalry.Against) >= 3 {
		awards = append(awards, rivalry)
	}
	most(OwnGoals, 1, func(s *seatStats) uint8 { return s.ownGoals })
	most(Streak, 3, func(s *seatStats) uint8 { return s.bestStreak })
	outs := 0
	for _, score := range scores {
		outs += int(m.seats[score.Seat].outs)
	}
	most(Untouched, 3, func(s *seatStats) uint8 {
		if s.outs > 0 || s.late {
			return 0
		}
		return uint8(min(outs, math.MaxUint8))
	})
	most(MostFalls, 2, func(s *seatStats) uint8 { return s.falls })
	most(FirstKnockout, 1, func(s *seatStats) uint8 { return s.first })
	return awards[:min(len(awards), maxAwards)]
}

// rivalry is the pair that knocked each other out the most, and of those the most even.
func (m *matchStats) rivalry(scores []Score) Award {
	best := Award{Kind: Rivalry}
	weight := func(a Award) int { return (int(a.Count)+int(a.Against))<<8 + int(a.Against) }
	for _, a := range scores {
		for _, b := range scores {
			pair := Award{Rivalry, a.Seat, b.Seat, m.seats[a.Seat].victims[b.Seat], m.seats[b.Seat].victims[a.Seat]}
			if a.Seat != b.Seat && pair.Count >= pair.Against && weight(pair) > weight(best) {
				best = pair
			}
		}
	}
	return best
}

func (m *matchStats) code(c *codec.Codec) {
	codec.Byte(c, &m.knockouts)
	for i := range m.seats {
		s := &m.seats[i]
		used := *s != seatStats{}
		if c.Bool(&used); !used {
			if c.Reading() {
				*s = seatStats{}
			}
			continue
		}
		c.Raw(s.victims[:])
		for _, n := range [...]*uint8{&s.knockouts, &s.outs, &s.falls, &s.goals, &s.ownGoals, &s.streak, &s.bestStreak, &s.first} {
			codec.Byte(c, n)
		}
		c.Bool(&s.late)
	}
}
