//go:build !js

package cluster_test

import (
	"cmp"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
)

const waitLimit = time.Minute

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for began := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > waitLimit {
			tb.Fatal("never happened: ", what)
		}
	}
}

func startNATS(tb testing.TB, options server.Options) *server.Server {
	options.Host, options.NoSigs, options.NoLog = "127.0.0.1", true, true
	if options.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	s, err := server.NewServer(&options)
	must(tb, err)
	s.Start()
	tb.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(waitLimit) {
		tb.Fatal("NATS did not start")
	}
	return s
}

func oneNATS(tb testing.TB) *server.Server {
	return startNATS(tb, server.Options{JetStream: true, StoreDir: tb.TempDir()})
}

// proxy is a way to NATS that a test can unplug.
type proxy struct {
	net.Listener
	mu        sync.Mutex
	unplugged bool
	conns     []net.Conn
}

func newProxy(tb testing.TB, to *server.Server) *proxy {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	c, addr := &proxy{Listener: l}, to.Addr().String()
	tb.Cleanup(func() { l.Close(); c.plug(false) })
	go func() {
		for {
			near, err := l.Accept()
			if err != nil {
				return
			}
			c.carry(near, addr)
		}
	}()
	return c
}

func (c *proxy) carry(near net.Conn, addr string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.unplugged {
		if far, err := net.Dial("tcp", addr); err == nil {
			c.conns = append(c.conns, near, far)
			go func() { _, _ = io.Copy(far, near); far.Close() }()
			go func() { _, _ = io.Copy(near, far); near.Close() }()
			return
		}
	}
	near.Close()
}

func (c *proxy) url() string { return "nats://" + c.Addr().String() }

func (c *proxy) plug(in bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unplugged = !in; !in {
		for _, conn := range c.conns {
			conn.Close()
		}
	}
}

func startRelay(tb testing.TB, cfg relay.Config) *relay.Server {
	cfg.Listen = cmp.Or(cfg.Listen, "127.0.0.1:0")
	s, err := relay.Start(cfg)
	must(tb, err)
	tb.Cleanup(func() { _ = s.Close() }) // some tests leave NATS away
	return s
}

func player(s *relay.Server, name string) signal.Config {
	return signal.Config{Relay: s.URL(), Identity: signal.NewIdentity(), Name: name, Pinned: true}
}

// member answers polls as a guest who hears nothing, and keeps its other events.
type member struct {
	*signal.Client
	mu     sync.Mutex
	events []signal.Event
}

func enter(tb testing.TB) func(*signal.Client, error) *member {
	return func(c *signal.Client, err error) *member {
		tb.Helper()
		must(tb, err)
		m := &member{Client: c}
		tb.Cleanup(c.Close)
		go func() {
			for {
				select {
				case <-c.Ready():
					m.collect()
				case <-tb.Context().Done():
					return
				}
			}
		}()
		return m
	}
}

func (m *member) collect() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for e, ok := m.Next(); ok; e, ok = m.Next() {
		if poll, ok := e.(signal.Poll); ok {
			m.Answer(poll, signal.Standing{HasWorld: true})
		}
		m.events = append(m.events, e)
	}
}

func last[E signal.Event](m *member) (found E, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.events {
		if e, is := e.(E); is {
			found, ok = e, true
		}
	}
	return found, ok
}

func await[E signal.Event](tb testing.TB, m *member) (found E) {
	tb.Helper()
	eventually(tb, "an event arrives", func() (ok bool) { found, ok = last[E](m); return ok })
	return found
}

func (m *member) code() signal.Code { return m.Room().Invite.Code }

// reaches waits until a datagram gets from one member to another.
func reaches(tb testing.TB, from, to *member) {
	tb.Helper()
	text := string(signal.NewCode())
	eventually(tb, "a datagram arrives", func() bool {
		from.Send(to.Self(), []byte(text))
		d, _ := last[signal.Datagram](to)
		return string(d.Data) == text
	})
}

func refusal(c *signal.Client, err error) signal.Reason {
	if err == nil {
		c.Close()
	}
	return signal.ReasonOf(err)
}

func fetch(tb testing.TB, url string) (status int, policy, body string) {
	tb.Helper()
	resp, err := http.Get(url)
	must(tb, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	must(tb, err)
	return resp.StatusCode, resp.Header.Get("Content-Security-Policy"), string(data)
}

func summary(tb testing.TB, s *relay.Server) (sum stats.Summary) {
	tb.Helper()
	_, _, body := fetch(tb, s.URL()+"/api/stats")
	must(tb, json.Unmarshal([]byte(body), &sum))
	return sum
}
