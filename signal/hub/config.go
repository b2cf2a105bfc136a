package hub

import (
	"cmp"
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/shunt/shunt/signal"
)

// Origin is where a connection came from, and how it reached the relay.
type Origin struct {
	Addr    netip.Addr // the player's address; never shown to another player
	Host    string     // the request's host[:port]
	Secure  bool       // the player used TLS
	Proxied bool       // a tunnel may stand between the player and the relay
	// OnlyRoom, if set, is the one room that the player may enter. They can open
	// none and have no account. Wrong codes are not counted against Addr, which
	// many may share, so the caller must limit how fast they come.
	OnlyRoom signal.Code
}

// Config sets up a Hub. The zero value works. Its functions are called
// concurrently, some with a room locked: they must be quick and must not call
// the Hub.
type Config struct {
	// Secret seals tickets and password checks. Rooms survive a restart only if
	// it stays the same. If empty, a random one is used.
	Secret []byte
	// HostKey, if set, is needed to open a room.
	HostKey string
	// Embedded tells players that the relay ends with one player's game.
	Embedded bool
	// Restarted says that rooms from an earlier run may come back. For the first
	// seconds an unknown code then waits for its room rather than failing.
	Restarted bool
	Limits    Limits

	// Origin describes a request. The default trusts no proxy.
	Origin func(*http.Request) Origin
	// OwnsName reports whether host[:port], as a player dialled it, is this
	// relay. Proofs signed for another name are refused, so that another relay
	// cannot pass them on. The request's own Host is no evidence, since the
	// other relay would choose it. Nil accepts any name, as an unknown tunnel needs.
	OwnsName func(dialled string, from netip.Addr) bool
	// PublicURL gives the base of invites, or "" for the one the player dialled.
	PublicURL func(Origin) string
	// ICE gives a member its STUN and TURN servers, with fresh credentials.
	ICE func(Origin, signal.Player) []signal.ICEServer
	// Banned reports whether a key is refused. See also Hub.Expel.
	Banned func(signal.Key) bool
	// Record receives what happens, for statistics.
	Record func(Event)

	Accounts  Accounts  // nil: no names are reserved
	Holds     Holds     // nil: no room is a lasting one
	Directory Directory // nil: this hub is alone
	Logger    *slog.Logger
}

// Limits bound what the hub takes on. Zero means the default, and a negative
// value lifts the limit.
type Limits struct {
	Rooms       int // default 10,000
	Connections int // default 20,000
	// PerAddress bounds the connections of one IPv4 address or IPv6 /64, and in
	// proportion its rooms and how fast it may connect. Default 128.
	PerAddress int
	// Bandwidth is the datagram bytes a second forwarded to one guest, and as
	// many from it. Default 64,000, about nine times what a game sends.
	Bandwidth int
}

// Limits and waits that need no tuning.
const (
	helloWait   = 5 * time.Second
	pingAfter   = 4 * time.Second  // of silence from a player
	dropAfter   = 7 * time.Second  // of silence, or of one blocked write
	lingerWait  = time.Second      // for a refused player to read why
	awayLimit   = 2 * time.Minute  // a lost member counts as gone after this
	dormantLife = 10 * time.Minute // guests are told to wait for a room that timed out this recently
	restartWait = 3 * time.Second  // for members to return to a restarted relay
	trialLife   = time.Minute      // so that no game hides from the statistics in a trial
	ticketLife  = 6 * time.Hour
	ticketRenew = 30 * time.Minute
)

func (c Config) withDefaults() Config {
	if len(c.Secret) == 0 {
		c.Secret = []byte(rand.Text())
	}
	c.Limits = Limits{
		Rooms:       cmp.Or(c.Limits.Rooms, 10_000),
		Connections: cmp.Or(c.Limits.Connections, 20_000),
		PerAddress:  cmp.Or(c.Limits.PerAddress, 128),
		Bandwidth:   cmp.Or(c.Limits.Bandwidth, 64_000),
	}
	if c.Origin == nil {
		c.Origin = func(r *http.Request) Origin {
			addr, _ := netip.ParseAddrPort(r.RemoteAddr)
			return Origin{Addr: addr.Addr(), Host: r.Host, Secure: r.TLS != nil}
		}
	}
	if c.OwnsName == nil {
		c.OwnsName = func(string, netip.Addr) bool { return true }
	}
	if c.PublicURL == nil {
		c.PublicURL = func(Origin) string { return "" }
	}
	if c.ICE == nil {
		c.ICE = func(Origin, signal.Player) []signal.ICEServer { return nil }
	}
	if c.Banned == nil {
		c.Banned = func(signal.Key) bool { return false }
	}
	if c.Record == nil {
		c.Record = func(Event) {}
	}
	if c.Directory == nil {
		c.Directory = NewMemoryDirectory()
	}
	if c.Logger == nil {
		c.Logger = slog.New(slog.DiscardHandler)
	}
	return c
}

func reached(count, limit int) bool { return limit >= 0 && count >= limit }
