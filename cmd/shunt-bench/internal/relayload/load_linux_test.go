package relayload

import (
	"net"
	"testing"
	"time"
)

func TestTheDriverCountsWhatArrivesAndNothingElse(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	r := &testbed{}
	defer r.close()
	listen := func() (*socket, *net.UDPAddr) {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IP{127, 0, 0, 1}})
		must(err)
		defer conn.Close()
		s, err := r.addSocket(conn, true)
		must(err)
		return s, conn.LocalAddr().(*net.UDPAddr)
	}
	dial := func(to *net.UDPAddr) *socket {
		conn, err := net.DialUDP("udp4", nil, to)
		must(err)
		defer conn.Close()
		s, err := r.addSocket(conn, true)
		must(err)
		return s
	}
	heard, heardAt := listen()
	_, elsewhere := listen()
	silent, _ := listen()
	flows := []flow{{dial(heardAt), heard}, {dial(elsewhere), silent}}
	for _, clumped := range []bool{false, true} {
		must(flows[0].from.send()) // left over from a warm-up
		sent, delays, err := drive(flows, clumped, 6*tick)
		must(err)
		if sent != 12 || len(delays) != 6 || quantile(delays, 0) <= 0 || quantile(delays, 1) > time.Minute {
			t.Errorf("of %d packets, these arrived: %v", sent, delays)
		}
	}
}

func TestRoundsGiveMediansOfCostsAndSumsOfPackets(t *testing.T) {
	got := summarise([]Cost{{9, 1, 5, 2, 10, 0}, {1, 3, 5, 2, 10, 4}, {2, 2, 6, 3, 10, 0}})
	if want := (Cost{CPU: 2, P99: 2, Memory: 5, Heap: 2, Sent: 30, Lost: 4}); got != want {
		t.Errorf("the summary is %+v", got)
	}
}
