package session

import (
	"sync"
	"time"
)

// A clock is the time since a session began, less any pauses.
type clock struct {
	mu     sync.Mutex
	began  time.Time
	paused time.Time // zero while it runs
}

func (c *clock) now() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.paused.IsZero() {
		return c.paused.Sub(c.began)
	}
	return time.Since(c.began)
}

// until is how long to sleep for the clock to reach t.
func (c *clock) until(t time.Duration) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.paused.IsZero() {
		return time.Hour
	}
	return t - time.Since(c.began)
}

func (c *clock) pause(paused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch running := c.paused.IsZero(); {
	case paused && running:
		c.paused = time.Now()
	case !paused && !running:
		c.began, c.paused = c.began.Add(time.Since(c.paused)), time.Time{}
	}
}
