package hub

import (
	"context"
	"errors"
	"time"

	"github.com/shunt/shunt/signal"
)

// A lasting room has a code that is held for one key, its keeper. Each time that it
// opens it is a new room under that code, unless guests have kept the last one going.

// guestWait is how long a keeper waits for guests who are away, before it starts without them.
const guestWait = 2 * time.Second

// Holds keeps the codes of lasting rooms for their keepers. It will gain no methods.
type Holds interface {
	// Keeper returns, without waiting, the key for which a code is held.
	Keeper(code signal.Code) (key signal.Key, held bool)
	// Hold takes a code for a key, or renews its hold. A *signal.Error reaches the player.
	Hold(ctx context.Context, key signal.Key, code signal.Code) error
	// Release frees a code, if it is held for key.
	Release(ctx context.Context, key signal.Key, code signal.Code) error
	// ReleaseAll frees every code that is held for key.
	ReleaseAll(ctx context.Context, key signal.Key) error
}

func (c *roomRecord) lasting() bool               { return c.Keeper != signal.Key{} }
func (c *roomRecord) keptBy(p signal.Player) bool { return c.lasting() && p.Key == c.Keeper }

func (h *Hub) keeper(code signal.Code) (signal.Key, bool) {
	if h.cfg.Holds == nil {
		return signal.Key{}, false
	}
	return h.cfg.Holds.Keeper(code)
}

func (h *Hub) unheldCode() signal.Code {
	for {
		code := signal.NewCode()
		if _, held := h.keeper(code); !held {
			return code
		}
	}
}

// openLasting holds the hello's code, and then enters its room or opens one.
func (h *Hub) openLasting(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	code, refusal := h.holdCode(ctx, c, hello)
	if refusal != nil {
		return refusal
	}
	for again := true; again; {
		if refusal, again = h.enterLasting(ctx, c, hello, code); again && !sleep(ctx, retryEvery) {
			return errHostAway
		}
	}
	if refusal != nil && hello.Code == "" {
		_ = h.cfg.Holds.Release(ctx, hello.Player.Key, code) // nobody was told of it; at worst it expires
	}
	return refusal
}

// holdCode holds the code that the hello asks for, or a new one. A free code may be
// asked for, so that a room keeps its code if its hold has expired or was lost.
func (h *Hub) holdCode(ctx context.Context, c *conn, hello *signal.Hello) (signal.Code, *signal.Error) {
	key, code := hello.Player.Key, h.unheldCode()
	if hello.Code != "" {
		var err error
		if code, err = signal.ParseCode(string(hello.Code)); err != nil {
			return "", signal.BadInvite.Err()
		}
		h.awaitReturn(ctx, code)
	}
	if keeper, _ := h.keeper(code); keeper != key {
		if !h.limiter.attempt(c.origin.Addr, changingAccount, 0, true) {
			return "", signal.RateLimited.Err()
		}
		// The answer says whether the code is in use, so it costs a guess.
		switch r, missing := h.find(ctx, c.origin.Addr, code); {
		case r != nil && r.keptBy(hello.Player):
		case missing == nil && r == nil && hello.Code != "" && !c.referred:
			return code, nil // the hub that has its room decides
		case missing == nil, missing.Reason == signal.RoomClosed:
			return "", signal.CodeTaken.Err()
		case missing.Reason != signal.NoSuchRoom && missing.Reason != signal.RoomShut:
			return "", missing
		}
	}
	return code, h.holdsRefusal(h.cfg.Holds.Hold(ctx, key, code))
}

func (h *Hub) holdsRefusal(err error) *signal.Error {
	if refusal, ok := errors.AsType[*signal.Error](err); ok || err == nil {
		return refusal
	}
	h.cfg.Logger.Warn("cannot change the held codes", "error", err)
	return &signal.Error{Reason: signal.RelayUnavailable, Message: "The relay cannot reach its list of lasting rooms just now. Try again in a moment."}
}

// enterLasting makes one attempt. With again, the caller must repeat it shortly.
func (h *Hub) enterLasting(ctx context.Context, c *conn, hello *signal.Hello, code signal.Code) (refusal *signal.Error, again bool) {
	if r := h.room(code); r != nil {
		if !r.keptBy(hello.Player) {
			return signal.CodeTaken.Err(), false
		}
		if !r.keeperMayRejoin(hello) {
			return nil, true
		}
		return r.join(c, hello, false)
	}
	switch elsewhere, err := h.cfg.Directory.Elsewhere(ctx, code); {
	case err != nil:
		return clusterAway(), false
	case elsewhere:
		return h.refer(ctx, c, hello, code), false
	}
	if refusal := h.holdsRefusal(h.cfg.Holds.Hold(ctx, hello.Player.Key, code)); refusal != nil {
		return refusal, false // the room that was elsewhere has closed
	}
	return h.openAt(ctx, c, hello, code, hello.Player.Key)
}

// keeperMayRejoin reports whether guests have a game that the keeper can enter. If
// they have none, or do not come back soon, it closes the room to make way for a new one.
func (r *room) keeperMayRejoin(hello *signal.Hello) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.keeperAsked) > 2*helloTimeout {
		r.keeperAsked = time.Now()
	}
	switch {
	case hello.Game != r.Game:
		r.close(&signal.Error{Reason: signal.VersionMismatch, Message: "The room has restarted on another version of Shunt. Update if need be, then join again."}, true)
	case !r.noOtherHost(hello.Player, r.present()):
		return !r.closed
	case r.noOtherHost(hello.Player, r.members), time.Since(r.keeperAsked) > guestWait:
		if old := r.find(hello.Player); old != nil && old.conn != nil {
			old.conn.finish(signal.Message{Error: signal.Replaced.Err()})
		}
		r.close(errHostAway, true)
	}
	return false
}

// handleTakeOver makes the keeper the host, if it asks in the current epoch.
func (r *room) handleTakeOver(m *member, epoch signal.Epoch) {
	if r.keptBy(m.Player) {
		r.moveTo(m, epoch)
	}
}

// renewHold keeps a hold from expiring while its keeper stays in the room. It brings back none that was released.
func (r *room) renewHold(m *member) {
	h, code, key := r.hub, r.Code, m.Player.Key
	if keeper, _ := h.keeper(code); keeper == key {
		h.workers.Go(func() {
			ctx, cancel := context.WithTimeout(h.ctx, helloTimeout)
			defer cancel()
			_ = h.holdsRefusal(h.cfg.Holds.Hold(ctx, key, code)) // it is logged, and tried again with the next ticket
		})
	}
}

// release serves a signal.AccountRelease.
func (h *Hub) release(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	code, err := signal.ParseCode(string(hello.Account.Code))
	if err != nil {
		return signal.BadInvite.Err()
	}
	if !h.limiter.attempt(c.origin.Addr, changingAccount, 0, true) {
		return signal.RateLimited.Err()
	}
	refusal := h.holdsRefusal(h.cfg.Holds.Release(ctx, hello.Player.Key, code))
	if refusal == nil {
		c.finish(signal.Message{Account: &signal.Account{}})
	}
	return refusal
}
