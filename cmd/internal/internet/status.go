//go:build !js

package internet

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/shunt/shunt/cmd/internal/internet/portmap"
	"github.com/shunt/shunt/cmd/internal/internet/tunnel"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
)

// How a link leads to this machine.
const (
	viaTunnel  = "tunnel"
	viaRouter  = "router"
	viaAddress = "address"
)

// outcomeWithin is when the player is told that nothing has worked. The attempts go on.
const outcomeWithin = 9 * time.Second

// An opening is what the three methods have found since OpenInternet. Access.mu guards it.
type opening struct {
	cfg         Config
	hideAddress bool
	began       time.Time
	stop        context.CancelFunc

	tunnel    tunnel.Status
	mapping   portmap.Mapping
	routerErr error
	ssh, stun probe
}

// tunnelWait is how long the router's link waits for a tunnel's, which has HTTPS.
func (o *opening) tunnelWait() time.Duration {
	return min(time.Duration(len(o.cfg.Providers)+1)*tunnel.HeadStart, outcomeWithin)
}

// describe puts the best link into s, which holds the home link. direct is what
// reaches this machine without a tunnel.
func (o *opening) describe(s *session.AccessStatus, direct portmap.Mapping) {
	waited := time.Since(o.began)
	switch link := o.tunnel.Link; {
	case link.URL != "":
		s.URL, s.Via, s.LANOnly = link.URL, viaTunnel, privateURL(link.URL)
		s.Internet, s.Message = session.InternetOpen, "Open to the internet through "+link.Provider+"."
		if o.tunnel.Dropped {
			s.Internet, s.Message = session.InternetReconnecting, "The tunnel dropped. Opening it again…"
		}
	case direct.TCP.IsValid() && (o.tunnel.Failed || waited >= o.tunnelWait()):
		s.URL, s.LANOnly, s.Internet = webURL(direct.TCP), false, session.InternetOpen
		s.Message = "No tunnel answered, so the link holds this computer's own address, and is not encrypted."
		if direct.Protocol != "" {
			s.Via, s.Message = viaRouter, "No tunnel answered, so the link goes through your router. It shows your address, and is not encrypted."
		}
	case o.tunnel.Failed && o.routerErr != nil || waited >= outcomeWithin:
		s.Internet, s.Message = session.InternetFailed, o.failure()
	default:
		s.Internet, s.Message = session.InternetOpening, "Opening a link…"
		if o.tunnel.Failed {
			s.Message = "Asking your router…"
		} else if o.tunnel.Trying != "" {
			s.Message = "Asking " + o.tunnel.Trying + " for a link…"
		}
	}
}

// failure says what failed, one method on each line, and what to try.
func (o *opening) failure() string {
	lines := []string{"No link to the internet could be made."}
	for i, err := range o.tunnel.Failures {
		if err == nil {
			err = errors.New(o.cfg.Providers[i].Name + ": no answer in time")
		}
		lines = append(lines, signal.CleanText(err.Error(), maxMessage)+".")
	}
	if o.routerErr != nil {
		lines = append(lines, "Your router: "+signal.CleanText(o.routerErr.Error(), maxMessage)+".")
	}
	advice := "Check your connection and firewall, turn on UPnP in your router, let a friend host, or use a relay."
	if o.hideAddress {
		advice = "Check your connection and firewall, turn off Hide my address, let a friend host, or use a relay."
	}
	return strings.Join(append(lines, advice), "\n")
}

// maxMessage bounds the characters of one error, which may quote a server.
const maxMessage = 400

// privateURL reports a link to a private address, as a tunnel on the player's own network gives.
func privateURL(link string) bool {
	u, _ := url.Parse(link) // a request has been through it
	ip, err := netip.ParseAddr(u.Hostname())
	return err == nil && !portmap.Public(ip)
}
