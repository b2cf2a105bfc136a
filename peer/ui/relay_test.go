//go:build !js

package ui

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

// These tests use a real relay on loopback, in real time.

func startRelay(t *testing.T, embedded bool) *relay.Server {
	t.Helper()
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0", TURNListen: "127.0.0.1:0", DataDir: t.TempDir(), Embedded: embedded})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close(); http.DefaultClient.CloseIdleConnections() })
	return server
}

func on(address, name string) func(*computer, *Config) {
	return func(_ *computer, cfg *Config) { cfg.Options.Relay, cfg.Options.Name = address, name }
}

func TestQuickPlayAndTheRoomList(t *testing.T) {
	t.Parallel()
	p, address := newParty(t), startRelay(t, false).URL()
	host, guest, stranger := p.start(on(address, "Ada")), p.start(on(address, "Bo")), p.start(on("", "Cy"))
	host.click("Quick play")
	host.sees("this one is yours")
	host.sees("normal bot")

	stranger.click("Room list")
	stranger.sees("Which relay?")
	stranger.write(address + "/elsewhere")
	stranger.press(ebiten.KeyEnter)
	stranger.click("Change relay")
	stranger.write(address)
	stranger.press(ebiten.KeyEnter)
	stranger.sees("Car Sumo Ada's room")
	stranger.write("nobody")
	stranger.sees("No public room")
	stranger.shortcut(ebiten.KeyA)
	stranger.write("ADA")
	stranger.click("Ada's room")
	host.vehicle("Cy")

	guest.click("Quick play")
	host.vehicle("Bo")
	host.until("bots to give up their seats", func() bool { return host.play.World.Seated() == 6 })

	host.click("More")
	host.click("List this room in public")
	host.until("the room to leave the list", func() bool {
		rooms, err := signal.ListRooms(context.Background(), address, signal.RoomFilter{})
		return err == nil && len(rooms) == 0
	})
}

func TestGuestsOfABuiltInRelayGetTheFinalScores(t *testing.T) {
	t.Parallel()
	p, server := newParty(t), startRelay(t, true)
	host := p.start(on("", "Ada"), func(_ *computer, cfg *Config) {
		cfg.Launcher.Embed = func() (session.Embedded, error) {
			return session.Embedded{URL: server.URL(), LocalURL: server.URL(), LANOnly: true, Close: func() {}}, nil
		}
	})
	host.click("Host a room")
	host.sees("works on this network only")
	found := lan.Room{Invite: host.play.Session.State().Invite.String(), Name: "Next door", Mode: "sumo", Players: 1}
	guest := p.start(on("", "Bo"), func(_ *computer, cfg *Config) {
		cfg.FindLAN = func(context.Context) ([]lan.Room, error) { return []lan.Room{found}, nil }
	})
	guest.click("Join a friend")
	guest.click("Next door")
	guest.sees("works on this network only")
	guest.click("Ready")
	host.click("Ready")
	guest.reaches(game.Countdown)
	host.press(ebiten.KeyEscape)
	host.click("Leave")
	host.sees("closes for everyone")
	host.close()
	guest.sees("Final scores")
	if !guest.shows(guest.play.Session.State().Err.Message) || !guest.shows("Ada") {
		t.Fatal(guest.screenText())
	}
}

// after joins some lines that follow a title, as a code is shown.
func (c *computer) after(title string, lines int) string {
	c.find(title)
	at := slices.IndexFunc(c.texts, func(shown shownText) bool { return shown.text == title })
	var parts []string
	for _, shown := range c.texts[at+1:][:lines] {
		parts = append(parts, shown.text)
	}
	return strings.Join(parts, "-")
}

