// Package tunneltest stands in for the public tunnel providers. Each stand-in
// behaves as its provider's documentation or source says. It listens only where
// its caller tells it to.
package tunneltest

import (
	"bufio"
	"crypto/ed25519"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"
)

// A Kind is a provider's way to behave. Its value is the domain of its links.
type Kind string

// The providers.
const (
	// SrvUS takes any key, and derives a name from it and the port. It prints a
	// support link first, takes no command, and gives its own name as each visitor's.
	SrvUS Kind = "srv.us"
	// LocalhostRun needs no key, prints JSON when asked to, and has a new name for each connection.
	LocalhostRun Kind = "lhr.life"
	// Pinggy takes an empty password, and lists its links on port 4300 inside the connection.
	Pinggy Kind = "free.pinggy.link"
	// Sish prints its link with colour codes.
	Sish Kind = "sish.example"
)

// A Provider is an SSH server and the tunnels through it.
type Provider struct {
	kind   Kind
	config ssh.ServerConfig

	mu      sync.Mutex
	tunnels map[*tunnel]bool
	names   map[string]int // numbered by what each was made from
	down    bool
	logins  int
}

type tunnel struct {
	conn *ssh.ServerConn
	// Provider.mu guards the rest.
	name    string
	port    uint32
	session ssh.Channel
}

// New returns a provider with a new host key.
func New(kind Kind) *Provider {
	p := &Provider{kind: kind, names: map[string]int{}, tunnels: map[*tunnel]bool{}}
	_, key, _ := ed25519.GenerateKey(nil)  // the system's generator never fails
	signer, _ := ssh.NewSignerFromKey(key) // it knows this type
	p.config.AddHostKey(signer)
	switch kind {
	case LocalhostRun:
		p.config.NoClientAuth = true
	case Pinggy:
		p.config.PasswordCallback = func(ssh.ConnMetadata, []byte) (*ssh.Permissions, error) { return nil, nil }
	default:
		p.config.PublicKeyCallback = func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			return &ssh.Permissions{Extensions: map[string]string{"key": string(key.Marshal())}}, nil
		}
	}
	return p
}

// Serve takes SSH connections until l closes.
func (p *Provider) Serve(l net.Listener) {
	for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
		go p.serveSSH(conn)
	}
}

// SetDown drops every tunnel and refuses new ones, or takes them again.
func (p *Provider) SetDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down = down; down {
		for t := range p.tunnels {
			_ = t.conn.Close()
		}
	}
}

// Logins counts the clients that have connected.
func (p *Provider) Logins() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.logins
}

// Rename gives each tunnel a new name, as localhost.run does after some hours. Open connections stay.
func (p *Provider) Rename() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for t := range p.tunnels {
		p.name(t)
		p.announce(t)
	}
}

func (p *Provider) serveSSH(raw net.Conn) {
	defer raw.Close()
	conn, channels, requests, err := ssh.NewServerConn(raw, &p.config)
	if err != nil {
		return
	}
	t := &tunnel{conn: conn}
	p.mu.Lock()
	down := p.down
	p.tunnels[t] = true
	p.logins++
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.tunnels, t)
	}()
	if down {
		return
	}
	go func() {
		for c := range channels {
			go p.serveChannel(t, c)
		}
	}()
	for request := range requests {
		granted := request.Type == "tcpip-forward" && p.forward(t, request.Payload)
		_ = request.Reply(granted, ssh.Marshal(struct{ Port uint32 }{443}))
	}
}

