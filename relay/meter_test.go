//go:build !js

package relay

import (
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/signal"
)

func TestTheCapOutlivesARestartAndEndsWithTheMonth(t *testing.T) {
	data := store.Dir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		var sent atomic.Uint64
		var capped atomic.Bool
		restart := func() *meter {
			sent.Store(0)
			capped.Store(false)
			m := &meter{limit: 1000, data: data, log: slog.New(slog.DiscardHandler), sent: sent.Load, apply: capped.Store}
			must(t, m.start())
			return m
		}
		expect := func(after time.Duration, want bool) {
			t.Helper()
			time.Sleep(after)
			if synctest.Wait(); capped.Load() != want {
				t.Fatalf("at %v, capped is %v", time.Now().UTC(), !want)
			}
		}
		time.Sleep(31*24*time.Hour - time.Minute) // the bubble's clock starts on the first of January
		m := restart()
		sent.Add(600)
		expect(meterEvery, false)
		must(t, m.close())

		m = restart()
		sent.Add(400)
		expect(meterEvery, true)
		must(t, m.close())

		m = restart()
		expect(0, true)
		expect(time.Minute, false)
		must(t, m.close())
	})
}

func TestRelayedTrafficUsesUpTheCap(t *testing.T) {
	t.Parallel()
	s := start(t, Config{MonthlyTraffic: 50_000})
	ice := open(t, player(s, "Ada"), signal.Listing{}).Room().ICE
	a, b := allocate(t, ice, "udp", nil), allocate(t, ice, "udp", nil)
	exchange(t, a, b)
	eventually(t, "TURN drops packets", func() bool {
		_, err := a.WriteTo(make([]byte, 1000), b.LocalAddr())
		must(t, err)
		return s.meter.capped.Load() && s.turn.Stats().OverRate > 0
	})
	c, err := signal.Open(t.Context(), player(s, "Bo"), signal.Listing{})
	refused(t, signal.RelayFull, c, err)
	if _, body := get(t, s.URL()+"/client/status"); !strings.Contains(body, "used up its traffic") {
		t.Errorf("the page is told %s", body)
	}
}
