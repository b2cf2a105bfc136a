//go:build !js

package relay

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/need"
)

const generous = "20s"

// selfSigned writes a certificate for localhost and some addresses, and its key.
func selfSigned(t *testing.T, ips ...net.IP) (certFile, keyFile string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"localhost"}, IPAddresses: append(ips, net.IP{127, 0, 0, 1})}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return write(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))),
		write(t, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})))
}

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func trusting(t *testing.T, rootsFile string) *tls.Config {
	t.Helper()
	text, err := os.ReadFile(rootsFile)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(text)
	return &tls.Config{RootCAs: roots}
}

func TestCoturnsClientWorksOverUDPTCPAndTLS(t *testing.T) {
	need.Programs(t, "turnutils_uclient")
	need.Time(t)
	t.Parallel()
	cert, key := selfSigned(t)
	port := freePort(t)
	launchRelay(t, relayCommand(t, "--turn-listen", "127.0.0.1:"+port, "--turn-secret", "shared", "--tls-cert", cert, "--tls-key", key))
	results := make(chan error)
	modes := [][]string{{}, {"-s"}, {"-t"}, {"-t", "-S"}}
	for _, mode := range modes {
		go func() {
			args := slices.Concat(mode, []string{"-y", "-c", "-n", "20", "-W", "shared", "-p", port, "127.0.0.1"})
			out, err := exec.CommandContext(t.Context(), "turnutils_uclient", args...).CombinedOutput()
			if err != nil || !strings.Contains(string(out), "tot_send_msgs=40, tot_recv_msgs=40") {
				err = fmt.Errorf("%q: %w\n%s", mode, errors.Join(err, errors.New("not every message came back")), out)
			}
			results <- err
		}()
	}
	for range modes {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
}

func TestCoturnCanBeHandedOutInstead(t *testing.T) {
	need.Programs(t, "turnserver")
	t.Parallel()
	port, dir := freePort(t), t.TempDir()
	launch(t, exec.Command("turnserver", "-n", "--listening-ip", "127.0.0.1", "--relay-ip", "127.0.0.1", "--listening-port", port,
		"--use-auth-secret", "--static-auth-secret", "shared", "--realm", "coturn.example", "--allow-loopback-peers", "--no-cli",
		"--no-tls", "--no-dtls", "--log-file", "stdout", "--pidfile", filepath.Join(dir, "pid"), "--db", filepath.Join(dir, "db")))
	awaitPort(t, port)
	turn := "turn:127.0.0.1:" + port
	_, url := launchRelay(t, relayCommand(t, "--turn-url", turn+","+turn+"?transport=tcp", "--turn-secret", "shared"))
	examine(t, exec.Command(os.Args[0], url, generous), "").pass(t, "signaling", "stun", "turn-udp", "turn-tcp")
}
