package netcode

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/netsim"
)

// turnTime is the mean time from pressing a steering key to having seen one's
// own vehicle turn 45 degrees. The driver is alone, since a hit would turn it too,
// and is the last of the given number of machines: with 1, that is offline play.
func turnTime(o Options, link netsim.Link, open func(*experiment) []client, machines int) time.Duration {
	s := newExperiment(o, link, machines, hitchEvery)
	s.alone = true
	script := carScript
	if o.Mode != game.Sumo {
		script = shipScript
	}
	s.addDriver(machines-1, open(s)[machines-1], func(*picture) game.Input { return script(s.sim.Now()) })
	s.sim.Run(warmUp + 3*o.Length) // one turn takes seconds, so many are needed to average out hitches

	var sum time.Duration
	var n int
	v := s.recordings[0]
	for i := 1; i < len(v.frames); i++ {
		if v.frames[i].keys.Steer() == 0 || v.frames[i-1].keys.Steer() != 0 {
			continue
		}
		if took, ok := timeToTurn(v.frames[i:], v.seat); ok {
			sum, n = sum+took, n+1
		}
	}
	return sum / time.Duration(max(n, 1))
}

// carScript accelerates, turns at speed, and stops: a small circuit that stays on the platform.
func carScript(at time.Duration) game.Input {
	switch at %= 2003 * ms; {
	case at < 300*ms:
		return game.Throttle
	case at < 1100*ms:
		return game.Throttle.WithSteer(game.MaxSteer)
	case at < 1400*ms:
		return game.Brake
	}
	return 0
}

// shipScript turns for long enough to reverse its course, and then lets the turning stop.
func shipScript(at time.Duration) game.Input {
	if at%(6007*ms) < 3500*ms {
		return game.Input(0).WithSteer(game.MaxSteer)
	}
	return 0
}

func timeToTurn(frames []frame, seat game.Seat) (time.Duration, bool) {
	start, turned := frames[0].cars[seat], 0.0
	for i := 1; i < len(frames) && sameLife(start, frames[i].cars[seat]); i++ {
		step := turn(frames[i-1].cars[seat].Angle, frames[i].cars[seat].Angle)
		if turned += step; turned >= math.Pi/4 {
			over := time.Duration((turned - math.Pi/4) / step * float64(frames[i].at-frames[i-1].at))
			return frames[i].at - over - frames[0].at, true
		}
	}
	return 0, false
}
