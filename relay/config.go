//go:build !js

package relay

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Defaults, each well above what real games use.
const (
	defaultWebPort  = 9293
	defaultTURNPort = 3478
	defaultTTL      = 12 * time.Hour
	// A house of sixteen players holds about 200 allocations while all of them change path.
	defaultMaxPerIP       = 256
	defaultMaxRooms       = 10_000
	defaultMaxConnections = 20_000
	defaultMaxAllocations = 20_000
	// A host sends a guest about 7 kB a second, and a checkpoint now and then.
	defaultBandwidth = 256_000
)

// Limit is an upper bound. Zero stands for the default.
type Limit int

// NoLimit lifts a Limit.
const NoLimit Limit = -1

// or returns the bound as the parts of the relay take it, where zero is none.
func (l Limit) or(fallback int) int { return max(cmp.Or(int(l), fallback), 0) }

// Config describes a relay. Its zero value serves a LAN and keeps nothing on disk.
type Config struct {
	// Listen is the address for HTTP and signaling. If empty, it is port 9293 on
	// every interface, or any free port when that one is taken.
	Listen string
	// TURNListen is the address for STUN and TURN. If empty, it is port 3478 on
	// Listen's interface, or any free port when that is taken or Listen's port is 0.
	TURNListen string
	// PublicIP is the machine's address as players see it, if no interface has it. It is needed
	// only in a cluster, or if the relay's name leads to another machine.
	PublicIP netip.Addr
	// PublicURL is the relay's address as players see it, behind a proxy or tunnel.
	PublicURL string
	// DataDir keeps secrets, certificates, bans and statistics.
	DataDir string
	// NATS, if set, is the URL of the servers through which this relay joins a cluster.
	NATS string
	// Retention is how long statistics keep single events and rounds. Default 30 days.
	Retention time.Duration
	// NameEveryone has the statistics also name players who have neither reserved a
	// name nor played in a public room. An embedded relay does that for its own network.
	NameEveryone bool
	// Embedded tells players that the relay ends when the program that hosts ends.
	Embedded bool

	TLS  TLS
	TURN TURN

	// HostKey, if set, must be known to open a room.
	HostKey string
	// TrustedProxies are the proxies whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// MetricsFrom may read /metrics, besides this machine.
	MetricsFrom []netip.Prefix

	// MaxPerIP bounds the connections and allocations of one address or credential.
	MaxPerIP                                 Limit
	MaxRooms, MaxConnections, MaxAllocations Limit
	// Bandwidth bounds the bytes a second of each allocation and each guest's WebSocket.
	Bandwidth Limit
	// MonthlyTraffic, if set, is how many bytes the relay sends in a calendar month.
	MonthlyTraffic uint64

	// Logger defaults to silence.
	Logger *slog.Logger
}

// TLS says where a certificate comes from: an ACME authority for Domain, or files.
type TLS struct {
	// Domain is a name, or a public IP address.
	Domain            string
	CertFile, KeyFile string
	// ACMEDirectory defaults to Let's Encrypt. ACMERoots is a PEM file with the roots of another's HTTPS.
	ACMEDirectory, ACMERoots, ACMEEmail string
	// RedirectListen, if set and free, is a second address for plain HTTP, which
	// answers the authority's challenges and redirects to HTTPS.
	RedirectListen string
}

// TURN tunes the relay's TURN server, or names another to hand out instead.
type TURN struct {
	// Secret signs credentials, as coturn's static-auth-secret does. It is made if not given.
	Secret string
	// CredentialTTL is how long a credential can open allocations.
	CredentialTTL time.Duration
	// AllowPeers lists addresses that may be reached although they are not public.
	AllowPeers []netip.Prefix
	// MinPort and MaxPort bound the ports of allocations.
	MinPort, MaxPort uint16
	// Outside lists another server's stun:, turn: and turns: URLs. Players get
	// Username and Password for it if those are set, else credentials signed with Secret.
	Outside            []string
	Username, Password string
}

// Validate reports the first setting that cannot be right, by its flag's name.
func (c Config) Validate() error {
	for _, listen := range [][2]string{{"--listen", c.Listen}, {"--turn-listen", c.TURNListen}, {"--redirect-listen", c.TLS.RedirectListen}} {
		if _, _, err := splitListen(listen[1]); listen[1] != "" && err != nil {
			return fmt.Errorf("%s %q is not an address such as :9293 or 192.0.2.1:9293", listen[0], listen[1])
		}
	}
	if ip := c.PublicIP.Unmap(); ip.IsUnspecified() || ip.IsMulticast() || ip.Zone() != "" {
		return fmt.Errorf("--public-ip %s is not an address that players can reach", ip)
	}
	if c.PublicURL != "" {
		u, err := url.Parse(c.PublicURL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(c.PublicURL, "?# ") {
			return errors.New("--public-url must be a plain address such as https://play.example.org")
		}
	}
	return cmp.Or(c.TLS.validate(c.DataDir), c.TURN.validate())
}

// domainIP is the address that Domain holds, or the invalid one if it holds a name.
func (t TLS) domainIP() netip.Addr {
	ip, _ := netip.ParseAddr(strings.Trim(t.Domain, "[]"))
	return ip.Unmap().WithZone("")
}

func (t TLS) validate(dataDir string) error {
	switch ip := t.domainIP(); {
	case (t.CertFile == "") != (t.KeyFile == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case ip.IsValid() && !public(ip) && t.CertFile == "" && t.ACMEDirectory == "":
		return fmt.Errorf("--domain %s is not a public address, and Let's Encrypt certifies no other", ip)
	case t.Domain != "" && !ip.IsValid() && !regexp.MustCompile(`^[a-zA-Z0-9]([a-zA-Z0-9.-]{0,251}[a-zA-Z0-9])?$`).MatchString(t.Domain):
		return fmt.Errorf("--domain %q is not a bare name such as play.example.org, or an IP address", t.Domain)
	case t.Domain != "" && t.CertFile == "" && dataDir == "":
		return errors.New("--domain needs --data, to keep the certificate")
	}
	return nil
}

func (t TURN) validate() error {
	pattern := regexp.MustCompile(`^(stuns?:(\[[0-9a-fA-F:.]+\]|[\w.-]+)(:\d{1,5})?|turns?:(\[[0-9a-fA-F:.]+\]|[\w.-]+)(:\d{1,5})?(\?transport=(udp|tcp))?)$`)
	for _, outside := range t.Outside {
		if !pattern.MatchString(outside) {
			return fmt.Errorf("--turn-url %q is not a URL such as turn:turn.example.org:3478?transport=udp", outside)
		}
		if strings.HasPrefix(outside, "turn") && t.Secret == "" && t.Username == "" {
			return errors.New("--turn-url needs that server's --turn-secret, or --turn-username and --turn-password")
		}
	}
	switch {
	case (t.Username == "") != (t.Password == ""):
		return errors.New("--turn-username and --turn-password go together")
	case t.Username != "" && len(t.Outside) == 0:
		return errors.New("--turn-username is for the server named by --turn-url")
	case t.CredentialTTL != 0 && t.CredentialTTL < time.Second:
		return errors.New("--credential-ttl must be at least 1s")
	case t.MinPort > t.MaxPort || t.MaxPort != 0 && t.MinPort < 1024:
		return errors.New("--relay-ports must be a range from 1024 up, such as 50000-50099")
	}
	return nil
}

func splitListen(addr string) (host string, port uint16, err error) {
	host, text, err := net.SplitHostPort(addr)
	if err != nil {
		return "", 0, err
	}
	n, err := strconv.ParseUint(text, 10, 16)
	return host, uint16(n), err
}
