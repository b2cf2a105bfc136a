package roomui

import (
	"cmp"
	"context"
	"fmt"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/couch"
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
	places couch.Places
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
	cfg := phone.Config{Relay: server.LocalURL, Dial: ps.Dial, NoChannel: hideAddress && ps.Serve == nil}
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
		ph.Show(phone.Status{Notice: phone.Waiting})
	}
}

// followPhones seats the phones, does what they ask, and tells them what to show.
func (p *Play) followPhones() {
	phones, owner := p.Phones.list(), cmp.Or(p.Options.Name, p.me().Name)
	p.Couch.SeatPhones(phones, &p.Phones.places, owner, &p.Prefs.Settings)
	for _, ph := range phones {
		player, news := p.Couch.PlayerOf(ph), ph.News()
		if news.Renamed && player > 0 {
			// In a match, a change of place would cost the player their vehicle.
			if p.betweenMatches() && p.Couch.Reseat(player, owner, &p.Prefs.Settings) {
				continue
			}
			p.Prefs.Settings.Couch[player-1].Name = ph.Name()
		}
		if player < 0 || p.seats[player] == game.NoSeat {
			ph.Show(phone.Status{Notice: phone.Full})
			continue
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
	seat := p.seats[player]
	driver, body := &p.view.Roster.Drivers[seat], p.Shown.Look(seat).Body
	return phone.Status{
		Name: driver.Name, FixedName: player == 0, Colour: css(body), Ink: css(body.Legible()), Number: int(driver.Colour) + 1,
		Ships: p.World.Rules.Mode == game.Ships, CanReady: p.betweenMatches() && !p.ready(),
	}
}

// phoneInput is what a player's phone asks, if they have one.
func (p *Play) phoneInput(player int) game.Input {
	ph := p.Couch.Players[player].Phone
	if ph == nil || p.seats[player] == game.NoSeat {
		return 0
	}
	return couch.PhoneInput(ph, p.turnToward(player))
}
