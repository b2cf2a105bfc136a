package turn

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// batch is how many datagrams one system call may read, and how many sockets one wait may report.
const batch = 32

// poller reads every UDP socket on one goroutine, which waits in the kernel. Going
// through Go's own poller costs an empty read and a scheduler round for each packet.
type poller struct {
	log    *slog.Logger
	epoll  int
	stop   int   // an eventfd
	pulse  pulse // belongs to run
	reader sync.WaitGroup

	mu      sync.Mutex
	sockets map[int32]*socket
}

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	length uint32
}

// inbox is the memory that recvmmsg fills.
type inbox struct {
	headers [batch]mmsghdr
	slots   [batch]struct {
		vector  unix.Iovec
		from    unix.RawSockaddrInet6
		control control
		data    [channelHeader + maxMessage + 1]byte
	}
}

func newPoller(log *slog.Logger) (*poller, error) {
	epoll, epollErr := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	stop, stopErr := unix.Eventfd(0, unix.EFD_CLOEXEC)
	pulse, pulseErr := newPulse()
	p := &poller{log: log, epoll: epoll, stop: stop, pulse: pulse, sockets: map[int32]*socket{}}
	if err := cmp.Or(epollErr, stopErr, pulseErr, p.watch(stop), p.watch(pulse.fd)); err != nil {
		p.release()
		return nil, fmt.Errorf("set up epoll: %w", err)
	}
	p.reader.Go(p.run)
	return p, nil
}

func (p *poller) watch(fd int) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)})
}

// close ends the reader, once every socket has been closed.
func (p *poller) close() {
	_, _ = unix.Write(p.stop, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // an eventfd takes any one number
	p.reader.Wait()
	p.release()
}

func (p *poller) release() {
	for _, fd := range []int{p.pulse.fd, p.stop, p.epoll} {
		_ = unix.Close(fd) // one that could not be made is -1
	}
}

func (p *poller) run() {
	in, events := new(inbox), make([]unix.EpollEvent, batch)
	for i := range batch {
		in.reset(i)
	}
	for {
		n, err := unix.EpollWait(p.epoll, events, -1)
		if err != nil {
			p.failed(err)
			continue
		}
		for _, event := range events[:n] {
			switch int(event.Fd) {
			case p.stop:
				return
			case p.pulse.fd:
				p.pulse.beat()
				continue
			}
			p.pulse.heard()
			p.mu.Lock()
			s := p.sockets[event.Fd]
			p.mu.Unlock()
			if s != nil {
				p.read(s, in)
			}
		}
	}
}

func (p *poller) read(s *socket, in *inbox) {
	n, err := s.receive(in)
	if err != nil {
		p.failed(err)
		return
	}
	for i := range n {
		slot, header := &in.slots[i], &in.headers[i]
		s.handle(slot.data[:channelHeader+header.length], decodeAddr(&slot.from), slot.control.destination(int(header.Controllen)))
		in.reset(i)
	}
}

func (p *poller) failed(err error) {
	if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
		p.log.Warn("UDP read failed; trying again", "error", err)
		time.Sleep(retryRead)
	}
}

func (in *inbox) reset(i int) {
	slot, header := &in.slots[i], &in.headers[i]
	slot.vector.Base = &slot.data[channelHeader]
	slot.vector.SetLen(len(slot.data) - channelHeader)
	header.Iov = &slot.vector
	header.SetIovlen(1)
	header.Name, header.Namelen = (*byte)(unsafe.Pointer(&slot.from)), unix.SizeofSockaddrInet6
	header.Control = (*byte)(unsafe.Pointer(&slot.control))
	header.SetControllen(int(unsafe.Sizeof(slot.control)))
}
