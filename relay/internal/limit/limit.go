// Package limit has rate limiters that take no lock and use fixed memory. They
// suit the path of every packet, and source addresses that an attacker can forge.
package limit

import (
	"hash/maphash"
	"net/netip"
	"sync/atomic"
	"time"
)

// Network is the unit that per-address limits count: an IPv4 address, or the
// /64 from which one IPv6 home can draw any number of addresses.
func Network(ip netip.Addr) netip.Prefix {
	ip = ip.Unmap()
	network, _ := ip.Prefix(min(ip.BitLen(), 64)) // the length is always in range
	return network
}

// Bucket is a rate limiter that uses the generic cell rate algorithm. Each event costs some
// time, and the bucket stores when the costs so far will have passed. Its zero value is ready.
type Bucket struct{ busyUntil atomic.Int64 }

// Take allows an event that costs this much time, unless the total cost would then
// reach more than burst past now. now counts from any fixed moment.
func (b *Bucket) Take(now, cost, burst time.Duration) bool {
	for {
		old := b.busyUntil.Load()
		next := max(time.Duration(old), now) + cost
		if next > now+burst {
			return false
		}
		if b.busyUntil.CompareAndSwap(old, int64(next)) {
			return true
		}
	}
}

// maxPenalty bounds how long Charge can block a network.
const maxPenalty = 10 * time.Minute

// ByAddress limits each Network. Networks are spread over the buckets by a secret
// hash, and those in one bucket share a limit. A nil ByAddress allows everything.
type ByAddress struct {
	interval, burst time.Duration
	began           time.Time
	seed            maphash.Seed
	buckets         [4096]Bucket
}

// NewByAddress allows each network burst events at once, and then one in each interval.
func NewByAddress(burst int, interval time.Duration) *ByAddress {
	return &ByAddress{interval: interval, burst: time.Duration(burst) * interval, began: time.Now(), seed: maphash.MakeSeed()}
}

// Allow reports whether ip may do one more, and if so counts it.
func (l *ByAddress) Allow(ip netip.Addr) bool {
	return l == nil || l.bucket(ip).Take(time.Since(l.began), l.interval, l.burst)
}

// Charge counts n events that ip has already had, even if they exceed its burst.
func (l *ByAddress) Charge(ip netip.Addr, n int) {
	if l != nil {
		l.bucket(ip).Take(time.Since(l.began), time.Duration(n)*l.interval, l.burst+maxPenalty)
	}
}

func (l *ByAddress) bucket(ip netip.Addr) *Bucket {
	return &l.buckets[maphash.Comparable(l.seed, Network(ip).Addr().As16())%uint64(len(l.buckets))]
}
