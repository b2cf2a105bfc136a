package ui

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func (c *computer) say(text string) {
	c.press(ebiten.KeyT)
	c.write(text)
	c.press(ebiten.KeyEnter)
}

func TestChatAndEmotesCanBeMutedAndAreRationed(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Борис"))
		hostAndJoin(host, guest)
		guest.say("привет <b>wasd</b>\u202e")
		host.sees("Борис: привет <b>wasd</b>")
		guest.press(ebiten.KeyDigit4)
		host.sees("Nice!")

		host.press(ebiten.KeyEscape)
		host.click("Players")
		host.click("Mute")
		host.click("Done")
		guest.say("unheard")
		guest.sees("Борис: unheard")
		if p.wait(time.Second); host.shows("unheard") || host.shows("привет") {
			t.Fatal("a muted player was heard:", host.screenText())
		}
		for range 20 {
			guest.press(ebiten.KeyDigit1)
		}
		guest.sees("Slow down")
	})
}

func TestTheHostBansPardonsAndLocks(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(host, guest)
		retry := func() {
			guest.click("Join a friend")
			guest.write(string(host.play.Session.State().Invite.Code))
			guest.press(ebiten.KeyEnter)
		}
		host.press(ebiten.KeyEscape)
		host.click("Players")
		host.click("Ban")
		guest.sees("banned you")
		guest.click("Main menu")
		retry()
		guest.sees("No luck")
		guest.press(ebiten.KeyEscape, ebiten.KeyEscape)

		host.click("Invite")
		host.click("Lift 1 ban")
		host.click("Lock the room")
		retry()
		guest.sees("locked")
		host.click("Lock the room")
		guest.click("Try again")
		guest.reaches(game.Lobby)
	})
}

func TestAPasswordIsAskedFor(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(host)
		host.click("More")
		host.click("Password")
		host.write("sésame")
		host.press(ebiten.KeyEnter)

		guest.click("Join a friend")
		guest.click("Paste")
		guest.click("Just watch")
		guest.click("Join")
		guest.sees("This room has a password")
		guest.write("guess")
		if guest.shows("guess") {
			t.Fatal("the password is on show")
		}
		guest.press(ebiten.KeyEnter)
		guest.sees("The password is wrong")
		if guest.tap("Password"); !guest.softSecret {
			t.Fatal("a phone's keyboard would show the password")
		}
		guest.write("sésame")
		guest.press(ebiten.KeyEnter)
		guest.sees("Watching")
		if seated := host.play.World.Seated(); seated != 1 {
			t.Fatalf("%d seats are taken", seated)
		}
	})
}

func TestEveryoneSeesALostLineAndANewHost(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(host, guest)
		host.press(ebiten.KeyEscape)
		host.click("Start now")
		guest.reaches(game.Playing)

		guest.line.Cut()
		host.sees("Bo lost their connection")
		host.sees("Line down")
		guest.until("a word on the wait", func() bool {
			state := guest.play.Session.State()
			return state.Phase == session.Reconnecting && state.Message != "" && guest.shows(state.Message)
		})
		guest.line.Restore()
		host.sees("Bo is back")

		guest.press(ebiten.KeyF3)
		guest.sees("Path websocket Ping 4") // Two lines of 10 ms, there and back.

		host.press(ebiten.KeyEscape)
		host.click("Leave")
		host.sees("You are the host. Another player takes over")
		host.click("Leave")
		guest.sees("You are the host now")
		guest.press(ebiten.KeyEscape)
		guest.click("Invite")
		guest.sees("A stand-in cannot change the password, since that could keep the owner out.")
	})
}

func TestTheLobbyShowsAnOwnersPingOnceAnotherHosts(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, p *party) {
		owner, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(owner, guest)
		guest.sees("owner · host")
		owner.line.Cut()
		guest.sees("You are the host now")
		owner.line.Restore()
		guest.until("the owner's ping", func() bool { return regexp.MustCompile(`owner · \d+ ms`).MatchString(guest.screenText()) })
	})
}

func TestAPlayerWhoIsStillBoostingSeesWhyTheRoomEnded(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(host, guest)
		host.press(ebiten.KeyEscape)
		host.click("Players")
		host.click("Kick")
		guest.sees("You were removed")
		if guest.press(ebiten.KeySpace); !guest.shows("You were removed") {
			t.Fatal("the boost key closed the message:", guest.screenText())
		}
		p.wait(2 * time.Second)
		guest.press(ebiten.KeySpace)
		guest.sees("Play against bots")
	})
}

