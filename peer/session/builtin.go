package session

import (
	"context"
	"crypto/ed25519"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	// linkDatagram starts a datagram that holds a new relay address. No kind of
	// packet in package wire has this number. A 16-bit revision, a signature and the URL follow.
	linkDatagram = 0xff
	// Datagrams get lost, so the address is repeated, with a pause that doubles.
	firstLinkPause, longestLinkPause = 100 * time.Millisecond, 5 * time.Second
)

// linkNotice is the latest relay address that its owner has sent out.
type linkNotice struct {
	revision   uint16
	url        string
	proof      [ed25519.SignatureSize]byte
	due, pause time.Duration
}

func (n linkNotice) encode() []byte {
	return slices.Concat(binary.BigEndian.AppendUint16([]byte{linkDatagram}, n.revision), n.proof[:], []byte(n.url))
}

func parseLinkNotice(datagram []byte) (linkNotice, bool) {
	const header = 3 + ed25519.SignatureSize
	if len(datagram) < header || datagram[0] != linkDatagram {
		return linkNotice{}, false
	}
	url, err := signal.ParseRelay(string(datagram[header:]))
	return linkNotice{revision: binary.BigEndian.Uint16(datagram[1:]), url: url, proof: [ed25519.SignatureSize]byte(datagram[3:])}, err == nil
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
			relay, _ := signal.ParseRelay(n.url) // as the guests will read it
			n.proof = l.identity.SignAddress(l.state.Invite.Code, n.revision, relay)
		} else {
			n.url = ""
		}
	}
	if n.url == "" || l.now < n.due {
		return
	}
	n.due, n.pause = l.now+n.pause, min(2*n.pause, longestLinkPause)
	l.links.sendToAdmitted(n.encode())
}

func (ls *links) sendToAdmitted(datagram []byte) {
	for _, r := range ls.remotes {
		if r.admitted {
			r.link.Send(datagram)
		}
	}
}

// passOnAddress serves a built-in relay whose owner is a guest of this machine.
func (c *relayConn) passOnAddress(from *remote, n linkNotice) {
	if from.member.Player.Key == c.Room().RelayOwner {
		c.learnAddress(n)
		c.loop.links.sendToAdmitted(n.encode())
	}
}

// learnAddress takes a new address of the relay from the host, if the player whose built-in relay it is has signed it.
func (c *relayConn) learnAddress(n linkNotice) {
	l := c.loop
	if l.builtIn != nil || n.revision <= c.addressRevision || !c.Room().RelayOwner.VerifyAddress(l.state.Invite.Code, n.revision, n.url, n.proof) {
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
