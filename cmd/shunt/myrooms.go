//go:build !js

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
)

func (a *app) myRooms() myrooms.Folder {
	return myrooms.Folder{Storage: myrooms.Dir(filepath.Join(a.dir, "rooms"))}
}

// openSaved reads the room that --room names, if any, and starts the options from it.
func (c *hostCommand) openSaved(a *app, o *session.Options) (err error) {
	if c.Room == nil {
		return nil
	}
	if err := myrooms.CheckName(*c.Room); err != nil {
		return usageError{fmt.Errorf("--room: %w", err)}
	}
	if a.dirErr != nil {
		return badFile(a.dirErr)
	}
	if o.Lasting, err = a.myRooms().Open(*c.Room); err != nil || o.Lasting.IsNew() {
		return err
	}
	if problem := o.Lasting.Problem(); problem != "" {
		a.out.note("%s", problem)
	}
	saved := o.Lasting.Room()
	o.Relay, o.Policy = cmp.Or(a.flags.Relay, saved.Relay), saved.Policy
	for i, admin := range saved.Admins {
		o.Admins[i] = room.Key(admin.Key)
	}
	if f := &c.Rules; f.namesGame() && f.Mode == "" && f.Arena == "" {
		f.Mode = saved.Rules.Mode.String()
	}
	return nil
}

// changeSaved gives a lasting room what the flags say, and leaves the rest as it was saved.
func (c *hostCommand) changeSaved(o *session.Options, line *kong.Context) {
	if o.Lasting == nil {
		return
	}
	given := func(names ...string) bool {
		return o.Lasting.IsNew() || slices.ContainsFunc(line.Path, func(p *kong.Path) bool { return p.Flag != nil && slices.Contains(names, p.Flag.Name) })
	}
	r := o.Lasting.Room()
	r.Relay, _ = signal.ParseRelay(o.Relay) // "" stays so, and --relay has been checked
	r.Title, r.Policy = cmp.Or(signal.CleanText(o.Title, signal.MaxTitle), r.Title), o.Policy
	for _, key := range o.Admins[len(r.Admins):] {
		if key != (room.Key{}) {
			r.Admins = slices.Concat(r.Admins, []myrooms.Person{{Key: signal.Key(key)}})
			r.Bans = slices.DeleteFunc(slices.Clone(r.Bans), func(p myrooms.Person) bool { return p.Key == signal.Key(key) })
		}
	}
	setIf(given("public"), &r.Public, o.Public)
	setIf(given("password") || o.Password != "", &r.Password, o.Password)
	setIf(given("welcome"), &r.Policy.Welcome, room.CleanText(c.Rights.Welcome, room.MaxChat))
	setIf(given("reserved-only"), &r.Policy.ReservedOnly, c.Rights.ReservedOnly)
	setIf(given("size"), &r.Settings.Size, o.Settings.Size)
	setIf(given("bots"), &r.Settings.Bots, o.Settings.Bots)
	setIf(given("fill"), &r.Settings.Fill, o.Settings.Fill)
	setIf(given("skill"), &r.Settings.Skill, o.Settings.Skill)
	setIf(given("mode", "rules", "arena"), &r.Rules, o.Rules)
	setIf(given("mutators"), &r.Rules.Mutators, o.Rules.Mutators)
	setIf(given("round"), &r.Rules.Round, o.Rules.Round)
	setIf(given("rounds"), &r.Rules.Rounds, o.Rules.Rounds)
	switch list := o.Playlist; {
	case list == nil || !given("playlist"):
		setIf(c.Rules.namesGame(), &r.Playlist, room.Playlist{})
	case !list.Equal(r.Playlist):
		if r.Playlist = *list; len(list.Items) > 0 {
			r.Rules = list.Items[0]
		}
	}
	o.Lasting.Set(r)
}

func setIf[T any](condition bool, into *T, value T) {
	if condition {
		*into = value
	}
}

type myRoomEvent struct {
	Name   string      `json:"name"`
	Code   signal.Code `json:"code"`
	Title  string      `json:"title"`
	Invite string      `json:"invite"`
}

func (myRoomEvent) kind() string { return "my_room" }

func (e myRoomEvent) String() string {
	return fmt.Sprintf("%-20s %s", signal.CleanText(e.Name, myrooms.MaxName), cmp.Or(e.Invite, "no link yet"))
}

func (a *app) listMyRooms() error {
	rooms, err := a.myRooms().List()
	for _, r := range rooms {
		if r.Err != nil {
			a.out.note("%v", r.Err)
		} else {
			a.out.print(myRoomEvent{Name: r.Name, Code: r.Room.Code, Title: r.Room.Title, Invite: r.Room.Link})
		}
	}
	if err == nil && len(rooms) == 0 {
		a.out.note("You have no lasting rooms. Make one with 'shunt host --room NAME'.")
	}
	return err
}

// deleteMyRoom takes a room's name or code. A code whose file is lost is only released.
func (a *app) deleteMyRoom(text string) error {
	if err := a.openHome(); err != nil {
		return err
	}
	rooms, err := a.myRooms().List()
	if err != nil {
		return err
	}
	release := func(relay string, code signal.Code) error {
		return signal.ReleaseCode(a.ctx, signal.Config{Relay: relay, Identity: a.home.Identity}, code)
	}
	code, notACode := signal.ParseCode(text)
	i := slices.IndexFunc(rooms, func(r myrooms.Listed) bool { return myrooms.SameName(r.Name, text) })
	if i < 0 && notACode == nil {
		i = slices.IndexFunc(rooms, func(r myrooms.Listed) bool { return r.Room.Code == code })
	}
	if i < 0 {
		relay, err := a.knownRelay()
		// Many names would pass for a code, so only one that is written exactly counts.
		if err != nil || notACode != nil || string(code) != strings.TrimSpace(text) {
			return usage(fmt.Sprintf("you have no room %q; 'shunt rooms --mine' lists them, and a code with no room needs --relay", text))
		}
		if err = release(relay, code); err == nil {
			a.out.note("%s no longer holds %s for you.", relay, code)
		}
		return err
	}
	if err := a.myRooms().Delete(rooms[i].Name); err != nil {
		return err
	}
	a.out.note("The room is deleted.")
	if r := rooms[i].Room; r.Code != "" && r.Relay != "" {
		if err := release(r.Relay, r.Code); err != nil {
			a.out.note("Its code %s stays held until it expires. %v", r.Code, err)
		}
	}
	return nil
}
