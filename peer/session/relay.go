package session

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

// The first byte of a signal says what it holds.
const (
	linkSignal     = 'L'
	handoverSignal = 'H'
	// A handover that is too long for one signal sends its first part as this.
	firstPartSignal = 'P'
	passwordSignal  = 'W' // from a host to a lasting room's keeper
	surveySignal    = 'S' // as linkSignal, between two guests
	reportSignal    = 'R' // a surveyReport
)

// A relayConn is this player's place in a room on a relay.
type relayConn struct {
	*signal.Client
	loop        *loop
	credentials *credentials
	embedded    bool // the relay runs in some player's program

	bytesIn                 uint64
	heardAt, lostAt, backAt time.Duration
	slowestGuest            time.Duration // round trip, as of the last poll; 0 if unknown
	reach                   link.Reach    // of this machine, as its last link found it
	addressRevision         uint16        // of the last linkNotice from the host
	password                string        // that this machine set as the host of passwordEpoch
	passwordEpoch           signal.Epoch
}

func (l *loop) relayConfig(address string) signal.Config {
	return signal.Config{
		Relay: address, Identity: l.identity, Name: l.options.Name, Device: l.launcher.device, Game: wire.Version,
		Password: l.options.Password, HostKey: l.options.HostKey, Dial: l.launcher.Dial, Snapshot: l.saver.snapshot,
	}
}

// attachRelay takes on a client that has opened or joined a room.
func (l *loop) attachRelay(client *signal.Client) signal.Room {
	r := client.Room()
	l.now = l.session.Now()
	l.relay = &relayConn{Client: client, loop: l, credentials: newCredentials(client), embedded: r.Embedded, heardAt: l.now}
	l.state.Invite, l.state.LANOnly, l.state.RelayLost = r.Invite, onLocalNetwork(r.Invite.Relay), false
	l.relay.copyRoomSettings()
	return r
}

func (l *loop) leaveRelay() {
	switch {
	case l.relay == nil:
	case l.builtIn != nil && l.keeper != nil && l.options.Unattended:
		l.relay.Close() // a server is likely to restart, so its guests wait for it
	case l.builtIn != nil:
		l.relay.End()
	default:
		l.relay.Leave()
	}
	l.links.disconnectAll()
	l.relay, l.role = nil, nil
}

func (c *relayConn) takeEvents() {
	// Read before the events, so that a frame never counts before it is acted on.
	if bytes := c.Stats().BytesIn; bytes != c.bytesIn {
		c.bytesIn, c.heardAt = bytes, c.loop.now
	}
	for c.loop.err == nil {
		event, ok := c.Next()
		if !ok {
			return
		}
		c.handle(event)
	}
}

func (c *relayConn) handle(event signal.Event) {
	l := c.loop
	switch e := event.(type) {
	case signal.Datagram:
		if r := l.links.remotes[e.From]; r != nil {
			r.link.FromBridge(e.Data)
		}
	case signal.Signal:
		c.handleSignal(e)
	case signal.Joined, signal.Left, signal.Survey:
		l.role.onRelay(e)
	case signal.Poll:
		l.takePackets() // those that came before the event
		c.slowestGuest = time.Duration(e.SlowestMS) * time.Millisecond
		c.Answer(e, c.standing())
	case signal.HostChanged:
		l.takePackets()
		l.changeHost(e)
		c.copyRoomSettings()
	case signal.RoomChanged:
		c.copyRoomSettings()
	case signal.FreshICE:
		c.credentials.renewed()
	case signal.Offline:
		l.launcher.Log.Debug("lost the relay")
		l.state.RelayLost, c.lostAt = true, l.now
	case signal.Online:
		l.launcher.Log.Debug("back on the relay")
		l.state.RelayLost, c.heardAt, c.backAt = false, l.now, l.now
		c.credentials.renewed()
		c.copyRoomSettings()
		l.role.onRelay(e)
		if l.builtIn == nil && c.addressRevision == 0 {
			l.state.Invite = c.Room().Invite // in a cluster, it may be another relay
		}
	case signal.Refused:
		l.launcher.Log.Warn(e.Err.Message)
		l.session.addRefusal(e.Err.Message)
	case signal.Closed:
		l.takePackets()
		l.fail(refusal(l.peer.Err())) // the host's own reason says more
		if e.Err.Reason == signal.RoomClosed && c.embedded && l.peer.Joined() {
			l.fail(errHostGone())
		}
		l.fail(e.Err)
	}
}

func (c *relayConn) handleSignal(s signal.Signal) {
	r := c.loop.links.remotes[s.From]
	host, _ := c.loop.role.(*hostRole)
	successor, _ := c.loop.role.(*successorRole)
	switch {
	case r == nil || len(s.Data) == 0:
	case s.Data[0] == r.signalKind:
		r.takeSignal(s.Data[1:])
	case s.Data[0] == reportSignal && host != nil:
		host.search.takeReport(s.From, s.Data[1:])
	case s.Data[0] == passwordSignal && c.loop.keeper != nil && s.From == c.loop.host && len(s.Data[1:]) <= signal.MaxPassword:
		c.loop.keeper.password = string(s.Data[1:])
	case s.Data[0] == handoverSignal && successor != nil:
		successor.takeHandover(s.From, slices.Concat(successor.firstParts[s.From], s.Data[1:]))
	case s.Data[0] == firstPartSignal && successor != nil && successor.trusts(s.From):
		successor.firstParts[s.From] = s.Data[1:]
	}
}

// copyRoomSettings shows what the relay holds. A host's own listing is newer than the relay's.
func (c *relayConn) copyRoomSettings() {
	r, state := c.Room(), &c.loop.state
	if state.Password = r.Locked; !state.Hosting {
		state.Listing = r.Listing
	}
}

// standing answers the relay's poll about the host.
func (c *relayConn) standing() signal.Standing {
	l := c.loop
	s := signal.Standing{
		HearsHost: l.now-l.peer.Heard() < signal.SilenceLimit,
		Browser:   l.launcher.device != "", LossPercent: uint8(100 * l.peer.Stats().Loss),
		NAT: [...]signal.NAT{
			link.Unknown: signal.NATUnknown, link.RelayedOnly: signal.NATBlocked,
			link.Strict: signal.NATStrict, link.Cone: signal.NATCone, link.Open: signal.NATOpen,
		}[c.reach],
	}
	if guest, ok := l.role.(*guestRole); ok {
		s.HearsHost, s.Path = s.HearsHost && !guest.hostDied(), guest.witnessPath().String()
	}
	if state, sound := l.peer.Confirmed(); state != nil {
		s.HasWorld, s.Declines = true, !sound
		if sound {
			s.Tick = uint32(state.World.Tick)
		}
	}
	return s
}

// failedAtFarEnd reports whether the relay is lost although this player's own line works.
func (c *relayConn) failedAtFarEnd() bool {
	outage := c.Stats().Outage
	return outage == signal.OutageClosed || outage == signal.OutageRefused
}

func (c *relayConn) member(player signal.Player) signal.Member {
	members := c.Room().Members
	if i := slices.IndexFunc(members, func(m signal.Member) bool { return m.Player == player }); i >= 0 {
		return members[i]
	}
	return signal.Member{Player: player}
}
