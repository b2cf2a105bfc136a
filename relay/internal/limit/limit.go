// Package limit bounds rates in fixed memory and without locks, for paths that
// every packet takes and for sources that can be forged without end.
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

// Bucket is a rate limiter in one word: the time at which all that it has let
// through will have been paid for. Its zero value is full.
type Bucket struct{ paid atomic.Int64 }

// Take lets through something that costs this much time, unless that would put
// the bucket more than burst in debt. now counts from any fixed moment.
func (b *Bucket) Take(now, cost, burst time.Duration) bool {
	for {
		paid := b.paid.Load()
		next := max(time.Duration(paid), now) + cost
		if next > now+burst {
			return false
		}
		if b.paid.CompareAndSwap(paid, int64(next)) {
			return true
		}
	}
}

// maxDebt bounds how long Charge can shut a network out.
const maxDebt = 10 * time.Minute

// ByAddress limits each Network. The few that share a bucket, by a hash that
// nobody can predict, share its allowance. A nil ByAddress allows everything.
type ByAddress struct {
	every, burst time.Duration
	began        time.Time
	seed         maphash.Seed
	buckets      [4096]Bucket
}

// NewByAddress allows each network burst at once, and then one every so often.
func NewByAddress(burst int, every time.Duration) *ByAddress {
	return &ByAddress{every: every, burst: time.Duration(burst) * every, began: time.Now(), seed: maphash.MakeSeed()}
}

// Allow reports whether ip may do one more, and if so counts it.
func (l *ByAddress) Allow(ip netip.Addr) bool {
	return l == nil || l.bucket(ip).Take(time.Since(l.began), l.every, l.burst)
}

// Charge counts n more that ip has already had, which may leave it in debt beyond its burst.
func (l *ByAddress) Charge(ip netip.Addr, n int) {
	if l != nil {
		l.bucket(ip).Take(time.Since(l.began), time.Duration(n)*l.every, l.burst+maxDebt)
	}
}

func (l *ByAddress) bucket(ip netip.Addr) *Bucket {
	return &l.buckets[maphash.Comparable(l.seed, Network(ip).Addr().As16())%uint64(len(l.buckets))]
}
