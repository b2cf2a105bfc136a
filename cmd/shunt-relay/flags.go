//go:build !js

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/shunt/shunt/relay"
)

type flags struct {
	Listen         string  `group:"Addresses" placeholder:"ADDR" help:"HTTP and signaling. Default :9293, or :443 with --domain."`
	TURNListen     string  `group:"Addresses" name:"turn-listen" default:":3478" placeholder:"ADDR" help:"STUN and TURN, on UDP and TCP. Default :3478."`
	PublicIP       address `group:"Addresses" name:"public-ip" placeholder:"IP" help:"This machine's public address. Needed only behind a CDN, or behind a NAT in a cluster."`
	PublicURL      string  `group:"Addresses" name:"public-url" placeholder:"URL" help:"The relay's address behind a proxy or tunnel."`
	TrustedProxies []block `group:"Addresses" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed."`

	Domain         string `group:"TLS" placeholder:"NAME" help:"Get and renew a certificate for this name or public IP address, accepting the authority's terms."`
	TLSCert        string `group:"TLS" name:"tls-cert" placeholder:"FILE" help:"A PEM certificate chain, read again when it changes."`
	TLSKey         string `group:"TLS" name:"tls-key" placeholder:"FILE" help:"Its PEM key."`
	ACMEEmail      string `group:"TLS" name:"acme-email" placeholder:"ADDRESS" help:"A contact for the authority."`
	ACMEDirectory  string `group:"TLS" name:"acme-directory" placeholder:"URL" help:"Another authority than Let's Encrypt."`
	ACMERoots      string `group:"TLS" name:"acme-roots" placeholder:"FILE" help:"PEM roots for that authority's own HTTPS."`
	RedirectListen string `group:"TLS" placeholder:"ADDR" help:"Plain HTTP that leads to HTTPS. Default :80 with --domain and no --listen."`

	TURNSecret    string        `group:"TURN" name:"turn-secret" placeholder:"SECRET" help:"Signs credentials, as coturn's static-auth-secret. Made and kept if not given."`
	CredentialTTL time.Duration `group:"TURN" name:"credential-ttl" default:"12h" help:"How long a credential can open allocations."`
	AllowPeers    []block       `group:"TURN" placeholder:"CIDR" help:"Private or loopback addresses that TURN may reach after all."`
	RelayPorts    portRange     `group:"TURN" placeholder:"MIN-MAX" help:"UDP ports for allocations. Default: any."`
	TURNURL       []string      `group:"TURN" name:"turn-url" placeholder:"URL" help:"Hand out this STUN or TURN server, and run none."`
	TURNUsername  string        `group:"TURN" name:"turn-username" placeholder:"NAME" help:"A fixed username for that server, instead of --turn-secret."`
	TURNPassword  string        `group:"TURN" name:"turn-password" placeholder:"PASSWORD" help:"Its password."`

	HostKey        string `group:"Limits (0 lifts one)" placeholder:"KEY" help:"Only those who know it may open rooms."`
	MaxPerIP       uint32 `group:"Limits (0 lifts one)" name:"max-per-ip" default:"256" help:"Connections and allocations for one address or credential."`
	MaxRooms       uint32 `group:"Limits (0 lifts one)" default:"10000" help:"Rooms."`
	MaxConnections uint32 `group:"Limits (0 lifts one)" default:"20000" help:"Players connected."`
	MaxAllocations uint32 `group:"Limits (0 lifts one)" default:"20000" help:"TURN allocations."`
	Bandwidth      size   `group:"Limits (0 lifts one)" default:"256kB" help:"Bytes a second for each allocation and WebSocket."`
	MonthlyTraffic size   `group:"Limits (0 lifts one)" placeholder:"SIZE" help:"Stop relaying after sending this much in a month, such as 900GB."`

	Data         string        `group:"Running" placeholder:"DIR" help:"Secrets, certificates and statistics. Default: shunt-relay in the user's config folder."`
	Retention    days          `group:"Running" default:"30d" placeholder:"TIME" help:"How long statistics keep single events and rounds, such as 90d or 12h. Default 30d."`
	NameEveryone bool          `group:"Running" help:"Have /stats also name players who have neither reserved a name nor played in a public room."`
	NATS         string        `group:"Running" name:"nats" placeholder:"URL" help:"Join the cluster on these NATS servers, separated by commas."`
	MetricsFrom  []block       `group:"Running" placeholder:"CIDR" help:"Who may read /metrics, besides this machine."`
	Drain        time.Duration `group:"Running" default:"5s" help:"How long SIGTERM waits for rooms to end."`
	LogLevel     string        `group:"Running" default:"info" enum:"debug,info,warn,error" help:"One of ${enum}."`
	LogFormat    string        `group:"Running" default:"text" enum:"text,json" help:"One of ${enum}."`
}

