package wire

import "time"

// Rate is a limit on something that a host or a peer does: one each Every on
// average, and up to Burst at once.
type Rate struct {
	Every time.Duration
	Burst int
}

// ChatRate is how fast a member may chat and emote. A peer refuses more, so
// that the player keeps the text; a host drops what is well beyond it.
func ChatRate() Rate { return Rate{Every: time.Second, Burst: 5} }

// Budget is what has been spent of a Rate. Its zero value is full. Unlike
// x/time/rate it has no lock or clock, which the cores may not hold.
type Budget struct {
	spentUntil time.Duration
}

// Ready is the earliest time at which n can be spent.
func (b *Budget) Ready(r Rate, n int) time.Duration {
	return b.spentUntil - r.Every*time.Duration(r.Burst-n)
}

// Spend takes n, even into debt.
func (b *Budget) Spend(r Rate, now time.Duration, n int) {
	b.spentUntil = max(b.spentUntil, now) + r.Every*time.Duration(n)
}

// Take spends n if there is that much.
func (b *Budget) Take(r Rate, now time.Duration, n int) bool {
	if now < b.Ready(r, n) {
		return false
	}
	b.Spend(r, now, n)
	return true
}
