package session

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

const earlierMatches = 3

// chaosState is a room in mid-round, with a playlist and the standings of an earlier
// week. The countdown is skipped, since nothing can be scored in it. Most rooms' match ends among the faults.
func chaosState(seed uint64) room.State {
	rules := game.DefaultRules(game.Sumo)
	if seed%4 != 0 {
		rules.Rounds, rules.Round = 1, game.Ticks(time.Duration(2000+seed*37%5000)*time.Millisecond)
	}
	state := room.NewState(rules, room.DefaultSettings(), 1)
	state.Apply(&room.SetPlaylist{Playlist: room.Playlist{Items: []game.Rules{rules}}})
	state.Standings = room.NewStandings(earlierMatches, []room.Standing{{Key: room.Key{7}, Name: "p7", Total: room.Tally{Points: 9, Matches: 3, Wins: 1}}})
	state.World.StartMatch()
	state.World.Match.Since = game.CountdownTicks
	return state
}

// standings holds the totals of p0 to p7.
type standings struct {
	matches  uint32
	totals   [8]room.Tally
	playlist int
}

func standingsOf(state *room.State) standings {
	s := standings{matches: state.Standings.Matches, playlist: len(state.Playlist.Items)}
	for _, line := range state.Standings.Lines {
		s.totals[line.Name[1]-'0'] = line.Total
	}
	return s
}

// keep reports whether the standings are as before, or have one match more if a round has just ended.
func (s standings) keep(before standings, roundEnded bool) bool {
	if s.matches == before.matches {
		return s == before
	}
	for i, was := range before.totals {
		if is := s.totals[i]; is != was && (is.Matches != was.Matches+1 || is.Points <= was.Points || is.Wins < was.Wins) {
			return false
		}
	}
	return roundEnded && s.matches == before.matches+1 && s.playlist == before.playlist
}

func roundJustEnded(world *game.World, ticks game.Tick) bool {
	return world.Match.Phase == game.Scoreboard && world.Match.Since < ticks
}
