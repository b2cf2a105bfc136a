//go:build !js

package relay

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/shunt/shunt/signal/hub"
)

// reachableAt is where players find a socket bound to listen.
func (s *Server) reachableAt(listen netip.Addr) netip.Addr {
	switch {
	case s.cfg.PublicIP.IsValid():
		return s.cfg.PublicIP
	case !listen.IsUnspecified():
		return listen.WithZone("")
	}
	return s.machine.best()
}

// name is the host name on the relay's certificate, if it has one.
func (s *Server) name() string {
	if s.certs == nil {
		return ""
	}
	return cmp.Or(s.cfg.TLS.Domain, s.certs.Name)
}

// URL is the address to give to players.
func (s *Server) URL() string {
	if url := cmp.Or(s.cfg.PublicURL, s.access.Load().URL); url != "" {
		return url
	}
	host := s.reachableAt(s.webAddr.Addr()).String()
	if s.certs == nil {
		return webURL("http", host, s.webAddr.Port())
	}
	if s.cfg.TLS.Domain != "" || !s.certs.Covers(host) {
		host = cmp.Or(s.name(), host)
	}
	return webURL("https", host, s.webAddr.Port())
}

// inviteBase is what invite links start with, or "" for the address that the
// player dialled. A host on the relay's own machine dials loopback, which friends cannot use.
func (s *Server) inviteBase(o hub.Origin) string {
	if o.OnlyRoom != "" && s.LANOnly() {
		return ""
	}
	if s.cfg.PublicURL != "" || s.cfg.TLS.Domain != "" || s.cfg.Embedded ||
		o.Addr.IsLoopback() && s.certs == nil && s.webAddr.Addr().IsUnspecified() && s.cfg.PublicIP.IsValid() {
		return s.URL()
	}
	return ""
}

// ownsName reports whether the host[:port] in a player's signed hello is this relay, so that
// another relay cannot replay a hello here. A relay with no configured name accepts any.
func (s *Server) ownsName(dialled string, from netip.Addr) bool {
	if s.cfg.PublicURL == "" && s.cfg.TLS.Domain == "" {
		return true
	}
	host := strings.TrimSuffix(strings.ToLower(hostOf("//"+dialled)), ".")
	switch ip := parseIP(host); {
	case host == "":
		return false
	case ip.IsValid() && !ip.IsLoopback() && (s.machine.has(ip) || ip == s.cfg.PublicIP):
		return true
	case !public(from) && (host == "localhost" || ip.IsValid() && !public(ip)):
		// From the internet, such a hello was signed for a relay on someone else's network.
		return true
	}
	return strings.EqualFold(host, hostOf(s.cfg.PublicURL)) || s.certs != nil && s.certs.Covers(host)
}

// LocalURL is the address at which this machine reaches the relay, even if
// its network changes.
func (s *Server) LocalURL() string {
	ip := s.webAddr.Addr()
	if ip.IsUnspecified() {
		ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return webURL("http", ip.String(), s.webAddr.Port())
}

// LANOnly reports whether URL works only on this machine's own network.
func (s *Server) LANOnly() bool {
	ip, err := netip.ParseAddr(hostOf(s.URL()))
	return err == nil && !public(ip)
}

func webURL(scheme, host string, port uint16) string {
	address := hostPort(host, port)
	if scheme == "http" && port == 80 || scheme == "https" && port == 443 {
		address = address[:strings.LastIndexByte(address, ':')]
	}
	return scheme + "://" + address
}

func hostPort(host string, port uint16) string {
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}

// hostOf returns a URL's host without port or brackets, or "" if it has none.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// Ports says what a firewall must let in.
type Ports struct {
	// Web is the TCP port of HTTP or HTTPS.
	Web uint16
	// UDP and TCP are the ports that players are given for TURN, or zero if they use another server.
	UDP, TCP uint16
	// RelayIP is the address of allocations.
	RelayIP netip.Addr
}

// Ports returns the ports in use.
func (s *Server) Ports() Ports {
	p := Ports{Web: s.webAddr.Port()}
	if s.turn != nil {
		p.UDP, p.TCP, p.RelayIP = s.turn.Addr().Port(), s.turnTCPPort(), s.turn.RelayIP()
	}
	return p
}
