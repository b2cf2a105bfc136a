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

func within(blocks []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(blocks, func(block netip.Prefix) bool { return block.Contains(ip) })
}

// parseHop reads an address with or without a port, or returns the invalid one.
func parseHop(text string) netip.Addr {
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
	ip := parseHop(r.RemoteAddr)
	list := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	for list != "" && within(trusted, ip) {
		comma := strings.LastIndexByte(list, ',')
		hop := parseHop(list[comma+1:])
		if !hop.IsValid() {
			break
		}
		ip, list = hop, list[:max(comma, 0)]
	}
	return ip
}

// forwarded reports whether a request says that it came through a proxy. Anyone
// can say so, which gains them nothing.
func forwarded(r *http.Request) bool {
	return slices.ContainsFunc([]string{"X-Forwarded-For", "X-Forwarded-Proto", "X-Forwarded-Host", "X-Real-Ip", "Forwarded", "Via"},
		func(name string) bool { return r.Header.Get(name) != "" })
}

// local reports whether a request began on this machine. What a proxy or tunnel
// here passes on also comes from this machine, but gives itself away by its
// headers or by the name that it asks for.
func (s *Server) local(r *http.Request) bool {
	host := hostOf("//" + r.Host)
	ip := parseHop(host)
	named := host == "localhost" || s.machine.has(ip) || ip.IsUnspecified() || secure(r) && host == s.name()
	return named && !forwarded(r) && s.machine.has(parseHop(r.RemoteAddr))
}
