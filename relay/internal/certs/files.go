//go:build !js

package certs

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"
)

// files is a certificate and key on disk.
type files struct {
	certPath, keyPath string
	log               *slog.Logger

	mu      sync.Mutex
	seen    [2]fileVersion
	current *tls.Certificate
}

// fileVersion changes when a file is rewritten, replaced or made readable.
type fileVersion struct {
	modified int64
	size     int64
	mode     os.FileMode
}

// FromFiles serves a PEM certificate chain and key. Each handshake checks whether
// they have changed; if the new pair is unusable, the old one stays in service.
func FromFiles(certPath, keyPath string, log *slog.Logger) (*Source, error) {
	f := &files{certPath: certPath, keyPath: keyPath, log: log}
	f.seen = f.versions()
	if err := f.load(); err != nil {
		return nil, err
	}
	name := ""
	if names := f.current.Leaf.DNSNames; len(names) > 0 && !strings.Contains(names[0], "*") {
		name = names[0]
	}
	source := newSource(name, f.get)
	source.Covers = f.covers
	return source, nil
}

func (f *files) covers(host string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current.Leaf.VerifyHostname(host) == nil
}

func (f *files) versions() (versions [2]fileVersion) {
	for i, path := range []string{f.certPath, f.keyPath} {
		if info, err := os.Stat(path); err == nil {
			versions[i] = fileVersion{info.ModTime().UnixNano(), info.Size(), info.Mode()}
		}
	}
	return versions
}

func (f *files) load() error {
	cert, err := tls.LoadX509KeyPair(f.certPath, f.keyPath)
	if err != nil {
		return fmt.Errorf("cannot use the certificate %s with the key %s: %w", f.certPath, f.keyPath, err)
	}
	if time.Now().After(cert.Leaf.NotAfter) {
		f.log.Error("the certificate has expired, and players will refuse it", "file", f.certPath, "expired", cert.Leaf.NotAfter)
	}
	f.current = &cert
	return nil
}

func (f *files) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now := f.versions(); now != f.seen {
		f.seen = now
		if err := f.load(); err != nil {
			f.log.Error("keeping the old certificate", "error", err)
		} else {
			f.log.Info("loaded the new certificate", "expires", f.current.Leaf.NotAfter)
		}
	}
	return f.current, nil
}
