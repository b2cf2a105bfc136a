//go:build !js

package accounts

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/shunt/shunt/signal"
)

const maxOffers = 10_000

type expiringOffer struct {
	Offer
	expires time.Time
}

// links holds the offers of a relay that is alone, in memory.
type links struct {
	mu     sync.Mutex
	offers map[string]expiringOffer
}

// Withdraw also drops any offers that have expired.
func (l *links) Withdraw(_ context.Context, key signal.Key) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(l.offers, func(_ string, o expiringOffer) bool { return o.Owner == key || now.After(o.expires) })
	return nil
}

func (l *links) Offer(_ context.Context, link []byte, o Offer) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.offers) >= maxOffers {
		return signal.RelayFull.Err()
	}
	l.offers[string(link)] = expiringOffer{Offer: o, expires: time.Now().Add(signal.LinkLife)}
	return nil
}

func (l *links) Redeem(_ context.Context, link []byte) (Offer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	o, ok := l.offers[string(link)]
	delete(l.offers, string(link))
	if !ok || time.Now().After(o.expires) {
		return Offer{}, signal.BadLinkCode.Err()
	}
	return o.Offer, nil
}
