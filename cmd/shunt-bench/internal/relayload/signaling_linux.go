package relayload

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	roomSize    = 5
	idleTime    = 5 * time.Second
	memoryLimit = 2 << 30 // bytes
)

// MeasureSignaling fills a fresh relay with the game's own signaling clients. arrivals of
// them start each second, without waiting for earlier ones.
func MeasureSignaling(program string, connections, arrivals int) (SignalingCost, error) {
	s, err := startShunt(program)
	if err != nil {
		return SignalingCost{}, err
	}
	defer s.stop()
	// Thousands of players share this process. Collecting all their garbage at
	// once would stall the joins being timed, and that is no cost of the relay's.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(memoryLimit))
	c := &players{relay: "http://" + s.addr}
	defer c.close()

	empty, err1 := s.status()
	began, err2 := s.cpu()
	c.fill(connections/roomSize, roomSize*time.Second/time.Duration(arrivals))
	filled, err3 := s.cpu()
	time.Sleep(idleTime)
	idled, err4 := s.cpu()
	full, err5 := s.status()
	if err := errors.Join(c.err, err1, err2, err3, err4, err5); err != nil {
		return SignalingCost{}, err
	}
	for _, client := range c.clients {
		if !client.Stats().Online {
			return SignalingCost{}, errors.New("the relay dropped a connection")
		}
	}
	n := float64(len(c.clients))
	return SignalingCost{
		Connections: len(c.clients),
		Rooms:       connections / roomSize,
		Memory:      megabytes(full.VmHWM),
		MemoryEach:  megabytes(full.VmHWM-empty.VmRSS) * 1000 / n,
		JoinP50:     micros(quantile(c.joins, 0.5)) / 1000,
		JoinP99:     micros(quantile(c.joins, 0.99)) / 1000,
		JoinCPU:     micros(filled-began) / n,
		IdleCPU:     micros(idled-filled) / n / idleTime.Seconds(),
	}, nil
}

// players holds the connected clients.
type players struct {
	relay string

	mu      sync.Mutex
	clients []*signal.Client
	joins   []time.Duration // from dialling to the welcome
	err     error
}

func (c *players) fill(rooms int, roomInterval time.Duration) {
	var arriving sync.WaitGroup
	pace := time.NewTicker(roomInterval)
	defer pace.Stop()
	for range rooms {
		<-pace.C
		arriving.Go(func() {
			var code signal.Code
			for i := 0; i == 0 || i < roomSize && code != ""; i++ {
				code = c.enter(code)
			}
		})
	}
	arriving.Wait()
}

// enter joins a room, or opens one if there is no code, and returns its code or "" on failure.
func (c *players) enter(code signal.Code) signal.Code {
	cfg := signal.Config{Relay: c.relay, Identity: signal.NewIdentity(), Name: "Player"}
	var client *signal.Client
	var err error
	began := time.Now()
	if code == "" {
		client, err = signal.Open(context.Background(), cfg, signal.Listing{Public: true, Name: "Benchmark", Mode: "sumo"})
	} else {
		client, err = signal.Join(context.Background(), cfg, code)
	}
	took := time.Since(began)

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		c.err = fmt.Errorf("after %d connections: %w", len(c.clients), err)
		return ""
	}
	c.clients, c.joins = append(c.clients, client), append(c.joins, took)
	return client.Room().Invite.Code
}

func (c *players) close() {
	for _, client := range c.clients {
		client.Close()
	}
}
