package roomui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/signal"
)

// memberScreen shows one player's key, and the rarer things to do about them.
type memberScreen struct {
	p      *Play
	player room.Player
}

func (s *memberScreen) Frame(u *screen.UI) {
	p := s.p
	id := p.view.Roster.Find(s.player)
	if id == room.NoMember || !p.view.Roster.Members[id].Presence.InRoom() {
		u.Pop()
		return
	}
	pitch := u.Target(40) + 10
	entries, key := s.actions(u, id), signal.Key(s.player.Key).String()
	r := u.Sheet(lang.Verbatim(p.view.Roster.Members[id].Name), 460, 176+u.Growth(1)+pitch*float32(len(entries)))
	done := r.Bottom(u.Target(40), screen.Gap)
	u.Text(cmp.Or(strings.Join(p.marks(id), ", "), lang.T("guest")), r.Top(24, 0).Left(), paint.Label(17, paint.Ink))
	u.Text(key[:len(key)/2], r.Top(18, 0).Left(), screen.Note().Within(r.W))
	u.Text(key[len(key)/2:], r.Top(18, screen.Gap).Left(), screen.Note().Within(r.W))
	for _, e := range entries {
		if u.Button(r.Top(pitch-10, 10), e.Label) {
			e.Act()
		}
	}
	if u.Showing(s) {
		u.BackButton(done.Trail(130, 0), "Back")
	}
}

func (s *memberScreen) actions(u *screen.UI, id room.MemberID) []screen.Entry {
	p, key := s.p, s.player.Key
	roster := &p.view.Roster
	m := &roster.Members[id]
	entries := []screen.Entry{{Label: "Copy key", Act: func() { p.copyKey(u, key) }}}
	if m.Benched {
		entries = append(entries, p.offer("Let them play", &room.SetBench{Member: id})...)
	} else if id != p.view.Me {
		entries = append(entries, p.offer("Bench", &room.SetBench{Member: id, On: true})...)
	}
	if slices.Contains(roster.Muted, key) {
		entries = append(entries, p.offer("Unmute for everyone", &room.SetMute{Key: key})...)
	} else if key != p.me().Player.Key {
		entries = append(entries, p.offer("Mute for everyone", &room.SetMute{Key: key, On: true})...)
	}
	switch roster.KeyRank(key) {
	case room.Owner:
		return entries
	case room.Admin:
		entries = append(entries, p.offer("Remove as admin", &room.SetAdmin{Key: key})...)
	default:
		entries = append(entries, p.offer("Make admin", &room.SetAdmin{Key: key, On: true})...)
	}
	if handOver := (&room.SetOwner{Key: key}); p.may(handOver) {
		entries = append(entries, screen.Entry{Label: "Hand the room over", Act: func() {
			u.Push(&screen.Message{
				Title: "Hand the room over?", Text: lang.F("%s will own it, and you will be an admin. Only they can give it back.", lang.Verbatim(m.Name)),
				Action: "Hand over", Destructive: true, Act: func() { p.Session.Request(handOver) },
			})
		}})
	}
	return entries
}

func (p *Play) copyKey(u *screen.UI, key room.Key) { u.CopyText("Key", signal.Key(key).String()) }

// An absentee is a line of the Players tab about a key that is not in the room.
type absentee struct {
	label  string
	key    room.Key
	action []screen.Entry // one, or none
}

// absentees lists the owner and admins who are not here, and for those in charge the bans.
func (p *Play) absentees() (list []absentee) {
	roster := &p.view.Roster
	name := func(name string, key room.Key) string {
		return cmp.Or(lang.Verbatim(name), lang.F("Key %s", signal.Key(key).String()[:8]))
	}
	if key := roster.Owner; roster.FindKey(key) == room.NoMember {
		list = append(list, absentee{lang.F("%s (owner, not here)", name(roster.KeyName(key), key)), key, nil})
	}
	for _, key := range roster.Admins {
		if roster.FindKey(key) == room.NoMember {
			list = append(list, absentee{lang.F("%s (admin, not here)", name(roster.KeyName(key), key)), key, p.offer("Remove", &room.SetAdmin{Key: key})})
		}
	}
	if p.inCharge() {
		for _, key := range roster.Bans {
			list = append(list, absentee{lang.F("%s (banned)", name(roster.BanName(key), key)), key, p.offer("Lift ban", &room.Pardon{Key: key})})
		}
	}
	return list
}

func (a absentee) draw(u *screen.UI, r paint.Rect) {
	r = u.Row(r, a.label, false)
	for _, e := range a.action {
		if u.ColourButton(paint.Around(r.Right().Plus(-54, -2), 120, u.Target(screen.RowHeight-10)), e.Label+" "+signal.Key(a.key).String(), e.Label, paint.White) {
			e.Act()
		}
	}
}
