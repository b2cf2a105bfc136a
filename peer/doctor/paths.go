//go:build !js

package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"time"

	"github.com/pion/stun/v3"

	"github.com/shunt/shunt/peer/doctor/turnclient"
	"github.com/shunt/shunt/signal"
)

// checkPaths runs its checks side by side, so that blocked ports cost one wait in all.
func checkPaths(ctx context.Context, cfg Config, servers []signal.ICEServer, report func(Check)) {
	base, _ := url.Parse(cfg.Relay) // ParseRelay made it
	e := examiner{patience: cfg.Patience, relayHost: base.Hostname(), targets: targets(servers)}
	var results []chan Check
	for _, name := range []string{"stun", "turn-udp", "turn-tcp", "turn-tls"} {
		result := make(chan Check, 1)
		results = append(results, result)
		go func() { result <- e.check(ctx, name) }()
	}
	for _, result := range results {
		report(<-result)
	}
}

type examiner struct {
	patience  time.Duration
	relayHost string
	targets   map[string]target // by the name of their check
}

// targets picks the first server for each check. Any TURN server answers STUN too.
func targets(servers []signal.ICEServer) map[string]target {
	found := map[string]target{}
	for _, server := range servers {
		for _, text := range server.URLs {
			uri, err := stun.ParseURI(text)
			if err != nil {
				continue
			}
			name := map[[2]int]string{
				{int(stun.SchemeTypeSTUN), int(stun.ProtoTypeUDP)}:  "stun",
				{int(stun.SchemeTypeTURN), int(stun.ProtoTypeUDP)}:  "turn-udp",
				{int(stun.SchemeTypeTURN), int(stun.ProtoTypeTCP)}:  "turn-tcp",
				{int(stun.SchemeTypeTURNS), int(stun.ProtoTypeTCP)}: "turn-tls",
			}[[2]int{int(uri.Scheme), int(uri.Proto)}]
			if _, taken := found[name]; name != "" && !taken {
				found[name] = target{
					host: uri.Host, port: uint16(uri.Port), network: uri.Proto.String(), secure: uri.IsSecure(),
					username: server.Username, password: server.Credential,
				}
			}
		}
	}
	if udp, ok := found["turn-udp"]; ok && found["stun"].host == "" {
		found["stun"] = udp
	}
	return found
}

func (e examiner) check(ctx context.Context, name string) Check {
	t, offered := e.targets[name]
	switch {
	case !offered && name == "turn-tls":
		return Check{Name: name, Skipped: true, Message: "Not offered. With --domain, the relay also reaches networks that let only HTTPS out."}
	case !offered:
		return Check{Name: name, Skipped: true, Message: "Not offered by this relay."}
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	if err := e.resolve(ctx, &t); err != nil {
		return verdict(name, "", err)
	}
	try := e.checkTURN
	if name == "stun" {
		try = e.checkSTUN
	}
	message, err := try(ctx, t)
	return verdict(name, message, explain(t, err))
}

// checkTURN passes packets between two allocations, as between two relayed players.
func (e examiner) checkTURN(ctx context.Context, t target) (string, error) {
	var (
		ends  [2]*turnclient.Client
		addrs [2]netip.AddrPort
		err   error
	)
	for i := range ends {
		if ends[i], err = e.dial(ctx, t); err != nil {
			return "", err
		}
		if addrs[i], err = ends[i].Allocate(); err != nil {
			return "", err
		}
		defer ends[i].Release()
	}
	if ip := addrs[0].Addr(); !public(ip) && public(t.ip) {
		return "", privateAddress(ip)
	}
	if err := errors.Join(ends[0].Bind(addrs[1]), ends[1].Bind(addrs[0])); err != nil {
		return "", err
	}
	trip, err := roundTrip(func(data []byte) bool {
		return e.pass(t, ends[0], ends[1], data) && e.pass(t, ends[1], ends[0], data)
	})
	if err != nil {
		return "", advice(fmt.Sprintf("%s gives out addresses at %s, but no data passes between two of them. "+
			"Check the server's public address and its bandwidth limit; another server than the relay's own must be able to send to itself.", t, addrs[0].Addr()))
	}
	return fmt.Sprintf("%s carries data between two players. %s", t, trip), nil
}

func (e examiner) pass(t target, from, to *turnclient.Client, data []byte) bool {
	wait := e.patience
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

func privateAddress(ip netip.Addr) error {
	return advice(fmt.Sprintf("The relay advertises the private address %s, which players cannot reach. Start it with --public-ip and its public address.", ip))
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
		return advice(fmt.Sprintf("No answer from %s. Open %d/%s in the relay's firewall, and check that %s is its address (--public-ip). "+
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
