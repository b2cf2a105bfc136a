//go:build !js

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
)

// rightsFlags choose who runs a room, and how it treats those who come.
type rightsFlags struct {
	Admin        []string       `placeholder:"KEY" help:"Make this key an admin; can be repeated. The Players tab copies a key."`
	Welcome      string         `placeholder:"TEXT" help:"A message for each player who comes in."`
	Idle         *time.Duration `placeholder:"DURATION" help:"Mark a player idle after this much play without a key, and bench them after as much again (30s; 0 for never)."`
	ReservedOnly bool           `help:"Admit only players whose name is reserved on the relay."`
	BestHost     *bool          `negatable:"" help:"Between rounds, move the hosting to a player whom the others reach much sooner (on for a private room in the window)."`
}

// apply sets the options that were given, and leaves the rest.
func (f *rightsFlags) apply(o *session.Options) error {
	for _, text := range f.Admin {
		var key signal.Key
		if key.UnmarshalText([]byte(strings.TrimSpace(text))) != nil || key == (signal.Key{}) {
			return fmt.Errorf("--admin %q is not a key: that is 64 hexadecimal digits, as the Players tab and 'shunt account --json' give", text)
		}
		i := slices.IndexFunc(o.Admins[:], func(k room.Key) bool { return k == room.Key(key) || k == room.Key{} })
		if i < 0 {
			return fmt.Errorf("a room has at most %d admins", room.MaxAdmins)
		}
		o.Admins[i] = room.Key(key)
	}
	if room.CleanText(f.Welcome, room.MaxChat) != room.CleanText(f.Welcome, len(f.Welcome)) {
		return fmt.Errorf("--welcome is longer than %d characters", room.MaxChat)
	}
	if f.Welcome != "" {
		o.Policy.Welcome = f.Welcome
	}
	if f.Idle != nil {
		if *f.Idle != 0 && (*f.Idle < time.Second || *f.Idle > time.Hour) {
			return fmt.Errorf("--idle must be from 1s to 1h, or 0 for never, not %v", *f.Idle)
		}
		o.Policy.IdleAfter = uint16(f.Idle.Round(time.Second).Seconds())
	}
	if f.BestHost != nil {
		if o.Policy.BestHost = room.BestHostOff; *f.BestHost {
			o.Policy.BestHost = room.BestHostOn
		}
	}
	o.Policy.ReservedOnly = o.Policy.ReservedOnly || f.ReservedOnly
	return nil
}