func TestHidingAnAddressInARoomSaysThatItCountsFromTheNext(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host := p.start(p.online("Ada"))
		hostAndJoin(host)
		host.press(ebiten.KeyEscape)
		host.click("Settings")
		host.click("Network")
		host.sees("from the next room")
	})
}

func TestABadInviteIsExplainedAndKept(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start(p.online("Ada"))
		c.click("Join a friend")
		c.write("k7m")
		c.press(ebiten.KeyEnter)
		c.sees("That is not an invite")
		c.write(" - 2xq.")
		c.sees("Room K7M2XQ")
		c.press(ebiten.KeyEnter)
		c.sees("No room has that code")
		c.press(ebiten.KeyEnter)
		c.sees("k7m - 2xq.")
	})
}

func TestAHostNeedNotWaitForEveryone(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(host, guest)
		host.click("Ready")
		host.click("Start now")
		guest.reaches(game.Countdown)
	})
}

func TestAHostKeyIsAskedForOnce(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		p.hostKey = "sesame"
		c := p.start(p.online("Ada"))
		c.click("Host a room")
		for _, step := range [][2]string{{"This relay needs a key", "guess"}, {"That is not this relay's host key", "sesame"}} {
			c.sees(step[0])
			c.write(step[1])
			c.press(ebiten.KeyEnter)
		}
		c.reaches(game.Lobby)
		c.leave()
		c.click("Host a room")
		c.reaches(game.Lobby)
	})
}

func TestAnInviteInTheConfigIsJoined(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host := p.start(p.online("Ada"))
		hostAndJoin(host)
		p.start(p.online("Bo"), func(_ *computer, cfg *Config) { cfg.Invite = host.play.Session.State().Invite.String() })
		host.sees("Bo joined")
	})
}

func TestAnInviteOutlastsAnUnreachableRelayAndAFullRoom(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host := p.start(p.online("Ada"))
		hostAndJoin(host)
		host.play.Session.Request(&room.SetSettings{Settings: room.Settings{Size: 1, Skill: room.Easy}})
		guest := p.start(p.online("Bo"), func(c *computer, cfg *Config) {
			cfg.Invite, cfg.Options.Sit = host.play.Session.State().Invite.String(), room.Solo(0)
			c.line.Cut()
		})
		guest.find("Try again")
		guest.line.Restore()
		guest.click("Try again")
		guest.sees("The room is full")
		host.play.Session.Request(&room.SetSettings{Settings: room.DefaultSettings()})
		guest.click("Try again")
		host.vehicle("Bo")
	})
}

func TestADoubleClickBansOnePlayerAndOneBanCanBeLifted(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, bo, cy := p.start(p.online("Ada")), p.start(p.online("Bo")), p.start(p.online("Cy"))
		hostAndJoin(host, bo, cy)
		host.press(ebiten.KeyEscape)
		host.click("Players")
		host.held.Cursor = paint.V(host.find("Ban").X, host.find("Bo").Y)
		for range 2 {
			for _, host.held.Button = range []bool{true, false, false, false, false} {
				p.frames(1)
			}
		}
		if p.wait(time.Second); !host.shows("Bo (banned)") || host.shows("Cy (banned)") {
			t.Fatal(host.screenText())
		}
		host.click("Ban")
		host.sees("Bo (banned) Lift ban Cy (banned)")
		p.wait(time.Second)
		host.click("Lift ban") // the last on the screen
		host.until("Cy's ban alone to go", func() bool { return host.shows("Bo (banned)") && !host.shows("Cy (banned)") })
	})
}

func TestASlipInTheHostsMenuChangesLittle(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(p.online("Ada"))
		hostAndJoin(c)
		want := game.Rules{Ruleset: game.LastCar, Arena: game.Rink, Round: 45 * game.Second, Rounds: 7}
		c.play.Session.Request(&room.SetRules{Rules: want})
		c.sees("7 rounds of 0:45")
		c.press(ebiten.KeyTab)
		c.click("Car Sumo")
		c.sees("Ship Battle")
		c.sees("Rounds 7 Round length 0:45")
		c.click("Ship Battle")
		c.click("Bots") // the tab
		c.click("Bots") // the word beside the number
		c.press(ebiten.KeyArrowLeft)
		if p.wait(time.Second); c.play.World.Rules != want || c.play.World.Seated() != 1 {
			t.Errorf("%d are seated, under %+v", c.play.World.Seated(), c.play.World.Rules)
		}
	})
}

