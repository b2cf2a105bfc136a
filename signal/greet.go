package signal

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"
)

// greetTimeout lets a player learn within five seconds that a relay is dead.
const greetTimeout = 4 * time.Second

// greeting is a connection that the relay has accepted, with its reply.
type greeting struct {
	conn  Conn
	reply Message
	rtt   time.Duration
}

// greet dials, answers the challenge and reads the verdict. The challenge
// travels right behind the WebSocket's upgrade, so this adds one round trip.
func greet(ctx context.Context, cfg Config, hello Hello) (greeting, error) {
	attempt, cancel := context.WithTimeout(ctx, greetTimeout)
	defer cancel()
	g, err := dialAndAsk(attempt, cfg, hello)
	switch {
	case err == nil, ReasonOf(err) != "":
		return g, err
	case errors.Is(ctx.Err(), context.Canceled):
		return g, ctx.Err()
	case attempt.Err() != nil:
		err = fmt.Errorf("no answer in time: %w", attempt.Err())
	}
	return g, unreachable(cfg.Relay, err)
}

func unreachable(relay string, cause error) *Error {
	brief := cause
	if u, ok := errors.AsType[*url.Error](cause); ok {
		brief = u.Err
	}
	return &Error{Reason: RelayUnreachable, cause: cause, Message: fmt.Sprintf(
		"The relay at %s cannot be reached (%s). Check the address and your connection.", relay, CleanText(brief.Error(), 160))}
}

func dialAndAsk(ctx context.Context, cfg Config, hello Hello) (greeting, error) {
	base, err := url.Parse(cfg.Relay)
	if err != nil {
		return greeting{}, err
	}
	dial := cfg.Dial
	if dial == nil {
		dial = Dial
	}
	conn, err := dial(ctx, "ws"+cfg.Relay[len("http"):]+"/ws")
	if err != nil {
		return greeting{}, err
	}
	hello.Version, hello.Game, hello.Dialled = Version, cfg.Game, base.Host
	hello.Name = CleanText(cfg.Name, MaxName)
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	g, err := ask(conn, cfg.Identity, hello)
	if !stop() && err == nil {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
	}
	return g, err
}

func ask(conn Conn, id Identity, hello Hello) (greeting, error) {
	notRelay := errors.New("it does not speak Shunt's protocol")
	m, err := readReply(conn)
	switch {
	case err != nil:
		return greeting{}, err
	case m.Challenge == nil:
		return greeting{}, notRelay
	case m.Challenge.Version > Version:
		return greeting{}, &Error{Reason: VersionMismatch, Message: "The relay runs a newer Shunt. Update yours, or open the invite in a browser."}
	case m.Challenge.Version < Version:
		return greeting{}, &Error{Reason: VersionMismatch, Message: "The relay runs an older Shunt. Ask its operator to update it, or open the invite in a browser."}
	}
	hello.Sign(id, m.Challenge.Nonce)
	asked := time.Now()
	if err := conn.Write(Message{Hello: &hello}.Encode()); err != nil {
		return greeting{}, err
	}
	if m, err = readReply(conn); err != nil {
		return greeting{}, err
	}
	if hello.Account != nil && m.Account == nil || hello.Account == nil && !validWelcome(m.Welcome) {
		return greeting{}, notRelay
	}
	return greeting{conn: conn, reply: m, rtt: time.Since(asked)}, nil
}

func validWelcome(w *Welcome) bool {
	if w == nil || len(w.Members) > MaxMembers {
		return false
	}
	code, err := ParseCode(string(w.Code))
	return err == nil && code == w.Code
}

func readReply(conn Conn) (Message, error) {
	f, err := conn.Read()
	if err != nil {
		return Message{}, err
	}
	m, err := DecodeMessage(f)
	if err == nil && m.Error != nil {
		return m, m.Error.cleaned()
	}
	return m, err
}
