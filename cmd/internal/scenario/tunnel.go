package scenario

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

// httpTunnel has a home host with its embedded relay behind an HTTPS tunnel,
// and a guest whose only way out is a web proxy.
func httpTunnel(s *scene) {
	s.up("ada=symmetric", "bob=proxied")
	cert, key := s.certificate()
	public := "https://" + natlab.ServerIPv4

	tunnel := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:9293"})
	tunnel.Transport = &http.Transport{DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
		return s.dial("ada", address)
	}}
	server, listener := s.serve(":443", tunnel)
	go func() { _ = server.ServeTLS(listener, cert, key) }() // ends when the scene does
	proxy, proxyListener := s.serve(":3128", http.HandlerFunc(s.connect))
	go func() { _ = proxy.Serve(proxyListener) }() // likewise

	ada, invite := s.host("ada", "--listen", "127.0.0.1:9293", "--public-url", public,
		"--bots", "2", "--round", "2s", "--rules", "last-car", "--min-players", "2")
	s.env = append(s.env, "HTTPS_PROXY=http://"+natlab.ServerIPv4+":3128")
	bob := s.join("bob", invite)
	s.took("through a proxy and a tunnel: playing", milliseconds(bob.Events("joined")[0].MS), joinTarget)
	if result := s.await(bob, bob.Started, drive.Is("result")); len(result.Players) != 4 {
		s.Fatalf("the result lacks players: %+v", result)
	}
	s.agree(ada, bob)
	if paths := bob.Events("path"); len(paths) != 1 || paths[0].Path != "websocket" {
		s.Fatalf("want the whole game on websocket:\n%s", bob.Log())
	}

	ada.Signal(os.Interrupt)
	if closed := s.await(bob, bob.Started, drive.Is("error")); closed.Reason != "room_closed" {
		s.Fatalf("when the host left, the guest got %+v", closed)
	}
}

// serve prepares an HTTP server on the lab's server.
func (s *scene) serve(address string, handler http.Handler) (*http.Server, net.Listener) {
	var listener net.Listener
	s.must(s.lab.Inside(natlab.Server, func() (err error) {
		listener, err = net.Listen("tcp", address)
		return err
	}))
	server := &http.Server{Handler: handler}
	s.Cleanup(func() { _ = server.Close() })
	return server, listener
}

// connect is a web proxy's CONNECT, from the lab's server.
func (s *scene) connect(w http.ResponseWriter, r *http.Request) {
	far, err := s.dial(natlab.Server, r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n") // a failure shows in the copies
	go func() { _, _ = io.Copy(far, near) }()
	_, _ = io.Copy(near, far)
}

// certificate makes one for the lab's server, which programs started from now
// on trust, and returns its files.
func (s *scene) certificate(names ...string) (certFile, keyFile string) {
	certFile, keyFile, err := natlab.Certificate(s.dir, names...)
	s.must(err)
	s.env = append(s.env, "SSL_CERT_FILE="+certFile)
	return certFile, keyFile
}
