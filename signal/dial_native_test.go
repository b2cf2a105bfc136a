//go:build !js

package signal

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

func TestDialTunnelsThroughHTTPSProxy(t *testing.T) {
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ws, err := websocket.Accept(w, r, nil); err == nil {
			_ = ws.Write(r.Context(), websocket.MessageBinary, []byte(r.Host))
			_ = ws.Close(websocket.StatusNormalClosure, "")
		}
	}))
	defer relay.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != "relay.invalid:80" || r.Header.Get("Proxy-Authorization") != "Basic YWRhOnB3" {
			http.Error(w, "no", http.StatusProxyAuthRequired)
			return
		}
		far, err := net.Dial("tcp", relay.Listener.Addr().String())
		if err != nil {
			t.Error(err)
			return
		}
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); far.Close() }()
		_, _ = io.Copy(near, far)
	}))
	defer proxy.Close()
	for _, name := range []string{"NO_PROXY", "no_proxy", "https_proxy"} {
		t.Setenv(name, "")
	}

	t.Setenv("HTTPS_PROXY", "http://ada:pw@"+proxy.Listener.Addr().String())
	conn, err := Dial(t.Context(), "ws://relay.invalid/ws")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if got, err := conn.Read(); err != nil || string(got) != "relay.invalid" {
		t.Errorf("got %q, %v", got, err)
	}

	t.Setenv("HTTPS_PROXY", "http://ada:secret@"+proxy.Listener.Addr().String())
	_, err = Join(t.Context(), Config{Relay: "http://relay.invalid", Identity: NewIdentity()}, "222222")
	if ReasonOf(err) != RelayUnreachable || !strings.Contains(err.Error(), "407") || strings.Contains(err.Error(), "secret") {
		t.Errorf("a refusing proxy gave %v", err)
	}
}
