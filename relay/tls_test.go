//go:build !js

package relay

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

// certify writes a new self-signed pair, dated age ago, and returns a client's trust in it alone.
func certify(t *testing.T, files TLS, age time.Duration) *tls.Config {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"relay.example"}, IPAddresses: []net.IP{{127, 0, 0, 1}}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	for path, block := range map[string]*pem.Block{files.CertFile: {Type: "CERTIFICATE", Bytes: der}, files.KeyFile: {Type: "PRIVATE KEY", Bytes: keyDER}} {
		must(t, os.WriteFile(path, pem.EncodeToMemory(block), 0o600))
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	cert, err := x509.ParseCertificate(der)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(cert)
	return &tls.Config{RootCAs: roots, ServerName: "relay.example"}
}

func certFiles(t *testing.T) TLS {
	dir := t.TempDir()
	return TLS{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
}

func expectHTTPS(t *testing.T, s *Server, trust *tls.Config) {
	t.Helper()
	conn, err := tls.Dial("tcp", s.webAddr.String(), trust)
	must(t, err)
	defer conn.Close()
	fmt.Fprint(conn, "GET /healthz HTTP/1.0\r\n\r\n")
	if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, " 200 ") {
		t.Fatalf("HTTPS answers %q (%v)", line, err)
	}
}

func TestHTTPSAndTURNShareAPortAndOutliveANewCertificate(t *testing.T) {
	files := certFiles(t)
	old := certify(t, files, time.Hour)
	s := start(t, Config{TLS: files})
	ice := open(t, player(s, "Ada"), signal.Listing{}).Room().ICE
	if want := "turns:" + s.webAddr.String() + "?transport=tcp"; ice[1].URLs[2] != want || s.URL() != "https://"+s.webAddr.String() {
		t.Fatalf("the relay at %s offers %q", s.URL(), ice[1].URLs)
	}
	expectHTTPS(t, s, old)
	before := allocate(t, ice, "tls", old)

	must(t, os.WriteFile(files.KeyFile, []byte("half written"), 0o600))
	expectHTTPS(t, s, old)

	renewed := certify(t, files, 0)
	expectHTTPS(t, s, renewed)
	exchange(t, before, allocate(t, ice, "tls", renewed))
}

func TestAnUnusableKeyStopsTheStart(t *testing.T) {
	files, other := certFiles(t), certFiles(t)
	certify(t, files, 0)
	certify(t, other, 0)
	for _, key := range []string{files.KeyFile + ".missing", files.CertFile, other.KeyFile} {
		_, err := Start(Config{Listen: "127.0.0.1:0", TLS: TLS{CertFile: files.CertFile, KeyFile: key}})
		if err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("with the key %s, the error is %v", key, err)
		}
	}
}

func TestStrangersOnPlainHTTPAreSentToHTTPS(t *testing.T) {
	files := certFiles(t)
	certify(t, files, 0)
	s := start(t, Config{TLS: files})
	w := httptest.NewRecorder()
	s.secureHTTP(http.NotFoundHandler()).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://other.example/j/ACDEFG?name=Ada", nil))
	if got, want := w.Header().Get("Location"), s.URL()+"/j/ACDEFG?name=Ada"; got != want {
		t.Errorf("sent to %q, want %q", got, want)
	}
}
