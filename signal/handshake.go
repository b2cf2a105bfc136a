package signal

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"
)

// handshakeTimeout lets a player learn within five seconds that a relay is dead.
const handshakeTimeout = 4 * time.Second

// A handshake is a new connection to a relay, with the relay's latest message.
type handshake struct {
	conn  Conn
	relay string
	reply Message
	took  time.Duration // for that message to come
}

// connect gets a connection from dial, answers the challenge and reads the reply.
// The challenge travels right behind the WebSocket's upgrade, so this adds one
// round trip.
func connect(ctx context.Context, cfg Config, hello Hello, dial func(context.Context) (handshake, error)) (handshake, error) {
	deadline := time.Now().Add(handshakeTimeout)
	attempt, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	hs, err := dial(attempt)
	if err == nil {
		err = hs.sendHello(attempt, cfg, hello)
	}
	switch {
	case err == nil, ReasonOf(err) != "":
		return hs, err
	case errors.Is(ctx.Err(), context.Canceled):
		return hs, ctx.Err()
	case attempt.Err() != nil, time.Now().After(deadline): // A page that was busy may see the relay hang up before its own timer.
		err = fmt.Errorf("no answer in time: %w", context.DeadlineExceeded)
	}
	return hs, unreachable(cfg.Relay, err)
}

func unreachable(relay string, cause error) *Error {
	return &Error{Reason: RelayUnreachable, cause: cause, Message: fmt.Sprintf(
		"The relay at %s cannot be reached (%s). Check the address and your connection.", relay, CleanText(describe(cause), 160))}
}

// describe puts the common failures to connect in a player's words.
func describe(err error) string {
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err
	}
	lookup, _ := errors.AsType[*net.DNSError](err)
	switch proxy, _ := errors.AsType[*proxyError](err); {
	case proxy != nil:
		return proxy.Error()
	case lookup != nil && lookup.IsNotFound:
		return "no machine has that name"
	case lookup != nil:
		return "its name cannot be looked up"
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer in time"
	case errors.Is(err, errConnRefused):
		return "the connection was refused"
	case errors.Is(err, errNetUnreachable), errors.Is(err, errHostUnreachable):
		return "no network leads there"
	default:
		return err.Error()
	}
}

func (cfg Config) dial(ctx context.Context, url string) (Conn, error) {
	if cfg.Dial == nil {
		return Dial(ctx, url)
	}
	return cfg.Dial(ctx, url)
}

// dialRelay dials a relay and reads its challenge.
func dialRelay(ctx context.Context, cfg Config, relay string) (hs handshake, err error) {
	began := time.Now()
	if hs.conn, err = cfg.dial(ctx, "ws"+relay[len("http"):]+"/ws"); err != nil {
		return hs, err
	}
	err = hs.exchange(ctx, nil, func(m Message) error {
		switch {
		case m.Challenge == nil:
			return notARelay()
		case m.Challenge.Version > Version:
			return &Error{Reason: VersionMismatch, Message: "The relay runs a newer Shunt. Update yours, or open the invite in a browser."}
		case m.Challenge.Version < Version:
			return &Error{Reason: VersionMismatch, Message: "The relay runs an older Shunt. Ask its operator to update it, or open the invite in a browser."}
		}
		return nil
	})
	hs.relay, hs.took = relay, time.Since(began)
	return hs, err
}

func notARelay() error { return errors.New("it does not speak Shunt's protocol") }

func (hs *handshake) sendHello(ctx context.Context, cfg Config, hello Hello) error {
	base, err := url.Parse(hs.relay)
	if err != nil {
		return errors.Join(err, hs.conn.Close())
	}
	hello.Version, hello.Game, hello.Dialled = Version, cfg.Game, base.Host
	hello.Name, hello.Device = CleanText(cfg.Name, MaxName), cfg.Device
	hello.Sign(cfg.Identity, hs.reply.Challenge.Nonce)
	began := time.Now()
	err = hs.exchange(ctx, Message{Hello: &hello}.Encode(), func(m Message) error {
		if hello.Account != nil && m.Account == nil || hello.Account == nil && !validWelcome(m.Welcome) {
			return notARelay()
		}
		return nil
	})
	hs.took = time.Since(began)
	return err
}

func validWelcome(w *Welcome) bool {
	if w == nil || len(w.Members) > MaxMembers {
		return false
	}
	code, err := ParseCode(string(w.Code))
	return err == nil && code == w.Code
}

// exchange sends a frame, if there is one, and reads the reply. Unless check
// accepts that, it closes the connection.
func (hs *handshake) exchange(ctx context.Context, send []byte, check func(Message) error) (err error) {
	conn := hs.conn
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	defer func() {
		if !stop() && err == nil {
			err = ctx.Err()
		}
		if err != nil {
			conn.Close()
		}
	}()
	if send != nil {
		if err := conn.Write(send); err != nil {
			return err
		}
	}
	f, err := conn.Read()
	if err != nil {
		return err
	}
	if hs.reply, err = DecodeMessage(f); err != nil {
		return notARelay()
	}
	if hs.reply.Error != nil {
		return hs.reply.Error.cleaned()
	}
	return check(hs.reply)
}
