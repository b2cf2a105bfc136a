//go:build !js

package relay

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/shunt/shunt/relay/internal/turn"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// origin describes a player's connection. Its Host is where that player should
// look for TURN, and Secure says that they accepted the relay's certificate for it.
func (s *Server) origin(r *http.Request) hub.Origin {
	o := hub.Origin{Addr: clientAddr(r, s.cfg.TrustedProxies)}
	o.OnlyRoom, _ = s.onlyRoom(r)
	o.Proxied = parseIP(r.RemoteAddr) == tunnelAddr() || forwarded(r) || s.cfg.PublicURL != ""
	if !s.cfg.Embedded && forwarded(r) && o.Addr == parseIP(r.RemoteAddr) && !public(o.Addr) && !containsIP(s.cfg.TrustedProxies, o.Addr) {
		s.proxyWarning.Do(func() {
			s.log.Warn("players come through a proxy, and share its limits until --trusted-proxies names it", "proxy", o.Addr)
		})
	}
	if s.turn != nil {
		o.Host = s.turnHost(r, s.turn.Addr().Addr())
		o.Secure = secure(r) && o.Host == hostOf("//"+r.Host)
	}
	return o
}

// turnHost is the name or address by which the player reached the relay, unless that leads to a
// proxy or to loopback. It suits their network and address family, and is never out of date.
// "" means the machine's own address, which may change while a player on it stays connected.
func (s *Server) turnHost(r *http.Request, listen netip.Addr) string {
	asked := hostOf("//" + r.Host)
	ip := parseIP(asked)
	loopback := ip.IsLoopback() || ip.IsUnspecified() || asked == "localhost"
	proxied := forwarded(r) || s.cfg.PublicURL != "" && !secure(r) && (loopback || asked == hostOf(s.cfg.PublicURL))
	switch {
	case asked == "" || !listen.IsUnspecified() && listen != s.webAddr.Addr():
		return s.reachableAt(listen).String()
	case !loopback && !forwarded(r) && !parseIP(r.RemoteAddr).IsLoopback() && !s.cfg.Embedded:
		return asked
	case proxied && (s.cfg.PublicIP.IsValid() || s.cfg.Embedded || listen.IsLoopback()):
		// The name may lead to a tunnel's owner, who should get no TURN traffic.
		return s.reachableAt(listen).String()
	case proxied && loopback:
		return cmp.Or(hostOf(s.cfg.PublicURL), s.reachableAt(listen).String())
	case secure(r) && !loopback:
		return asked
	case loopback && listen.IsUnspecified():
		// A browser sends ICE packets from its real interfaces, which do not lead to loopback.
		return ""
	case loopback:
		return listen.String()
	case s.cfg.PublicIP.IsValid() && !s.machine.has(ip):
		// Another name on a connection from this machine means a tunnel that adds no headers.
		return s.cfg.PublicIP.String()
	}
	return asked
}

// iceURLs lists a player's STUN and TURN servers. Players allocate on every URL, so there are few.
func (s *Server) iceURLs(o hub.Origin) []string {
	if s.turn == nil {
		return s.cfg.TURN.Outside
	}
	o.Host = cmp.Or(o.Host, s.machine.best().String())
	urls := s.plainURLs(o.Host)
	if s.certs != nil {
		urls = append(urls, s.tlsURL(o))
	}
	if web := s.webAddr; s.webCarriesTURN() && web.Port() != s.turnTCPPort() && !web.Addr().IsLoopback() && !s.cfg.Embedded {
		// A home router may forward no other TCP port.
		urls = append(urls, "turn:"+hostPort(o.Host, web.Port())+"?transport=tcp")
	}
	if ip, host := s.cfg.PublicIP, parseIP(o.Host); ip.IsValid() && ip != host && !o.Secure && !s.machine.has(host) {
		// The player's name for the relay may lead to a load balancer, which the relay cannot detect.
		urls = append(urls, s.plainURLs(ip.String())...)
	}
	return urls
}

func (s *Server) plainURLs(host string) []string {
	udp := hostPort(host, s.turn.Addr().Port())
	return []string{"stun:" + udp, "turn:" + udp + "?transport=udp", "turn:" + hostPort(host, s.turnTCPPort()) + "?transport=tcp"}
}

func (s *Server) tlsURL(o hub.Origin) string {
	name, port := o.Host, s.turn.Addr().Port()
	if !o.Secure && !s.certs.Covers(name) {
		name = cmp.Or(s.name(), name)
	}
	if s.webCarriesTURN() {
		port = s.webAddr.Port()
	}
	return "turns:" + hostPort(name, port) + "?transport=tcp"
}

// webCarriesTURN reports whether the web's port is open wherever TURN's own is.
func (s *Server) webCarriesTURN() bool {
	web := s.webAddr.Addr()
	return web.IsUnspecified() || web == s.turn.Addr().Addr() || s.turn.Addr().Addr().IsUnspecified() && !web.IsLoopback()
}

// turnTCPPort prefers the web's port where that is one which strict networks let out.
func (s *Server) turnTCPPort() uint16 {
	if web := s.webAddr.Port(); s.webCarriesTURN() && (web == 80 || web == 443) {
		return web
	}
	return s.turn.Addr().Port()
}

// iceServers gives a member of a room its servers, with fresh credentials.
func (s *Server) iceServers(o hub.Origin, p signal.Player) []signal.ICEServer {
	var stun, relays signal.ICEServer
	for _, url := range s.access.Load().iceURLs(s.iceURLs(o), o.OnlyRoom != "") {
		if strings.HasPrefix(url, "stun") {
			stun.URLs = append(stun.URLs, url)
		} else {
			relays.URLs = append(relays.URLs, url)
		}
	}
	t := s.cfg.TURN
	if relays.Username, relays.Credential = t.Username, t.Password; t.Username == "" {
		relays.Username, relays.Credential = turn.Credentials(t.Secret, pseudonym(t.Secret, p.Key), time.Now().Add(t.CredentialTTL))
	}
	var servers []signal.ICEServer
	for _, server := range []signal.ICEServer{stun, relays} {
		if len(server.URLs) > 0 {
			servers = append(servers, server)
		}
	}
	return servers
}

// pseudonym stands for a key in TURN's usernames, which travel in the clear.
func pseudonym(secret string, key signal.Key) string {
	sum := sha256.Sum256([]byte(secret + key.String()))
	return hex.EncodeToString(sum[:8])
}
