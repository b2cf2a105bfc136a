package signal

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"
)

// Outage is what a client has found out about why it is offline.
type Outage uint8

// The kinds of outage.
const (
	// OutageUnexplained is silence. The fault may be at either end.
	OutageUnexplained Outage = iota
	// OutageLocal means that this machine has no network, or had none for a while.
	OutageLocal
	// OutageClosed means that the far end closed a working connection. A system
	// does that for a program that dies, even if its firewall hides closed ports.
	OutageClosed
	// OutageRefused means that the relay's machine, or a proxy before it, answers
	// that no relay is there.
	OutageRefused
)

// statusError is an HTTP status that came in place of a WebSocket.
type statusError int

func (e statusError) Error() string   { return fmt.Sprintf("it answered with HTTP status %d", int(e)) }
func (e statusError) HTTPStatus() int { return int(e) }

// proxyError is a failure at the player's own web proxy.
type proxyError struct {
	host  string
	cause error
}

func (e *proxyError) Error() string { return fmt.Sprintf("proxy %s: %v", e.host, e.cause) }
func (e *proxyError) Proxy() string { return e.host }
func (e *proxyError) Unwrap() error { return e.cause }

// noteClose records that reading from a connection has failed. Unless a pong was
// overdue, the far end closed it.
func (c *Client) noteClose(conn *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if conn.deadline.IsZero() || time.Now().Before(conn.deadline) {
		c.stats.Outage = OutageClosed
	}
}

// dialAndNote dials, and records what a failure says about the outage.
func (c *Client) dialAndNote(ctx context.Context, url string) (Conn, error) {
	c.mu.Lock()
	cfg := c.cfg
	c.mu.Unlock()
	conn, err := cfg.dial(ctx, url)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch outage := outageOf(err); {
	case ctx.Err() != nil:
	case err == nil && c.stats.Outage != OutageLocal:
		c.stats.Outage = OutageUnexplained // something listens there after all
	case outage != OutageUnexplained:
		_, proxyAnswered := errors.AsType[statusError](err)
		c.stats.Outage, c.room.Proxied = outage, c.room.Proxied || proxyAnswered
	}
	return conn, err
}

func outageOf(dialErr error) Outage {
	_, lookup := errors.AsType[*net.DNSError](dialErr)
	_, proxy := errors.AsType[*proxyError](dialErr)
	_, status := errors.AsType[statusError](dialErr)
	switch {
	case lookup, errors.Is(dialErr, errNetUnreachable):
		return OutageLocal
	case status, !proxy && errors.Is(dialErr, errConnRefused):
		return OutageRefused
	}
	return OutageUnexplained
}
