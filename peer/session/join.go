package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/signal"
)

// secondThoughts is how long a player has to leave before their address is shown
// to what may be the host's computer.
const secondThoughts = 6 * time.Second

func (d *driver) join(ctx context.Context, text string) error {
	invite, err := signal.ParseInvite(text)
	if err != nil {
		return err
	}
	var client *signal.Client
	if invite.Relay == "" {
		client, err = d.findCode(ctx, invite.Code)
	} else if err = d.forewarn(ctx, invite.Relay); err == nil {
		client, err = signal.Join(ctx, d.relayConfig(invite.Relay), invite.Code)
	}
	if err != nil {
		return err
	}
	d.now = d.session.Now()
	r := d.attach(ctx, client)
	d.follow(r.Epoch, r.Host)
	d.state.Message, d.watch.entered = "Waiting for the host…", d.now
	if r.Embedded && d.options.RelayOnly {
		const warning = "This room's relay runs on the host's computer, which therefore sees your address. The other guests do not."
		d.launcher.Log.Warn(warning)
		d.session.refuse(warning)
	}
	return nil
}

// forewarn tells a player who hides their address, before anything is sent, of a
// relay that may be the host's own. Only connecting would show whether it is, but
// a built-in relay has no TLS.
func (d *driver) forewarn(ctx context.Context, relay string) error {
	chosen, _ := signal.ParseRelay(d.options.Relay) // a bad one matches no invite
	if !d.options.RelayOnly || relay == chosen || !strings.HasPrefix(relay, "http:") || onLoopback(relay) {
		return nil
	}
	d.launcher.Log.Warn("This invite may lead to the host's own computer, which would see your address.")
	if d.options.Unattended {
		return nil
	}
	d.state.Message = "The host may see your address."
	d.publish(false)
	select {
	case <-ctx.Done():
	case <-time.After(secondThoughts):
	}
	return ctx.Err()
}

// findCode asks the relays that the player knows and the local network at once,
// so that a relay which has gone does not hold up a room next door.
func (d *driver) findCode(ctx context.Context, code signal.Code) (*signal.Client, error) {
	relays := slices.Compact([]string{d.options.Relay, d.options.LastRelay})
	relays = slices.DeleteFunc(relays, func(r string) bool { return r == "" })
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	nearby := make(chan string, 1)
	d.workers.Go(func() {
		defer close(nearby)
		// The question alone shows this address to every host on the network.
		if d.launcher.Nearby == nil || d.options.RelayOnly || len(relays) > 0 && onLoopback(relays[0]) {
			return
		}
		for _, invite := range d.launcher.Nearby(asking) {
			if invite.Code == code && invite.Relay != "" {
				nearby <- invite.Relay
				stopAsking()
				return
			}
		}
	})
	var failure error
	for _, relay := range relays {
		// The password waits until a relay says that it has the room.
		config := d.relayConfig(relay)
		config.Password = ""
		client, err := signal.Join(asking, config, code)
		switch reason := signal.ReasonOf(err); {
		case reason == signal.WrongPassword && d.options.Password != "":
			return signal.Join(ctx, d.relayConfig(relay), code)
		case err == nil, asking.Err() == nil && reason != signal.NoSuchRoom && reason != signal.RelayUnreachable:
			return client, err
		}
		failure = cmp.Or(failure, err)
	}
	if relay, found := <-nearby; found {
		return signal.Join(ctx, d.relayConfig(relay), code)
	}
	message := "No room on this network has that code, and no relay is set. Ask the host for the whole link."
	if d.launcher.Nearby == nil || d.options.RelayOnly {
		message = "No relay is set to look that code up on. Ask the host for the whole link."
	}
	return nil, cmp.Or[error](failure, &signal.Error{Reason: signal.NoSuchRoom, Message: message})
}
