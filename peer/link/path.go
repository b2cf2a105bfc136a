package link

import "strings"

// A Path is how datagrams travel. A smaller Path is a better one.
type Path uint8

// The paths, best first. A path is one of the TURN kinds if either end is relayed.
const (
	Direct Path = iota + 1
	TURNUDP
	TURNTCP
	TURNTLS
	WebSocket
)

// String returns the name used in events and documents, or "" for no path.
func (p Path) String() string {
	if !p.valid() {
		return ""
	}
	return [...]string{"direct", "turn-udp", "turn-tcp", "turn-tls", "websocket"}[p-1]
}

func (p Path) valid() bool { return p >= Direct && p <= WebSocket }

// relayedBy maps the relayProtocol of WebRTC's statistics to a path.
func relayedBy(protocol string) Path {
	switch protocol {
	case "tcp":
		return TURNTCP
	case "tls":
		return TURNTLS
	default:
		return TURNUDP
	}
}

// pathOf is the path that a STUN or TURN URL can give.
func pathOf(url string) Path {
	switch {
	case strings.HasPrefix(url, "turns:"):
		return TURNTLS
	case !strings.HasPrefix(url, "turn:"):
		return Direct
	case strings.HasSuffix(url, "transport=tcp"):
		return TURNTCP
	default:
		return TURNUDP
	}
}

// serversFor keeps the URLs that could give the channel that an offer asks for.
func serversFor(offer signal, servers []Server) []Server {
	var kept []Server
	for _, server := range servers {
		var urls []string
		for _, url := range server.URLs {
			if path := pathOf(url); offer.Relayed == (path != Direct) && path < offer.InUse {
				urls = append(urls, url)
			}
		}
		if len(urls) > 0 {
			server.URLs = urls
			kept = append(kept, server)
		}
	}
	return kept
}
