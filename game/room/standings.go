package room

import (
	"cmp"
	"math"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// MaxStandings is the most lines in the standings. To make room, the one with the
// fewest points goes, of those who are not in the room.
const MaxStandings = 64

const (
	// A match earns playPoints, one more for each person who placed lower, and winPoints more for a win.
	playPoints = 1
	winPoints  = 2
	// eveningGap is the time without a match after which the next begins a new evening.
	eveningGap = 6 * 60 * 60 * game.Second
	// maxStandingName is the bytes kept of a name, so that the fullest room fits a checkpoint.
	maxStandingName = 2 * MaxName
)

// Tally is what a player has earned over some matches.
type Tally struct {
	Points, Matches, Wins uint32
}

func (t Tally) plus(u Tally) Tally {
	add := func(a, b uint32) uint32 { return a + min(b, math.MaxUint32-a) }
	return Tally{add(t.Points, u.Points), add(t.Matches, u.Matches), add(t.Wins, u.Wins)}
}

// compare puts the better tally first: by points, then wins, then fewer matches.
func (t Tally) compare(u Tally) int {
	return cmp.Or(cmp.Compare(u.Points, t.Points), cmp.Compare(u.Wins, t.Wins), cmp.Compare(t.Matches, u.Matches))
}

func (t *Tally) code(c *codec.Codec) {
	codec.Uint(c, &t.Points)
	codec.Uint(c, &t.Matches)
	codec.Uint(c, &t.Wins)
}

// Standing is one person's line of the standings.
type Standing struct {
	Key Key
	// Slot tells apart those who play at once under one key, as on a sofa. It is below game.Seats.
	Slot    uint8
	Name    string // as last seen
	Evening Tally
	Total   Tally // with Evening and all the evenings before
}

// Standings ranks the people of a room over its matches. A match counts as its
// last round ends, if two or more people have seats then. Bots have no line.
type Standings struct {
	Matches uint32     // counted so far
	Lines   []Standing // best Total first; never changed in place

	counted game.Tick // when the latest match was
}

// NewStandings returns standings that were saved, for a new State. It cleans the
// names, and keeps the best MaxStandings valid lines, one for each person.
func NewStandings(matches uint32, lines []Standing) Standings {
	s, lines := Standings{Matches: matches}, slices.Clone(lines)
	sortByTotal(lines)
	for _, line := range lines {
		if line.Slot < game.Seats && len(s.Lines) < MaxStandings && s.find(line.Key, line.Slot) < 0 {
			line.Name = standingName(line.Name)
			s.Lines = append(s.Lines, line)
		}
	}
	return s
}

func sortByTotal(lines []Standing) {
	slices.SortStableFunc(lines, func(a, b Standing) int { return a.Total.compare(b.Total) })
}

func standingName(name string) string {
	name = CleanText(name, MaxName)
	return CleanText(name[:min(len(name), maxStandingName)], MaxName)
}

func (s Standings) find(key Key, slot uint8) int {
	return slices.IndexFunc(s.Lines, func(line Standing) bool { return line.Key == key && line.Slot == slot })
}

// Evening lists those who have played this evening, best first.
func (s Standings) Evening() []Standing {
	lines := slices.DeleteFunc(slices.Clone(s.Lines), func(line Standing) bool { return line.Evening.Matches == 0 })
	slices.SortStableFunc(lines, func(a, b Standing) int { return a.Evening.compare(b.Evening) })
	return lines
}

// follows reports whether s can have come from earlier by more matches alone:
// nobody has lost anything, or gained more than those matches can give.
func (s Standings) follows(earlier Standings) bool {
	if s.Matches < earlier.Matches {
		return false
	}
	matches, kept := uint64(s.Matches-earlier.Matches), 0
	within := func(now, was uint32, each uint64) bool { return now >= was && uint64(now-was) <= matches*each }
	earned := func(now, was Tally) bool {
		return within(now.Points, was.Points, playPoints+game.Seats+winPoints) && within(now.Matches, was.Matches, 1) && within(now.Wins, was.Wins, 1)
	}
	for i, line := range s.Lines {
		var was Standing
		if at := earlier.find(line.Key, line.Slot); at >= 0 {
			was, kept = earlier.Lines[at], kept+1
		}
		evening := earned(line.Evening, was.Evening) || earned(line.Evening, Tally{}) // a new one may have begun
		if s.find(line.Key, line.Slot) != i || !earned(line.Total, was.Total) || !evening {
			return false
		}
	}
	dropped := uint64(len(earlier.Lines) - kept)
	return dropped == 0 || len(s.Lines) == MaxStandings && dropped <= matches*game.Seats
}

func (s *Standings) code(c *codec.Codec) {
	codec.Uint(c, &s.Matches)
	codec.Uint(c, &s.counted)
	codec.Len(c, &s.Lines, MaxStandings)
	for i := range s.Lines {
		line := &s.Lines[i]
		c.Raw(line.Key[:])
		codec.Max(c, &line.Slot, game.Seats-1)
		if codeText(c, &line.Name, MaxName); c.Reading() {
			line.Name = standingName(line.Name)
		}
		line.Evening.code(c)
		line.Total.code(c)
	}
}

// Standing is the line of the person in a seat. It is empty for a bot, and has no tallies before their first match.
func (r *Roster) Standing(seat game.Seat) Standing {
	d := &r.Drivers[seat]
	if d.Name == "" || d.Member == NoMember {
		return Standing{}
	}
	player := r.Members[d.Member].Player
	line := Standing{Key: player.Key, Slot: d.Local}
	// The players of each further copy of the game come after those of the copies before it.
	for id := range NoMember {
		m := &r.Members[id]
		if m.Presence.InRoom() && m.Player.Key == player.Key && m.Player.Copy < player.Copy {
			line.Slot = (line.Slot + r.slotsUsed(id)) % game.Seats
		}
	}
	if at := r.Standings.find(line.Key, line.Slot); at >= 0 {
		line = r.Standings.Lines[at]
	}
	line.Name = standingName(d.Name)
	return line
}

// slotsUsed is how many slots of the standings a member's players span, in steps of MaxLocal.
func (r *Roster) slotsUsed(id MemberID) (slots uint8) {
	for local, seat := range r.CouchSeats(id) {
		if seat != game.NoSeat {
			slots = uint8(local/MaxLocal+1) * MaxLocal
		}
	}
	return slots
}

// countMatch adds the result of a match that has just been decided to the standings.
func (s *State) countMatch(match *Result) {
	people := slices.DeleteFunc(slices.Clone(match.Scores), func(score Score) bool { return score.Name == "" || score.Member == NoMember })
	if len(people) < 2 {
		return
	}
	old, table := s.Standings, &s.Standings
	*table = Standings{Matches: max(old.Matches, old.Matches+1), Lines: slices.Clone(old.Lines), counted: s.World.Tick}
	if s.World.Tick-old.counted > eveningGap {
		for i := range table.Lines {
			table.Lines[i].Evening = Tally{}
		}
	}
	var counted [game.Seats][]Key // by slot, since a fifth copy of one key shares the slots of the first
	for _, score := range people {
		line := s.Standing(score.Seat)
		if slices.Contains(counted[line.Slot], line.Key) {
			continue
		}
		counted[line.Slot] = append(counted[line.Slot], line.Key)
		earned := earnings(score, people)
		line.Evening, line.Total = line.Evening.plus(earned), line.Total.plus(earned)
		if at := table.find(line.Key, line.Slot); at >= 0 {
			table.Lines[at] = line
		} else {
			table.Lines = append(table.Lines, line)
		}
	}
	sortByTotal(table.Lines)
	for i, line := range slices.Backward(table.Lines) {
		if len(table.Lines) > MaxStandings && s.FindKey(line.Key) == NoMember {
			table.Lines = slices.Delete(table.Lines, i, i+1)
		}
	}
	table.Lines = table.Lines[:min(len(table.Lines), MaxStandings)]
}

func earnings(score Score, people []Score) Tally {
	earned := Tally{Points: playPoints, Matches: 1}
	for _, other := range people {
		if other.Place > score.Place {
			earned.Points++
		}
	}
	if score.Won {
		earned.Points, earned.Wins = earned.Points+winPoints, 1
	}
	return earned
}

// ClearStandings starts a new evening, or with All forgets the standings altogether.
type ClearStandings struct{ All bool }

func (c *ClearStandings) apply(s *State) Notice {
	if c.All {
		s.Standings = Standings{}
	}
	s.Standings.Lines = slices.Clone(s.Standings.Lines)
	for i := range s.Standings.Lines {
		s.Standings.Lines[i].Evening = Tally{}
	}
	return Notice{}
}

func (c *ClearStandings) code(w *codec.Codec) { w.Bool(&c.All) }
