//go:build !js

package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/locale"
)

// maxLag is beyond any real connection, and within what the netcode predicts across.
const maxLag = time.Second

// commonFlags holds the flags of every command.
type commonFlags struct {
	Relay       string        `env:"SHUNT_RELAY" placeholder:"URL" help:"The relay. An invite link names its own; with none, 'host' runs one itself."`
	Name        string        `help:"The player's name."`
	Lang        string        `placeholder:"TAG" help:"The window's language: en, de, es, fr, pl, pt, tr, ru, ja or zh. Default: the saved one, or the system's."`
	RelayOnly   bool          `help:"Never connect directly, so that no other player learns this address."`
	Headless    bool          `help:"Open no window. Matches start by themselves, and a host takes a seat only with --autopilot."`
	MinPlayers  int           `placeholder:"N" help:"With --headless, start a match once this many people have seats, or all who have one are ready."`
	Autopilot   bool          `help:"Let a bot drive this player's seat."`
	For         time.Duration `placeholder:"DURATION" help:"Leave after this long."`
	Record      string        `placeholder:"FILE" help:"Write a replay of all that is played."`
	JSON        bool          `name:"json" help:"Print one JSON event a line on standard output."`
	Lag         time.Duration `placeholder:"DURATION" help:"Add this to the round trip to the host, to feel a bad line."`
	Loss        percentage    `placeholder:"PERCENT" help:"Drop this share of packets each way, such as 2%."`
	NoLAN       bool          `name:"no-lan" env:"SHUNT_NO_LAN" help:"Neither announce nor look for rooms on the local network."`
	PhoneListen string        `name:"phone-listen" env:"SHUNT_PHONE_LISTEN" placeholder:"ADDR" help:"Where to listen for phones, once Add a phone is chosen. Default: port 9294, or any free one."`
	Verbose     bool          `help:"Log changes of path and of host on standard error."`
	Home        string        `env:"SHUNT_HOME" placeholder:"DIR" help:"The folder for settings, identity and replays. Default: shunt in the user's config folder."`
}

func (c *commands) Validate() error {
	f := &c.Common
	switch {
	case f.Lang != "" && locale.Match(f.Lang) == "":
		return fmt.Errorf("--lang: there is no translation into %q; --help lists the languages", f.Lang)
	case f.For < 0:
		return errors.New("--for cannot be negative")
	case f.Lag < 0 || f.Lag > maxLag:
		return fmt.Errorf("--lag must be from 0 to %v", maxLag)
	case f.MinPlayers < 0 || f.MinPlayers > game.Seats:
		return fmt.Errorf("--min-players must be from 0 to %d", game.Seats)
	}
	if f.Relay != "" {
		if _, err := signal.ParseRelay(f.Relay); err != nil {
			return fmt.Errorf("--relay: %w", err)
		}
	}
	return nil
}

// A percentage is kept as a number from 0 to 1.
type percentage float64

func (p *percentage) UnmarshalText(text []byte) error {
	number := strings.Replace(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(string(text)), "%")), ",", ".", 1)
	percent, err := strconv.ParseFloat(number, 64)
	if err != nil || !(percent >= 0 && percent < 100) {
		return fmt.Errorf("%q is not a percentage below 100, such as 2%%", text)
	}
	*p = percentage(percent / 100)
	return nil
}
