package relayload

import (
	"encoding/binary"
	"errors"
	"net"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/shunt/shunt/peer/doctor/turnclient"
)

const (
	tick        = time.Second / 60
	payloadSize = 100
	// lateLimit is how long after the last send a packet still counts as delivered.
	lateLimit = 250 * time.Millisecond
)

// socket is outside Go's poller, and the kernel stamps what it receives. So one
// thread can drive every flow, and the time until it reads a packet is not measured.
type socket struct {
	fd     int
	client bool // it speaks ChannelData
}

type flow struct{ from, to *socket }

func newSocket(conn *net.UDPConn, client bool) (*socket, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	s := &socket{client: client}
	if failed := raw.Control(func(fd uintptr) { s.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }); failed != nil || err != nil {
		return nil, errors.Join(failed, err)
	}
	if err := unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *socket) close() { _ = unix.Close(s.fd) }

func (s *socket) send() error {
	var buf [4 + payloadSize]byte
	binary.BigEndian.PutUint32(buf[:], turnclient.Channel<<16|payloadSize)
	binary.BigEndian.PutUint64(buf[4:], uint64(time.Now().UnixNano()))
	message := buf[:]
	if !s.client {
		message = buf[4:]
	}
	_, err := unix.Write(s.fd, message)
	return err
}

// collect appends the delay of one waiting packet that was sent since began, and reports whether any was waiting.
func (s *socket) collect(delays *[]time.Duration, began time.Time) bool {
	var (
		buf   [256]byte
		stamp struct {
			unix.Cmsghdr
			at unix.Timespec
		}
	)
	vector := unix.Iovec{Base: &buf[0]}
	vector.SetLen(len(buf))
	header := unix.Msghdr{Iov: &vector, Iovlen: 1, Control: (*byte)(unsafe.Pointer(&stamp))}
	header.SetControllen(int(unsafe.Sizeof(stamp)))
	n, _, errno := unix.RawSyscall(unix.SYS_RECVMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&header)), 0)
	if errno != 0 {
		return false
	}
	payload := buf[:n]
	if s.client {
		payload = payload[min(4, n):]
	}
	if sent := int64(binary.BigEndian.Uint64(payload[:8])); len(payload) == payloadSize && sent >= began.UnixNano() {
		*delays = append(*delays, time.Duration(stamp.at.Nano()-sent))
	}
	return true
}

// drive sends on every flow each tick, and returns the delay of each packet that arrived.
func drive(flows []flow, clumped bool, duration time.Duration) (sent int, delays []time.Duration, err error) {
	ticks := int(duration / tick)
	delays = make([]time.Duration, 0, ticks*len(flows))
	began := time.Now()
	for t := range ticks {
		start := time.Duration(t) * tick
		for i, f := range flows {
			if !clumped {
				sleepUntil(began.Add(start + tick*time.Duration(i)/time.Duration(len(flows))))
				f.to.collect(&delays, began)
			} else if i == 0 {
				sleepUntil(began.Add(start))
			}
			if err := f.from.send(); err != nil {
				return 0, nil, err
			}
			sent++
		}
		if clumped {
			sleepUntil(began.Add(start + tick*3/4))
			collectAll(flows, &delays, began, 1)
		}
	}
	time.Sleep(lateLimit)
	collectAll(flows, &delays, began, ticks)
	return sent, delays, nil
}

func collectAll(flows []flow, delays *[]time.Duration, began time.Time, most int) {
	for _, f := range flows {
		for i := 0; i < most && f.to.collect(delays, began); i++ {
		}
	}
}

// sleepUntil is finer than time.Sleep, which rounds short waits up to a millisecond.
func sleepUntil(at time.Time) {
	for wait := time.Until(at); wait > 0; wait = time.Until(at) {
		spec := unix.NsecToTimespec(int64(wait))
		_ = unix.Nanosleep(&spec, nil) // the loop covers an interruption
	}
}
