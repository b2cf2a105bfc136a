package relayload

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/pion/turn/v4"

	"github.com/shunt/shunt/peer/doctor/turnclient"
)

// warmUp is traffic that is not counted.
const warmUp = 500 * time.Millisecond

// CompareTURN runs a load on a fresh relay and a fresh coturn in turn, for each of
// a number of rounds. Which goes first alternates.
func CompareTURN(program string, load Load, rounds int, each time.Duration) (Comparison, error) {
	starts := [2]func() (*server, error){func() (*server, error) { return startShunt(program) }, startCoturn}
	var costs [2][]Cost
	for i := range 2 * rounds {
		which := (i + i/2) % 2
		s, err := starts[which]()
		if err != nil {
			return Comparison{}, err
		}
		cost, err := measure(s, load, each)
		s.stop()
		if err != nil {
			return Comparison{}, fmt.Errorf("%s: %w", s.cmd.Path, err)
		}
		costs[which] = append(costs[which], cost)
	}
	return Comparison{Load: load, Shunt: summarise(costs[0]), Coturn: summarise(costs[1])}, nil
}

func measure(s *server, load Load, duration time.Duration) (Cost, error) {
	r := &testbed{server: s}
	defer r.close()
	for i := 0; i < load.Allocations; i += 2 {
		if err := r.addPair(load.Outside); err != nil {
			return Cost{}, err
		}
	}
	if _, _, err := drive(r.flows, load.Clumped, warmUp); err != nil {
		return Cost{}, err
	}
	before, err := s.cpu()
	if err != nil {
		return Cost{}, err
	}
	sent, delays, err := drive(r.flows, load.Clumped, duration)
	if err != nil {
		return Cost{}, err
	}
	if len(delays) == 0 {
		return Cost{}, errors.New("no packet arrived")
	}
	after, cpuErr := s.cpu()
	status, err := s.status()
	return Cost{
		CPU:    micros(after-before) / float64(len(delays)),
		P99:    micros(quantile(delays, 0.99)),
		Memory: megabytes(status.VmRSS),
		Heap:   megabytes(status.RssAnon),
		Sent:   sent,
		Lost:   sent - len(delays),
	}, errors.Join(cpuErr, err)
}

// testbed holds the sockets of one run.
type testbed struct {
	server  *server
	sockets []*socket
	flows   []flow
}

func (r *testbed) close() {
	for _, s := range r.sockets {
		s.close()
	}
}

// addPair makes two allocations and their two flows.
func (r *testbed) addPair(outside bool) error {
	var (
		clients [2]*turnclient.Client
		relayed [2]netip.AddrPort
		ends    [2][2]*socket // each allocation's client, and its peer
	)
	for i := range 2 {
		conn, err := net.Dial("udp4", r.server.addr)
		if err != nil {
			return err
		}
		defer conn.Close()
		clients[i] = &turnclient.Client{Conn: conn, Patience: timeout}
		user := fmt.Sprint("user", len(r.flows)+i)
		if clients[i].Username, clients[i].Password, err = turn.GenerateLongTermTURNRESTCredentials(secret, user, time.Hour); err != nil {
			return err
		}
		if relayed[i], err = clients[i].Allocate(); err != nil {
			return fmt.Errorf("allocate: %w", err)
		}
	}
	for i, client := range clients {
		peer := relayed[1-i]
		if outside {
			conn, err := net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(relayed[i]))
			if err != nil {
				return err
			}
			defer conn.Close()
			peer = netip.MustParseAddrPort(conn.LocalAddr().String())
			if ends[i][1], err = r.addSocket(conn, false); err != nil {
				return err
			}
		}
		err := client.Bind(peer)
		if err == nil {
			ends[i][0], err = r.addSocket(client.Conn.(*net.UDPConn), true)
		}
		if err != nil {
			return fmt.Errorf("bind a channel: %w", err)
		}
	}
	if outside {
		r.flows = append(r.flows, flow{ends[0][0], ends[0][1]}, flow{ends[1][1], ends[1][0]})
	} else {
		r.flows = append(r.flows, flow{ends[0][0], ends[1][0]}, flow{ends[1][0], ends[0][0]})
	}
	return nil
}

func (r *testbed) addSocket(conn *net.UDPConn, client bool) (*socket, error) {
	s, err := newSocket(conn, client)
	if err == nil {
		r.sockets = append(r.sockets, s)
	}
	return s, err
}
