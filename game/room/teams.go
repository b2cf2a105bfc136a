package room

import (
	"cmp"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// ArrangeTeams makes two sides of the same size, with the people spread evenly and
// bots in the places left: at random, or with Balance by their points a match in the standings.
type ArrangeTeams struct{ Balance bool }

func (c *ArrangeTeams) apply(s *State) Notice {
	var people, bots []game.Seat
	for seat := range game.NoSeat {
		switch {
		case s.World.Vehicles[seat].State == game.Vacant:
		case s.Drivers[seat].Bot == Human:
			people = append(people, seat)
		default:
			bots = append(bots, seat)
		}
	}
	strength := make(map[game.Seat]uint64)
	if c.Balance {
		strength = s.strengths(people)
		slices.SortStableFunc(people, func(a, b game.Seat) int { return cmp.Compare(strength[b], strength[a]) })
	} else {
		people = shuffled(&s.World, people)
	}
	// Of each two in turn, the first goes to the side that is weaker so far.
	var sum [2]uint64
	var team game.Team
	for i, seat := range slices.Concat(people, bots) {
		switch {
		case i%2 == 1:
			team ^= 1
		case sum[0] > sum[1]:
			team = 1
		default:
			team = 0
		}
		s.World.Vehicles[seat].Team = team
		sum[team] += strength[seat]
	}
	return Notice{}
}

// strengths is each person's hundredths of a point a match. A newcomer has the average of the others.
func (s *State) strengths(people []game.Seat) map[game.Seat]uint64 {
	strength, sum := map[game.Seat]uint64{}, uint64(0)
	for _, seat := range people {
		if total := s.Standing(seat).Total; total.Matches > 0 {
			strength[seat] = 100 * uint64(total.Points) / uint64(total.Matches)
			sum += strength[seat]
		}
	}
	average := sum / uint64(max(len(strength), 1))
	for _, seat := range people {
		strength[seat] = cmp.Or(strength[seat], average)
	}
	return strength
}

func (c *ArrangeTeams) code(w *codec.Codec) { w.Bool(&c.Balance) }
