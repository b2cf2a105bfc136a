package netsim

import (
	"slices"
	"testing"
	"time"
)

// arrivals sends 1,000 packets, one every 10 ms, and returns their numbers as they arrive.
func arrivals(seed uint64, link Link) (numbers []int) {
	sim := New(seed)
	pipe := sim.Machine(0).Pipe(link)
	for n := range 1000 {
		pipe.Send(1, func() { numbers = append(numbers, n) })
		sim.Run(10 * time.Millisecond)
	}
	sim.Run(time.Minute)
	return numbers
}

func TestASeedFixesWhatALineLosesAndReorders(t *testing.T) {
	link := Link{RTT: 100 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2}
	got := arrivals(1, link)
	if !slices.Equal(got, arrivals(1, link)) || slices.Equal(got, arrivals(2, link)) {
		t.Error("the run does not follow its seed")
	}
	if len(got) < 750 || len(got) > 850 || slices.IsSorted(got) {
		t.Errorf("%d of 1,000 arrived; in order: %v", len(got), slices.IsSorted(got))
	}
	link.TCP = true
	if got := arrivals(1, link); len(got) != 1000 || !slices.IsSorted(got) {
		t.Errorf("over TCP %d arrived; in order: %v", len(got), slices.IsSorted(got))
	}
}
