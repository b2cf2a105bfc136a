package menus

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// myRooms is the screen that opens, makes and deletes the player's lasting rooms.
type myRooms struct {
	*Menus
	lister screen.Poller
	rooms  []myrooms.Listed
	loaded bool
	err    error
	page   int
}

func (s *myRooms) Frame(u *screen.UI) {
	height := u.Target(62)
	r := u.Sheet("My rooms", 760, u.ByShape(470, 800))
	foot := r.Bottom(u.Target(44), 12)
	s.lister.Poll(u, listInterval, func(context.Context) func() {
		rooms, err := s.MyRooms.List()
		return func() { s.rooms, s.err, s.loaded = rooms, err, true }
	})
	switch {
	case s.err != nil:
		u.DrawEmpty(r, screen.Sentence(s.err.Error()), false)
	case s.loaded && len(s.rooms) == 0:
		u.DrawEmpty(r, "A room of your own keeps its link, rules, admins, bans and standings from one evening to the next.", false)
	}
	from, to := u.Pages(&r, &s.page, len(s.rooms), height+6)
	for _, listed := range s.rooms[from:to] {
		s.row(u, r.Top(height, 6), listed)
	}
	if u.ColourButton(foot.Trail(220, 12), "New room", "New room", paint.Mint) {
		s.Prefs.WithName(s.askName)
	}
	u.BackButton(foot.Lead(130, 0), "Back")
}

func (s *myRooms) row(u *screen.UI, r paint.Rect, listed myrooms.Listed) {
	saved := listed.Room
	remove := u.Reach(r.Trail(u.ByShape(100, 84), 8).Inset(0, 11))
	var link paint.Rect
	if saved.Link != "" {
		link = u.Reach(r.Trail(u.ByShape(130, 104), 8).Inset(0, 11))
	}
	use := u.Area("room "+listed.Name, r)
	r = u.Row(r, "", use.Focused)
	title, note := saved.Title, lang.T("It gets its link when it first opens.")
	switch {
	case listed.Err != nil:
		title, note = listed.Name, lang.T("Its file cannot be read.")
	case saved.Code != "":
		note = lang.N(int(saved.Standings.Matches), "%d match played, code %s", "%d matches played, code %s", lang.Verbatim(string(saved.Code)))
	}
	u.Text(lang.Verbatim(cmp.Or(title, listed.Name)), r.Left().Plus(0, -11), paint.Body(19, paint.Ink).Within(r.W))
	u.Text(note, r.Left().Plus(0, 13), screen.Note().Within(r.W))
	if use.Clicked {
		s.Prefs.WithName(func() { s.hostSaved(listed.Name, s.Prefs.Options()) })
	}
	if saved.Link != "" && u.ColourButton(link, "link "+listed.Name, "Copy link", paint.Sky) {
		u.CopyText("Link", saved.Link)
	}
	if u.ColourButton(remove, "delete "+listed.Name, "Delete", paint.Grape) {
		u.Push(&screen.Message{
			Title: "Delete this room?", Text: lang.F("The link of %s stops working, and its setup and standings are lost.", lang.Verbatim(cmp.Or(title, listed.Name))),
			Action: "Delete for good", Destructive: true, Act: func() { s.delete(listed) },
		})
	}
}

func (s *myRooms) askName() {
	s.UI.Push(&screen.Prompt{
		Title: "New room", Text: "Name the room. Once inside, set it up as you like: every change is saved.",
		Label: "Name", Field: widget.Field{Limit: myrooms.MaxName, Hint: "Friday night"},
		Check: func(name string) error {
			if slices.ContainsFunc(s.rooms, func(r myrooms.Listed) bool { return myrooms.SameName(r.Name, name) }) {
				return errors.New(lang.T("You have a room of that name already."))
			}
			if myrooms.CheckName(name) != nil {
				return errors.New(lang.T("A room's name needs a letter or a digit."))
			}
			return nil
		},
		Accept: func(name string) { s.hostSaved(name, s.Prefs.Options()) },
	})
}

func (s *myRooms) delete(listed myrooms.Listed) {
	config := signal.Config{Relay: listed.Room.Relay, Identity: s.Launcher.Identity(), Dial: s.Launcher.Dial}
	s.UI.Background(func(ctx context.Context) func() {
		err := s.MyRooms.Delete(listed.Name)
		s.UI.Post(func() { s.lister.Due = 0 })
		if err == nil && config.Relay != "" && listed.Room.Code != "" {
			_ = signal.ReleaseCode(ctx, config, listed.Room.Code) // otherwise the hold expires
		}
		return func() {
			if err != nil {
				s.UI.Warn(err)
			}
		}
	})
}

// hostSaved opens one of the player's lasting rooms, or makes it.
func (m *Menus) hostSaved(name string, o session.Options) {
	wait := &screen.Waiting{Text: "Connecting…"}
	m.UI.Push(wait)
	m.UI.Background(func(context.Context) func() {
		file, err := m.MyRooms.Open(name)
		return func() {
			if !m.UI.Showing(wait) {
				return
			}
			if m.UI.Pop(); err != nil {
				m.UI.Push(&screen.Message{Title: "No luck", Text: screen.Sentence(err.Error())})
				return
			}
			saved := file.Room()
			if file.IsNew() {
				saved.Playlist = room.PartyMix()
			}
			if file.IsNew() || screen.InBrowser { // a page reaches only its own relay
				saved.Relay, _ = signal.ParseRelay(o.Relay) // none is the built-in one
			}
			file.Set(saved)
			o.Lasting, o.Relay = file, saved.Relay
			if file.Problem() == "" {
				m.host(o)
			} else {
				m.UI.Push(&screen.Message{Title: "Heads up", Text: file.Problem(), Action: "Open the room", Act: func() { m.host(o) }})
			}
		}
	})
}

// JoinAtStart is Join for before the first frame, when waiting for the disk holds nothing up.
// The connection is then made while that frame compiles the shaders.
func (m *Menus) JoinAtStart(invite string, o session.Options) {
	if m.Divert == nil || !m.Divert(invite, o.RelayOnly) {
		m.joinOrReopen(invite, m.ownRoom(invite), o)
	}
}

// ownRoom returns the name of the player's own room that an invite leads to, or "". It reads the disk.
func (m *Menus) ownRoom(text string) string {
	invite, err := signal.ParseInvite(text)
	if err != nil || m.MyRooms.Storage == nil {
		return ""
	}
	rooms, _ := m.MyRooms.List() // if they cannot be read, this player is a guest
	for _, r := range rooms {
		// A room on the built-in relay is in the program that hosts it, so it can only be joined.
		if r.Err == nil && r.Room.Relay != "" && r.Room.Code == invite.Code && (invite.Relay == "" || invite.Relay == r.Room.Relay || invite.String() == r.Room.Link) {
			return r.Name
		}
	}
	return ""
}

// joinOrReopen joins a room, unless it is one of the player's own: that opens, as after a reload of the page.
func (m *Menus) joinOrReopen(invite, ownRoom string, o session.Options) {
	if ownRoom != "" {
		m.hostSaved(ownRoom, o)
	} else {
		m.Connect(m.Launcher.Join(invite, o), Attempt{Invite: invite, Options: o})
	}
}

// offerNewCode is for a lasting room whose code another account holds.
func (m *Menus) offerNewCode(o session.Options, err *signal.Error) {
	m.UI.Push(&screen.Message{Title: "No luck", Text: err.Message, Action: "Give it a new link", Destructive: true, Act: func() {
		saved := o.Lasting.Room()
		saved.Code = ""
		o.Lasting.Set(saved)
		m.host(o)
	}})
}
