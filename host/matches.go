package host

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// With AutoStart, how long a lobby or a podium is shown at least, and how long a podium waits for votes.
const (
	autoLobbyTicks  = game.Second / 2
	autoPodiumTicks = 5 * game.Second
	autoVoteTicks   = 15 * game.Second
)

// setMatch starts a match or opens the lobby. After a match that was played out, it is the playlist's next.
func (h *Host) setMatch(running bool) {
	if len(h.state.Offer()) > 0 {
		h.change(&room.PlayItem{Item: room.NoItem})
	}
	if running && h.state.World.Rules.Ruleset.Teams() {
		h.evenTeamsWithBots()
	}
	h.change(&room.SetMatch{Running: running})
}

// skip abandons the match for whatever comes next.
func (h *Host) skip() {
	h.change(&room.PlayItem{Item: room.NoItem})
	h.setMatch(false)
}

func (h *Host) betweenMatches() bool {
	phase := h.state.World.Match.Phase
	return phase == game.Lobby || phase == game.Podium
}

// moveOn starts a match once everyone is ready, or with AutoStart once enough are seated and the time has come.
func (h *Host) moveOn() {
	w := &h.state.World
	if w.Match.Phase == game.Lobby && len(h.state.Offer()) > 0 {
		h.change(&room.PlayItem{Item: room.NoItem}) // the podium has timed out
	}
	intermission := game.Tick(h.state.Policy.Intermission) * game.Second
	enough := w.Seated() > 0 && h.state.People() >= int(h.state.MinPlayers)
	if h.tooFew && enough && intermission > 0 && h.autoStart() && w.Match.Phase == game.Lobby && w.Pause == 0 {
		h.setMatch(false) // the intermission begins when the players are there
	}
	h.tooFew = !enough
	if !h.betweenMatches() || w.Seated() == 0 || w.Pause != 0 || h.state.Hooks().Starts || h.moving() {
		return
	}
	if ready, of := h.state.Ready(); of > 0 && ready == of {
		h.setMatch(true)
		return
	}
	switch {
	case !h.autoStart():
	case w.Match.Phase == game.Lobby:
		if enough && w.Match.Since >= max(intermission, autoLobbyTicks) {
			h.setMatch(true)
		}
	case w.Match.Since < autoPodiumTicks, w.Match.Since < autoVoteTicks && h.state.AwaitsVotes():
	case intermission > 0:
		h.setMatch(false)
	case enough:
		h.setMatch(true)
	}
}
