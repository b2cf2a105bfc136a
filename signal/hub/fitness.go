package hub

import (
	"time"

	"github.com/shunt/shunt/signal"
)

// The cost of each weakness of a successor, as time added to each guest's round trip.
const (
	// A lost input waits for its repeat, and then has to be corrected on every screen.
	lossCost = 10 * time.Millisecond // for each percent
	// A tab is soon closed or throttled, and a phone also sleeps and changes network.
	tabCost   = 100 * time.Millisecond
	phoneCost = 250 * time.Millisecond
)

// natCost stands for the guests who would have to go by way of the relay.
func natCost(nat signal.NAT) time.Duration {
	switch nat {
	case signal.NATOpen:
		return 0
	case signal.NATCone:
		return 25 * time.Millisecond
	case signal.NATStrict:
		return 60 * time.Millisecond
	case signal.NATBlocked:
		return 90 * time.Millisecond
	default:
		return 40 * time.Millisecond
	}
}

// cost is what a member's connection and device would add to the others' round trips, if it hosted.
func (a pollAnswer) cost() time.Duration {
	// The answer may have waited for a retransmission, so the member's reported round trip counts, down to half of that time.
	cost := min(a.took, max(a.member.rtt, a.took/2)) + time.Duration(a.LossPercent)*lossCost + natCost(a.NAT)
	switch {
	case a.member.Device == signal.Phone:
		cost += phoneCost
	case a.member.Device == signal.Tab || a.Browser:
		cost += tabCost
	}
	return cost
}
