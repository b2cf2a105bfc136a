package session

import (
	"context"
	"encoding/binary"
	"net/netip"
	"strings"
	"time"

	"github.com/shunt/shunt/signal"
)

// Access controls how friends reach a built-in relay. Its methods are safe for
// concurrent use, and none of them waits for the network.
type Access interface {
	// Status returns the best link at this moment.
	Status() AccessStatus
	// Services lists the third parties that OpenInternet would contact.
	Services(hideAddress bool) []Service
	// OpenInternet starts to make one room reachable from other homes. After a
	// failure it tries again at once.
	OpenInternet(room signal.Code, hideAddress bool)
	// CloseInternet undoes OpenInternet.
	CloseInternet()
	// Addresses lists this machine's addresses, the likeliest home network first.
	Addresses() []HomeAddress
	// UseAddress chooses the one of them that the home link holds.
	UseAddress(netip.Addr)
}

// InternetPhase says how far Access.OpenInternet has come.
type InternetPhase uint8

// The phases. After InternetFailed the attempts go on, and may still succeed.
const (
	InternetOff InternetPhase = iota
	InternetOpening
	InternetOpen
	InternetReconnecting
	InternetFailed
)

// AccessStatus describes the links of a built-in relay.
type AccessStatus struct {
	// URL is the base of invites, and HomeURL the one for this machine's own network.
	URL, HomeURL string
	LANOnly      bool
	// Via is "tunnel", "router" or "address": how URL leads to this machine.
	Via      string
	Internet InternetPhase
	// Message tells the player what is being tried, or what failed and what to try.
	Message string
}

// A Service is a third party, and what it can see.
type Service struct{ Name, Sees string }

// A HomeAddress is one of this machine's addresses.
type HomeAddress struct {
	Addr      netip.Addr
	Interface string
}

// Access returns the controls of the built-in relay, or nil unless this session runs one.
func (s *Session) Access() Access {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.access
}

const (
	// linkDatagram starts a datagram that holds a new relay address. No kind of
	// packet in package wire has this number. A 16-bit revision and the URL follow.
	linkDatagram = 0xff
	// Datagrams get lost, so the address is repeated, with a pause that doubles.
	firstLinkPause, longestLinkPause = 100 * time.Millisecond, 5 * time.Second
)

// linkNotice is the latest relay address that the host has sent to its guests.
type linkNotice struct {
	revision   uint16
	url        string
	due, pause time.Duration
}

func (n linkNotice) encode() []byte {
	return append(binary.BigEndian.AppendUint16([]byte{linkDatagram}, n.revision), n.url...)
}

func parseLinkNotice(datagram []byte) (linkNotice, bool) {
	if len(datagram) < 3 || datagram[0] != linkDatagram {
		return linkNotice{}, false
	}
	url, err := signal.ParseRelay(string(datagram[3:]))
	return linkNotice{revision: binary.BigEndian.Uint16(datagram[1:]), url: url}, err == nil
}

// awaitInternet opens the room to the internet, and returns once that has worked or failed.
func (d *driver) awaitInternet(ctx context.Context, access Access) {
	access.OpenInternet(d.state.Invite.Code, d.options.RelayOnly)
	for poll := time.Tick(10 * time.Millisecond); ctx.Err() == nil; <-poll {
		status := access.Status()
		if status.Internet != InternetOpening {
			return
		}
		d.state.Message = status.Message
		d.publish(false)
	}
}

// reviewAccess follows the built-in relay's link, and tells the guests of a new one.
func (d *driver) reviewAccess() {
	if d.embedded == nil || d.embedded.Access == nil {
		return
	}
	status := d.embedded.Access.Status()
	if status.Internet != d.internet {
		d.internet = status.Internet
		d.relay.RefreshICE() // the relay may have other STUN servers now
	}
	n := &d.link
	if status.URL != d.state.Invite.Relay {
		d.state.Invite.Relay, d.state.LANOnly = status.URL, status.LANOnly
		d.launcher.Observe(InviteChanged{Invite: d.state.Invite, LANOnly: status.LANOnly, Via: status.Via})
		// A home address is of no use to a guest in another home.
		if status.Internet == InternetOpen {
			*n = linkNotice{revision: n.revision + 1, url: status.URL, due: d.now, pause: firstLinkPause}
		} else {
			n.url = ""
		}
	}
	if n.url == "" || d.now < n.due {
		return
	}
	n.due, n.pause = d.now+n.pause, min(2*n.pause, longestLinkPause)
	for _, r := range d.remotes {
		if r.admitted {
			r.link.Send(n.encode())
		}
	}
}

// learnLink takes a new address of the relay from the host. Only the first host
// is believed, since the built-in relay is its own.
func (d *driver) learnLink(n linkNotice) {
	if !d.relayEmbedded || d.epoch != 1 || n.revision <= d.link.revision {
		return
	}
	// A plain HTTP address leads straight to the host, who would see this player's.
	if d.link = n; n.url == d.state.Invite.Relay || d.options.RelayOnly && !strings.HasPrefix(n.url, "https:") {
		return
	}
	d.relay.AlsoDial(n.url)
	d.state.Invite.Relay, d.state.LANOnly = n.url, onLocalNetwork(n.url)
	d.launcher.Observe(InviteChanged{Invite: d.state.Invite, LANOnly: d.state.LANOnly, Via: "host"})
}

// homeState is the session's state with the invite for this machine's own network.
func (s *Session) homeState() State {
	state := s.State()
	if access := s.Access(); access != nil {
		state.Invite.Relay = access.Status().HomeURL
	}
	return state
}
