package session

import (
	"iter"
	"math"
	"math/rand/v2"
	"time"
)

// maxInFlight bounds a badLine, beyond which it drops the newest packet.
const maxInFlight = 1024

// A badLine is one direction between this player and the host, made worse on
// request. Its zero value passes everything on at once.
type badLine struct {
	delay   time.Duration
	loss    float64
	packets []delayed
}

type delayed struct {
	due  time.Duration
	data []byte
}

func (l *badLine) put(now time.Duration, data []byte) {
	if len(l.packets) < maxInFlight && rand.Float64() >= l.loss {
		l.packets = append(l.packets, delayed{now + l.delay, data})
	}
}

// due yields the packets that have arrived by now, and forgets them.
func (l *badLine) due(now time.Duration) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(l.packets) > 0 && l.packets[0].due <= now {
			data := l.packets[0].data
			l.packets = l.packets[1:]
			if !yield(data) {
				return
			}
		}
	}
}

func (l *badLine) next() time.Duration {
	if len(l.packets) == 0 {
		return math.MaxInt64
	}
	return l.packets[0].due
}