func TestThePodiumOutlastsItsWinner(t *testing.T) {
	skipIfShort(t)
	for winner, ruleset := range map[string]game.Ruleset{"Bo": game.LastCar, "Blue": game.Football} {
		t.Run(winner, func(t *testing.T) {
			inVirtualTime(t, func(t *testing.T, p *party) {
				host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
				hostAndJoin(host, guest)
				host.play.Session.Request(&room.SetRules{Rules: game.Rules{Ruleset: ruleset, Round: 20 * game.Second, Rounds: 1}})
				host.play.Session.Request(&room.SetMatch{Running: true})
				if host.reaches(game.Playing); ruleset == game.Football {
					host.play.Session.Request(&room.SetScore{Seat: game.NoSeat, Team: 1, Points: 1})
				} else {
					host.hold(true, ebiten.KeyS)
				}
				host.reaches(game.Podium)
				host.sees(winner + " wins!")
				host.play.Session.Request(&room.SetTeam{Seat: 1, Team: 0})
				p.wait(time.Second)
				guest.leave()
				if host.sees("Bo left"); !host.shows(winner + " wins!") {
					t.Error(host.screenText())
				}
			})
		})
	}
}

func TestAGuestWhoseConnectionIsLostCanJoinAgain(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(host, guest)
		guest.line.Cut()
		<-guest.play.Session.Done()
		guest.sees("Connection lost")
		guest.line.Restore()
		guest.click("Join again")
		guest.sees("Friends join with")
	})
}

func TestJoiningAgainTakesThePlayersAndTheNameAsTheyAreNow(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Tpyo"))
		hostAndJoin(host, guest)
		guest.press(ebiten.KeyJ)
		second := guest.further(1)
		guest.prefs.SetName("Typo")
		guest.line.Cut()
		<-guest.play.Session.Done()
		guest.sees("Connection lost")
		guest.line.Restore()
		guest.click("Join again")
		guest.sees("Friends join with")
		guest.hold(true, ebiten.KeyArrowUp)
		host.driving(second, game.Throttle)
		host.driving("Typo", 0)
	})
}

func TestADoubleClickRemovesOneMatchFromThePlaylist(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		c.click("Play against bots")
		c.reaches(game.Lobby)
		c.press(ebiten.KeyTab)
		c.click("Playlist")
		c.held.Cursor = c.texts[slices.IndexFunc(c.texts, func(s shownText) bool { return s.text == "Remove" })].at
		for _, c.held.Button = range []bool{true, false, false, false, true, false} {
			p.frames(1)
		}
		p.wait(time.Second)
		if left, of := len(c.play.Shown.Roster.Playlist.Items), len(room.PartyMix().Items); left != of-1 {
			t.Errorf("%d of %d matches are left", left, of)
		}
	})
}

func TestGoingRoundTheRuleSetsKeepsTheArenaAndMutators(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		c.click("Play against bots")
		c.reaches(game.Lobby)
		want := game.Rules{Arena: game.Rink, Round: 45 * game.Second, Rounds: 7}
		for _, m := range want.Ruleset.Mutators() {
			want.Mutators = want.Mutators.With(m, true)
		}
		c.play.Session.Request(&room.SetRules{Rules: want})
		c.sees("7 rounds of 0:45")
		c.press(ebiten.KeyTab)
		c.Focus("Rule set")
		c.press(ebiten.KeyArrowLeft)
		c.sees("Football")
		c.press(ebiten.KeyArrowRight)
		if p.wait(time.Second); c.play.World.Rules != want {
			t.Errorf("the rules became %+v", c.play.World.Rules)
		}
	})
}

func TestEndingEveryonesMatchAndLiftingAllBansAreAskedAbout(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(host, guest)
		host.play.Session.Request(&room.Ban{Key: room.Key{1}})
		host.play.Session.Request(&room.Ban{Key: room.Key{2}})
		host.play.Session.Request(&room.SetMatch{Running: true})
		host.reaches(game.Playing)
		host.press(ebiten.KeyEscape)
		host.click("Invite")
		for _, label := range []string{"Lift 2 bans", "End the match"} {
			host.click(label)
			host.click("Cancel")
			host.click("Menu")
		}
		if p.wait(time.Second); len(host.play.Shown.Roster.Bans) != 2 || host.play.World.Match.Phase != game.Playing {
			t.Fatal("it was done unasked")
		}
		host.click("End the match")
		p.wait(time.Second)
		host.click("End the match")
		guest.reaches(game.Lobby)
	})
}
