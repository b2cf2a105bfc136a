//go:build !js

package certs

import (
	"context"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net/netip"
	"os"

	"github.com/caddyserver/certmagic"
	"go.uber.org/zap"
)

// ACME says where and for what name to get a certificate.
type ACME struct {
	// Domain is a name or an IP address.
	Domain string
	// Directory is the authority's URL; empty means Let's Encrypt.
	Directory string
	// RootsFile holds the PEM roots of a private authority's own HTTPS.
	RootsFile string
	Email     string
	// Dir keeps the account and the certificate.
	Dir string
	// TLSAddr is where the relay answers TLS-ALPN challenges.
	TLSAddr netip.AddrPort
	// HTTPPort is where it answers HTTP challenges, or zero.
	HTTPPort uint16
}

// FromACME gets and renews a certificate in the background.
func FromACME(a ACME, log *slog.Logger) (*Source, error) {
	roots, err := readRoots(a.RootsFile)
	if err != nil {
		return nil, err
	}
	logger := zap.New(slogCore{log: log.With("part", "certificates")})
	var magic *certmagic.Config
	cache := certmagic.NewCache(certmagic.CacheOptions{
		GetConfigForCert: func(certmagic.Certificate) (*certmagic.Config, error) { return magic, nil },
		Logger:           logger,
	})
	magic = certmagic.New(cache, certmagic.Config{
		Storage: &certmagic.FileStorage{Path: a.Dir},
		// TURN clients often send no server name.
		DefaultServerName:  a.Domain,
		FallbackServerName: a.Domain,
		OCSP:               certmagic.OCSPConfig{DisableStapling: true},
		Logger:             logger,
	})
	template := certmagic.ACMEIssuer{
		CA:           a.Directory,
		Email:        a.Email,
		Agreed:       true,
		TrustedRoots: roots,
		// certmagic finds these ports taken, and leaves the challenges to the relay's own listeners.
		AltTLSALPNPort:       int(a.TLSAddr.Port()),
		AltHTTPPort:          int(a.HTTPPort),
		DisableHTTPChallenge: a.HTTPPort == 0,
		Logger:               logger,
	}
	if ip := a.TLSAddr.Addr(); !ip.IsUnspecified() {
		template.ListenHost = ip.String()
	}
	var issuer *certmagic.ACMEIssuer
	magic.Issuers = nil // in place of certmagic's default
	for _, template.Profile = range a.profiles() {
		issuer = certmagic.NewACMEIssuer(magic, template)
		magic.Issuers = append(magic.Issuers, issuer)
	}

	ctx, cancel := context.WithCancel(context.Background())
	source := newSource(a.Domain, magic.GetCertificate)
	source.TLS.NextProtos = append(source.TLS.NextProtos, "acme-tls/1")
	source.Challenges = issuer.HTTPChallengeHandler
	source.Start = func() error { return magic.ManageAsync(ctx, []string{a.Domain}) }
	source.Close = func() {
		cancel()
		cache.Stop()
	}
	return source, nil
}

// profiles lists the certificate profiles to ask for, in order; "" is the authority's default.
// Let's Encrypt certifies an IP address only under shortlived, which another authority may not have.
func (a ACME) profiles() []string {
	switch {
	case !certmagic.SubjectIsIP(a.Domain):
		return []string{""}
	case a.Directory == "":
		return []string{"shortlived"}
	}
	return []string{"shortlived", ""}
}

// readRoots returns nil, which means the system's roots, for no path.
func readRoots(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the authority's roots: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}
