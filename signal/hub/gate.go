package hub

import (
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/shunt/shunt/signal"
)

// Only wrong guesses count, and the allowance covers a houseful of typing slips.
const (
	guessBurst = 20
	guessEvery = 3 * time.Second
	// Account changes write to disk, so each address gets only so many.
	changeBurst = 30
	changeEvery = 20 * time.Second
)

// household is the unit of per-address limits: an IPv4 address, or the /64 that
// one IPv6 home has to itself.
type household netip.Addr

func householdOf(addr netip.Addr) household {
	if addr = addr.Unmap().WithZone(""); addr.Is6() {
		addr = netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return household(addr)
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

// allowance names one rate limit. Passwords are limited for each room, so that
// guessing at one keeps nobody in the house out of another.
type allowance struct {
	who  household
	what activity
	room RoomID
}

type visited struct {
	who  household
	code signal.Code
}

// gate holds the limits on each address.
type gate struct {
	perAddress int

	mu      sync.Mutex
	conns   map[household]int
	rooms   map[household]int
	buckets recent[allowance, *rate.Limiter]
	known   recent[visited, struct{}]
}

func newGate(perAddress int) *gate {
	return &gate{perAddress: perAddress, conns: map[household]int{}, rooms: map[household]int{}}
}

func (g *gate) bucket(a allowance) *rate.Limiter {
	b, ok := g.buckets.get(a)
	if !ok {
		switch a.what {
		case connecting:
			b = rate.NewLimiter(rate.Limit(max(g.perAddress/4, 10)), max(4*g.perAddress, 100))
		case changingAccount:
			b = rate.NewLimiter(rate.Every(changeEvery), changeBurst)
		default:
			b = rate.NewLimiter(rate.Every(guessEvery), guessBurst)
		}
		g.buckets.put(a, b)
	}
	return b
}

func (g *gate) connect(addr netip.Addr) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	who := householdOf(addr)
	if g.perAddress >= 0 && (g.conns[who] >= g.perAddress || !g.bucket(allowance{who: who}).Allow()) {
		return false
	}
	g.conns[who]++
	return true
}

func (g *gate) disconnect(addr netip.Addr) { g.release(g.conns, addr) }

// openRoom counts a room against its opener, as a room outlives its connections.
func (g *gate) openRoom(addr netip.Addr) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	who := householdOf(addr)
	if reached(g.rooms[who], g.perAddress) {
		return false
	}
	g.rooms[who]++
	return true
}

func (g *gate) closeRoom(addr netip.Addr) { g.release(g.rooms, addr) }

func (g *gate) release(counts map[household]int, addr netip.Addr) {
	g.mu.Lock()
	defer g.mu.Unlock()
	who := householdOf(addr)
	if counts[who]--; counts[who] <= 0 {
		delete(counts, who)
	}
}

// attempt reports whether addr may hear the verdict on a try, and charges it if
// costly. Once the allowance is spent, right guesses are refused like wrong ones.
func (g *gate) attempt(addr netip.Addr, what activity, room RoomID, costly bool) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	a := allowance{who: householdOf(addr), what: what, room: room}
	if costly {
		return g.bucket(a).Allow()
	}
	b, ok := g.buckets.get(a)
	return !ok || b.Tokens() >= 1
}

// learn notes that a house has a room's code. It can then always use that code,
// however much someone else there has been guessing.
func (g *gate) learn(addr netip.Addr, code signal.Code) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.known.put(visited{householdOf(addr), code}, struct{}{})
}

func (g *gate) knows(addr netip.Addr, code signal.Code) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	_, known := g.known.get(visited{householdOf(addr), code})
	return known
}

// mayTryCode reports, at no charge, whether a code is worth looking for.
func (g *gate) mayTryCode(addr netip.Addr, code signal.Code) bool {
	return g.knows(addr, code) || g.attempt(addr, guessingCode, 0, false)
}

func (g *gate) tryCode(addr netip.Addr, code signal.Code, exists bool) bool {
	if !g.knows(addr, code) && !g.attempt(addr, guessingCode, 0, !exists) {
		return false
	}
	if exists {
		g.learn(addr, code)
	}
	return true
}
