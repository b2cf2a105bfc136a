package relayload

import (
	"cmp"
	"slices"
	"time"
)

// Load is one pattern of TURN traffic. Each allocation carries 60 packets a
// second of 100 bytes from one sender.
type Load struct {
	Allocations int `json:"allocations"`
	// Outside pairs each allocation with a plain socket, and half of them send each
	// way. Otherwise allocations are paired with each other.
	Outside bool `json:"outside"`
	// Clumped sends all of a tick's packets at once, and otherwise they are spread over the tick.
	Clumped bool `json:"clumped"`
}

// Cost is what one server spent on a Load.
type Cost struct {
	CPU    float64 `json:"cpu_us"`    // for each packet delivered, user and system
	P99    float64 `json:"p99_us"`    // from the send call to the receiver's kernel
	Memory float64 `json:"memory_mb"` // resident, the pages of its program and libraries included
	Heap   float64 `json:"heap_mb"`   // the part of Memory that is not mapped from a file
	Sent   int     `json:"sent"`
	Lost   int     `json:"lost"`
}

// Comparison holds the medians of interleaved rounds, and the sums of their packets.
type Comparison struct {
	Load
	Shunt  Cost `json:"shunt"`
	Coturn Cost `json:"coturn"`
}

// SignalingCost is what a number of signaling connections cost, five to a room.
type SignalingCost struct {
	Connections int     `json:"connections"`
	Rooms       int     `json:"rooms"`
	Memory      float64 `json:"memory_mb"`      // the peak, resident
	MemoryEach  float64 `json:"memory_each_kb"` // above the empty relay's
	JoinP50     float64 `json:"join_p50_ms"`
	JoinP99     float64 `json:"join_p99_ms"`
	JoinCPU     float64 `json:"join_cpu_us"` // the relay's CPU time while they joined, for each
	IdleCPU     float64 `json:"idle_cpu_us"` // for each connection and second afterwards
}

func summarise(rounds []Cost) Cost {
	median := func(of func(Cost) float64) float64 {
		var values []float64
		for _, c := range rounds {
			values = append(values, of(c))
		}
		return quantile(values, 0.5)
	}
	sum := Cost{
		CPU:    median(func(c Cost) float64 { return c.CPU }),
		P99:    median(func(c Cost) float64 { return c.P99 }),
		Memory: median(func(c Cost) float64 { return c.Memory }),
		Heap:   median(func(c Cost) float64 { return c.Heap }),
	}
	for _, c := range rounds {
		sum.Sent += c.Sent
		sum.Lost += c.Lost
	}
	return sum
}

// quantile sorts values, of which there must be some.
func quantile[T cmp.Ordered](values []T, q float64) T {
	slices.Sort(values)
	return values[min(int(q*float64(len(values))), len(values)-1)]
}

func megabytes(bytes uint64) float64 { return float64(bytes) / 1e6 }

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
