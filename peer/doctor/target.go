//go:build !js

package doctor

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/shunt/shunt/peer/doctor/turnclient"
)

// target is one way to a STUN or TURN server.
type target struct {
	host               string
	ip                 netip.Addr // set by resolve
	port               uint16
	network            string // udp or tcp
	secure             bool
	username, password string
}

func (t target) String() string {
	return fmt.Sprintf("%s (%s)", net.JoinHostPort(t.host, strconv.Itoa(int(t.port))), strings.ToUpper(t.network))
}

func (t target) addr() netip.AddrPort { return netip.AddrPortFrom(t.ip, t.port) }

func public(ip netip.Addr) bool {
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !netip.MustParsePrefix("100.64.0.0/10").Contains(ip)
}

// resolve finds the target's address. It refuses a private one named by a relay on
// the internet, which would lead into this player's own network.
func (e examiner) resolve(ctx context.Context, t *target) (err error) {
	ctx, cancel := context.WithTimeout(ctx, e.patience)
	defer cancel()
	if t.ip, err = lookUp(ctx, t.host); err != nil {
		return advice(fmt.Sprintf("The relay names %s for TURN, and that name cannot be found. Check its DNS record, or set --public-ip.", t.host))
	}
	if relay, err := lookUp(ctx, e.relayHost); err == nil && public(relay) && !public(t.ip) {
		return privateAddress(t.ip)
	}
	return nil
}

// lookUp prefers IPv4, where the NATs are, if this machine has a route for it.
func lookUp(ctx context.Context, host string) (netip.Addr, error) {
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.Addr{}, err
	}
	usable := slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() && sourceFor(ip.Unmap()).IsValid() })
	return ips[max(usable, 0)].Unmap(), nil
}

// sourceFor is this machine's address on the way to ip. Finding it sends nothing.
func sourceFor(ip netip.Addr) netip.Addr {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, 9)))
	if err != nil {
		return netip.Addr{}
	}
	defer conn.Close()
	return localAddr(conn).Addr()
}

func localAddr(conn net.Conn) netip.AddrPort {
	addr, _ := netip.ParseAddrPort(conn.LocalAddr().String()) // a socket's address always parses
	return addr
}

// dial returns a client whose connection closes with ctx.
func (e examiner) dial(ctx context.Context, t target) (*turnclient.Client, error) {
	var conn net.Conn
	var err error
	dialer := &net.Dialer{Timeout: e.patience}
	switch {
	case t.secure:
		conn, err = (&tls.Dialer{NetDialer: dialer, Config: &tls.Config{ServerName: t.host}}).DialContext(ctx, "tcp", t.addr().String())
	case t.network == "tcp":
		conn, err = dialer.DialContext(ctx, "tcp", t.addr().String())
	default:
		var socket *net.UDPConn
		socket, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(sourceFor(t.ip), 0)))
		conn = aimed{socket, t.addr()}
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return &turnclient.Client{Conn: conn, Stream: t.network == "tcp", Username: t.username, Password: t.password, Patience: e.patience}, nil
}

// aimed is a UDP socket that writes to one server, and unlike a connected one can also write elsewhere.
type aimed struct {
	*net.UDPConn
	server netip.AddrPort
}

func (a aimed) Write(data []byte) (int, error) { return a.WriteToUDPAddrPort(data, a.server) }
