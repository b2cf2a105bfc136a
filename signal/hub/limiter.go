package hub

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/shunt/shunt/signal"
)

// Only wrong guesses count, and the burst covers a whole family's typing mistakes.
const (
	guessBurst = 20
	guessEvery = 3 * time.Second
	// Account changes write to disk, so each address gets only so many.
	changeBurst = 30
	changeEvery = 20 * time.Second
)

// addressKey is the unit of per-address limits: an IPv4 address, or the /64 that
// one IPv6 home has to itself.
type addressKey netip.Addr

func addressKeyOf(addr netip.Addr) addressKey {
	if addr = addr.Unmap().WithZone(""); addr.Is6() {
		addr = netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return addressKey(addr)
}

type activity uint8

const (
	connecting activity = iota
	guessingCode
	guessingPassword
	guessingHostKey
	guessingLink
	changingAccount
)

// limitKey names one rate limit. Passwords are limited for each room, so that
// guessing at one keeps nobody at that address out of another.
type limitKey struct {
	who  addressKey
	what activity
	room RoomID
}

type knownCode struct {
	who  addressKey
	code signal.Code
}

// limiter holds the limits on each address.
type limiter struct {
	perAddress int

	mu      sync.Mutex
	conns   map[addressKey]int
	rooms   map[addressKey]int
	buckets *simplelru.LRU[limitKey, *rate.Limiter]
	known   *simplelru.LRU[knownCode, struct{}]
}

func newLimiter(perAddress int) *limiter {
	return &limiter{
		perAddress: perAddress, conns: map[addressKey]int{}, rooms: map[addressKey]int{},
		buckets: newLRU[limitKey, *rate.Limiter](), known: newLRU[knownCode, struct{}](),
	}
}

// newLRU returns a table of bounded size, for entries that anyone on the network can add.
func newLRU[K comparable, V any]() *simplelru.LRU[K, V] {
	table, _ := simplelru.NewLRU[K, V](1<<16, nil) // only a size below 1 fails
	return table
}

func (l *limiter) bucket(a limitKey) *rate.Limiter {
	b, ok := l.buckets.Get(a)
	if !ok {
		switch a.what {
		case connecting:
			b = rate.NewLimiter(rate.Limit(max(l.perAddress/4, 10)), max(4*l.perAddress, 100))
		case changingAccount:
			b = rate.NewLimiter(rate.Every(changeEvery), changeBurst)
		default:
			b = rate.NewLimiter(rate.Every(guessEvery), guessBurst)
		}
		l.buckets.Add(a, b)
	}
	return b
}

func (l *limiter) connect(addr netip.Addr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	who := addressKeyOf(addr)
	if l.perAddress >= 0 && (l.conns[who] >= l.perAddress || !l.bucket(limitKey{who: who}).Allow()) {
		return false
	}
	l.conns[who]++
	return true
}

func (l *limiter) disconnect(addr netip.Addr) { l.release(l.conns, addr) }

// openRoom counts a room against its opener, as a room outlives its connections.
func (l *limiter) openRoom(addr netip.Addr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	who := addressKeyOf(addr)
	if reached(l.rooms[who], l.perAddress) {
		return false
	}
	l.rooms[who]++
	return true
}

func (l *limiter) closeRoom(addr netip.Addr) { l.release(l.rooms, addr) }

func (l *limiter) release(counts map[addressKey]int, addr netip.Addr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	who := addressKeyOf(addr)
	if counts[who]--; counts[who] <= 0 {
		delete(counts, who)
	}
}

// attempt reports whether addr may be told if a try was right, and counts the try if
// costly. Once the limit is reached, right guesses are refused like wrong ones.
func (l *limiter) attempt(addr netip.Addr, what activity, room RoomID, costly bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := limitKey{who: addressKeyOf(addr), what: what, room: room}
	if costly {
		return l.bucket(a).Allow()
	}
	b, ok := l.buckets.Get(a)
	return !ok || b.Tokens() >= 1
}

// learn notes that an address has a room's code. It can then always use that code,
// however much someone else at that address has been guessing.
func (l *limiter) learn(addr netip.Addr, code signal.Code) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.known.Add(knownCode{addressKeyOf(addr), code}, struct{}{})
}

func (l *limiter) knows(addr netip.Addr, code signal.Code) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, known := l.known.Get(knownCode{addressKeyOf(addr), code})
	return known
}

// mayTryCode reports, at no charge, whether a code is worth looking for.
func (l *limiter) mayTryCode(addr netip.Addr, code signal.Code) bool {
	return l.knows(addr, code) || l.attempt(addr, guessingCode, 0, false)
}

func (l *limiter) tryCode(addr netip.Addr, code signal.Code, exists bool) bool {
	if !l.knows(addr, code) && !l.attempt(addr, guessingCode, 0, !exists) {
		return false
	}
	if exists {
		l.learn(addr, code)
	}
	return true
}
