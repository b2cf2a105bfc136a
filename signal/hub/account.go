package hub

import (
	"context"
	"errors"

	"github.com/shunt/shunt/signal"
)

// Accounts keeps reserved names and answers players about their accounts. It
// will gain no methods: a new request is a new signal.AccountAction, which
// Handle refuses with signal.BadRequest unless it knows it.
type Accounts interface {
	// MayUse reports, without waiting, whether key may play under name.
	MayUse(key signal.Key, name string) bool
	// Handle serves a request from a proven key. A *signal.Error reaches the player.
	Handle(ctx context.Context, key signal.Key, req signal.AccountRequest) (signal.Account, error)
}

func (h *Hub) mayUse(key signal.Key, name string) bool {
	return h.cfg.Accounts == nil || h.cfg.Accounts.MayUse(key, name)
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
