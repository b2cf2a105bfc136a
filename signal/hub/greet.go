package hub

import (
	"context"
	"crypto/hmac"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/shunt/shunt/signal"
)

// helloWork bounds the waiting done for one hello, inside the player's own limit.
const helloWork = 3200 * time.Millisecond

// greet checks a hello and does what it asks, or returns why not.
func (h *Hub) greet(c *conn, nonce, first []byte) *signal.Error {
	m, err := signal.DecodeMessage(first)
	hello := m.Hello
	switch {
	case hello != nil && hello.Version != signal.Version:
		return signal.VersionMismatch.Err()
	case err != nil, hello == nil, len(hello.Password) > signal.MaxPassword, !hello.Verify(nonce):
		return signal.BadRequest.Err()
	case !h.cfg.OwnsName(hello.Dialled):
		return signal.WrongAddress.Err()
	case h.cfg.Banned(hello.Player.Key):
		return signal.Banned.Err()
	}
	ctx, cancel := context.WithTimeout(h.ctx, helloWork)
	defer cancel()
	if hello.Account != nil {
		return h.account(ctx, c, hello)
	}
	hello.Name = signal.CleanText(hello.Name, signal.MaxName)
	if !h.mayUse(hello.Player.Key, hello.Name) {
		if hello.Ticket == nil {
			return signal.NameReserved.Err()
		}
		hello.Name = "" // reserved in mid-game, which is no reason to end the game
	}
	switch {
	case hello.Ticket != nil:
		return h.resume(ctx, c, hello)
	case hello.Open != nil:
		return h.open(ctx, c, hello)
	}
	return h.join(ctx, c, hello)
}

func (h *Hub) mayUse(key signal.Key, name string) bool {
	return h.cfg.Accounts == nil || h.cfg.Accounts.MayUse(key, name)
}

func (h *Hub) open(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	if h.cfg.HostKey != "" {
		right := hmac.Equal(mac(nil, hello.HostKey), mac(nil, h.cfg.HostKey))
		if !h.gate.attempt(c.origin.Addr, guessingHostKey, 0, !right && hello.HostKey != "") {
			return signal.RateLimited.Err()
		}
		if !right {
			return signal.WrongHostKey.Err()
		}
	}
	switch {
	case h.draining.Load():
		return &signal.Error{Reason: signal.RelayUnavailable, Message: "The relay is about to restart and opens no new rooms. Try again in a moment."}
	case h.capped.Load():
		return &signal.Error{Reason: signal.RelayFull, Message: "The relay has used up its traffic for this month. Use another, or ask its operator."}
	}
	now := time.Now()
	ch := charter{
		ID: FirstRoomID(now) + rand.N[RoomID](1<<roomIDRandomBits), Opened: now, Revised: now, Game: hello.Game,
		Epoch: 1, Host: hello.Player, Listing: hello.Open.Cleaned(),
	}
	ch.Password = h.sealer.verifier(ch.ID, hello.Password)
	for {
		ch.Code = signal.NewCode()
		r, refusal := h.establish(ctx, c, ch, false)
		if refusal == nil {
			h.gate.learn(c.origin.Addr, ch.Code)
			return r.open(c, hello)
		}
		if refusal.Reason != signal.RoomClosed { // anything but a code in use
			return refusal
		}
	}
}

// establish returns the charter's room, creating it unless another member just has.
func (h *Hub) establish(ctx context.Context, c *conn, ch charter, restored bool) (*room, *signal.Error) {
	switch err := h.cfg.Directory.Claim(ctx, ch.lease()); {
	case errors.Is(err, ErrConflict):
		return nil, signal.RoomClosed.Err()
	case err != nil:
		h.cfg.Logger.Warn("cannot claim a code", "error", err)
		return nil, signal.RelayUnavailable.Err()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.rooms[ch.Code]; r != nil && r.id == ch.ID {
		return r, nil
	}
	var refusal *signal.Error
	switch _, ended := h.ended.get(ch.ID); {
	case ended, h.rooms[ch.Code] != nil:
		refusal = signal.RoomClosed.Err()
	case h.ctx.Err() != nil:
		refusal = signal.RelayUnavailable.Err()
	case reached(len(h.rooms), h.cfg.Limits.Rooms):
		refusal = signal.RelayFull.Err()
	case !h.gate.openRoom(c.origin.Addr):
		refusal = signal.RateLimited.Err()
	default:
		r := newRoom(h, ch, c.origin.Addr, restored)
		h.rooms[ch.Code] = r
		return r, nil
	}
	h.cfg.Directory.Release(ch.lease())
	return nil, refusal
}

func (h *Hub) resume(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	t, ok := h.sealer.open(hello.Ticket, hello.Player)
	if !ok {
		return signal.RoomClosed.Err()
	}
	r := h.room(t.Room.Code)
	if r == nil || r.id != t.Room.ID {
		var refusal *signal.Error
		if r, refusal = h.establish(ctx, c, t.Room, true); refusal != nil {
			return refusal
		}
	}
	h.gate.learn(c.origin.Addr, t.Room.Code)
	return r.resume(c, hello, t)
}

func (h *Hub) join(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	const retryEvery = 25 * time.Millisecond
	pause := func() bool {
		select {
		case <-time.After(retryEvery):
			return true
		case <-ctx.Done():
			return false
		}
	}
	if len(hello.Code) > signal.MaxName {
		return signal.BadInvite.Err()
	}
	r := h.room(hello.Code)
	for r == nil && h.cfg.Restarted && time.Since(h.started) < restartWait && pause() {
		r = h.room(hello.Code)
	}
	switch {
	case !h.gate.tryCode(c.origin.Addr, hello.Code, r != nil):
		return signal.RateLimited.Err()
	case r == nil:
		return signal.NoSuchRoom.Err()
	}
	for {
		if refusal, electing := r.join(c, hello); !electing {
			return refusal
		}
		if !pause() {
			return signal.RelayUnavailable.Err()
		}
	}
}

func (h *Hub) account(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	if h.cfg.Accounts == nil {
		return &signal.Error{Reason: signal.RelayUnavailable, Message: "This relay keeps no accounts. Use another."}
	}
	req, allowed := *hello.Account, true
	switch req.Action {
	case signal.AccountShow:
	case signal.AccountRedeem:
		allowed = h.gate.attempt(c.origin.Addr, guessingLink, 0, true)
	default:
		allowed = h.gate.attempt(c.origin.Addr, changingAccount, 0, true)
	}
	if !allowed {
		return signal.RateLimited.Err()
	}
	account, err := h.cfg.Accounts.Handle(ctx, hello.Player.Key, req)
	if refusal, ok := errors.AsType[*signal.Error](err); ok {
		return refusal
	}
	if err != nil {
		h.cfg.Logger.Warn("an account request failed", "error", err)
		return &signal.Error{Reason: signal.RelayUnavailable, Message: "The relay cannot reach its accounts just now. Try again in a moment."}
	}
	c.finish(signal.Message{Account: &account})
	return nil
}
