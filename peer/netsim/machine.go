package netsim

import "time"

// A cheap crystal is out by up to maxDrift. A hitch stops a whole machine, its
// networking included, for two to five frames.
const (
	maxDrift           = 200e-6
	minHitch, maxHitch = 33 * time.Millisecond, 83 * time.Millisecond
)

// Machine is a computer with a clock of its own.
type Machine struct {
	sim     *Sim
	skew    time.Duration
	rate    float64
	stalled bool
	backlog []func()
}

// Machine makes a computer whose clock drifts, and which hitches about once
// each hitchEvery, or never if that is 0.
func (s *Sim) Machine(hitchEvery time.Duration) *Machine {
	m := &Machine{sim: s, skew: s.Between(time.Second, time.Hour), rate: 1 + maxDrift*(2*s.Rand.Float64()-1)}
	if hitchEvery > 0 {
		var hitch func()
		hitch = func() {
			length := s.Between(minHitch, maxHitch)
			m.Stall(length)
			s.after(length+s.around(hitchEvery), hitch)
		}
		s.after(s.around(hitchEvery), hitch)
	}
	return m
}

// Now is the machine's own time.
func (m *Machine) Now() time.Duration { return m.skew + time.Duration(float64(m.sim.now)*m.rate) }

// Stall stops the machine for a while. What falls due meanwhile is done afterwards, in order.
func (m *Machine) Stall(d time.Duration) {
	m.stalled = true
	m.sim.after(d, func() {
		backlog := m.backlog
		m.stalled, m.backlog = false, nil
		for _, do := range backlog {
			do()
		}
	})
}

// do does something now, or as soon as the machine runs again.
func (m *Machine) do(do func()) {
	if m.stalled {
		m.backlog = append(m.backlog, do)
	} else {
		do()
	}
}

// At does something once the machine's own clock has passed a time.
func (m *Machine) At(local time.Duration, do func()) {
	m.sim.after(time.Duration(float64(local-m.Now())/m.rate)+time.Microsecond, func() { m.do(do) })
}

// Every does something at a steady rate by the machine's clock, skipping the turns that a hitch takes.
func (m *Machine) Every(period time.Duration, do func()) {
	next := m.Now() + m.sim.Between(0, period)
	var turn func()
	turn = func() {
		if m.Now()-next < time.Millisecond {
			do()
		}
		next += (m.Now()-next)/period*period + period
		m.At(next, turn)
	}
	m.At(next, turn)
}

// loop drives a core the way a session's goroutine does: Advance after each
// batch of calls, and again at Next.
type loop struct {
	*Machine
	advance func(now time.Duration) (next time.Duration)
	woken   bool
	armed   time.Duration
}

// wake has the core advanced once all that is due at this instant has been done.
func (l *loop) wake() {
	if !l.woken {
		l.woken = true
		l.sim.after(0, func() { l.do(l.run) })
	}
}

func (l *loop) run() {
	l.woken = false
	now := l.Now()
	next := min(l.advance(now), now+time.Second)
	if l.armed <= now || next < l.armed {
		l.armed = next
		l.At(next, func() {
			if l.armed == next {
				l.wake()
			}
		})
	}
}
