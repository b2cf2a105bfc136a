package link

import "time"

const (
	// answerWithin and openWithin limit how long an attempt waits for an answer, and for its channel to open.
	answerWithin = 3 * time.Second
	openWithin   = 8 * time.Second
	// headStart, plus two round trips, is how long a direct attempt runs alone. Most
	// that succeed have connected by then, and never cost the relay anything.
	headStart = 400 * time.Millisecond
	// The pause between attempts grows from firstPause to longestPause, so that
	// looking for a path that does not exist costs little.
	firstPause   = 2 * time.Second
	longestPause = 2 * time.Minute
	pauseGrowth  = 4
	// relayedPause is the shortest pause between direct attempts once TURN works, if no
	// direct one ever has. Each costs as much as eight seconds of an idle lobby.
	relayedPause = time.Minute
)

// A dialer makes a guest's repeated attempts to open one kind of channel.
//
// Direct and relayed channels are tried apart. In one ICE session pion stops all
// checks while it asks TURN about each address, and asks again every round about
// the private ones that TURN refuses; and the choice it then makes is final.
type dialer struct {
	relayed bool
	worked  bool          // an attempt has succeeded before
	next    time.Duration // no attempt starts before this
	pause   time.Duration

	attempt    *channel      // or nil
	answeredIn time.Duration // or 0
	// When the attempt was first and last probed, or 0.
	firstProbe, lastProbe time.Duration
}

func (d *dialer) begin(c *channel) {
	d.attempt, d.answeredIn, d.firstProbe, d.lastProbe = c, 0, 0, 0
}

// end forgets the attempt, and sets the time of the next one.
func (d *dialer) end(now time.Duration) {
	d.attempt = nil
	d.pause = min(max(d.pause*pauseGrowth, firstPause), longestPause)
	d.next = now + d.pause
}

// abandon ends an attempt that has failed or is no longer needed.
func (d *dialer) abandon(now time.Duration) {
	if d.attempt != nil {
		d.attempt.hangUp()
		d.end(now)
	}
}

// restart lets a new attempt begin at once.
func (d *dialer) restart(now time.Duration) {
	d.abandon(now)
	d.next, d.pause = 0, 0
}

// check probes the attempt once it is open, and abandons it if it takes too long.
func (d *dialer) check(now time.Duration) {
	if d.attempt == nil {
		return
	}
	switch age := now - d.attempt.created; {
	case d.attempt.broken.Load(), age > openWithin, age > answerWithin && d.answeredIn == 0:
		d.abandon(now)
	case d.attempt.open.Load() && (d.firstProbe == 0 || now-d.lastProbe >= probeEvery):
		if d.lastProbe = now; d.firstProbe == 0 {
			d.firstProbe = now
		}
		d.attempt.sendProbe(probe{})
	}
}

// worthWaitingFor reports whether the current attempt is likely to succeed soon.
func (d *dialer) worthWaitingFor(now time.Duration) bool {
	if d.attempt == nil {
		return false
	}
	age := now - d.attempt.created
	if d.answeredIn == 0 || d.attempt.connected.Load() {
		return age < answerWithin
	}
	return age < headStart+2*d.answeredIn
}
