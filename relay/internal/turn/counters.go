package turn

import "sync/atomic"

// Stats is what the server has done since it started.
type Stats struct {
	// Allocations is the number alive now.
	Allocations int
	// Packets and Bytes count relayed payloads, each once.
	Packets, Bytes uint64
	// SentUDP counts the bytes of all datagrams sent, with their IP headers.
	SentUDP uint64
	// Refused counts allocations turned down by a limit.
	Refused uint64
	// The rest count dropped packets, by cause.
	Forbidden, OverRate, QueueFull, Malformed uint64
}

type counters struct {
	packets, bytes, sentUDP, refused          atomic.Uint64
	forbidden, overRate, queueFull, malformed atomic.Uint64
}

func (c *counters) relayed(bytes int) {
	c.packets.Add(1)
	c.bytes.Add(uint64(bytes))
}

func (c *counters) sent(datagram []byte) { c.sentUDP.Add(uint64(len(datagram) + packetOverhead)) }

// Stats reads the counters.
func (s *Server) Stats() Stats {
	s.mu.RLock()
	defer s.mu.RUnlock()
	c := &s.counters
	return Stats{
		Allocations: len(s.udp.allocations) + len(s.streams.allocations),
		Packets:     c.packets.Load(),
		Bytes:       c.bytes.Load(),
		SentUDP:     c.sentUDP.Load(),
		Refused:     c.refused.Load(),
		Forbidden:   c.forbidden.Load(),
		OverRate:    c.overRate.Load(),
		QueueFull:   c.queueFull.Load(),
		Malformed:   c.malformed.Load(),
	}
}
