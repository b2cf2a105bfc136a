package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/shunt/shunt/cmd/shunt-bench/internal/relayload"
)

// Validate is called by kong.
func (c relayCommand) Validate() error {
	outOfRange := func(n int) bool { return n < 10 || n > 20_000 }
	switch {
	case slices.ContainsFunc(slices.Concat(c.Allocations, c.Connections, []int{c.Arrivals}), outOfRange):
		return errors.New("each size, and --arrivals, must be from 10 to 20000")
	case c.Rounds < 1 || c.Each < 100*time.Millisecond || c.Each > time.Minute:
		return errors.New("--rounds must be at least 1, and --each from 100ms to 1m")
	}
	return nil
}

func (c relayCommand) Run() error {
	if _, err := exec.LookPath("turnserver"); err != nil && c.Only != "signaling" {
		return errors.New("the TURN part runs beside coturn: install it, or pass --only signaling")
	}
	if c.Program == "" {
		dir, err := os.MkdirTemp("", "shunt-bench")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		c.Program = filepath.Join(dir, "shunt-relay")
		build := exec.Command("go", "build", "-o", c.Program, "github.com/shunt/shunt/cmd/shunt-relay")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build the relay (run this inside a clone, or pass --program): %w\n%s", err, out)
		}
	}
	if c.Only != "signaling" {
		if err := c.turn(); err != nil {
			return err
		}
	}
	if c.Only == "turn" {
		return nil
	}
	return c.signaling()
}

func (c relayCommand) turn() error {
	if !c.JSON {
		fmt.Println("TURN: shunt / coturn")
		fmt.Printf("%11s  %-10s  %-7s  %-21s  %-22s  %-13s  %-11s  %s\n", "allocations", "peer", "packets", "CPU a packet, µs", "p99 delay, µs", "resident, MB", "heap, MB", "lost")
	}
	for _, allocations := range c.Allocations {
		for i := range 4 {
			load := relayload.Load{Allocations: allocations, Outside: i/2 == 1, Clumped: i%2 == 1}
			r, err := relayload.CompareTURN(c.Program, load, c.Rounds, c.Each)
			if err != nil {
				return err
			}
			if c.JSON {
				_ = json.NewEncoder(os.Stdout).Encode(r) // as for Printf
				continue
			}
			s, o := r.Shunt, r.Coturn
			fmt.Printf("%11d  %-10s  %-7s  %5.2f / %5.2f = %5.2f  %5.0f / %5.0f = %6.2f  %5.1f / %5.1f  %4.1f / %4.1f  %d / %d of %d\n",
				allocations, [2]string{"allocation", "outside"}[i/2], [2]string{"spread", "clumped"}[i%2],
				s.CPU, o.CPU, s.CPU/o.CPU, s.P99, o.P99, s.P99/o.P99, s.Memory, o.Memory, s.Heap, o.Heap, s.Lost, o.Lost, s.Sent)
		}
	}
	return nil
}

func (c relayCommand) signaling() error {
	if !c.JSON {
		fmt.Println("Signaling")
		fmt.Println("connections  rooms  peak MB  kB each  join p50, ms  join p99, ms  CPU a join, µs  idle CPU each, µs/s")
	}
	for _, connections := range c.Connections {
		r, err := relayload.MeasureSignaling(c.Program, connections, c.Arrivals)
		if err != nil {
			return err
		}
		if c.JSON {
			_ = json.NewEncoder(os.Stdout).Encode(r) // as for Printf
			continue
		}
		fmt.Printf("%11d  %5d  %7.0f  %7.1f  %12.1f  %12.1f  %14.0f  %19.1f\n",
			r.Connections, r.Rooms, r.Memory, r.MemoryEach, r.JoinP50, r.JoinP99, r.JoinCPU, r.IdleCPU)
	}
	return nil
}
