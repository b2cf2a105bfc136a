//go:build !js

package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
)

// ListenForTunnel returns a loopback address to which a tunnel can forward its visitors.
func (s *Server) ListenForTunnel() (netip.AddrPort, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return netip.AddrPort{}, err
	}
	s.mux.Serve(tunnelListener{l}, true)
	return listenerAddr(l), nil
}

type tunnelListener struct{ net.Listener }

func (l tunnelListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return tunnelConn{conn}, nil
}

type tunnelConn struct{ net.Conn }

// tunnelAddr stands for every visitor of a tunnel. It is the dummy address of
// RFC 7600, which no machine has. Some tunnels pass on a visitor's headers
// unchanged, so X-Forwarded-For cannot be believed.
func tunnelAddr() netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 0, 8}) }

func (tunnelConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: tunnelAddr().AsSlice()} }

// CheckURL returns nil if a request to a tunnel's URL reaches this very relay.
func (s *Server) CheckURL(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+proofPath+"?"+rand.Text(), nil)
	if err != nil {
		return err
	}
	client := http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the method and the URL
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(io.LimitReader(response.Body, 100)); string(body) != s.proof {
		return fmt.Errorf("something else answered, with status %d", response.StatusCode)
	}
	return nil
}
