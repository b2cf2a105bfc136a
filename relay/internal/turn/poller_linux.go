package turn

import (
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
	stop   int // an eventfd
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
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("create epoll: %w", err)
	}
	p := &poller{log: log, epoll: epoll, sockets: map[int32]*socket{}}
	if p.stop, err = unix.Eventfd(0, unix.EFD_CLOEXEC); err == nil {
		if err = p.watch(p.stop); err != nil {
			_ = unix.Close(p.stop)
		}
	}
	if err != nil {
		_ = unix.Close(epoll)
		return nil, fmt.Errorf("create eventfd: %w", err)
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
	_ = unix.Close(p.stop)
	_ = unix.Close(p.epoll)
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
			if int(event.Fd) == p.stop {
				return
			}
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
