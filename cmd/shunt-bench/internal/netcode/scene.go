package netcode

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

// scene is one run: a room, its machines, and a record of all that was true and
// all that was drawn.
type scene struct {
	sim   *netsim.Sim
	link  netsim.Link
	rules game.Rules
	seed  uint32 // of the world, the same for every method
	// machines has the host's first. Player i sits at machines[i].
	machines []*netsim.Machine
	alone    bool // only the last player has a seat

	truth   []moment // one for each tick from truth[0].tick
	viewers []viewer
}

// screen is one player's client, whatever its method.
type screen interface {
	// draw fills in the next frame. It reports false until there is a world to show.
	draw(*picture) bool
	press(game.Input)
}

// picture is what a player sees.
type picture struct {
	world *game.World // for all but the poses
	seat  game.Seat
	poses [players]peer.Pose
	// tick is the one being shown, or unknown for a method that cannot say.
	tick float64
}

const unknown = -1

// sighting is a vehicle as it was drawn, or as it was.
type sighting struct {
	peer.Pose
	life  uint8
	alive bool
}

func sight(v *game.Vehicle, at peer.Pose) sighting {
	return sighting{at, v.Life, v.State == game.Driving}
}

func poseOf(b *game.Body) peer.Pose {
	x, y := b.Pos.Floats()
	return peer.Pose{X: x, Y: y, Angle: b.Angle.Radians()}
}

// moment is the host's world at one tick.
type moment struct {
	at     time.Duration
	tick   game.Tick
	cars   [players]sighting
	inputs [players]game.Input
	hits   [][2]game.Seat
}

// frame is what one player saw, and the keys that they held from then on.
type frame struct {
	at   time.Duration
	tick float64
	cars [players]sighting
	keys game.Input
}

type viewer struct {
	seat   game.Seat
	frames []frame
}

func newScene(o Options, link netsim.Link, machines int, hitches time.Duration) *scene {
	s := &scene{sim: netsim.New(o.Seed), link: link, rules: game.DefaultRules(o.Mode), seed: uint32(o.Seed)}
	s.rules.Round = game.MaxRound
	for range machines {
		s.machines = append(s.machines, s.sim.Machine(hitches))
	}
	return s
}

// record notes the host's world after a step.
func (s *scene) record(w *game.World) {
	m := moment{at: s.sim.Now(), tick: w.Tick}
	for i := range m.cars {
		v := &w.Vehicles[i]
		m.cars[i], m.inputs[i] = sight(v, poseOf(&v.Body)), v.Input
	}
	for _, ev := range w.Events.All() {
		if ev.Kind == game.Hit {
			m.hits = append(m.hits, [2]game.Seat{ev.Seat, ev.Other})
		}
	}
	s.truth = append(s.truth, m)
}

// watch puts a driver at a screen. The display runs a little off 60 Hz, as real
// ones do, so that frames and ticks meet in every phase.
func (s *scene) watch(i int, sc screen, drive func(*picture) game.Input) {
	s.viewers = append(s.viewers, viewer{})
	v := len(s.viewers) - 1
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
			f.cars[c] = sight(&p.world.Vehicles[c], p.poses[c])
		}
		s.viewers[v].seat, s.viewers[v].frames = p.seat, append(s.viewers[v].frames, f)
	})
}

// play runs a round with a driver at each screen.
func play(o Options, link netsim.Link, open func(*scene) []screen) *scene {
	s := newScene(o, link, players, hitchEvery)
	for i, sc := range open(s) {
		s.watch(i, sc, newDriver(s))
	}
	s.sim.Run(warmUp + o.Length)
	return s
}

// trueAt is where a car was at a fractional tick.
func (s *scene) trueAt(car int, tick float64) sighting {
	whole, part := math.Modf(tick - float64(s.truth[0].tick))
	i := int(whole)
	if part < 0 || i < 0 || i+1 >= len(s.truth) {
		return sighting{}
	}
	return between(s.truth[i].cars[car], s.truth[i+1].cars[car], part)
}

// tickAt is the host's clock at a true time, fitted through its first and last ticks.
func (s *scene) tickAt(at time.Duration) float64 {
	first, last := &s.truth[0], &s.truth[len(s.truth)-1]
	return float64(first.tick) + float64(at-first.at)/float64(last.at-first.at)*float64(last.tick-first.tick)
}

func between(a, b sighting, part float64) sighting {
	return sighting{lerp(a.Pose, b.Pose, part), a.life, sameLife(a, b)}
}

// sameLife leaves out dead cars and respawns, and nothing else.
func sameLife(a, b sighting) bool { return a.alive && b.alive && a.life == b.life }

func lerp(a, b peer.Pose, part float64) peer.Pose {
	return peer.Pose{X: a.X + (b.X-a.X)*part, Y: a.Y + (b.Y-a.Y)*part, Angle: a.Angle + turn(a.Angle, b.Angle)*part}
}

func turn(from, to float64) float64 {
	d := to - from
	return d - 2*math.Pi*math.Round(d/(2*math.Pi))
}

func distance(a, b peer.Pose) float64 { return math.Sqrt((a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y)) }
