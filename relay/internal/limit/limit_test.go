package limit

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"
)

func TestANetworkGetsItsBurstAndThenItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, flooder := NewByAddress(50, time.Second), netip.MustParseAddr("2001:db8::1")
		flood := func(next func() netip.Addr) (passed int) {
			for range 200 {
				if l.Allow(next()) {
					passed++
				}
			}
			return passed
		}
		oneHome := func() netip.Addr {
			flooder = flooder.Next()
			return flooder
		}
		if got := flood(oneHome); got != 50 {
			t.Errorf("%d passed at once", got)
		}
		time.Sleep(3 * time.Second)
		if got := flood(oneHome); got != 3 {
			t.Errorf("%d passed after 3 s", got)
		}
		other := netip.MustParseAddr("192.0.2.0")
		if got := flood(func() netip.Addr { other = other.Next(); return other }); got < 190 {
			t.Errorf("only %d of 200 other addresses passed", got)
		}
	})
}
