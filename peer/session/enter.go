package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/signal"
)

// Reasons for ending that the relay has no part in.
const (
	badRules     signal.Reason = "bad_rules"
	cannotListen signal.Reason = "cannot_listen"
	noRelay      signal.Reason = "no_relay"
)

// open starts hosting a new room.
func (d *driver) open(epoch signal.Epoch) error {
	o := &d.options
	if err := o.Rules.Check(); err != nil {
		return &signal.Error{Reason: badRules, Message: fmt.Sprintf("Those rules cannot be played: %v.", err)}
	}
	if !o.Settings.Valid() {
		return &signal.Error{Reason: badRules, Message: "A room has from 1 to 16 seats, and no more bots than that."}
	}
	d.now = d.session.Now()
	d.follow(epoch, d.self)
	d.startHosting(host.New(d.hostConfig(), room.NewState(o.Rules, o.Settings, rand.Uint32()), d.now))
	return nil
}

func (d *driver) openOnRelay(ctx context.Context) error {
	o, address := &d.options, d.options.Relay
	if address == "" {
		if d.launcher.Embed == nil {
			return &signal.Error{Reason: noRelay, Message: "Hosting from here needs a relay. Choose one in the settings."}
		}
		embedded, err := d.launcher.Embed()
		if err != nil {
			return &signal.Error{Reason: cannotListen, Message: fmt.Sprintf("The built-in relay cannot start: %v.", err)}
		}
		d.embedded, address = &embedded, embedded.LocalURL
		d.session.mu.Lock()
		d.session.access = embedded.Access
		d.session.mu.Unlock()
	}
	listing := signal.Listing{Public: o.Public, Name: cmp.Or(o.Title, cmp.Or(o.Name, "Player")+"'s room"), Mode: o.Rules.Mode.String()}
	client, err := signal.Open(ctx, d.relayConfig(address), listing)
	if err != nil {
		return err
	}
	epoch := d.attach(ctx, client).Epoch
	var status AccessStatus
	if access := d.session.Access(); access != nil {
		if o.Internet {
			d.awaitInternet(ctx, access)
		}
		status = access.Status()
		d.state.Invite.Relay, d.state.LANOnly = status.URL, status.LANOnly
	}
	if err := cmp.Or(ctx.Err(), d.open(epoch)); err != nil {
		return err
	}
	d.launcher.Observe(Opened{Invite: d.state.Invite, LANOnly: d.state.LANOnly, Access: status})
	return nil
}

func (d *driver) relayConfig(address string) signal.Config {
	return signal.Config{
		Relay: address, Identity: d.identity, Name: d.options.Name, Game: wire.Version,
		Password: d.options.Password, HostKey: d.options.HostKey,
		Dial: func(ctx context.Context, url string) (signal.Conn, error) {
			conn, err := d.launcher.Dial(ctx, url)
			if ctx.Err() == nil {
				d.relayRefuses.Store(nobodyListens(err))
			}
			return conn, err
		},
	}
}

// nobodyListens tells a relay that has stopped from a line that is down. It goes
// by text, since each system and each tunnel has its own way to say so.
func nobodyListens(err error) bool {
	// A name server that refuses is a sign of this player's own line.
	if _, lookup := errors.AsType[*net.DNSError](err); lookup {
		return false
	}
	for ; err != nil; err = errors.Unwrap(err) {
		if text := err.Error(); strings.Contains(text, "refused") || strings.Contains(text, "answered 502") {
			return true
		}
	}
	return false
}

// attach takes on a place in a room on a relay.
func (d *driver) attach(ctx context.Context, client *signal.Client) signal.Room {
	r := client.Room()
	d.relay, d.relayEmbedded, d.relayHeard = client, r.Embedded, d.session.Now()
	d.credentials.start(client)
	d.state.Invite, d.state.Listing, d.state.Password = r.Invite, r.Listing, r.Locked
	d.state.LANOnly = onLocalNetwork(r.Invite.Relay)
	if d.embedded != nil {
		d.state.Invite.Relay, d.state.LANOnly = d.embedded.URL, d.embedded.LANOnly
	}
	if d.launcher.Announce != nil && !d.options.RelayOnly && !onLoopback(d.state.Invite.Relay) {
		d.workers.Go(func() { d.launcher.Announce(ctx, d.session.homeState) })
	}
	return r
}
