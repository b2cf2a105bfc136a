package natlab

import (
	"crypto/tls"
	"errors"
	"net"
	"path/filepath"
	"strings"

	"github.com/shunt/shunt/cmd/internal/internet/tunneltest"
)

// ProviderHomes are the machines that StartProviders needs in a lab.
func ProviderHomes() []string { return []string{"srvus=open:0", "lhr=open:0", "pinggy=open:0"} }

// ProviderNames are the names that the providers' certificate must cover.
func ProviderNames() []string {
	return []string{"*." + string(tunneltest.SrvUS), "*." + string(tunneltest.LocalhostRun), "*." + string(tunneltest.Pinggy)}
}

// Providers are stand-ins for the public tunnels, under their real names and ports.
type Providers struct {
	SrvUS, LocalhostRun, Pinggy *tunneltest.Provider

	listeners []net.Listener
}

// StartProviders serves the tunnels' links from the lab's server. It also leads
// the names of the public STUN servers there, for a STUN server that the caller starts.
func (l *Lab) StartProviders(certificate tls.Certificate) (*Providers, error) {
	p := &Providers{}
	// Programs keep the list of names for some seconds, so all are listed beforehand.
	names := []string{"stun.cloudflare.com", "stun.l.google.com"}
	for n := 1; n <= 8; n++ {
		names = append(names, tunneltest.SrvUS.Name(n, ""), tunneltest.LocalhostRun.Name(n, ""))
		for _, address := range l.addresses {
			names = append(names, tunneltest.Pinggy.Name(n, address))
		}
	}
	failure := l.DNS(strings.Join(names, " "), ServerIPv4)
	listen := func(home, port string, serve func(net.Listener)) {
		failure = errors.Join(failure, l.Inside(home, func() error {
			listener, err := net.Listen("tcp", port)
			if err == nil {
				p.listeners = append(p.listeners, listener)
				go serve(listener)
			}
			return err
		}))
	}
	start := func(kind tunneltest.Kind, home, name, port string) *tunneltest.Provider {
		failure = errors.Join(failure, l.DNS(name, l.Address(home)))
		provider := tunneltest.New(kind)
		listen(home, port, provider.Serve)
		return provider
	}
	p.SrvUS = start(tunneltest.SrvUS, "srvus", "srv.us", ":22")
	p.LocalhostRun = start(tunneltest.LocalhostRun, "lhr", "localhost.run", ":22")
	p.Pinggy = start(tunneltest.Pinggy, "pinggy", "free.pinggy.io", ":443")
	listen(Server, ":443", func(https net.Listener) { tunneltest.ServeHTTPS(https, certificate, p.SrvUS, p.LocalhostRun, p.Pinggy) })
	return p, failure
}

// STUNFlags make coturn, on the lab's server, stand in for the public STUN servers. Its files go into dir.
func STUNFlags(dir string) []string {
	return []string{
		"-n", "--stun-only", "--no-cli", "--no-tls", "--no-dtls", "--listening-ip", ServerIPv4, "--aux-server", ServerIPv4 + ":19302",
		"--log-file", "stdout", "--pidfile", filepath.Join(dir, "coturn.pid"), "--db", filepath.Join(dir, "coturn.db"),
	}
}

// Close stops the providers.
func (p *Providers) Close() {
	for _, l := range p.listeners {
		_ = l.Close()
	}
	for _, provider := range []*tunneltest.Provider{p.SrvUS, p.LocalhostRun, p.Pinggy} {
		provider.SetDown(true)
	}
}
