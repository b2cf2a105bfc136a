package roomui

import (
	"cmp"
	"errors"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// optionsScreen is where an admin chooses how the room treats those who come.
type optionsScreen struct {
	p      *Play
	policy draft[room.Policy]
}

// A draft is a value that an admin is editing. The room's own lags a round trip
// behind, and quick presses on that would be lost.
type draft[T comparable] struct {
	value, last T
	holdUntil   float32
}

// follow takes the room's value, which another admin may have changed, unless this one has just edited it.
func (d *draft[T]) follow(u *screen.UI, confirmed T) {
	const holdTime = 3 // seconds
	if d.value != d.last {
		d.holdUntil = u.Time + holdTime
	}
	if u.Time >= d.holdUntil {
		d.value = confirmed
	}
	d.last = d.value
}

func (s *optionsScreen) Frame(u *screen.UI) {
	p := s.p
	s.policy.follow(u, p.view.Roster.Policy)
	r := u.Sheet("Room options", 620, u.ByShape(400, 430)+screen.RowHeight+screen.Gap+u.Growth(7))
	foot := r.Bottom(u.ByShape(56, 80)+u.Growth(1), screen.Gap)
	var help string
	if err := p.check(&room.SetPolicy{}); err != nil {
		u.Disabled(func() { s.edit(u, r) })
		help = err.Error()
	} else {
		help = s.edit(u, r)
	}
	if u.Showing(s) {
		button := foot.Trail(130, 12)
		u.BackButton(button.Bottom(u.Target(38), 0), "Done")
		u.Paragraph(help, foot, screen.Note())
	}
}

// edit draws the controls, and returns the help for the one in focus.
func (s *optionsScreen) edit(u *screen.UI, r paint.Rect) (help string) {
	p, policy := s.p, s.policy.value
	row := func() paint.Rect { return u.TargetRow(&r) }
	if textRow(u, row(), "Title", p.state.Listing.Name, screen.RoomTitle) {
		askForText(u, "Title", "The room's name in lists.", p.state.Listing.Name, signal.MaxTitle, func(title string) {
			p.Session.Request(&room.SetListing{Public: p.state.Listing.Public, Title: title})
		})
	}
	if textRow(u, row(), "Welcome", cmp.Or(policy.Welcome, lang.T("None")), lang.Verbatim) {
		askForText(u, "Welcome", "Each player is shown this as they come in.", policy.Welcome, room.MaxChat, func(text string) {
			policy.Welcome = room.CleanText(text, room.MaxChat)
			s.set(policy)
		})
	}
	idle := "Never"
	if policy.IdleAfter > 0 {
		idle = screen.ClockText(game.Tick(policy.IdleAfter) * game.Second)
	}
	policy.IdleAfter = screen.Cycle([]uint16{0, 15, 30, 60, 120, 300}, policy.IdleAfter, u.Choice(row(), "Idle after", idle))
	u.Toggle(row(), "Reserved names only", &policy.ReservedOnly)
	moves := [...]string{room.BestHostOff: lang.T("Never"), room.BestHostAuto: lang.T("While private"), room.BestHostOn: lang.T("Always")}[policy.BestHost]
	policy.BestHost = screen.Cycle([]room.BestHost{room.BestHostOff, room.BestHostAuto, room.BestHostOn}, policy.BestHost, u.Choice(row(), "Move to the best host", moves))
	s.set(policy)
	if p.view.Roster.Rank(p.view.Me) == room.Owner && u.Button(row(), "Add an admin by key") {
		s.askForAdmin(u)
	}
	return map[string]string{
		"Idle after":            "A player who touches no key for this much play is marked, and after as much again is benched. Any key brings them back.",
		"Reserved names only":   "Newcomers need a name that they have reserved on this relay, so a fresh profile does not get past a ban.",
		"Move to the best host": "Between rounds, a player whom the others reach much sooner takes over the hosting. The owner keeps every right.",
	}[u.FocusedID()]
}

func (s *optionsScreen) set(policy room.Policy) {
	if policy != s.policy.value {
		s.policy.value = policy
		s.p.Session.Request(&room.SetPolicy{Policy: policy})
	}
}

func (s *optionsScreen) askForAdmin(u *screen.UI) {
	var key signal.Key
	change := func() room.Change { return &room.SetAdmin{Key: room.Key(key), On: true} }
	u.Push(&screen.Prompt{
		Title: "Add an admin", Text: "Paste their key. They can copy it in any room, by typing /key in the chat.",
		Label: "Key", Field: widget.Field{Limit: screen.MaxAddress},
		Check: func(text string) error {
			if key.UnmarshalText([]byte(strings.TrimSpace(text))) != nil || key == (signal.Key{}) {
				return errors.New(lang.T("that is not a key, which is 64 digits and letters from a to f"))
			}
			return s.p.check(change())
		},
		Accept: func(string) { s.p.Session.Request(change()) },
	})
}

// textRow shows a text, and reports whether its button was pressed.
func textRow(u *screen.UI, r paint.Rect, label, text string, show func(string) string) bool {
	r = u.Row(r, label, false)
	pressed := u.ColourButton(u.Reach(r.Trail(96, screen.Gap).Inset(0, 5).Move(0, -2)), "change "+label, "Change", paint.White)
	const shown = 36 // characters
	if short := room.CleanText(text, shown); short != text {
		text = short + "…"
	}
	u.Text(show(text), r.Right(), screen.Note().Ended().Within(r.W-90))
	return pressed
}

func askForText(u *screen.UI, title, about, old string, limit int, accept func(string)) {
	prompt := &screen.Prompt{Title: title, Text: about, Label: title, Field: widget.Field{Limit: limit}, Accept: accept}
	prompt.Field.Set(old)
	u.Push(prompt)
}
