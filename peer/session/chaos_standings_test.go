package session

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

const earlierMatches = 3

// chaosState is a room in mid-round, with a playlist and the standings of an earlier
// week. The countdown is skipped, since nothing can be scored in it. Most rooms have one short round.
func chaosState(seed uint64) room.State {
	rules := game.DefaultRules(game.Sumo)
	if seed%4 != 0 {
		// By then the guests have fallen off, so that no tie draws the round out.
		rules.Rounds, rules.Round = 1, 5*game.Second+game.Tick(seed%120)
	}
	state := room.NewState(rules, room.DefaultSettings(), 1)
	state.Apply(&room.SetPlaylist{Playlist: room.Playlist{Items: []game.Rules{rules}}})
	state.Standings = room.NewStandings(earlierMatches, []room.Standing{{Key: room.Key{7}, Name: "p7", Total: room.Tally{Points: 9, Matches: 3, Wins: 1}}})
	state.World.StartMatch()
	state.World.Match.Since = game.CountdownTicks
	return state
}

// changeHostAsMatchEnds kills the host of a room that has just opened, right after its match.
// One guest has lost the last packets, so if it takes over only the other has the new standings.
func (r *chaosRoom) changeHostAsMatchEnds(round game.Tick) {
	// The guest must stay close enough to the other for the relay to pick it.
	const margin = 100 * time.Millisecond
	living, left := r.living(), round
	r.audit.with(living[0], func(host *witness) { left -= host.tick })
	time.Sleep(left.Duration().Truncate(time.Millisecond) - margin)
	if slices.ContainsFunc(living, func(m *machine) bool { return m.State().Phase != Playing }) {
		return
	}
	host, guest := living[0], living[1+r.random.IntN(2)]
	r.note("loses its packets, but not the relay", guest)
	guest.cut.Store(true)
	time.Sleep(2 * margin)
	r.note("is killed", host)
	r.audit.goes(host)
	host.kill()
	time.Sleep(margin) // for the packets that are on their way
	guest.cut.Store(false)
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
