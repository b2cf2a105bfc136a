package netsim

import "time"

// Link is what a line does to packets. Each direction suffers it separately.
type Link struct {
	RTT time.Duration
	// Jitter moves each packet's delay by up to this much either way, as in netem.
	// Packets overtake each other when it is wider than their gap.
	Jitter time.Duration
	// Loss is the share of packets lost.
	Loss float64
	// Burst, if set, gathers the loss into outages of this mean length.
	Burst time.Duration
	// Duplicate is the share of packets that arrive twice, and Reorder the share
	// held back for up to a round trip.
	Duplicate, Reorder float64
	// TCP makes the line a stream: a lost packet holds back all behind it for a
	// round trip or 200 ms, whichever is longer, and then they arrive in a burst.
	TCP bool
}

const minRetransmit = 200 * time.Millisecond

// Pipe is one direction of a line.
type Pipe struct {
	// Link may be changed at any time.
	Link Link
	// Cut drops everything, for as long as it is set.
	Cut bool
	// Packets and Bytes count what has been sent.
	Packets, Bytes int

	to *Machine
	// In a burst the line is down from outage[0] to outage[1].
	outage [2]time.Duration
	// arrival is that of the latest packet, which on TCP the next cannot beat.
	arrival time.Duration
}

// Pipe makes a line to the machine.
func (m *Machine) Pipe(link Link) *Pipe { return &Pipe{Link: link, to: m} }

// Send carries a packet of some size. arrive is called, on the far machine, for each copy that gets there.
func (p *Pipe) Send(size int, arrive func()) {
	p.Packets++
	p.Bytes += size
	s, l := p.to.sim, p.Link
	lost := p.lost()
	if p.Cut || lost && !l.TCP {
		return
	}
	copies := 1
	if s.Rand.Float64() < l.Duplicate {
		copies++
	}
	for range copies {
		delay := l.RTT/2 + s.Between(-l.Jitter, l.Jitter)
		if s.Rand.Float64() < l.Reorder {
			delay += s.Between(0, l.RTT)
		}
		if l.TCP {
			if lost {
				delay += max(l.RTT, minRetransmit)
			}
			p.arrival = max(p.arrival, s.now+delay)
			delay = p.arrival - s.now
		}
		s.after(delay, func() { p.to.do(arrive) })
	}
}

func (p *Pipe) lost() bool {
	s, l := p.to.sim, p.Link
	if l.Burst == 0 || l.Loss == 0 {
		return s.Rand.Float64() < l.Loss
	}
	for p.outage[1] <= s.now {
		start := p.outage[1] + s.around(time.Duration(float64(l.Burst)*(1-l.Loss)/l.Loss))
		p.outage = [2]time.Duration{start, start + s.around(l.Burst)}
	}
	return p.outage[0] <= s.now
}
