package hub

import (
	"context"
	"crypto/hmac"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/shunt/shunt/signal"
)

func (h *Hub) open(ctx context.Context, c *conn, hello *signal.Hello) *signal.Error {
	if h.cfg.HostKey != "" {
		right := hmac.Equal(mac(nil, hello.HostKey), mac(nil, h.cfg.HostKey))
		if !h.limiter.attempt(c.origin.Addr, guessingHostKey, 0, !right && hello.HostKey != "") {
			return signal.RateLimited.Err()
		}
		if !right {
			return signal.WrongHostKey.Err()
		}
	}
	if hello.Lasting && !hello.Trial && h.cfg.Holds != nil {
		return h.openLasting(ctx, c, hello)
	}
	for {
		if refusal, taken := h.openAt(ctx, c, hello, h.unheldCode(), signal.Key{}); !taken {
			return refusal
		}
	}
}

// refuseNewRoom says why no room may open just now, or is nil.
func (h *Hub) refuseNewRoom() *signal.Error {
	switch {
	case h.draining.Load():
		return &signal.Error{Reason: signal.RelayUnavailable, Message: "The relay is about to restart and opens no new rooms. Try again in a moment."}
	case h.capped.Load():
		return &signal.Error{Reason: signal.RelayFull, Message: "The relay has used up its traffic for this month. Use another, or ask its operator."}
	}
	return nil
}

// openAt opens a new room under a code, unless another room has taken that.
func (h *Hub) openAt(ctx context.Context, c *conn, hello *signal.Hello, code signal.Code, keeper signal.Key) (refusal *signal.Error, taken bool) {
	if refusal := h.refuseNewRoom(); refusal != nil {
		return refusal, false
	}
	now := time.Now()
	record := roomRecord{
		Code: code, ID: FirstRoomID(now) + rand.N[RoomID](1<<roomIDRandomBits), Opened: now, Revised: now, Game: hello.Game,
		Epoch: 1, Host: hello.Player, Listing: hello.Open.Cleaned(), Trial: hello.Trial, Author: hello.Player.Key, Keeper: keeper,
	}
	record.Password = h.sealer.verifier(record.ID, hello.Password)
	r, err := h.findOrCreateRoom(ctx, c, record, false)
	if err != nil {
		return refusalFor(err), errors.Is(err, ErrConflict)
	}
	h.limiter.learn(c.origin.Addr, code)
	return r.open(c, hello), false
}

// findOrCreateRoom returns the record's room, creating it unless another member just has.
func (h *Hub) findOrCreateRoom(ctx context.Context, c *conn, record roomRecord, restored bool) (*room, error) {
	claim := record.lease()
	claim.Reopens = record.lasting() && !restored
	held, err := h.cfg.Directory.Claim(ctx, claim)
	if err != nil {
		return nil, err
	}
	record.Epoch, record.Host = held.Epoch, held.Host
	h.mu.Lock()
	defer h.mu.Unlock()
	switch r := h.rooms[record.Code]; {
	case r != nil && r.id == record.ID:
		return r, nil
	case r != nil:
		err = ErrConflict
	case h.ctx.Err() != nil:
		err = signal.RelayUnavailable.Err()
	case reached(len(h.rooms), h.cfg.Limits.Rooms):
		err = signal.RelayFull.Err()
	case !h.limiter.openRoom(c.origin.Addr):
		err = signal.RateLimited.Err()
	default:
		h.rooms[record.Code] = newRoom(h, record, c.origin.Addr, restored)
		return h.rooms[record.Code], nil
	}
	h.cfg.Directory.Release(record.lease(), false)
	return nil, err
}

func refusalFor(err error) *signal.Error {
	if refusal, ok := errors.AsType[*signal.Error](err); ok {
		return refusal
	}
	if errors.Is(err, ErrConflict) {
		return signal.RoomClosed.Err()
	}
	return clusterAway()
}
