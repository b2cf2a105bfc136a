package roomui

import (
	"context"
	"fmt"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/phone"
	"github.com/shunt/shunt/signal"
)

// Phones is the phones that serve this screen as controllers. They stay from room to room.
type Phones struct {
	// Serve is ui.Config.ServePhones. Without it, phones come through Relay.
	Serve func() (session.Embedded, error)
	Relay string
	Dial  func(ctx context.Context, url string) (signal.Conn, error)

	screen *phone.Screen // nil until the first is asked for
	stop   func()
}

func (ps *Phones) available() bool { return ps.Serve != nil || ps.Relay != "" }

// open starts to take phones, unless it has already.
func (ps *Phones) open(hideAddress bool) error {
	if ps.screen != nil {
		return nil
	}
	server := session.Embedded{LocalURL: ps.Relay, Close: func() {}}
	if ps.Serve != nil {
		var err error
		if server, err = ps.Serve(); err != nil {
			return err
		}
	}
	cfg := phone.Config{
		Relay: server.LocalURL, Dial: ps.Dial, NoChannel: hideAddress && ps.Serve == nil,
		Closed: lang.T("Choose Add a phone on the screen to let this phone in."), Replaced: lang.T("The controller is open in another tab."),
	}
	if cfg.Dial == nil {
		cfg.Dial = signal.Dial
	}
	ctx, cancel := context.WithCancel(context.Background())
	ps.screen = phone.Open(ctx, cfg)
	ps.stop = func() { cancel(); <-ps.screen.Done(); server.Close() }
	return nil
}

// Close lets every phone go.
func (ps *Phones) Close() {
	if ps.screen != nil {
		ps.stop()
		ps.screen = nil
	}
}

func (ps *Phones) list() []*phone.Phone {
	if ps.screen == nil {
		return nil
	}
	return ps.screen.Phones()
}

// Wait tells the phones that the screen is in no room. Call it in each such frame.
func (ps *Phones) Wait() {
	for _, ph := range ps.list() {
		ph.News() // What is pressed now is not for the next room.
		ph.Show(unseated("Waiting for the next game"))
	}
}

// unseated is what a phone shows while it has no seat.
func unseated(message string) phone.Status {
	return phone.Status{Message: lang.T(message), Language: lang.Current(), Words: phone.Words{
		Name: lang.T("Name"), Colour: lang.T("Colour"), Lost: lang.T("The screen does not answer. Check the Wi-Fi, or scan its code again."),
	}}
}

// followPhones seats the phones, does what they ask, and tells them what to show.
func (p *Play) followPhones() {
	phones := p.Phones.list()
	p.Couch.SeatPhones(phones, p.Options.Name, &p.Prefs.Settings)
	for _, ph := range phones {
		player, news := p.Couch.PlayerOf(ph), ph.News()
		if player < 0 || p.seats[player] == game.NoSeat {
			ph.Show(unseated("Waiting for a free seat"))
			continue
		}
		if news.Renamed && player > 0 {
			p.Prefs.Settings.Couch[player-1].Name = ph.Name()
		}
		if news.NextColour {
			p.nextColour(player)
		}
		// The screen is ready as a whole, so a second phone must not undo the first.
		if news.Ready && p.betweenMatches() && !p.ready() {
			p.toggleReady()
		}
		ph.Show(p.phoneStatus(player))
	}
}

func (p *Play) phoneStatus(player int) phone.Status {
	css := func(c paint.Colour) string { return fmt.Sprintf("#%08x", uint32(c)) }
	seat, verbs := p.seats[player], p.Scene().ActionNames()
	driver, look := &p.view.Roster.Drivers[seat], p.Shown.Look(seat)
	s := unseated("")
	s.Name, s.FixedName = driver.Name, player == 0
	s.Colour, s.Ink, s.Number = css(look.Body), css(look.Body.Legible()), int(driver.Colour)+1
	s.Words.Brake, s.Words.Drift, s.Words.Boost = lang.T(verbs[settings.Brake]), lang.T(verbs[settings.Drift]), lang.T(verbs[settings.Boost])
	s.Ships = p.World.Rules.Mode == game.Ships
	if p.betweenMatches() && !p.ready() {
		s.Words.Ready = lang.T("Ready")
	}
	return s
}

// phoneInput is what a player's phone asks, if they have one.
func (p *Play) phoneInput(player int) game.Input {
	ph := p.Couch.Players[player].Phone
	if ph == nil || p.seats[player] == game.NoSeat {
		return 0
	}
	return couch.PhoneInput(ph, p.turnToward(player))
}
