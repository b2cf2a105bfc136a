package session

import (
	"math"
	"math/rand/v2"
	"time"
)

// maxDelayed bounds a lagSimulator, beyond which it drops the newest packet.
const maxDelayed = 2048

// A lagSimulator delays and drops packets, for Launcher.Lag and Loss. A nil one holds none.
type lagSimulator struct {
	delay time.Duration // each way
	loss  float64
	now   *time.Duration
	queue []delayedPacket
}

type delayedPacket struct {
	due     time.Duration
	data    []byte
	deliver func([]byte)
}

// wrap returns deliver, made slow and lossy.
func (s *lagSimulator) wrap(deliver func([]byte)) func([]byte) {
	return func(data []byte) {
		if len(s.queue) < maxDelayed && rand.Float64() >= s.loss {
			s.queue = append(s.queue, delayedPacket{*s.now + s.delay, data, deliver})
		}
	}
}

func (s *lagSimulator) deliverDue() {
	for s != nil && s.next() <= *s.now {
		p := s.queue[0]
		s.queue = s.queue[1:]
		p.deliver(p.data)
	}
}

func (s *lagSimulator) next() time.Duration {
	if s == nil || len(s.queue) == 0 {
		return math.MaxInt64
	}
	return s.queue[0].due
}
