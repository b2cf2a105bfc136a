//go:build !js

package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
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
	roots string // a file
	relay string // the relay's address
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
	a := authority{Process: launch(t, cmd), relay: "127.0.0.1:" + https}
	awaitPort(t, acme)
	awaitPort(t, management)
	_, root := fetch(t, &http.Client{Transport: &http.Transport{TLSClientConfig: trusting(t, cert)}}, "https://127.0.0.1:"+management+"/roots/0")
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

// The relay looks for certificates to renew when it starts and every ten minutes.
func TestACertificateThatIsDueIsRenewed(t *testing.T) {
	a := startAuthority(t, 2*time.Second)
	first, _ := launchRelay(t, relayCommand(t, a.flags...))
	old := a.awaitCertificate(t, func(c *x509.Certificate) bool { return time.Since(c.NotAfter) > time.Second })
	first.Kill()

	launchRelay(t, relayCommand(t, a.flags...))
	a.awaitCertificate(t, func(c *x509.Certificate) bool { return c.NotAfter.After(old.NotAfter) })
}
