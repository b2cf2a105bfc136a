package roomui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// CustomArena is the room's arena, if that is not built in.
func (p *Play) CustomArena() *game.Map { return p.World.Rules.Custom }

// Relay is where the room is, or "" offline.
func (p *Play) Relay() string { return p.state.Invite.Relay }

// UseArena makes an arena the room's and goes back to the game. It asks first if that would end a match that others are playing.
func (p *Play) UseArena(u *screen.UI, m *game.Map, ruleset game.Ruleset) {
	change := &room.SetRules{Rules: p.World.Rules.WithMap(m).WithRuleset(ruleset)}
	if err := p.check(change); err != nil {
		u.Warn(err)
		return
	}
	use := func() {
		if roster := &p.view.Roster; !roster.Saved && roster.Playlist.Equal(room.PartyMix()) {
			p.Session.Request(&room.SetPlaylist{})
			u.Toast("The party mix is off. The Playlist tab brings it back", paint.Sky)
		}
		p.Session.Request(change)
		u.CloseAll()
	}
	if p.betweenMatches() || len(p.others()) == 0 {
		use()
		return
	}
	u.Push(&screen.Message{Title: "End the match?", Text: "Changing the arena ends the match for everyone.", Action: "End the match", Act: use})
}
