package tunnel

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	// HeadStart is how long a provider is tried alone before the next is tried beside it.
	HeadStart = 1500 * time.Millisecond
	// MaxProviders bounds Config.Providers.
	MaxProviders = 8
	// graceTime is how long only the provider that dropped a tunnel is tried again.
	// Guests who play through the tunnel cannot learn of another provider's link.
	graceTime = 20 * time.Second
	// The pause between rounds of attempts grows with the time since a tunnel worked.
	shortestPause, longestPause = time.Second, time.Minute
)

// Config says what to forward, and through whom.
type Config struct {
	Providers []Provider // best first
	// Dir keeps this machine's key and the providers' host keys.
	Dir    string
	Target netip.AddrPort
	// Check returns nil if a request to url reaches Target's server.
	Check func(ctx context.Context, url string) error
}

// A Link is a URL that has been seen to work.
type Link struct {
	URL, Provider string
	// RoundTrip, if set, goes to the provider and back.
	RoundTrip func(context.Context) error
}

// Status is the state of the tunnel.
type Status struct {
	// Link is zero until a tunnel has opened, and again once every provider has failed.
	Link Link
	// Dropped says that Link's tunnel has ended, and is being opened again.
	Dropped bool
	// Trying names the provider that was started last.
	Trying string
	// Failures holds the latest error of each provider, or nil, in their order.
	Failures []error
	// Failed says that no provider gave a link in the last round.
	Failed bool
}

type supervisor struct {
	cfg    Config
	key    ssh.Signer
	report func(Status)

	mu     sync.Mutex
	status Status
}

// Keep holds a tunnel open until ctx ends, and reports each change.
func Keep(ctx context.Context, cfg Config, report func(Status)) {
	k := &supervisor{cfg: cfg, report: report, status: Status{Failures: make([]error, len(cfg.Providers))}}
	var all []int
	for i := range cfg.Providers {
		all = append(all, i)
	}
	var err error
	if k.key, err = loadKey(cfg.Dir); err != nil {
		k.change(func(s *Status) { s.Failures, s.Failed = []error{err}, true })
		return
	}
	last, lastWorked := -1, time.Now()
	for ctx.Err() == nil {
		began, candidates := time.Now(), all
		grace := last >= 0 && time.Since(lastWorked) < graceTime
		if grace {
			candidates = []int{last}
		}
		pause := shortestPause
		if winner := k.race(ctx, candidates); winner >= 0 {
			last, lastWorked = winner, time.Now()
		} else if !grace {
			k.change(func(s *Status) { s.Link, s.Dropped, s.Failed = Link{}, false, true })
			began, pause = time.Now(), min(max(time.Since(lastWorked)/5, 2*shortestPause), longestPause)
		}
		sleep(ctx, pause-time.Since(began))
	}
}

// race starts providers in turn, and keeps the first whose link works. It returns
// that one once its tunnel has ended, or -1 if none worked.
func (k *supervisor) race(ctx context.Context, candidates []int) (winner int) {
	winner = -1
	stops := map[int]context.CancelFunc{} // guarded by k.mu, like winner
	var attempts sync.WaitGroup
	for _, i := range candidates {
		p, ended := k.cfg.Providers[i], make(chan struct{})
		attempt, stop := context.WithCancel(ctx)
		defer stop()
		k.change(func(s *Status) {
			if stops[i] = stop; winner >= 0 {
				stop()
			} else {
				s.Trying = p.Name
			}
		})
		if attempt.Err() != nil {
			break
		}
		attempts.Go(func() {
			defer close(ended)
			err := serve(attempt, k.cfg, p, k.key, func(link Link) {
				k.change(func(s *Status) {
					if winner >= 0 && winner != i {
						return
					}
					winner, s.Link, s.Dropped, s.Failed, s.Failures[i] = i, link, false, false, nil
					for other, stop := range stops {
						if other != i {
							stop()
						}
					}
				})
			})
			if attempt.Err() == nil {
				k.change(func(s *Status) {
					s.Failures[i], s.Dropped = fmt.Errorf("%s: %w", p.Name, err), s.Dropped || winner == i
				})
			}
		})
		select {
		case <-ended:
		case <-time.After(HeadStart):
		}
	}
	attempts.Wait()
	return winner
}

// change edits the status and reports it.
func (k *supervisor) change(edit func(*Status)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	edit(&k.status)
	status := k.status
	status.Failures = slices.Clone(status.Failures)
	k.report(status)
}

// A Result is what Try found at one provider: a link that worked, or an error.
type Result struct {
	URL string
	Err error
}

// Try opens a tunnel at every provider, and closes each as soon as its link works.
func Try(ctx context.Context, cfg Config) []Result {
	results := make([]Result, len(cfg.Providers))
	key, keyErr := loadKey(cfg.Dir)
	var attempts sync.WaitGroup
	for i, p := range cfg.Providers {
		if results[i].Err = keyErr; keyErr != nil {
			continue
		}
		attempts.Go(func() {
			ctx, stop := context.WithCancel(ctx)
			defer stop()
			err := serve(ctx, cfg, p, key, func(link Link) { results[i] = Result{URL: link.URL}; stop() })
			if results[i].URL == "" {
				results[i].Err = err
			}
		})
	}
	attempts.Wait()
	return results
}
