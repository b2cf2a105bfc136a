//go:build !js

package accounts

import (
	"maps"
	"sync"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	maxOffers = 10_000
	linkSize  = 16  // bytes
	maxSealed = 128 // bytes
)

// offer is an account's secret, encrypted under a code that the relay never sees.
type offer struct {
	owner   signal.Key
	sealed  []byte
	expires time.Time
}

// links holds the offers, one for each key, in memory alone.
type links struct {
	mu     sync.Mutex
	offers map[string]offer
}

// withdraw drops key's offer, and any that have expired.
func (l *links) withdraw(key signal.Key) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(l.offers, func(_ string, o offer) bool { return o.owner == key || now.After(o.expires) })
}

func (l *links) offer(key signal.Key, link, sealed []byte) error {
	if len(link) != linkSize || len(sealed) == 0 || len(sealed) > maxSealed {
		return signal.BadRequest.Err()
	}
	l.withdraw(key)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.offers) >= maxOffers {
		return signal.RelayFull.Err()
	}
	l.offers[string(link)] = offer{owner: key, sealed: sealed, expires: time.Now().Add(signal.LinkLife)}
	return nil
}

func (l *links) redeem(link []byte) (offer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	o, ok := l.offers[string(link)]
	delete(l.offers, string(link))
	if !ok || time.Now().After(o.expires) {
		return offer{}, signal.BadLinkCode.Err()
	}
	return o, nil
}
