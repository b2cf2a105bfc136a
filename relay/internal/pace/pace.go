// Package pace keeps downloads from filling the queue of a home's uplink, in
// which the game's packets would then wait. It times round trips over that line
// while a download runs, and allows as many bytes in flight as keep the extra
// delay near a target. This is the idea of LEDBAT, RFC 6817.
package pace

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	// targetDelay is the queue that downloads may cause. It is above the jitter of Wi-Fi.
	targetDelay = 30 * time.Millisecond
	// gain is how much the window grows after a round trip that met no queue.
	gain = 0.15
	// Speeds of all downloads together, in bytes a second.
	startSpeed, minSpeed, maxSpeed = 400_000, 60_000, 50_000_000
	// piece is the bytes sent at once. They take 6 ms at 10 Mbit/s.
	piece = 8 << 10
	// probeEvery is the least time between probes, and probeWithin the most that one may take.
	probeEvery, probeWithin = 50 * time.Millisecond, time.Second
)

// Line gives the way to time a round trip, or nil, and how long one takes on an idle line.
type Line func() (roundTrip func(context.Context) error, idle time.Duration)

// A Pacer shares one line among all downloads.
type Pacer struct {
	line    Line
	limiter *rate.Limiter
	sent    atomic.Int64  // bytes since the last probe
	active  chan struct{} // holds a token once a download has written
	stop    context.CancelFunc
	running sync.WaitGroup
}

// New returns a pacer, which probes only while something is downloaded.
func New(line Line) *Pacer {
	ctx, stop := context.WithCancel(context.Background())
	p := &Pacer{line: line, limiter: rate.NewLimiter(startSpeed, 2*piece), active: make(chan struct{}, 1), stop: stop}
	p.running.Go(func() { p.run(ctx) })
	return p
}

// Close stops the probes.
func (p *Pacer) Close() {
	p.stop()
	p.running.Wait()
}

func (p *Pacer) run(ctx context.Context) {
	var previous time.Duration
	for {
		select {
		case <-p.active:
		case <-ctx.Done():
			return
		}
		roundTrip, idle := p.line()
		if roundTrip == nil {
			p.limiter.SetLimit(startSpeed)
			continue
		}
		p.sent.Store(0)
		began := time.Now()
		probe, cancel := context.WithTimeout(ctx, probeWithin)
		err := roundTrip(probe)
		cancel()
		took := time.Since(began)
		time.Sleep(probeEvery - took)
		if err != nil {
			took = probeWithin
		}
		// One slow round trip may be a lost packet, so a queue must show in two.
		speed := float64(p.limiter.Limit())
		used := float64(p.sent.Load()) > speed*time.Since(began).Seconds()/2
		p.limiter.SetLimit(rate.Limit(nextSpeed(speed, max(min(took, previous), idle), max(took, idle), idle, used)))
		previous = took
	}
}

// nextSpeed moves towards the target delay. It grows only when the downloads use it.
func nextSpeed(speed float64, certain, latest, idle time.Duration, used bool) float64 {
	switch {
	case certain-idle > targetDelay:
		// The same window, spread over a longer round trip, empties the queue.
		speed *= max(0.5, float64(idle+targetDelay)/float64(certain)*(1-gain/2))
	case used && latest-idle < targetDelay:
		speed *= 1 + gain*float64(targetDelay-(latest-idle))/float64(targetDelay)
	}
	return min(max(speed, minSpeed), maxSpeed)
}

// Limit returns a writer that takes its turn with all others.
func (p *Pacer) Limit(ctx context.Context, w http.ResponseWriter) http.ResponseWriter {
	return &writer{ResponseWriter: w, ctx: ctx, pacer: p}
}

type writer struct {
	http.ResponseWriter
	ctx   context.Context
	pacer *Pacer
}

func (w *writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *writer) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		n := min(len(data)-written, piece)
		if err := w.pacer.limiter.WaitN(w.ctx, n); err != nil {
			return written, err
		}
		select {
		case w.pacer.active <- struct{}{}:
		default:
		}
		n, err = w.ResponseWriter.Write(data[written : written+n])
		w.pacer.sent.Add(int64(n))
		written += n
	}
	return written, err
}