func TestAnAccountIsReservedMovedAndDeleted(t *testing.T) {
	t.Parallel()
	p, address, files := newParty(t), startRelay(t, false).URL(), folder(t.TempDir())
	device := func() *computer {
		c := p.start(on(address, ""), func(_ *computer, cfg *Config) {
			var identity atomic.Pointer[signal.Identity]
			identity.Store(new(signal.NewIdentity()))
			cfg.Files = files
			cfg.Launcher.Identity = func() signal.Identity { return *identity.Load() }
			former := identity.Load()
			cfg.ReplaceIdentity = func(id signal.Identity) error { identity.Store(&id); return nil }
			cfg.FormerIdentities = func() []signal.Identity { return []signal.Identity{*former} }
		})
		c.click("Settings")
		c.click("Account")
		return c
	}
	do := func(c *computer, button, answer string) {
		// The page ignores its buttons while it waits for the relay.
		before := c.Top()
		c.until(button+" to open a screen", func() bool {
			if c.Top() == before {
				c.click(button)
			}
			return c.Top() != before
		})
		if answer != "" {
			c.shortcut(ebiten.KeyA)
			c.write(answer)
			c.press(ebiten.KeyEnter)
		}
	}
	first, second, third := device(), device(), device()
	do(first, "Reserve a name", "Ada")
	first.sees("Ada This name is yours")
	do(second, "Reserve a name", "Ada")
	second.sees("Another player has reserved that name")

	do(first, "Show a link code", "")
	first.sees("It works once")
	do(second, "Enter a code", first.after("Link code", 1))
	second.sees("Ada This name is yours")

	second.click("Player")
	second.sees("Name Ada")
	second.click("Account")

	do(second, "Recovery code", "")
	code, fourth := second.after("Recovery code", 2), device()
	second.click("OK")
	do(fourth, "Enter a code", code[1:])
	fourth.sees("That code is mistyped")
	do(fourth, "Enter a code", code)
	fourth.sees("Ada This name is yours")

	do(second, "Export to a file", "")
	second.sees("Exported")
	do(third, "Import a file", "missing.json")
	third.sees("Nothing was imported")
	do(third, "Import a file", "shunt-account.json")
	third.sees("Ada This name is yours")
	do(third, "Delete account", "")
	third.click("Delete it")
	third.sees("No name reserved")

	fifth := device()
	do(fifth, "Reserve a name", "Grace")
	do(fifth, "Import a file", "")
	fifth.sees("holds the name Grace")
	do(fifth, "Go on", "shunt-account.json")
	fifth.sees("No name reserved")
	do(fifth, "Switch back", "")
	fifth.sees("has had these accounts")
	fifth.click("Grace")
	fifth.sees("Grace This name is yours")
}

func TestAReservedNameIsAskedForAgainAndTheInviteKept(t *testing.T) {
	t.Parallel()
	p, address := newParty(t), startRelay(t, false).URL()
	if _, err := signal.ReserveName(t.Context(), signal.Config{Relay: address, Identity: signal.NewIdentity()}, "Bo"); err != nil {
		t.Fatal(err)
	}
	host := p.start(on(address, "Ada"))
	hostAndJoin(host)
	guest := p.start(on(address, "Bo"), func(_ *computer, cfg *Config) { cfg.Invite = host.play.Session.State().Invite.String() })
	guest.sees("Another player has reserved that name")
	guest.write("bby")
	guest.press(ebiten.KeyEnter)
	if host.sees("Bobby joined"); guest.prefs.Options().Name != "Bobby" {
		t.Errorf("the next room would be joined as %q", guest.prefs.Options().Name)
	}
}

func TestTheSettingsTestARelay(t *testing.T) {
	t.Parallel()
	p := newParty(t)
	c, address := p.start(), startRelay(t, false).URL()
	if err := c.cfg.Settings.Update(func(s *settings.Settings) { s.LastRelay = address }); err != nil {
		t.Fatal(err)
	}
	c.click("Settings")
	c.click("Network")
	c.sees("Tests " + address)
	c.click("Test the relay")
	doctor.Run(t.Context(), doctor.Config{Relay: address}, func(check doctor.Check) { c.find(check.Name) })
	if slices.ContainsFunc(c.texts, func(shown shownText) bool { return shown.text == "!" }) {
		t.Errorf("a check failed: %s", c.screenText())
	}
	if !c.shows("turn-udp") {
		t.Fatal(c.screenText())
	}
}
