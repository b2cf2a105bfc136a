//go:build !js

package relay

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/need"
)

// authority is a local ACME server, with the flags of a relay that it will certify.
type authority struct {
	*drive.Process
	acme  string      // its address
	tls   *tls.Config // trusts its HTTPS
	roots string      // a file
	relay string      // the relay's address
	flags []string
}

func startAuthority(t *testing.T, validFor time.Duration) authority {
	t.Helper()
	need.Programs(t, "pebble")
	need.Time(t)
	t.Parallel()
	cert, key := selfSigned(t)
	acme, management, https := freePort(t), freePort(t), freePort(t)
	cmd := exec.Command("pebble", "-config", write(t, fmt.Sprintf(`{"pebble": {"listenAddress": "127.0.0.1:%s",
		"managementListenAddress": "127.0.0.1:%s", "certificate": %q, "privateKey": %q, "tlsPort": %s,
		"certificateValidityPeriod": %d}}`, acme, management, cert, key, https, int(validFor.Seconds()))))
	cmd.Env = append(os.Environ(), "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0")
	a := authority{Process: launch(t, cmd), acme: "127.0.0.1:" + acme, tls: trusting(t, cert), relay: "127.0.0.1:" + https}
	awaitPort(t, acme)
	awaitPort(t, management)
	_, root := fetch(t, &http.Client{Transport: &http.Transport{TLSClientConfig: a.tls}}, "https://127.0.0.1:"+management+"/roots/0")
	a.roots = write(t, root)
	a.flags = []string{"--listen", a.relay, "--domain", "localhost", "--data", t.TempDir(),
		"--acme-directory", "https://127.0.0.1:" + acme + "/dir", "--acme-roots", cert}
	return a
}

// awaitCertificate returns the first that the relay serves and that fits, valid or not.
func (a authority) awaitCertificate(t *testing.T, fits func(*x509.Certificate) bool) (cert *x509.Certificate) {
	t.Helper()
	eventually(t, func() error {
		conn, err := tls.Dial("tcp", a.relay, &tls.Config{InsecureSkipVerify: true})
		if err != nil {
			return err
		}
		defer conn.Close()
		if cert = conn.ConnectionState().PeerCertificates[0]; !fits(cert) {
			return fmt.Errorf("still served the certificate that ends at %v", cert.NotAfter)
		}
		return nil
	})
	return cert
}

func TestACertificateIsObtainedAndKept(t *testing.T) {
	a := startAuthority(t, 90*24*time.Hour)
	first, _ := launchRelay(t, relayCommand(t, a.flags...))
	cert := a.awaitCertificate(t, func(*x509.Certificate) bool { return true })
	first.Kill()
	a.Kill()

	_, url := launchRelay(t, relayCommand(t, a.flags...))
	a.awaitCertificate(t, cert.Equal)
	examine(t, exec.Command(os.Args[0], url, generous), a.roots).pass(t, "signaling", "stun", "turn-udp", "turn-tcp", "turn-tls")
}

// requireProfile puts a proxy before the authority that acts as Let's Encrypt does for an
// address: it offers the shortlived profile, and refuses an order without it. It returns the flags that use it.
func (a authority) requireProfile(t *testing.T) []string {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: a.acme})
	proxy.Transport = &http.Transport{TLSClientConfig: a.tls, DisableCompression: true}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var signed struct{ Payload string }
		_ = json.Unmarshal(body, &signed) // a GET has no body
		payload, _ := base64.RawURLEncoding.DecodeString(signed.Payload)
		switch {
		case r.URL.Path == "/dir":
			directory := httptest.NewRecorder()
			proxy.ServeHTTP(directory, r)
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(bytes.Replace(directory.Body.Bytes(), []byte(`"meta": {`), []byte(`"meta": {"profiles": {"shortlived": ""},`), 1))
		case bytes.Contains(payload, []byte(`"identifiers"`)) && !bytes.Contains(payload, []byte(`"profile":"shortlived"`)):
			http.Error(w, "the default profile does not permit IP addresses", http.StatusBadRequest)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	roots := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return []string{"--acme-directory", server.URL + "/dir", "--acme-roots", write(t, string(roots))}
}

func TestAnAddressGetsACertificate(t *testing.T) {
	for name, profile := range map[string]bool{"under the shortlived profile": true, "from an authority with no profiles": false} {
		t.Run(name, func(t *testing.T) {
			a := startAuthority(t, 160*time.Hour)
			a.flags = append(a.flags, "--domain", "127.0.0.1")
			if profile {
				a.flags = append(a.flags, a.requireProfile(t)...)
			}
			_, url := launchRelay(t, relayCommand(t, a.flags...))
			a.awaitCertificate(t, func(*x509.Certificate) bool { return true })
			examine(t, exec.Command(os.Args[0], url, generous), a.roots).pass(t, "signaling", "turn-udp", "turn-tls")
		})
	}
}

// The relay looks for certificates to renew when it starts and every ten minutes.
func TestACertificateThatIsDueIsRenewed(t *testing.T) {
	a := startAuthority(t, 2*time.Second)
	first, _ := launchRelay(t, relayCommand(t, a.flags...))
	old := a.awaitCertificate(t, func(c *x509.Certificate) bool { return time.Since(c.NotAfter) > time.Second })
	first.Kill()

	launchRelay(t, relayCommand(t, a.flags...))
	a.awaitCertificate(t, func(c *x509.Certificate) bool { return c.NotAfter.After(old.NotAfter) })
}