func (p *Provider) forward(t *tunnel, payload []byte) bool {
	var asked struct {
		Host string
		Port uint32
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if ssh.Unmarshal(payload, &asked) != nil || p.kind == LocalhostRun && asked.Port != 80 || p.kind == SrvUS && t.session == nil {
		return false
	}
	t.port = asked.Port
	if p.name(t); p.kind == SrvUS {
		p.announce(t)
	}
	return true
}

func (p *Provider) name(t *tunnel) {
	source := fmt.Sprint(len(p.names))
	if p.kind == SrvUS {
		source = fmt.Sprint(t.conn.Permissions.Extensions["key"], t.port)
	}
	if p.names[source] == 0 {
		p.names[source] = len(p.names) + 1
	}
	address, _, _ := net.SplitHostPort(t.conn.RemoteAddr().String()) // it is a TCP address
	t.name = p.kind.Name(p.names[source], address)
}

// Name is the nth name that a provider hands out, from 1, if it goes to a client at an address.
func (k Kind) Name(n int, address string) string {
	if k == Pinggy {
		return fmt.Sprintf("n%d-%s.%s", n, strings.ReplaceAll(address, ".", "-"), k)
	}
	return fmt.Sprintf("n%d.%s", n, k)
}

func (p *Provider) announce(t *tunnel) {
	switch p.kind {
	case SrvUS:
		fmt.Fprintf(t.session, "%d: https://%s/\r\n", t.port, t.name)
	case LocalhostRun:
		fmt.Fprintf(t.session, `{"event":"tcpip-forward","status":"success","address":%q}`+"\n", t.name)
	case Sish:
		fmt.Fprintf(t.session, "\x1b[44mHTTPS\x1b[0m: \x1b[1mhttps://%s\x1b[0m\r\n", t.name)
	case Pinggy:
		fmt.Fprint(t.session, "You are not authenticated. Upgrade at https://dashboard.pinggy.example\r\n")
	}
}

func (p *Provider) serveChannel(t *tunnel, c ssh.NewChannel) {
	var target struct {
		Host string
		Port uint32
		Rest []byte `ssh:"rest"`
	}
	api := p.kind == Pinggy && c.ChannelType() == "direct-tcpip" && ssh.Unmarshal(c.ExtraData(), &target) == nil && target.Port == 4300
	if !api && c.ChannelType() != "session" {
		_ = c.Reject(ssh.Prohibited, "not offered")
		return
	}
	p.mu.Lock()
	channel, requests, err := c.Accept()
	name := t.name
	if !api {
		t.session = channel
	}
	p.mu.Unlock()
	if err != nil {
		return
	}
	defer channel.Close()
	if api {
		if r, err := http.ReadRequest(bufio.NewReader(channel)); err == nil && r.URL.Path == "/urls" {
			fmt.Fprintf(channel, "HTTP/1.0 200 OK\r\n\r\n"+`{"urls":["http://%s","https://%[1]s"]}`, name)
		}
		return
	}
	if p.kind == SrvUS {
		fmt.Fprint(channel, "Support: https://chat.example/srv-us\r\n")
	}
	for request := range requests {
		json := request.Type == "exec" && strings.HasSuffix(string(request.Payload), "--output json")
		switch {
		case p.kind == SrvUS && request.Type != "shell" && request.Type != "pty-req":
			return
		case p.kind == LocalhostRun && json:
			fmt.Fprint(channel.Stderr(), "Welcome! See https://docs.example/localhost-run\n")
			fmt.Fprint(channel, `{"event":"authn","message":"authenticated as anonymous user"}`+"\n")
			fallthrough
		case p.kind == Sish, p.kind == Pinggy:
			p.mu.Lock()
			p.announce(t)
			p.mu.Unlock()
		}
		_ = request.Reply(true, nil)
	}
}

// Dial opens a visitor's connection through the tunnel that has a name.
func (p *Provider) Dial(name string) (io.ReadWriteCloser, error) {
	var found tunnel
	p.mu.Lock()
	for t := range p.tunnels {
		if t.name == name {
			found = *t
		}
	}
	p.mu.Unlock()
	if found.conn == nil {
		return nil, errors.New("no tunnel has that name")
	}
	origin := "192.0.2.7"
	if p.kind == SrvUS {
		origin = string(SrvUS)
	}
	channel, requests, err := found.conn.OpenChannel("forwarded-tcpip", ssh.Marshal(struct {
		Host       string
		Port       uint32
		Origin     string
		OriginPort uint32
	}{"localhost", found.port, origin, 1}))
	if err == nil {
		go ssh.DiscardRequests(requests)
	}
	return channel, err
}

// ServeHTTPS ends TLS for the providers, and passes the bytes to the tunnel that a visitor names.
func ServeHTTPS(l net.Listener, certificate tls.Certificate, providers ...*Provider) {
	for raw, err := l.Accept(); err == nil; raw, err = l.Accept() {
		go visit(tls.Server(raw, &tls.Config{Certificates: []tls.Certificate{certificate}}), providers)
	}
}

func visit(visitor *tls.Conn, providers []*Provider) {
	defer visitor.Close()
	if visitor.Handshake() != nil {
		return
	}
	for _, p := range providers {
		if tunnel, err := p.Dial(visitor.ConnectionState().ServerName); err == nil {
			// Either copy ends when one end has gone.
			go func() { _, _ = io.Copy(tunnel, visitor); _ = tunnel.Close() }()
			_, _ = io.Copy(visitor, tunnel)
			return
		}
	}
	fmt.Fprint(visitor, "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n")
}
