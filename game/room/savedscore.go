package room

import "github.com/shunt/shunt/game"

// savedScore is what a player had scored in this match on losing their seat, so that
// sitting out neither wipes a bad score nor costs a good one.
type savedScore struct {
	round        uint8 // 0 if there is nothing to keep
	score, total int16
	wins         uint8
}

// saveScore notes a seat's score for the person who has it.
func (s *State) saveScore(seat game.Seat) {
	if d, v := &s.Drivers[seat], &s.World.Vehicles[seat]; d.Name != "" && d.Member != NoMember {
		s.Members[d.Member].savedScores[d.Local] = savedScore{s.World.Match.Round, v.Score, v.Total, v.Wins}
	}
}

// restoreScore gives the person who has just taken a seat what they had.
func (s *State) restoreScore(seat game.Seat) {
	d, v, round := &s.Drivers[seat], &s.World.Vehicles[seat], s.World.Match.Round
	if d.Member == NoMember {
		return
	}
	t := &s.Members[d.Member].savedScores[d.Local]
	switch {
	case t.round == 0 || round == 0:
	case t.round == round:
		v.Score, v.Total, v.Wins = t.score, t.total, t.wins
	default:
		v.Total, v.Wins = t.total+t.score, t.wins
	}
	*t = savedScore{}
}
