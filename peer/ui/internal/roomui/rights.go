package roomui

import (
	"slices"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// standInNewsAfter is the seconds after which a stand-in is told, so that an admin's hiccup is no news.
const standInNewsAfter = 3

// check says why this player may not ask for a change, or returns nil.
func (p *Play) check(change room.Change) error { return p.confirmed.Check(p.view.Me, change) }

func (p *Play) may(change room.Change) bool { return p.check(change) == nil }

// inCharge reports whether this player is the owner, an admin or the stand-in.
func (p *Play) inCharge() bool { return p.view.Roster.Rank(p.view.Me) >= room.StandIn }

// me is this machine's member, or the zero Member if it has none just now.
func (p *Play) me() room.Member {
	if p.view.Me == room.NoMember {
		return room.Member{}
	}
	return p.view.Roster.Members[p.view.Me]
}

// offer is a button that asks for a change, or nothing if this player may not.
func (p *Play) offer(label string, change room.Change) []screen.Entry {
	if !p.may(change) {
		return nil
	}
	return []screen.Entry{{Label: label, Act: func() { p.Session.Request(change) }}}
}

// followRights keeps up with the room's rights, once a frame.
func (p *Play) followRights(u *screen.UI) {
	p.confirmed.Roster, p.confirmed.World.Match = p.view.Roster, p.view.World.Match
	before := p.standingIn
	if p.standingIn += u.Dt; p.view.Roster.Rank(p.view.Me) != room.StandIn {
		p.standingIn = 0
	}
	if before < standInNewsAfter && p.standingIn >= standInNewsAfter {
		u.Toast("No admin is here, so you stand in", paint.Sky)
	}
}

// marks are a member's rank and what has been done about them, in a word each.
func (p *Play) marks(id room.MemberID) (words []string) {
	roster := &p.view.Roster
	m := &roster.Members[id]
	if rank := roster.Rank(id); rank != room.Guest {
		words = append(words, [...]string{room.StandIn: lang.T("stand-in"), room.Admin: lang.T("admin"), room.Owner: lang.T("owner")}[rank])
	}
	switch {
	case m.Benched:
		words = append(words, lang.T("benched"))
	case m.Activity != room.Active:
		words = append(words, lang.T("idle"))
	}
	if slices.Contains(roster.Muted, m.Player.Key) {
		words = append(words, lang.T("muted"))
	}
	return words
}
