package turn

import (
	"time"

	"github.com/shunt/shunt/relay/internal/limit"
)

const (
	// burst is for how long a client can save up its unused rate.
	burst = 2 * time.Second
	// requestCost limits requests to 500 a second. A
	// house of sixteen players who all join at once sends about 400.
	requestCost = 2 * time.Millisecond
	// packetOverhead is added to each packet's size in bytes, for its IP and UDP
	// headers, so that empty packets are not free.
	packetOverhead = 28
)

// withinBandwidth counts a payload against one direction of an allocation, and reports whether it may pass.
func (s *Server) withinBandwidth(b *limit.Bucket, bytes int) bool {
	ok := !s.suspended.Load()
	if ok && s.cfg.Bandwidth != 0 {
		ok = b.Take(s.now(), time.Duration(bytes+packetOverhead)*time.Second/time.Duration(s.cfg.Bandwidth), burst)
	}
	if !ok {
		s.counters.overRate.Add(1)
	}
	return ok
}
