//go:build !js

package statspages

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
	"github.com/shunt/shunt/signal/signaltest"
)

// busyRelay makes the events of 2,000 rooms at once, each of five out of 50,000
// players: in turn it opens, fills, plays four rounds and closes.
type busyRelay struct {
	rng   *rand.Rand
	at    time.Time
	rooms [2000]struct {
		id     hub.RoomID
		step   int
		people [5]hub.Person
	}
}

func (b *busyRelay) next() hub.Event {
	const opening, perRound, playing = 6, 60, 4 * 60
	b.at = b.at.Add(200 * time.Millisecond)
	r := &b.rooms[b.rng.IntN(len(b.rooms))]
	step := r.step
	r.step++
	if step == 0 {
		r.id = hub.FirstRoomID(b.at) + hub.RoomID(b.rng.Uint32()>>8)
		for i := range r.people {
			n := b.rng.Uint64N(50_000) + 1
			r.people[i] = hub.Person{Name: fmt.Sprint("Player ", n), Seat: uint8(i)}
			binary.BigEndian.PutUint64(r.people[i].Key[:], n*0x9e3779b97f4a7c15)
		}
	}
	e := hub.Event{At: b.at, Room: r.id, Epoch: 1, Tick: uint32(step), Who: r.people[step%5], Visit: uint64(step % 5)}
	switch played := step - opening; {
	case step == 0:
		e.Kind = hub.RoomOpened
	case played < 0:
		e.Kind = hub.PlayerJoined
	case played == playing+5:
		e.Kind, r.step = hub.RoomClosed, 0
	case played >= playing:
		e.Kind, e.Path = hub.PlayerLeft, "direct"
	case played%perRound == perRound-1:
		e.Kind, e.Mode = hub.RoundEnded, "sumo"
		for i, p := range r.people {
			e.Results = append(e.Results, hub.Result{Person: p, Points: b.rng.Int32N(10), Won: i == 0})
		}
	case played%2 == 0:
		e.Kind, e.In, e.Out = hub.TrafficMoved, 80_000, 120_000
	default:
		e.Kind, e.By = hub.KnockedOut, new(r.people[b.rng.IntN(5)])
	}
	return e
}

// BenchmarkStatistics fills one database in stages, and times both the filling
// and the page, uncached. The last stage takes minutes.
func BenchmarkStatistics(b *testing.B) {
	path := filepath.Join(b.TempDir(), "stats.db")
	store, names := stats.Open(stats.Config{Path: path}), accounts.Open(accounts.Config{})
	defer store.Close()
	defer names.Close()
	relay, stored := &busyRelay{rng: rand.New(rand.NewPCG(1, 1)), at: time.Now().Add(-24 * 24 * time.Hour)}, 0
	for _, millions := range []int{1, 10} {
		b.Run(fmt.Sprint(millions, "M"), func(b *testing.B) {
			began, before := time.Now(), stored
			for ; stored < millions*1e6; stored++ {
				for stored%1000 == 0 && store.Health().Queued > 50_000 {
					time.Sleep(5 * time.Millisecond)
				}
				store.Record(relay.next())
			}
			for store.Health().Queued > 0 {
				time.Sleep(5 * time.Millisecond)
			}
			rate := float64(stored-before) / time.Since(began).Seconds()
			pages := newPages(Config{Site: page.NewSite(), Rooms: func() []hub.RoomInfo { return nil }, Stats: store, Accounts: names, NameEveryone: never})
			for b.Loop() {
				w := httptest.NewRecorder()
				pages.report.until = time.Time{}
				pages.statsPage(w, httptest.NewRequest(http.MethodGet, "/stats?range=month", nil))
				if w.Code != http.StatusOK || pages.report.value.Totals.Rounds == 0 || store.Health().Dropped > 0 {
					b.Fatalf("status %d, %+v", w.Code, store.Health())
				}
			}
			b.ReportMetric(rate, "events/s")
			if file, err := os.Stat(path); err == nil {
				b.ReportMetric(float64(file.Size())/float64(stored), "B/event")
			}
		})
	}
}

// BenchmarkRoomList times /api/rooms on a real hub: with its cache, and at its
// worst, when the cache has just expired.
func BenchmarkRoomList(b *testing.B) {
	h, names := hub.New(hub.Config{Limits: hub.Limits{PerAddress: -1}}), accounts.Open(accounts.Config{})
	defer h.Close()
	defer names.Close()
	pages, id := newPages(Config{Site: page.NewSite(), Rooms: h.Rooms, Accounts: names}), signal.NewIdentity()
	for _, rooms := range []int{1000, 10_000} {
		for n := h.Counts().Rooms; n < rooms; n++ {
			line := signaltest.NewLine(0, func(c signal.Conn) { h.Serve(c, hub.Origin{}) })
			c, err := signal.Open(context.Background(), signal.Config{Relay: "relay.test", Identity: id, Dial: line.Dial},
				signal.Listing{Public: true, Name: fmt.Sprint("Room ", n), Mode: "sumo", Players: n % 16})
			if err != nil {
				b.Fatal(err)
			}
			defer c.Close()
		}
		for _, expired := range []bool{false, true} {
			b.Run(fmt.Sprintf("rooms=%d/expired=%v", rooms, expired), func(b *testing.B) {
				for b.Loop() {
					if expired {
						pages.live.until = time.Time{}
					}
					pages.roomsJSON(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/api/rooms", nil))
				}
			})
		}
	}
}
