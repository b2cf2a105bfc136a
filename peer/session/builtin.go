package session

import (
	"context"
	"encoding/binary"
	"strings"
	"time"

	"github.com/shunt/shunt/signal"
)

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

// A builtInRelay is the relay that runs inside the hosting player's program.
type builtInRelay struct {
	Embedded
	internet InternetPhase
	notice   linkNotice
}

func (l *loop) startBuiltInRelay() error {
	if l.launcher.Embed == nil {
		return errNoRelay()
	}
	embedded, err := l.launcher.Embed()
	if err != nil {
		return errCannotListen(err)
	}
	l.builtIn = &builtInRelay{Embedded: embedded}
	l.session.mu.Lock()
	defer l.session.mu.Unlock()
	l.session.access = embedded.Access
	return nil
}

// open sets a new room's invite. With Options.Internet it first opens the room to
// other homes, and returns once that has worked or failed.
func (b *builtInRelay) open(ctx context.Context, l *loop) AccessStatus {
	l.state.Invite.Relay, l.state.LANOnly = b.URL, b.LANOnly
	if b.Access == nil {
		return AccessStatus{}
	}
	if l.options.Internet {
		b.Access.OpenInternet(l.state.Invite.Code, l.options.RelayOnly)
	}
	status := b.Access.Status()
	for ; status.Internet == InternetOpening && ctx.Err() == nil; status = b.Access.Status() {
		l.state.Message = status.Message
		l.publish(false)
		sleep(ctx, 10*time.Millisecond)
	}
	l.state.Invite.Relay, l.state.LANOnly = status.URL, status.LANOnly
	return status
}

// review follows the relay's link, and tells the guests of a new one.
func (b *builtInRelay) review(l *loop) {
	if b.Access == nil {
		return
	}
	status := b.Access.Status()
	if status.Internet != b.internet {
		b.internet = status.Internet
		l.relay.RefreshICE() // the relay may have other STUN servers now
	}
	n := &b.notice
	if status.URL != l.state.Invite.Relay {
		l.state.Invite.Relay, l.state.LANOnly = status.URL, status.LANOnly
		l.launcher.Observe(InviteChanged{Invite: l.state.Invite, LANOnly: status.LANOnly, Via: status.Via})
		// A home address is of no use to a guest in another home.
		if status.Internet == InternetOpen {
			*n = linkNotice{revision: n.revision + 1, url: status.URL, due: l.now, pause: firstLinkPause}
		} else {
			n.url = ""
		}
	}
	if n.url == "" || l.now < n.due {
		return
	}
	n.due, n.pause = l.now+n.pause, min(2*n.pause, longestLinkPause)
	for _, r := range l.links.remotes {
		if r.admitted {
			r.link.Send(n.encode())
		}
	}
}

// learnAddress takes a new address of the relay from the host. Only the first host,
// or a lasting room's keeper, is believed, since the built-in relay is its own.
func (c *relayConn) learnAddress(n linkNotice) {
	l := c.loop
	if !c.embedded || l.epoch != 1 && l.host.Key != c.Room().Keeper || n.revision <= c.addressRevision {
		return
	}
	c.addressRevision = n.revision
	// A plain HTTP address leads straight to the host, who would see this player's.
	if n.url == l.state.Invite.Relay || l.options.RelayOnly && !strings.HasPrefix(n.url, "https:") {
		return
	}
	c.AlsoDial(n.url)
	l.state.Invite.Relay, l.state.LANOnly = n.url, onLocalNetwork(n.url)
	l.launcher.Observe(InviteChanged{Invite: l.state.Invite, LANOnly: l.state.LANOnly, Via: "host"})
}
