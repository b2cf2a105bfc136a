// Package netcode measures how play feels over a bad link: the product's own
// cores against seven other methods, on the same physics, drivers and links, in
// virtual time. Every metric compares what players saw with the host's world.
package netcode

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

const (
	ms   = time.Millisecond
	tick = time.Second / time.Duration(game.Second)

	// players is the hosting player and seven guests. Only the guests are measured.
	players = 8
	// warmUp covers joining and the countdown.
	warmUp = 6 * time.Second
	// hitchEvery is the mean time between one machine's short freezes.
	hitchEvery = 10 * time.Second
)

type namedLink struct {
	Name string
	netsim.Link
}

var (
	far       = namedLink{"far", netsim.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.02}}
	antipodes = namedLink{"antipodes", netsim.Link{RTT: 300 * ms, Jitter: 30 * ms, Loss: 0.05, Burst: 50 * ms}}
)

// linksFor lists the links that a mode is measured on.
func linksFor(mode game.Mode) []namedLink {
	links := []namedLink{
		{"lan", netsim.Link{RTT: 2 * ms}},
		{"good", netsim.Link{RTT: 40 * ms, Jitter: 5 * ms, Loss: 0.005}},
		far,
		antipodes,
	}
	if mode != game.Sumo {
		links = append(links, namedLink{"tcp", netsim.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.02, TCP: true}})
	}
	return links
}

// Result is one method on one link.
type Result struct {
	Link        string  `json:"link"`
	Method      string  `json:"method"`
	Response    float64 `json:"response_ms"`
	ActionError float64 `json:"action_error_m"`
	OwnError    float64 `json:"own_error_m"`
	RemoteError float64 `json:"remote_error_m"`
	Roughness   float64 `json:"roughness"`
	HitsRight   float64 `json:"hits_right"`

	// Play shows whether the drivers played about as people do.
	Play Play `json:"-"`
	// Tuning is the constant that suited a baseline best on this link.
	Tuning string `json:"tuning,omitempty"`
}

// Play is rates for one driver, each second.
type Play struct{ SteerChanges, Hits, Speed float64 }

// Options says what to measure.
type Options struct {
	Mode   game.Mode
	Seed   uint64
	Bots   bool          // the game's bots drive cars, in place of the model of a person
	Length time.Duration // of play, for each method on each link
}

// A method sets up a room in an experiment, and gives each player's client.
type method struct {
	name   string
	tuning string
	open   func(*experiment) []client
	// drawsAtOnce is set if it shows each step as soon as it is made, not between two ticks.
	drawsAtOnce bool
}

// methods lists each one once for each tuning that it is tried with.
func methods() []method { return slices.Concat(classicMethods(), predictingMethods(), shuntMethods()) }

// classicMethods do not predict the player's own car ahead of the host.
func classicMethods() []method {
	list := []method{
		{name: "snap", open: openBaseline(20, newSnap), drawsAtOnce: true},
		{name: "interpolate", open: openBaseline(20, newInterpolate)},
		{name: "smooth", open: openBaseline(20, newSmooth), drawsAtOnce: true},
	}
	for _, blend := range []float64{0.1, 0.2, 0.3, 0.4} {
		list = append(list, method{name: "dual", tuning: fmt.Sprint(blend), open: openBaseline(10, newDual(blend)), drawsAtOnce: true})
	}
	return list
}

func predictingMethods() (list []method) {
	for _, buffer := range []time.Duration{2 * tick, 6 * tick} {
		list = append(list, method{name: "predict-own", tuning: buffer.Round(ms).String(), open: openPredicting(tuning{buffer: buffer, smoothing: 0.4})})
	}
	for _, rate := range []float64{0.15, 0.25, 0.4, 0.6} {
		list = append(list, method{name: "predict-all", tuning: fmt.Sprint(rate), open: openPredicting(tuning{smoothing: rate})})
	}
	for _, delay := range []game.Tick{1, 2, 3, 5} {
		list = append(list, method{name: "rollback", tuning: fmt.Sprint(delay, " ticks"), open: openPredicting(tuning{delay: delay})})
	}
	return list
}

func shuntMethods() []method {
	return []method{
		{name: "shunt-quick", open: openShunt(peer.Quick)},
		{name: "shunt", open: openShunt(peer.Automatic)},
		{name: "shunt-smooth", open: openShunt(peer.Smooth)},
	}
}

// cost chooses among a method's tunings. For dual it is the error that its
// constant governs. For the others it is the product of the three figures on
// which Shunt is compared with them. One hit in 200 is added, so that a perfect
// score does not hide the other two.
func (r Result) cost() float64 {
	if r.Method == "dual" {
		return r.OwnError + r.RemoteError
	}
	return r.ActionError * r.Roughness * (1.005 - r.HitsRight)
}

// Run measures every method on every link, in that order within each link.
func Run(o Options) []Result { return run(o, linksFor(o.Mode), methods()) }

func run(o Options, links []namedLink, list []method) []Result {
	all := make([]Result, len(links)*len(list))
	inParallel(len(all), func(i int) {
		l, m := links[i/len(list)], list[i%len(list)]
		all[i] = measure(play(o, l.Link, m.open))
		all[i].Link, all[i].Method, all[i].Tuning = l.Name, m.name, m.tuning
	})
	var best []int
	for i, r := range all {
		switch last := len(best) - 1; {
		case last < 0 || all[best[last]].Method != r.Method:
			best = append(best, i)
		case r.cost() < all[best[last]].cost():
			best[last] = i
		}
	}
	// Drawing between ticks costs 23 ms, offline too. Each method is timed against
	// offline play that is drawn in its own way, so that this counts for none.
	offline := map[bool]time.Duration{
		false: turnTime(o, netsim.Link{}, openShunt(peer.Automatic), 1),
		true:  turnTime(o, netsim.Link{}, openBaseline(10, newDual(0.1)), 1),
	}
	results := make([]Result, len(best))
	inParallel(len(best), func(n int) {
		l, m := links[best[n]/len(list)], list[best[n]%len(list)]
		results[n] = all[best[n]]
		results[n].Response = float64(turnTime(o, l.Link, m.open, 2)-offline[m.drawsAtOnce]) / float64(ms)
	})
	return results
}

// inParallel runs n jobs on all processors, the last first, since those are the longest.
func inParallel(n int, job func(i int)) {
	jobs := make(chan int, n)
	for i := range n {
		jobs <- n - 1 - i
	}
	close(jobs)
	var wg sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			for i := range jobs {
				job(i)
			}
		})
	}
	wg.Wait()
}
