//go:build !js

// Package certs supplies the relay's TLS certificate: from files, which it reads
// again when they change, or from an ACME authority.
package certs

import (
	"crypto/tls"
	"net/http"
)

// Source gives certificates to TLS handshakes.
type Source struct {
	// TLS serves HTTPS and TURN.
	TLS *tls.Config
	// Name is the first host name on the certificate, unless that is a wildcard.
	Name string
	// Covers reports whether the certificate is good for a name or address.
	Covers func(host string) bool
	// Challenges wraps a handler so that it answers the authority's HTTP challenges.
	Challenges func(http.Handler) http.Handler
	// Start begins any work in the background, once the ports are served.
	Start func() error
	// Close ends that work.
	Close func()
}

func newSource(name string, get func(*tls.ClientHelloInfo) (*tls.Certificate, error)) *Source {
	return &Source{
		TLS: &tls.Config{
			MinVersion: tls.VersionTLS12,
			// No HTTP/2: the first byte inside TLS must tell HTTP from TURN, and WebSockets want HTTP/1.1.
			NextProtos:     []string{"http/1.1", "stun.turn", "stun.nat-discovery"},
			GetCertificate: get,
		},
		Name:       name,
		Covers:     func(host string) bool { return host == name },
		Challenges: func(h http.Handler) http.Handler { return h },
		Start:      func() error { return nil },
		Close:      func() {},
	}
}
