//go:build !js

package signal

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"

	"github.com/shunt/shunt/signal/internal/socket"
)

// Dial opens a WebSocket to url, honouring HTTPS_PROXY, HTTP_PROXY and NO_PROXY. If a web
// server answers instead, the error's chain has one with the method HTTPStatus() int,
// and if the proxy fails, one with the method Proxy() string.
func Dial(ctx context.Context, url string) (Conn, error) {
	ws, resp, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: httpClient()}) //nolint:bodyclose // the library owns the body
	switch {
	case err == nil:
		return socket.New(ws, MaxFrame), nil
	case resp == nil:
		return nil, err
	case resp.StatusCode == http.StatusTooManyRequests:
		return nil, RateLimited.Err()
	}
	return nil, fmt.Errorf("%w, not a WebSocket", statusError(resp.StatusCode))
}

func httpClient() *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: dialThroughProxy, DisableKeepAlives: true}}
}

// dialThroughProxy tunnels even plain HTTP, as browsers do for WebSockets:
// a forwarding proxy would strip the upgrade.
func dialThroughProxy(ctx context.Context, network, addr string) (net.Conn, error) {
	env := httpproxy.FromEnvironment()
	if env.HTTPSProxy == "" {
		env.HTTPSProxy = env.HTTPProxy
	}
	via, err := env.ProxyFunc()(&url.URL{Scheme: "https", Host: addr})
	if err != nil {
		return nil, err
	}
	var direct net.Dialer
	if via == nil {
		return direct.DialContext(ctx, network, addr)
	}
	conn, err := tunnel(ctx, via, addr)
	if err == nil {
		return conn, nil
	}
	// An office's proxy seldom reaches a relay on the player's own network.
	if ip, notIP := netip.ParseAddrPort(addr); notIP == nil && ip.Addr().IsPrivate() {
		return direct.DialContext(ctx, network, addr)
	}
	return nil, &proxyError{via.Host, err}
}

func tunnel(ctx context.Context, via *url.URL, addr string) (net.Conn, error) {
	var dialer proxy.ContextDialer = &net.Dialer{}
	port := "80"
	switch {
	case strings.HasPrefix(via.Scheme, "socks5"):
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", addr)
	case via.Scheme == "https":
		dialer, port = &tls.Dialer{}, "443"
	}
	if via.Port() != "" {
		port = via.Port()
	}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), port))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := requestTunnel(conn, via.User, addr); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, user *url.Userinfo, addr string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: addr}, Host: addr, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// The relay sends nothing before our request, so the buffer holds none of its bytes.
	resp, err := http.ReadResponse(bufio.NewReader(conn), req) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered %s", resp.Status)
	}
	return nil
}
