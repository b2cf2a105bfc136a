package netcode

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

// experiment is one run: a room, its machines, and a record of the host's world
// and of what each player saw.
type experiment struct {
	sim   *netsim.Sim
	link  netsim.Link
	rules game.Rules
	seed  uint32 // of the world, the same for every method
	// The first machine is the host's. Player i uses machines[i].
	machines []*netsim.Machine
	bots     bool
	alone    bool // only the last player has a seat

	truth      []hostTick // one for each tick from truth[0].tick
	recordings []recording
}

// client is one player's program, whatever its method.
type client interface {
	// draw fills in the next frame. It reports false until there is a world to show.
	draw(*picture) bool
	press(game.Input)
}

// picture is what a player sees.
type picture struct {
	world *game.World // for everything except the poses
	seat  game.Seat
	poses [players]peer.Pose
	// tick is the one being shown, or unknown for a method that cannot say.
	tick float64
}

const unknown = -1

// carState is a vehicle as it was drawn, or as it was.
type carState struct {
	peer.Pose
	life  uint8
	alive bool
}

func carStateOf(v *game.Vehicle, at peer.Pose) carState {
	return carState{at, v.Life, v.State == game.Driving}
}

func poseOf(b *game.Body) peer.Pose {
	x, y := b.Pos.Floats()
	return peer.Pose{X: x, Y: y, Angle: b.Angle.Radians()}
}

// hostTick is the host's world at one tick.
type hostTick struct {
	at     time.Duration
	tick   game.Tick
	cars   [players]carState
	inputs [players]game.Input
	hits   [][2]game.Seat
}

// frame is what one player saw, and the keys that they held from then on.
type frame struct {
	at   time.Duration
	tick float64
	cars [players]carState
	keys game.Input
}

type recording struct {
	seat   game.Seat
	frames []frame
}

func newExperiment(o Options, link netsim.Link, machines int, hitches time.Duration) *experiment {
	s := &experiment{sim: netsim.New(o.Seed), link: link, rules: game.DefaultRules(o.Mode), seed: uint32(o.Seed), bots: o.Bots}
	s.rules.Round = game.MaxRound
	for range machines {
		s.machines = append(s.machines, s.sim.Machine(hitches))
	}
	return s
}

// record notes the host's world after a step.
func (s *experiment) record(w *game.World) {
	m := hostTick{at: s.sim.Now(), tick: w.Tick}
	for i := range m.cars {
		v := &w.Vehicles[i]
		m.cars[i], m.inputs[i] = carStateOf(v, poseOf(&v.Body)), v.Input
	}
	for _, ev := range w.Events.All() {
		if ev.Kind == game.Hit {
			m.hits = append(m.hits, [2]game.Seat{ev.Seat, ev.Other})
		}
	}
	s.truth = append(s.truth, m)
}

// addDriver has drive play on a client. The display runs at not exactly 60 Hz, as real
// ones do, so that frames and ticks meet in every phase.
func (s *experiment) addDriver(i int, sc client, drive func(*picture) game.Input) {
	s.recordings = append(s.recordings, recording{})
	v := len(s.recordings) - 1
	period := tick + s.sim.Between(tick/400, tick/200)*time.Duration(1-i%2*2)
	var p picture
	s.machines[i].Every(period, func() {
		if !sc.draw(&p) {
			return
		}
		f := frame{at: s.sim.Now(), tick: p.tick, keys: drive(&p)}
		sc.press(f.keys)
		if f.at < warmUp {
			return
		}
		for c := range f.cars {
			f.cars[c] = carStateOf(&p.world.Vehicles[c], p.poses[c])
		}
		s.recordings[v].seat, s.recordings[v].frames = p.seat, append(s.recordings[v].frames, f)
	})
}

// play runs a round with a driver on each client.
func play(o Options, link netsim.Link, open func(*experiment) []client) *experiment {
	s := newExperiment(o, link, players, hitchEvery)
	for i, sc := range open(s) {
		s.addDriver(i, sc, newDriver(s))
	}
	s.sim.Run(warmUp + o.Length)
	return s
}

// trueAt is where a car was at a fractional tick.
func (s *experiment) trueAt(car int, tick float64) carState {
	whole, part := math.Modf(tick - float64(s.truth[0].tick))
	i := int(whole)
	if part < 0 || i < 0 || i+1 >= len(s.truth) {
		return carState{}
	}
	return between(s.truth[i].cars[car], s.truth[i+1].cars[car], part)
}

// tickAt is the host's clock at a true time, from the straight line through its first and last ticks.
func (s *experiment) tickAt(at time.Duration) float64 {
	first, last := &s.truth[0], &s.truth[len(s.truth)-1]
	return float64(first.tick) + float64(at-first.at)/float64(last.at-first.at)*float64(last.tick-first.tick)
}

func between(a, b carState, part float64) carState {
	return carState{lerp(a.Pose, b.Pose, part), a.life, sameLife(a, b)}
}

// sameLife reports whether a car is alive in both states, with no respawn between them.
func sameLife(a, b carState) bool { return a.alive && b.alive && a.life == b.life }

func lerp(a, b peer.Pose, part float64) peer.Pose {
	return peer.Pose{X: a.X + (b.X-a.X)*part, Y: a.Y + (b.Y-a.Y)*part, Angle: a.Angle + turn(a.Angle, b.Angle)*part}
}

func turn(from, to float64) float64 {
	d := to - from
	return d - 2*math.Pi*math.Round(d/(2*math.Pi))
}

func distance(a, b peer.Pose) float64 { return math.Sqrt((a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y)) }
