package room

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// Evening is what carries on from one match to the next. It is a plain value.
type Evening struct {
	Playlist  Playlist
	Standings Standings

	progress progress
}

// codeEvening follows the room's arenas. An item whose arena is not among them keeps its ID.
func (s *State) codeEvening(c *codec.Codec) {
	s.Playlist.code(c)
	for i, rules := range s.Playlist.Items {
		if c.Reading() && rules.Custom != nil && s.Arena(rules.Custom.ID()) != nil {
			s.Playlist.Items[i] = s.resolve(rules)
		}
	}
	s.progress.code(c, len(s.Playlist.Items))
	s.Standings.code(c)
	s.stats.code(c)
}

// MergeEvening is for a state that a guest has handed over, where own is this
// machine's older one. It keeps own's playlist, and own's standings unless
// those handed over can have come from them by the matches that there has been time for.
func (s *State) MergeEvening(own *State) {
	if !s.Playlist.Equal(own.Playlist) {
		s.progress = own.progress
	}
	s.Playlist = own.Playlist
	most := 1 + uint32((max(s.World.Tick, own.World.Tick)-own.World.Tick)/game.CountdownTicks)
	if played := s.Standings.Matches - own.Standings.Matches; played == 0 || played > most || !s.Standings.follows(own.Standings) {
		s.Standings = own.Standings
	}
}

// matchDecided reports whether the match's last round has ended, and is still shown.
func (s *State) matchDecided() bool {
	return s.World.Match.Phase >= game.Scoreboard && s.World.Match.Round >= s.World.Rules.Rounds
}

// noteEvents counts, for the awards, the events of a tick that began in a phase.
func (s *State) noteEvents(began game.Phase) {
	if began == game.Countdown && s.World.Match.Round == 1 {
		s.stats = matchStats{}
	}
	for _, event := range s.World.Events.All() {
		if began == game.Playing {
			s.stats.note(&s.World, event)
		}
	}
}

// settleMatch acts on LastRound if that has decided the match. It does not wait
// for the podium, since people leave as soon as they have seen who won.
func (s *State) settleMatch() {
	if s.matchDecided() {
		s.LastRound.Awards = s.stats.awards(s.LastRound.Scores)
		s.countMatch(s.LastRound.Match())
		s.makeOffer()
	}
}
