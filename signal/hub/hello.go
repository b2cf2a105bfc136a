package hub

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	// helloTimeout bounds the waiting done for one hello, inside the player's own limit.
	helloTimeout = 3200 * time.Millisecond
	// retryEvery paces a join that waits for its room to come back or find a host.
	retryEvery = 25 * time.Millisecond
)

// handleHello checks a hello and does what it asks, or returns why not.
func (h *Hub) handleHello(c *conn, nonce, first []byte) (refusal *signal.Error) {
	m, err := signal.DecodeMessage(first)
	hello := m.Hello
	defer func() { h.countAnswer(hello, refusal) }()
	switch {
	case hello != nil && hello.Version != signal.Version:
		return signal.VersionMismatch.Err()
	case err != nil, hello == nil, len(hello.Password) > signal.MaxPassword, !hello.Verify(nonce):
		return signal.BadRequest.Err()
	case !h.cfg.OwnsName(hello.Dialled, c.origin.Addr):
		return signal.WrongAddress.Err()
	case h.cfg.Banned(hello.Player.Key):
		return signal.Banned.Err()
	}
	if refusal := h.checkOnlyRoom(c.origin.OnlyRoom, hello); refusal != nil {
		return refusal
	}
	ctx, cancel := context.WithTimeout(h.ctx, helloTimeout)
	defer cancel()
	if hello.Account != nil {
		return h.account(ctx, c, hello)
	}
	hello.Name = signal.CleanText(hello.Name, signal.MaxName)
	switch refusal := h.checkName(hello.Player.Key, hello.Name); {
	case refusal == nil:
	case refusal == errNamesUnknown:
		// A running game keeps the names that were checked when its tickets were issued.
		t, _ := h.sealer.open(hello.Ticket, hello.Player)
		if hello.Name = t.Name; hello.Name == "" {
			c.warning = refusal
		}
	case hello.Ticket == nil:
		return refusal
	default:
		hello.Name = "" // reserved in mid-game, which is no reason to end the game
	}
	return h.enter(ctx, c, hello)
}

func (h *Hub) checkOnlyRoom(only signal.Code, hello *signal.Hello) *signal.Error {
	if only == "" {
		return nil
	}
	if hello.Open != nil || hello.Account != nil {
		return &signal.Error{Reason: signal.BadRequest, Message: "This relay is one player's game, and serves only their room. Use another relay for that."}
	}
	code, _ := signal.ParseCode(string(hello.Code)) // a bad one is not the room's
	if hello.Ticket != nil {
		t, _ := h.sealer.open(hello.Ticket, hello.Player) // likewise
		if code = t.Room.Code; code != only {
			return signal.RoomClosed.Err()
		}
	}
	if code != only {
		return signal.NoSuchRoom.Err()
	}
	return nil
}

func (h *Hub) enter(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	switch {
	case hello.Ticket != nil:
		return h.resume(ctx, c, hello)
	case hello.Open != nil:
		return h.open(ctx, c, hello)
	}
	return h.join(ctx, c, hello)
}

func (h *Hub) resume(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	t, ok := h.sealer.open(hello.Ticket, hello.Player)
	if !ok {
		return signal.RoomClosed.Err()
	}
	h.limiter.learn(c.origin.Addr, t.Room.Code)
	r := h.room(t.Room.Code)
	if r == nil || r.id != t.Room.ID {
		var err error
		if r, err = h.findOrCreateRoom(ctx, c, t.Room, true); errors.Is(err, ErrElsewhere) {
			return h.refer(ctx, c, hello, t.Room.Code)
		} else if errors.Is(err, ErrConflict) && t.Room.lasting() {
			return &signal.Error{Reason: signal.RoomClosed, Message: "The room was shut while you were away. Join it again by the same link."}
		} else if err != nil {
			return refusalFor(err)
		}
	}
	return r.resume(c, hello, t)
}

// find looks for a code here and in the cluster, and counts that against the limit on guesses.
func (h *Hub) find(ctx context.Context, addr netip.Addr, code signal.Code) (here *room, refusal *signal.Error) {
	here = h.room(code)
	exists := here != nil
	if !exists && h.limiter.mayTryCode(addr, code) {
		var err error
		if exists, err = h.cfg.Directory.Elsewhere(ctx, code); err != nil {
			return nil, clusterAway()
		}
	}
	if !exists {
		refusal = h.explainMissing(code)
	}
	if !h.limiter.tryCode(addr, code, exists || refusal.Reason != signal.NoSuchRoom) {
		return nil, signal.RateLimited.Err()
	}
	return here, refusal
}

func (h *Hub) join(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	code, err := signal.ParseCode(string(hello.Code))
	if err != nil {
		return signal.BadInvite.Err()
	}
	h.awaitReturn(ctx, code)
	r, refusal := h.find(ctx, c.origin.Addr, code)
	for r == nil && refusal == nil {
		// If the room's hub has just died, its members are moving it.
		if refusal = h.refer(ctx, c, hello, code); refusal == nil || c.referred || !sleep(ctx, 4*retryEvery) {
			return refusal
		}
		r, refusal = h.find(ctx, c.origin.Addr, code)
	}
	revived := false
	if r == nil && (refusal.Reason == signal.NoSuchRoom || refusal.Reason == signal.RoomClosed || refusal.Reason == signal.RoomShut) {
		r = h.revive(ctx, c, hello, code)
		revived = r != nil
	}
	for again := r != nil; again; {
		if refusal, again = r.join(c, hello, revived); again && !sleep(ctx, retryEvery) {
			return signal.RelayUnavailable.Err()
		}
	}
	return refusal
}

// awaitReturn gives the members of a restarted hub time to bring a room back.
func (h *Hub) awaitReturn(ctx context.Context, code signal.Code) {
	for h.cfg.Restarted && time.Since(h.started) < restartWait && h.room(code) == nil && sleep(ctx, retryEvery) {
	}
}

// sleep reports whether d has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
