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

// resolve returns t once for each address family. It refuses a private address named
// by a relay on the internet, which would lead into this player's own network.
func (ch checker) resolve(ctx context.Context, t target) (resolved []target, err error) {
	ctx, cancel := context.WithTimeout(ctx, ch.timeout)
	defer cancel()
	ips, err := lookUp(ctx, t.host)
	if err != nil {
		return nil, advice(fmt.Sprintf("The relay names %s for TURN, and that name cannot be found. Check its DNS record, or set --public-ip.", t.host))
	}
	relay, _ := lookUp(ctx, ch.relayHost) // behind a web proxy this may fail
	for _, t.ip = range ips {
		if public(t.ip) || len(relay) == 0 || !public(relay[0]) {
			resolved = append(resolved, t)
		}
	}
	if len(resolved) == 0 {
		return nil, advice(fmt.Sprintf("The relay names the private address %s for TURN, which players cannot reach. Start it with --public-ip and its public address.", ips[0]))
	}
	return resolved, nil
}

// lookUp returns one address of each family for which this machine has a route, or
// else any one. IPv4 comes first, since that is where the NATs are.
func lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	var usable []netip.Addr
	for _, v4 := range []bool{true, false} {
		if i := slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() == v4 && sourceFor(ip.Unmap()).IsValid() }); i >= 0 {
			usable = append(usable, ips[i].Unmap())
		}
	}
	if len(usable) == 0 {
		usable = append(usable, ips[0].Unmap())
	}
	return usable, nil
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
func (ch checker) dial(ctx context.Context, t target) (*turnclient.Client, error) {
	var conn net.Conn
	var err error
	dialer := &net.Dialer{Timeout: ch.timeout}
	switch {
	case t.secure:
		conn, err = (&tls.Dialer{NetDialer: dialer, Config: &tls.Config{ServerName: t.host}}).DialContext(ctx, "tcp", t.addr().String())
	case t.network == "tcp":
		conn, err = dialer.DialContext(ctx, "tcp", t.addr().String())
	default:
		var socket *net.UDPConn
		socket, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(sourceFor(t.ip), 0)))
		conn = udpClient{socket, t.addr()}
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return &turnclient.Client{Conn: conn, Stream: t.network == "tcp", Username: t.username, Password: t.password, Patience: ch.timeout}, nil
}

// udpClient is a UDP socket that writes to one server, and unlike a connected one can also write elsewhere.
type udpClient struct {
	*net.UDPConn
	server netip.AddrPort
}

func (a udpClient) Write(data []byte) (int, error) { return a.WriteToUDPAddrPort(data, a.server) }
