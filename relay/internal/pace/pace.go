// Package pace keeps downloads from filling the queue of a home's uplink, in
// which the game's packets would then wait. It times round trips over that uplink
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
	// gain is the most that the estimated speed changes after one round trip.
	gain = 0.08
	// Speeds of all downloads together, in bytes a second.
	startSpeed, minSpeed, maxSpeed = 250_000, 60_000, 50_000_000
	// piece is the bytes sent at once. They take 3 ms at 10 Mbit/s.
	piece = 4 << 10
	// probeEvery is the least time between probes, and probeWithin the most that one may take.
	probeEvery, probeWithin = 50 * time.Millisecond, time.Second
)

// Uplink gives the way to time a round trip, or nil, and how long one takes on an idle uplink.
type Uplink func() (roundTrip func(context.Context) error, idle time.Duration)

// A Pacer shares one uplink among all downloads.
type Pacer struct {
	uplink  Uplink
	limiter *rate.Limiter
	waiting chan struct{} // only one download waits for the limiter, so that a new speed counts at once
	sent    atomic.Int64  // bytes since the last probe
	active  chan struct{} // holds a token once a download has written
	stop    context.CancelFunc
	running sync.WaitGroup
}

// New returns a pacer, which probes only while something is downloaded.
func New(uplink Uplink) *Pacer {
	ctx, stop := context.WithCancel(context.Background())
	p := &Pacer{uplink: uplink, limiter: rate.NewLimiter(startSpeed, 2*piece), waiting: make(chan struct{}, 1), active: make(chan struct{}, 1), stop: stop}
	p.running.Go(func() { p.run(ctx) })
	return p
}

// Close stops the probes.
func (p *Pacer) Close() {
	p.stop()
	p.running.Wait()
}

func (p *Pacer) run(ctx context.Context) {
	// speed is what the uplink is thought to carry with the target delay.
	speed, previous := float64(startSpeed), time.Duration(0)
	for {
		select {
		case <-p.active:
		case <-ctx.Done():
			return
		}
		roundTrip, idle := p.uplink()
		if roundTrip == nil {
			p.limiter.SetLimit(startSpeed)
			continue
		}
		p.sent.Store(0)
		began := time.Now()
		probe, cancel := context.WithTimeout(ctx, probeWithin)
		err := roundTrip(probe)
		cancel()
		delay := max(time.Since(began)-idle, 0)
		time.Sleep(probeEvery - time.Since(began))
		if err != nil {
			delay = probeWithin
		}
		// One slow round trip may be a lost packet, so a lasting change needs two.
		// The speed does not grow while the downloads cannot use it.
		headroom := max(float64(targetDelay-min(delay, previous))/float64(targetDelay), -1)
		if used := float64(p.sent.Load()) / time.Since(began).Seconds(); headroom < 0 || used > speed/2 && delay < targetDelay {
			speed = min(max(speed*(1+gain*headroom), minSpeed), maxSpeed)
		}
		// As with a window, the same bytes take longer when there is a queue. That
		// empties it, over a few probes so that the speed does not swing.
		span := 3 * max(idle, probeEvery)
		p.limiter.SetLimit(rate.Limit(speed * float64(span+targetDelay) / float64(span+delay)))
		previous = delay
	}
}

// Limit returns a writer that shares the limit with all others.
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
		w.pacer.waiting <- struct{}{}
		err = w.pacer.limiter.WaitN(w.ctx, n)
		if <-w.pacer.waiting; err != nil {
			break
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
