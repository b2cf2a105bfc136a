package pace

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// An uplink sends at a fixed speed, from a queue with no limit.
type uplink struct {
	httptest.ResponseRecorder
	speed float64 // bytes a second

	mu      sync.Mutex
	emptyAt time.Time
	sent    int
	longest time.Duration
}

func (u *uplink) queue() time.Duration {
	u.mu.Lock()
	defer u.mu.Unlock()
	return max(time.Until(u.emptyAt), 0)
}

func (u *uplink) Write(data []byte) (int, error) {
	wait := u.queue() + time.Duration(float64(len(data))/u.speed*float64(time.Second))
	u.mu.Lock()
	defer u.mu.Unlock()
	u.emptyAt, u.sent, u.longest = time.Now().Add(wait), u.sent+len(data), max(u.longest, wait)
	return len(data), nil
}

func TestDownloadsUseTheLineAndLeaveItsQueueShort(t *testing.T) {
	for _, megabits := range []float64{2, 10, 30} {
		for _, idle := range []time.Duration{5 * time.Millisecond, 50 * time.Millisecond, 200 * time.Millisecond} {
			t.Run(fmt.Sprint(megabits, "Mbit/", idle), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					const duration = 40 * time.Second
					uplink := &uplink{speed: megabits * 1e6 / 8}
					p := New(func() (func(context.Context) error, time.Duration) {
						return func(context.Context) error { time.Sleep(idle + uplink.queue()); return nil }, idle
					})
					defer p.Close()
					ctx, cancel := context.WithTimeout(t.Context(), duration)
					defer cancel()
					var downloads sync.WaitGroup
					for range 10 {
						downloads.Go(func() {
							for w, err := p.Limit(ctx, uplink), error(nil); err == nil; {
								_, err = w.Write(make([]byte, 32<<10))
							}
						})
					}
					downloads.Wait()
					used := float64(uplink.sent) / uplink.speed / duration.Seconds()
					t.Logf("used %.0f%%, longest queue %v", 100*used, uplink.longest)
					if used < 0.8 || uplink.longest > 100*time.Millisecond+idle/2 {
						t.Fail()
					}
				})
			})
		}
	}
}
