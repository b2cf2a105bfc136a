//go:build !js

package relay

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/signal"
)

func TestBehindNginxClientsKeepTheirOwnLimits(t *testing.T) {
	need.Programs(t, "nginx")
	behindProxy(t, "/shunt", func(port, inner string) *exec.Cmd {
		shipped, err := os.ReadFile("../../../shunt-relay/nginx.conf")
		must(t, err)
		location := strings.NewReplacer("127.0.0.1:9293", inner, "location /", "location /shunt/").Replace(string(shipped))
		temp := regexp.MustCompile(`\w+`).ReplaceAllString("client_body proxy fastcgi uwsgi scgi", "${0}_temp_path temp;")
		return exec.Command("nginx", "-p", t.TempDir(), "-e", "stderr", "-c", write(t, fmt.Sprintf(
			"daemon off; master_process off; pid pid; events {} http { access_log off; %s server { listen 127.0.0.1:%s;\n%s } }", temp, port, location)))
	})
}

func TestBehindCaddyClientsKeepTheirOwnLimits(t *testing.T) {
	need.Programs(t, "caddy")
	behindProxy(t, "", func(port, inner string) *exec.Cmd {
		cmd := exec.Command("caddy", "run", "--adapter", "caddyfile", "--config", write(t, fmt.Sprintf(
			"{\nadmin off\n}\nhttp://127.0.0.1:%s {\nbind 127.0.0.1\nreverse_proxy %s\n}\n", port, inner)))
		cmd.Env = []string{"HOME=" + t.TempDir()}
		return cmd
	})
}

// behindProxy checks a relay through a proxy that leads from a port and prefix to the inner address.
func behindProxy(t *testing.T, prefix string, proxy func(port, inner string) *exec.Cmd) {
	t.Parallel()
	port, inner := freePort(t), "127.0.0.1:"+freePort(t)
	public := "http://127.0.0.1:" + port + prefix
	launchRelay(t, relayCommand(t, "--listen", inner, "--public-url", public, "--trusted-proxies", "127.0.0.1"))
	launch(t, proxy(port, inner))
	awaitPort(t, port)

	examine(t, exec.Command(os.Args[0], public, generous), "").pass(t, "signaling", "stun", "turn-udp", "turn-tcp")
	host, err := signal.Open(t.Context(), signal.Config{Relay: public, Identity: signal.NewIdentity()}, signal.Listing{})
	must(t, err)
	defer host.Close()

	visitor := func(last byte) *http.Client {
		dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IP{127, 0, 0, last}}}
		return &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}}
	}
	for guesses, status := 0, 0; status != http.StatusTooManyRequests; guesses++ {
		if status, _ = fetch(t, visitor(2), public+"/j/"+string(signal.NewCode())); guesses == 100 {
			t.Fatalf("a guesser still gets %d", status)
		}
	}
	if status, _ := fetch(t, visitor(3), host.Room().Invite.String()); status != http.StatusOK {
		t.Errorf("another visitor's invite gives %d", status)
	}
	if status, _ := fetch(t, visitor(1), public+"/metrics"); status != http.StatusForbidden {
		t.Errorf("through the proxy, the metrics give %d", status)
	}
}
