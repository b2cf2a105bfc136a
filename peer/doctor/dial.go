//go:build !js

package doctor

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// explainDial returns nil unless the relay's name, scheme or certificate is at fault.
func explainDial(relay *url.URL, err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return advice(fmt.Sprintf("The name %s cannot be found. Check its spelling and its DNS record.", relay.Hostname()))
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return advice(fmt.Sprintf("%s speaks plain HTTP. Use http://, or give the relay --domain.", relay.Host))
	}
	return explainTLS(relay.Hostname(), err)
}

// explainTLS returns nil for an error that has nothing to do with certificates.
func explainTLS(host string, err error) error {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return advice(fmt.Sprintf("The certificate is not for %s. Use the name that is on it, or get one for this name with --domain.", host))
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return advice(fmt.Sprintf("The certificate of %s has expired or is not valid yet. Renew it, and check this computer's clock.", host))
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return advice(fmt.Sprintf("The certificate of %s is not from a trusted authority. Get one with --domain, or give --tls-cert the whole chain.", host))
	}
	if remote, ok := errors.AsType[*net.OpError](err); ok && remote.Op == "remote error" {
		return advice(fmt.Sprintf("%s has no certificate to offer yet. The relay's log says why; --domain needs a DNS record that leads to it, and 443/tcp open.", host))
	}
	return nil
}
