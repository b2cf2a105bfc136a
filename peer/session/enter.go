package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"slices"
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
	}
	listing := signal.Listing{Public: o.Public, Name: cmp.Or(o.Title, cmp.Or(o.Name, "Player")+"'s room"), Mode: o.Rules.Mode.String()}
	client, err := signal.Open(ctx, d.relayConfig(address), listing)
	if err != nil {
		return err
	}
	if err := d.open(d.attach(ctx, client).Epoch); err != nil {
		return err
	}
	d.launcher.Observe(Opened{Invite: d.state.Invite, LANOnly: d.state.LANOnly})
	return nil
}

func (d *driver) join(ctx context.Context, text string) error {
	invite, err := signal.ParseInvite(text)
	if err != nil {
		return err
	}
	var client *signal.Client
	if invite.Relay != "" {
		client, err = signal.Join(ctx, d.relayConfig(invite.Relay), invite.Code)
	} else {
		client, err = d.findCode(ctx, invite.Code)
	}
	if err != nil {
		return err
	}
	d.now = d.session.Now()
	r := d.attach(ctx, client)
	d.follow(r.Epoch, r.Host)
	d.state.Message = "Waiting for the host…"
	if r.Embedded && d.options.RelayOnly {
		const warning = "This room's relay runs on the host's computer, which therefore sees your address. The other guests do not."
		d.launcher.Log.Warn(warning)
		d.session.refuse(warning)
	}
	return nil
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
		if d.launcher.Nearby == nil || len(relays) > 0 && onLoopback(relays[0]) {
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
		client, err := signal.Join(asking, d.relayConfig(relay), code)
		if reason := signal.ReasonOf(err); asking.Err() == nil && reason != signal.NoSuchRoom && reason != signal.RelayUnreachable || err == nil {
			return client, err
		}
		failure = cmp.Or(failure, err)
	}
	if relay, found := <-nearby; found {
		return signal.Join(ctx, d.relayConfig(relay), code)
	}
	return nil, cmp.Or[error](failure, &signal.Error{
		Reason:  signal.NoSuchRoom,
		Message: "No room on this network has that code, and no relay is set. Ask the host for the whole link.",
	})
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
		d.workers.Go(func() { d.launcher.Announce(ctx, d.session.State) })
	}
	return r
}

func relayAddress(relay string) netip.Addr {
	base, _ := signal.ParseRelay(relay) // a bad one has no address
	u, err := url.Parse(base)
	if err != nil {
		return netip.Addr{}
	}
	if u.Hostname() == "localhost" {
		return netip.IPv6Loopback()
	}
	address, _ := netip.ParseAddr(u.Hostname()) // nor has a name
	return address
}

func onLoopback(relay string) bool { return relayAddress(relay).IsLoopback() }

func onLocalNetwork(relay string) bool {
	address := relayAddress(relay)
	return address.IsLoopback() || address.IsPrivate() || address.IsLinkLocalUnicast()
}
