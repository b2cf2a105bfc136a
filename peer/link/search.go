package link

import "time"

const (
	// answerWithin and openWithin bound one trial.
	answerWithin = 3 * time.Second
	openWithin   = 8 * time.Second
	// headStart, plus two round trips, is how long a direct trial runs alone. Most
	// that succeed have connected by then, and never cost the relay anything.
	headStart = 400 * time.Millisecond
	// The pause between trials grows from firstPause to longestPause, so that
	// looking for a path that does not exist costs little.
	firstPause   = 2 * time.Second
	longestPause = 2 * time.Minute
	pauseGrowth  = 4
	// unlikelyPause is the least between direct trials once TURN works, if no
	// direct one ever has. Each costs as much as eight seconds of an idle lobby.
	unlikelyPause = time.Minute
)

// A search is a guest's repeated trials of one kind of channel.
//
// Direct and relayed channels are tried apart. In one ICE session pion stops all
// checks while it asks TURN about each address, and asks again every round about
// the private ones that TURN refuses; and the choice it then makes is final.
type search struct {
	relayed bool
	worked  bool          // some trial has
	next    time.Duration // no trial starts before this
	pause   time.Duration

	trial      *channel      // or nil
	answeredIn time.Duration // or 0
	// When the trial was first and last probed, or 0.
	firstProbe, lastProbe time.Duration
}

func (s *search) begin(c *channel) {
	s.trial, s.answeredIn, s.firstProbe, s.lastProbe = c, 0, 0, 0
}

// end lets go of the trial, and puts off the next.
func (s *search) end(now time.Duration) {
	s.trial = nil
	s.pause = min(max(s.pause*pauseGrowth, firstPause), longestPause)
	s.next = now + s.pause
}

// abandon ends a trial that has failed or is no longer needed.
func (s *search) abandon(now time.Duration) {
	if s.trial != nil {
		s.trial.hangUp()
		s.end(now)
	}
}

// restart lets a new trial begin at once.
func (s *search) restart(now time.Duration) {
	s.abandon(now)
	s.next, s.pause = 0, 0
}

// watch probes the trial once it is open, and abandons it if it takes too long.
func (s *search) watch(now time.Duration) {
	if s.trial == nil {
		return
	}
	switch age := now - s.trial.born; {
	case s.trial.broken.Load(), age > openWithin, age > answerWithin && s.answeredIn == 0:
		s.abandon(now)
	case s.trial.open.Load() && (s.firstProbe == 0 || now-s.lastProbe >= probeEvery):
		if s.lastProbe = now; s.firstProbe == 0 {
			s.firstProbe = now
		}
		s.trial.sendProbe(probe{})
	}
}

// promising reports whether a trial is under way that is worth waiting for.
func (s *search) promising(now time.Duration) bool {
	if s.trial == nil {
		return false
	}
	age := now - s.trial.born
	if s.answeredIn == 0 || s.trial.connected.Load() {
		return age < answerWithin
	}
	return age < headStart+2*s.answeredIn
}
