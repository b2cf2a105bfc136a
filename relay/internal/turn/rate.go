package turn

import (
	"hash/maphash"
	"net/netip"
	"sync/atomic"
	"time"
)

const (
	// burst is how much unused allowance a bucket can hold.
	burst = 2 * time.Second
	// requestCost is the allowance that one request takes, so 500 a second. A
	// house of sixteen players who all join at once sends about 400.
	requestCost = 2 * time.Millisecond
	// packetOverhead is added to each packet's size in bytes, for its IP and UDP
	// headers, so that empty packets are not free.
	packetOverhead = 28
)

// bucket is a rate limiter in one word: the time at which all that it has let
// through will have been paid for. x/time/rate takes a lock and floating-point
// time on every packet.
type bucket struct{ paid atomic.Int64 }

func (b *bucket) take(now, cost time.Duration) bool {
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

// addressBuckets limits requests by source in fixed memory, because UDP sources
// can be forged without end. Networks that share a bucket share its allowance.
type addressBuckets struct {
	seed    maphash.Seed
	buckets [4096]bucket
}

func newAddressBuckets() *addressBuckets { return &addressBuckets{seed: maphash.MakeSeed()} }

func (t *addressBuckets) take(ip netip.Addr, now time.Duration) bool {
	i := maphash.Comparable(t.seed, Network(ip).Addr().As16()) % uint64(len(t.buckets))
	return t.buckets[i].take(now, requestCost)
}

// afford charges a payload to one direction of an allocation's bandwidth.
func (s *Server) afford(b *bucket, bytes int) bool {
	if s.suspended.Load() {
		s.counters.overRate.Add(1)
		return false
	}
	if s.cfg.Bandwidth == 0 {
		return true
	}
	cost := time.Duration(bytes+packetOverhead) * time.Second / time.Duration(s.cfg.Bandwidth)
	if !b.take(s.now(), cost) {
		s.counters.overRate.Add(1)
		return false
	}
	return true
}
