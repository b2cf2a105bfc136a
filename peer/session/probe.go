package session

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/shunt/shunt/peer/link"
)

// A probe is a datagram that the other end echoes. Like linkDatagram, its first byte is no
// kind of packet in package wire. Four random bytes follow, so that no echo can be sent early.
const (
	probeDatagram = 0xfe
	echoDatagram  = 0xfd
	probeSize     = 5

	probeEvery = 50 * time.Millisecond
	// A line is measured by its last enoughProbes, and not by fewer than fewestEchoes.
	enoughProbes = 30
	fewestEchoes = 5
	// An echo that is lateAfter behind the median has been sent twice, and counts as lost.
	lateAfter = 150 * time.Millisecond
	// lossCost is the round trip that each percent of probes lost is worth.
	lossCost = 5 * time.Millisecond
)

// A reading is a measured line.
type reading struct {
	rtt         time.Duration
	lossPercent uint8 // there and back
}

func (r reading) cost() time.Duration { return r.rtt + time.Duration(r.lossPercent)*lossCost }

// A lineMeter measures one link, on the latest path that it has taken.
type lineMeter struct {
	path   link.Path
	probes []sentProbe
	due    time.Duration
}

type sentProbe struct {
	token   uint32
	at, rtt time.Duration
	echoed  bool
}

func newProbe(token uint32) []byte {
	return binary.BigEndian.AppendUint32([]byte{probeDatagram}, token)
}

// takeProbe echoes a probe or notes an echo, and reports whether the datagram was either.
func (r *remote) takeProbe(now time.Duration, datagram []byte) bool {
	switch {
	case len(datagram) != probeSize:
		return false
	case datagram[0] == probeDatagram:
		if r.admitted {
			r.link.Send(append([]byte{echoDatagram}, datagram[1:]...))
		}
	case datagram[0] == echoDatagram:
		r.meter.echoed(now, binary.BigEndian.Uint32(datagram[1:]))
	default:
		return false
	}
	return true
}

// probe sends a probe, if one is due.
func (r *remote) probe(now, every time.Duration) {
	m := &r.meter
	if now < m.due {
		return
	}
	if path := r.link.Path(); path != m.path {
		m.path, m.probes = path, nil
	}
	token := rand.Uint32()
	m.probes, m.due = append(m.probes, sentProbe{token: token, at: now}), now+every
	r.link.Send(newProbe(token))
}

func (m *lineMeter) echoed(now time.Duration, token uint32) {
	if i := slices.IndexFunc(m.probes, func(p sentProbe) bool { return p.token == token && !p.echoed }); i >= 0 {
		m.probes[i].rtt, m.probes[i].echoed = now-m.probes[i].at, true
	}
}

// decided leaves out the probes that may still be on their way.
func (m *lineMeter) decided() []sentProbe {
	end := len(m.probes)
	for end > 0 && !m.probes[end-1].echoed {
		end--
	}
	return m.probes[max(end-enoughProbes, 0):end]
}

// done reports whether waiting would tell no more.
func (m *lineMeter) done() bool { return m.path == link.Direct && len(m.decided()) == enoughProbes }

func (m *lineMeter) reading() (r reading, ok bool) {
	probes := m.decided()
	var rtts []time.Duration
	for _, p := range probes {
		if p.echoed {
			rtts = append(rtts, p.rtt)
		}
	}
	if len(rtts) < fewestEchoes {
		return r, false
	}
	r.rtt = median(rtts)
	inTime := len(slices.DeleteFunc(rtts, func(rtt time.Duration) bool { return rtt > r.rtt+lateAfter }))
	r.lossPercent = uint8(100 * (len(probes) - inTime) / len(probes))
	return r, true
}

// median sorts its argument, which must not be empty.
func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}
