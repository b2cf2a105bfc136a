//go:build !js

package cluster

import (
	"fmt"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/signal"
)

// BenchmarkRoom measures what a room of five costs the relays and NATS. Its
// players are spread evenly over the relays, trade the signals of one WebRTC
// negotiation, and then play directly, so that only pings and reports remain.
func BenchmarkRoom(b *testing.B) {
	const rooms, size, signals, watched = 200, 5, 10, 10 * time.Second
	programs := e2e.Programs(b)
	for _, count := range []int{1, 3} {
		b.Run(fmt.Sprint("relays=", count), func(b *testing.B) {
			servers, nats := startNATS(b, 1)
			nodes := startNodes(b, programs.Relay, nats, count)
			measure := func() (messages, bytes, memory float64) {
				v, err := servers[0].Varz(nil)
				must(b, err)
				for _, n := range nodes {
					memory += n.metric(b, "process_resident_memory_bytes")
				}
				return float64(v.InMsgs), float64(v.InBytes), memory
			}
			enter := func(c *signal.Client, err error) *signal.Client {
				must(b, err)
				b.Cleanup(c.Close)
				return c
			}
			player := func(n int) signal.Config {
				return signal.Config{Relay: nodes[n%count].url, Identity: signal.NewIdentity(), Name: "Player", Pinned: true}
			}
			idleMessages, _, idleMemory := measure()
			var hosts []*signal.Client
			for room := range rooms {
				host := enter(signal.Open(b.Context(), player(room), signal.Listing{Public: true, Name: "Friday night", Mode: "sumo"}))
				for seat := 1; seat < size; seat++ {
					guest := enter(signal.Join(b.Context(), player(room+seat), host.Room().Invite.Code))
					for len(host.Room().Members) <= seat {
						<-host.Ready()
					}
					for range signals {
						guest.Signal(host.Self(), make([]byte, 200))
						host.Signal(guest.Self(), make([]byte, 200))
					}
				}
				hosts = append(hosts, host)
			}
			setUp, setUpBytes, _ := measure()
			began := time.Now()
			for tick := uint32(0); b.Loop(); {
				for range watched / time.Second {
					for _, host := range hosts {
						if tick++; tick%2 == 0 { // one report for every two rooms, each second
							host.Report(signal.Report{Tick: tick, Traffic: &signal.Traffic{In: 1, Out: 1}})
						}
					}
					time.Sleep(time.Second)
				}
			}
			messages, bytes, memory := measure()
			roomSeconds := rooms * time.Since(began).Seconds()
			b.ReportMetric((setUp-idleMessages)/rooms, "msgs/opening")
			b.ReportMetric((messages-setUp)/roomSeconds, "msgs/room/s")
			b.ReportMetric((bytes-setUpBytes)/roomSeconds, "B/room/s")
			b.ReportMetric((memory-idleMemory)/rooms/1000, "kB/room")
		})
	}
}