func (f flags) config() (relay.Config, error) {
	limit := func(n uint32) relay.Limit { return cmp.Or(relay.Limit(min(n, 1<<30)), relay.NoLimit) }
	cfg := relay.Config{
		Listen:         cmp.Or(f.Listen, ":9293"),
		TURNListen:     f.TURNListen,
		PublicIP:       netip.Addr(f.PublicIP),
		PublicURL:      f.PublicURL,
		DataDir:        f.Data,
		Retention:      time.Duration(f.Retention),
		NameEveryone:   f.NameEveryone,
		NATS:           f.NATS,
		HostKey:        f.HostKey,
		TrustedProxies: prefixes(f.TrustedProxies),
		MetricsFrom:    prefixes(f.MetricsFrom),
		MaxPerIP:       limit(f.MaxPerIP),
		MaxRooms:       limit(f.MaxRooms),
		MaxConnections: limit(f.MaxConnections),
		MaxAllocations: limit(f.MaxAllocations),
		Bandwidth:      limit(uint32(min(f.Bandwidth, 1<<30))),
		MonthlyTraffic: uint64(f.MonthlyTraffic),
		TLS: relay.TLS{
			Domain: f.Domain, CertFile: f.TLSCert, KeyFile: f.TLSKey, RedirectListen: f.RedirectListen,
			ACMEDirectory: f.ACMEDirectory, ACMERoots: f.ACMERoots, ACMEEmail: f.ACMEEmail,
		},
		TURN: relay.TURN{
			Secret: f.TURNSecret, CredentialTTL: f.CredentialTTL, AllowPeers: prefixes(f.AllowPeers),
			MinPort: f.RelayPorts.low, MaxPort: f.RelayPorts.high,
			Outside: f.TURNURL, Username: f.TURNUsername, Password: f.TURNPassword,
		},
	}
	if f.Domain != "" && f.Listen == "" {
		cfg.Listen, cfg.TLS.RedirectListen = ":443", cmp.Or(f.RedirectListen, ":80")
	}
	if cfg.DataDir == "" {
		dir, err := os.UserConfigDir()
		if err != nil {
			return cfg, fmt.Errorf("name a folder with --data: %w", err)
		}
		cfg.DataDir = filepath.Join(dir, "shunt-relay")
	}
	switch {
	case f.CredentialTTL <= 0:
		return cfg, errors.New("--credential-ttl must be at least 1s")
	case f.Drain < 0:
		return cfg, errors.New("--drain cannot be negative")
	case f.Bandwidth != 0 && f.Bandwidth < 1000:
		return cfg, errors.New("--bandwidth must be at least 1kB, or no packet would pass")
	}
	return cfg, cfg.Validate()
}

func (f flags) logger(to io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.LogLevel)) // the flag's choices are all levels
	options := &slog.HandlerOptions{Level: level}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}

type address netip.Addr

func (a *address) UnmarshalText(text []byte) error {
	ip, err := netip.ParseAddr(strings.Trim(string(text), " []"))
	if err != nil && len(text) > 0 {
		return fmt.Errorf("%q is not an IP address", text)
	}
	*a = address(ip.Unmap())
	return nil
}

// block is a CIDR block, or one address.
type block netip.Prefix

func (b *block) UnmarshalText(text []byte) error {
	s := strings.TrimSpace(string(text))
	prefix, err := netip.ParsePrefix(s)
	if ip, bare := netip.ParseAddr(s); bare == nil {
		prefix, err = ip.Unmap().Prefix(ip.Unmap().BitLen())
	}
	if err != nil {
		return fmt.Errorf("%q is not an address or a block such as 10.0.0.0/8", text)
	}
	*b = block(prefix.Masked())
	return nil
}

func prefixes(blocks []block) []netip.Prefix {
	var list []netip.Prefix
	for _, b := range blocks {
		list = append(list, netip.Prefix(b))
	}
	return list
}

// days is a duration of at least an hour, which may also be given in days.
type days time.Duration

func (d *days) UnmarshalText(text []byte) error {
	s := strings.ToLower(strings.TrimSpace(string(text)))
	length, err := time.ParseDuration(s)
	if count, inDays := strings.CutSuffix(s, "d"); inDays {
		var n uint64
		n, err = strconv.ParseUint(count, 10, 16)
		length = time.Duration(n) * 24 * time.Hour
	}
	if err != nil || length < time.Hour {
		return fmt.Errorf("%q is not an hour or more, such as 12h or 90d", text)
	}
	*d = days(length)
	return nil
}

type portRange struct{ low, high uint16 }

func (r *portRange) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	first, last, found := strings.Cut(string(text), "-")
	if !found {
		last = first
	}
	low, err1 := strconv.ParseUint(strings.TrimSpace(first), 10, 16)
	high, err2 := strconv.ParseUint(strings.TrimSpace(last), 10, 16)
	if err1 != nil || err2 != nil || low > high {
		return fmt.Errorf("%q is not a range such as 50000-50099", text)
	}
	*r = portRange{uint16(low), uint16(high)}
	return nil
}

// size is a number of bytes, with or without a unit.
type size uint64

func (s *size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(cmp.Or(string(text), "0"))
	if err != nil {
		return fmt.Errorf("%q is not a size such as 256kB or 900GB", text)
	}
	*s = size(n)
	return nil
}
