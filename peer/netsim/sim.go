// Package netsim is a seeded network in virtual time. It runs the real host and
// peer cores far faster than real time, for tests and the netcode benchmark,
// and the same seed always gives the same run.
package netsim

import (
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// Sim is virtual time, and all that is waiting to happen in it.
type Sim struct {
	// Rand is the only source of chance.
	Rand *rand.Rand
	now  time.Duration
	// queue has the next event last. It is short, so a sorted slice beats a heap.
	queue []event
}

type event struct {
	at time.Duration
	do func()
}

// New starts virtual time at zero.
func New(seed uint64) *Sim { return &Sim{Rand: rand.New(rand.NewPCG(seed, 0x5e52b372))} }

// Now is the true time, which no machine knows.
func (s *Sim) Now() time.Duration { return s.now }

// after does something later. Things due at the same time happen in the order asked.
func (s *Sim) after(d time.Duration, do func()) {
	at := s.now + max(d, 0)
	i := sort.Search(len(s.queue), func(i int) bool { return s.queue[i].at <= at })
	s.queue = slices.Insert(s.queue, i, event{at, do})
}

// Run lets time pass.
func (s *Sim) Run(d time.Duration) { s.RunUntil(d, func() bool { return false }) }

// RunUntil lets time pass until done, or for limit at most, and reports whether it was done.
func (s *Sim) RunUntil(limit time.Duration, done func() bool) bool {
	end := s.now + limit
	for !done() {
		last := len(s.queue) - 1
		if last < 0 || s.queue[last].at > end {
			s.now = end
			return false
		}
		next := s.queue[last]
		s.queue[last], s.queue = event{}, s.queue[:last]
		s.now = next.at
		next.do()
	}
	return true
}

// Between is a random duration from lo up to hi.
func (s *Sim) Between(lo, hi time.Duration) time.Duration {
	return lo + time.Duration(s.Rand.Float64()*float64(hi-lo))
}

// around is a random wait with the given mean, as between unrelated events.
func (s *Sim) around(mean time.Duration) time.Duration {
	return time.Duration(s.Rand.ExpFloat64() * float64(mean))
}
