package turn

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// pulseEvery is under the 10 ms for which Go lets a goroutine keep its processor.
	pulseEvery = 8 * time.Millisecond
	// quietPulses is how many may pass without a packet before the pulse stops.
	quietPulses = 4
)

// pulse is a timer that makes the poller yield while packets flow. If Go has to take
// a processor from a goroutine that waits in the kernel, its monitor thread then wakes
// every 20 µs for a while, which comes to a fifth of the cost of relaying.
type pulse struct {
	fd   int // a timerfd
	left int // pulses until it stops
}

func newPulse() (pulse, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC|unix.TFD_NONBLOCK)
	return pulse{fd: fd}, err
}

// heard keeps the pulse going, or starts it.
func (p *pulse) heard() {
	if p.left == 0 {
		p.set(pulseEvery)
	}
	p.left = quietPulses
}

// beat is called when fd is readable.
func (p *pulse) beat() {
	var count [8]byte
	_, _ = unix.Read(p.fd, count[:]) // only clears it
	if p.left--; p.left == 0 {
		p.set(0)
	}
	runtime.Gosched()
}

func (p *pulse) set(every time.Duration) {
	spec := unix.NsecToTimespec(int64(every))
	_ = unix.TimerfdSettime(p.fd, 0, &unix.ItimerSpec{Interval: spec, Value: spec}, nil) // the arguments are valid
}
