package hub

import (
	"context"
	"errors"
	"time"

	"github.com/shunt/shunt/signal"
)

// Accounts keeps reserved names and answers players about their accounts. It
// will gain no methods: a new request is a new signal.AccountAction, which
// Handle refuses with signal.BadRequest unless it knows it.
//
// It may also have a method Loaded() bool. While that reports false, a player whose
// name MayUse refuses is not turned away, but plays with no name and is told why.
type Accounts interface {
	// MayUse reports, without waiting, whether key may play under name.
	MayUse(key signal.Key, name string) bool
	// Handle serves a request from a proven key. A *signal.Error reaches the player.
	Handle(ctx context.Context, key signal.Key, req signal.AccountRequest) (signal.Account, error)
}

func (h *Hub) mayUse(key signal.Key, name string) bool {
	return h.cfg.Accounts == nil || h.cfg.Accounts.MayUse(key, name)
}

var errNamesUnknown = &signal.Error{Reason: signal.RelayUnavailable, Message: "The relay cannot read its reserved names, so for now everyone plays without a name. Tell whoever runs it."}

// checkName says why key may not play under name, or is nil.
func (h *Hub) checkName(key signal.Key, name string) *signal.Error {
	accounts, ok := h.cfg.Accounts.(interface{ Loaded() bool })
	switch unknown := ok && !accounts.Loaded(); {
	case h.mayUse(key, name):
		return nil
	case unknown:
		return errNamesUnknown
	}
	return signal.NameReserved.Err()
}

// isReserved reports whether a name is a key's own: it may use the name, and a key that nobody has may not.
func (h *Hub) isReserved(key signal.Key, name string) bool {
	return h.mayUse(key, name) && !h.mayUse(signal.Key{}, name)
}

func (h *Hub) account(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	if hello.Account.Action == signal.AccountRelease && h.cfg.Holds != nil {
		return h.release(ctx, c, hello)
	}
	if h.cfg.Accounts == nil {
		return &signal.Error{Reason: signal.RelayUnavailable, Message: "This relay keeps no accounts. Use another."}
	}
	req, allowed := *hello.Account, true
	switch req.Action {
	case signal.AccountShow:
	case signal.AccountRedeem:
		allowed = h.limiter.attempt(c.origin.Addr, guessingLink, 0, true)
	default:
		allowed = h.limiter.attempt(c.origin.Addr, changingAccount, 0, true)
	}
	if !allowed {
		return signal.RateLimited.Err()
	}
	account, err := h.cfg.Accounts.Handle(ctx, hello.Player.Key, req)
	if err == nil && req.Action == signal.AccountDelete && h.cfg.Holds != nil {
		err = h.cfg.Holds.ReleaseAll(ctx, hello.Player.Key)
	}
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

// ForgetAccount hides from strangers, in the rooms that are open, the name of a
// key whose account was deleted at a given time, and the titles that it wrote.
// Games go on. A visit or a room that began later is not affected.
func (h *Hub) ForgetAccount(key signal.Key, deleted time.Time) {
	for _, r := range h.allRooms() {
		r.mu.Lock()
		for _, m := range r.members {
			if m.Player.Key == key && !m.entered.After(deleted) {
				r.markDeleted(m)
			}
		}
		if r.Author == key && !r.Opened.After(deleted) {
			r.Untitled, r.Revised = true, time.Now()
			r.reissue(signal.Message{})
		}
		r.mu.Unlock()
	}
}

// markDeleted also renews the member's ticket, so that the mark outlasts a restart.
func (r *room) markDeleted(m *member) {
	if m.deleted = true; m.conn != nil {
		m.conn.sendMessage(r.withTicket(m, signal.Message{}))
	}
}

// title returns what strangers see the room called, and whose words those are.
func (r *room) title() (title string, author signal.Key) {
	if r.Listing.Name != "" && !r.Untitled {
		return r.Listing.Name, r.Author
	}
	if m := r.find(r.Host); m != nil && m.Name != "" && !m.deleted {
		return m.Name + "'s room", m.Player.Key
	}
	return "Somebody's room", signal.Key{}
}
