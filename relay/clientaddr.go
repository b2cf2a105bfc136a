//go:build !js

package relay

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// secureKey marks the context of a request that came inside the relay's own TLS.
type secureKey struct{}

func secure(r *http.Request) bool { return r.Context().Value(secureKey{}) != nil }

func containsIP(blocks []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(blocks, func(block netip.Prefix) bool { return block.Contains(ip) })
}

// parseIP reads an address with or without a port. On failure it returns the zero Addr.
func parseIP(text string) netip.Addr {
	text = strings.TrimSpace(text)
	ip, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		ip = withPort.Addr()
	}
	return ip.Unmap().WithZone("")
}

// clientAddr is who sent a request. Each proxy appends its own client to
// X-Forwarded-For, so the list is believed from the right, for as long as it
// was written by a trusted proxy.
func clientAddr(r *http.Request, trusted []netip.Prefix) netip.Addr {
	ip := parseIP(r.RemoteAddr)
	list := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	for list != "" && containsIP(trusted, ip) {
		comma := strings.LastIndexByte(list, ',')
		hop := parseIP(list[comma+1:])
		if !hop.IsValid() {
			break
		}
		ip, list = hop, list[:max(comma, 0)]
	}
	return ip
}

// forwarded reports whether a request says that it came through a proxy. A client
// can forge this, but gets no more rights by it.
func forwarded(r *http.Request) bool {
	return slices.ContainsFunc([]string{"X-Forwarded-For", "X-Forwarded-Proto", "X-Forwarded-Host", "X-Real-Ip", "Forwarded", "Via"},
		func(name string) bool { return r.Header.Get(name) != "" })
}

// local reports whether a request began on this machine. Requests from a proxy or tunnel
// on this machine have the same source, but other headers or another host name.
func (s *Server) local(r *http.Request) bool {
	host := hostOf("//" + r.Host)
	ip := parseIP(host)
	named := host == "localhost" || s.machine.has(ip) || ip.IsUnspecified() || secure(r) && host == s.name()
	return named && !forwarded(r) && s.machine.has(parseIP(r.RemoteAddr))
}
