//go:build !js

package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/pion/stun/v3"

	"github.com/shunt/shunt/peer/doctor/turnclient"
	"github.com/shunt/shunt/signal"
)

// maxTargets bounds the servers that one check tries. A relay names up to three.
const maxTargets = 6

// checkPaths runs all checks at once, so that blocked ports cost one wait in all.
func checkPaths(ctx context.Context, cfg Config, servers []signal.ICEServer, report func(Check)) {
	base, _ := url.Parse(cfg.Relay) // ParseRelay made it
	ch := checker{timeout: cfg.Patience, relayHost: base.Hostname(), targets: targets(servers)}
	var results []chan Check
	for _, name := range []string{"stun", "turn-udp", "turn-tcp", "turn-tls"} {
		result := make(chan Check, 1)
		results = append(results, result)
		go func() { result <- ch.check(ctx, name) }()
	}
	for _, result := range results {
		report(<-result)
	}
}

type checker struct {
	timeout   time.Duration
	relayHost string
	targets   map[string][]target // by the name of their check
}

// targets sorts the servers by check. Any TURN server answers STUN too.
func targets(servers []signal.ICEServer) map[string][]target {
	found := map[string][]target{}
	for _, server := range servers {
		for _, text := range server.URLs {
			uri, err := stun.ParseURI(text)
			if err != nil {
				continue
			}
			if name := checkName(uri); len(found[name]) < maxTargets {
				found[name] = append(found[name], target{
					host: uri.Host, port: uint16(uri.Port), network: uri.Proto.String(), secure: uri.IsSecure(),
					username: server.Username, password: server.Credential,
				})
			}
		}
	}
	if len(found["stun"]) == 0 {
		found["stun"] = found["turn-udp"]
	}
	return found
}

// checkName is the check that tries uri, or "" if games do not use its kind.
func checkName(uri *stun.URI) string {
	switch {
	case uri.Scheme == stun.SchemeTypeSTUN:
		return "stun"
	case uri.Scheme == stun.SchemeTypeTURN:
		return "turn-" + uri.Proto.String()
	case uri.Scheme == stun.SchemeTypeTURNS && uri.Proto == stun.ProtoTypeTCP:
		return "turn-tls"
	}
	return ""
}

// check tries every server of a kind on IPv4 and IPv6, as a game does. It passes
// if one of them works, and otherwise reports the first failure.
func (ch checker) check(ctx context.Context, name string) Check {
	switch offered := len(ch.targets[name]) > 0; {
	case !offered && name == "turn-tls":
		return Check{Name: name, Skipped: true, Message: "Not offered. With --domain, the relay also reaches networks that let only HTTPS out."}
	case !offered:
		return Check{Name: name, Skipped: true, Message: "Not offered by this relay."}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	try := ch.checkTURN
	if name == "stun" {
		try = ch.checkSTUN
	}
	var results []*Check
	var trying sync.WaitGroup
	for _, named := range ch.targets[name] {
		resolved, err := ch.resolve(ctx, named)
		if err != nil {
			results = append(results, new(newCheck(name, "", err)))
		}
		for _, t := range resolved {
			result := new(Check)
			results = append(results, result)
			trying.Go(func() {
				message, err := try(ctx, t)
				*result = newCheck(name, message, explain(t, err))
			})
		}
	}
	trying.Wait()
	return *results[max(slices.IndexFunc(results, func(c *Check) bool { return c.OK }), 0)]
}

// checkTURN passes packets between two allocations, as between two relayed players.
func (ch checker) checkTURN(ctx context.Context, t target) (string, error) {
	var (
		ends  [2]*turnclient.Client
		addrs [2]netip.AddrPort
		err   error
	)
	for i := range ends {
		if ends[i], err = ch.dial(ctx, t); err != nil {
			return "", err
		}
		if addrs[i], err = ends[i].Allocate(); err != nil {
			return "", err
		}
		defer ends[i].Release()
	}
	// A private address will do, since both ends of a game have an allocation. Games ignore only these.
	if ip := addrs[0].Addr(); !ip.IsGlobalUnicast() && t.ip.IsGlobalUnicast() {
		return "", advice(fmt.Sprintf("%s gives out addresses at %s, which games do not use. Give the server its public address (--public-ip).", t, ip))
	}
	if err := errors.Join(ends[0].Bind(addrs[1]), ends[1].Bind(addrs[0])); err != nil {
		return "", err
	}
	trip, err := roundTrip(func(data []byte) bool {
		return ch.deliver(t, ends[0], ends[1], data) && ch.deliver(t, ends[1], ends[0], data)
	})
	if err != nil {
		return "", advice(fmt.Sprintf("%s gives out addresses at %s, but no data passes between two of them. "+
			"Check the server's public address and its bandwidth limit; another server than the relay's own must be able to send to itself.", t, addrs[0].Addr()))
	}
	if ip := addrs[0].Addr(); !public(ip) && public(t.ip) {
		trip += fmt.Sprintf(" Its own address, %s, is private, which matters only in a cluster.", ip)
	}
	return fmt.Sprintf("%s carries data between two players. %s", t, trip), nil
}

func (ch checker) deliver(t target, from, to *turnclient.Client, data []byte) bool {
	wait := ch.timeout
	if t.network == "udp" {
		wait /= 3 // a datagram that is this late is lost, and others follow
	}
	if from.Send(data) != nil {
		return false
	}
	for until := time.Now().Add(wait); ; {
		if got, _, err := to.Receive(until); err != nil || bytes.Equal(got, data) {
			return err == nil
		}
	}
}

func explain(t target, err error) error {
	if _, ok := errors.AsType[advice](err); ok || err == nil {
		return err
	}
	if fix := explainTLS(t.host, err); fix != nil {
		return fix
	}
	refusal, refused := errors.AsType[turnclient.Refusal](err)
	switch code := stun.ErrorCode(refusal); {
	case !refused:
		return advice(fmt.Sprintf("No answer from %s. Open %d/%s in the relay's firewall, or forward it on its router, and check that %s is its address. "+
			"If it works from elsewhere, this network blocks the port.", t, t.port, t.network, t.ip))
	case code == stun.CodeUnauthorized || code == stun.CodeBadRequest:
		return advice(fmt.Sprintf("%s refuses the relay's credentials. --turn-secret must equal that server's static-auth-secret, and both clocks must be right.", t))
	case code == stun.CodeAllocQuotaReached || code == stun.CodeInsufficientCapacity:
		return advice(fmt.Sprintf("%s is at a limit (%v). Raise --max-per-ip, --max-allocations or --monthly-traffic.", t, refusal))
	case code == stun.CodeForbidden:
		return advice(fmt.Sprintf("%s does not let two of its own clients meet. Allow its own address as a peer.", t))
	}
	return advice(fmt.Sprintf("%s refuses with %v. Its log should say why.", t, refusal))
}
