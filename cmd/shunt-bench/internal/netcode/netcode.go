// Package netcode measures how play feels over a bad link: the product's own
// cores against four classic methods, on the same physics, drivers and links, in
// virtual time. Every metric compares what players saw with the host's world.
package netcode

import (
	"runtime"
	"sync"
	"time"

	"github.com/shunt/shunt/game"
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

var far = namedLink{"far", netsim.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.02}}

// linksFor lists the links that a mode is measured on.
func linksFor(mode game.Mode) []namedLink {
	links := []namedLink{
		{"lan", netsim.Link{RTT: 2 * ms}},
		{"good", netsim.Link{RTT: 40 * ms, Jitter: 5 * ms, Loss: 0.005}},
		far,
		{"antipodes", netsim.Link{RTT: 300 * ms, Jitter: 30 * ms, Loss: 0.05, Burst: 50 * ms}},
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
	// Blend is the constant with which `dual` had the least error.
	Blend float64 `json:"-"`
}

// Play is rates for one driver, each second.
type Play struct{ SteerChanges, Hits, Speed float64 }

// Options says what to measure.
type Options struct {
	Mode   game.Mode
	Seed   uint64
	Length time.Duration // of play, for each method on each link
}

// A method sets up a room in an experiment, and gives each player's client.
type method struct {
	name  string
	blend float64
	open  func(*experiment) []client
}

// methods lists `dual` once for each constant that it is tried with.
func methods() []method {
	list := []method{
		{name: "snap", open: openBaseline(20, newSnap)},
		{name: "interpolate", open: openBaseline(20, newInterpolate)},
		{name: "smooth", open: openBaseline(20, newSmooth)},
	}
	for _, blend := range []float64{0.1, 0.2, 0.3, 0.4} {
		list = append(list, method{name: "dual", blend: blend, open: openBaseline(10, newDual(blend))})
	}
	return append(list, method{name: "shunt", open: openShunt})
}

// Run measures every method on every link, in that order within each link.
func Run(o Options) []Result {
	links, list := linksFor(o.Mode), methods()
	all := make([]Result, len(links)*len(list))
	offline := turnTime(o, netsim.Link{}, openShunt, 1)
	inParallel(len(all), func(i int) {
		l, m := links[i/len(list)], list[i%len(list)]
		r := measure(play(o, l.Link, m.open))
		r.Link, r.Method, r.Blend = l.Name, m.name, m.blend
		r.Response = float64(turnTime(o, l.Link, m.open, 2)-offline) / float64(ms)
		all[i] = r
	})
	var results []Result
	for _, r := range all {
		switch last := len(results) - 1; {
		case last < 0 || results[last].Method != r.Method:
			results = append(results, r)
		case r.OwnError+r.RemoteError < results[last].OwnError+results[last].RemoteError:
			results[last] = r
		}
	}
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
