package netcode

import (
	"math"
	"sort"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer"
)

// hitTolerance is the largest error, in metres, with which a collision counts as drawn correctly.
const hitTolerance = 0.5

type mean struct{ sum, n float64 }

func (m *mean) add(x float64) { m.sum, m.n = m.sum+x, m.n+1 }

func (m mean) value() float64 { return m.sum / max(m.n, 1) }

// measure computes every metric but response, over all guests.
func measure(s *experiment) Result {
	var action, own, remote, drawnAccel, trueAccel, hits mean
	for _, v := range s.recordings[1:] {
		ownTick, remoteTick := s.shownTick(v, true), s.shownTick(v, false)
		s.addError(&own, v, true, ownTick, 1)
		s.addError(&remote, v, false, remoteTick, 1)
		s.addActionError(&action, v)
		s.addAccelerations(&drawnAccel, &trueAccel, v)
		s.addHits(&hits, v, remoteTick)
	}
	return Result{
		ActionError: action.value(), OwnError: own.value(), RemoteError: remote.value(),
		Roughness: math.Sqrt(drawnAccel.value() / trueAccel.value()), HitsRight: hits.value(), Play: s.playRates(),
	}
}

// shownTick gives the tick that a frame shows. Where a method cannot say, it is
// the host's clock minus the lag that fits best, found separately for own and remote cars.
func (s *experiment) shownTick(v recording, own bool) func(*frame) float64 {
	if v.frames[0].tick != unknown {
		return func(f *frame) float64 { return f.tick }
	}
	lagged := func(lag float64) func(*frame) float64 {
		return func(f *frame) float64 { return s.tickAt(f.at) - lag }
	}
	errorAt := func(lag float64) float64 {
		var m mean
		s.addError(&m, v, own, lagged(lag), 7)
		return m.value()
	}
	lo, hi := -15.0, 45.0
	for hi-lo > 0.05 {
		if a, b := lo+(hi-lo)/3, hi-(hi-lo)/3; errorAt(a) < errorAt(b) {
			hi = b
		} else {
			lo = a
		}
	}
	return lagged((lo + hi) / 2)
}

func (s *experiment) addError(m *mean, v recording, own bool, shown func(*frame) float64, stride int) {
	for i := 0; i < len(v.frames); i += stride {
		s.addDistances(m, &v.frames[i], v.seat, own, shown(&v.frames[i]))
	}
}

func (s *experiment) addDistances(m *mean, f *frame, seat game.Seat, own bool, tick float64) {
	for car, drawn := range f.cars {
		if own != (car == int(seat)) {
			continue
		}
		if truth := s.trueAt(car, tick); sameLife(drawn, truth) {
			m.add(distance(drawn.Pose, truth.Pose))
		}
	}
}

// addActionError follows each key press to the tick in which the host really
// applied it, and compares the remote cars as they were drawn at the press with
// where they were as that tick began.
func (s *experiment) addActionError(m *mean, v recording) {
	next := 1 // presses take effect in order
	for i := 1; i < len(v.frames); i++ {
		f := &v.frames[i]
		if f.keys == v.frames[i-1].keys {
			continue
		}
		for next < len(s.truth) && s.truth[next].at < f.at {
			next++
		}
		// Look past two other changes at most: further on, it would be a later press of the same keys.
		for t, others := next, 0; t < len(s.truth) && others <= 2 && s.truth[t].at < f.at+time.Second; t++ {
			in := s.truth[t].inputs[v.seat]
			if in == s.truth[t-1].inputs[v.seat] {
				continue
			}
			if others++; in == f.keys {
				s.addDistances(m, f, v.seat, false, float64(s.truth[t-1].tick))
				next = t + 1
				break
			}
		}
	}
}

// addAccelerations samples the truth at the same instants as the frames, and
// between ticks in the same way, so that a perfect picture scores exactly 1.
func (s *experiment) addAccelerations(drawn, truth *mean, v recording) {
	for i := 2; i < len(v.frames); i++ {
		f := v.frames[i-2 : i+1]
		times := [3]time.Duration{f[0].at, f[1].at, f[2].at}
		for car := range players {
			if car == int(v.seat) {
				continue
			}
			addAcceleration(drawn, times, f[0].cars[car], f[1].cars[car], f[2].cars[car])
			addAcceleration(truth, times, s.trueAt(car, s.tickAt(times[0])), s.trueAt(car, s.tickAt(times[1])), s.trueAt(car, s.tickAt(times[2])))
		}
	}
}

func addAcceleration(m *mean, at [3]time.Duration, a, b, c carState) {
	if !sameLife(a, b) || !sameLife(b, c) {
		return
	}
	first, second := (at[1] - at[0]).Seconds(), (at[2] - at[1]).Seconds()
	x := ((c.X-b.X)/second - (b.X-a.X)/first) * 2 / (first + second)
	y := ((c.Y-b.Y)/second - (b.Y-a.Y)/first) * 2 / (first + second)
	m.add(x*x + y*y)
}

// addHits looks at the first frame to show each of the player's real collisions.
func (s *experiment) addHits(m *mean, v recording, shown func(*frame) float64) {
	for t := range s.truth {
		truth := &s.truth[t]
		for _, hit := range truth.hits {
			if hit[0] != v.seat && hit[1] != v.seat {
				continue
			}
			i := sort.Search(len(v.frames), func(i int) bool { return shown(&v.frames[i]) >= float64(truth.tick) })
			if i == 0 || i == len(v.frames) {
				continue // outside the run
			}
			f := &v.frames[i]
			a, b := f.cars[hit[0]], f.cars[hit[1]]
			trueA, trueB := s.trueAt(int(hit[0]), shown(f)), s.trueAt(int(hit[1]), shown(f))
			if !sameLife(a, trueA) || !sameLife(b, trueB) {
				continue
			}
			right := 0.0
			if distance(peer.Pose{X: a.X - b.X, Y: a.Y - b.Y}, peer.Pose{X: trueA.X - trueB.X, Y: trueA.Y - trueB.Y}) <= hitTolerance {
				right = 1
			}
			m.add(right)
		}
	}
}

func (s *experiment) playRates() Play {
	var steers, hits, speed mean
	for t := int(game.Ticks(warmUp)); t < len(s.truth); t++ {
		now, before := &s.truth[t], &s.truth[t-1]
		hits.add(2 * float64(len(now.hits)) / players)
		for car := range players {
			if !sameLife(now.cars[car], before.cars[car]) {
				continue
			}
			speed.add(distance(now.cars[car].Pose, before.cars[car].Pose))
			changed := 0.0
			if now.inputs[car].Steer() != before.inputs[car].Steer() {
				changed = 1
			}
			steers.add(changed)
		}
	}
	const perSecond = float64(game.Second)
	return Play{steers.value() * perSecond, hits.value() * perSecond, speed.value() * perSecond}
}
