package turn

import (
	"bufio"
	"context"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// allocateTimeout is how long a connection may stay without an allocation.
	allocateTimeout = 10 * time.Second
	// writeTimeout is how long a client may leave its data unread. It outlasts the
	// 30 s for which a disconnected player keeps their seat.
	writeTimeout = 45 * time.Second
	// streamBacklog bounds the bytes that wait for a slow client.
	streamBacklog = 32 << 10
	// streamReadBuffer holds at least one whole message.
	streamReadBuffer = 2048
)

// stream is a TCP or TLS connection. Its writes go through a bounded backlog, so
// that a client who stops reading does not block those who send to it.
type stream struct {
	conn net.Conn
	wake chan struct{}
	done chan struct{}

	mu      sync.Mutex
	backlog []byte
}

// ServeConn speaks TURN on a TCP or TLS connection until it ends, and closes it.
func (s *Server) ServeConn(conn net.Conn) {
	defer conn.Close()
	from, err := netip.ParseAddrPort(conn.RemoteAddr().String())
	if err != nil {
		return
	}
	s.mu.Lock()
	err = s.addTask()
	s.mu.Unlock()
	if err != nil {
		return
	}
	defer s.tasks.Done()

	st := &stream{conn: conn, wake: make(chan struct{}, 1), done: make(chan struct{})}
	c := client{listener: s.streams, addr: netip.AddrPortFrom(from.Addr().Unmap().WithZone(""), from.Port()), stream: st}
	st.setAllocated(false)
	defer context.AfterFunc(s.stopped, func() { _ = conn.Close() })()
	s.tasks.Go(st.write)
	s.read(c)
	close(st.done)
	select {
	case s.streams.allocated <- &request{client: c}:
	case <-s.stopped.Done():
	}
}

// read returns at the first error: a stream that has lost its framing cannot find it again.
func (s *Server) read(c client) {
	in := bufio.NewReaderSize(c.stream.conn, streamReadBuffer)
	for {
		header, err := in.Peek(channelHeader)
		if err != nil {
			return
		}
		size, err := frameSize(header)
		if err != nil {
			s.counters.malformed.Add(1)
			return
		}
		message, err := in.Peek(size)
		if err != nil || !s.fromClient(c, message) {
			return
		}
		_, _ = in.Discard(size) // cannot fail after the Peek
	}
}

// setAllocated sets the read deadline: none while the stream has an allocation, else allocateTimeout.
func (st *stream) setAllocated(has bool) {
	var deadline time.Time
	if !has {
		deadline = time.Now().Add(allocateTimeout)
	}
	_ = st.conn.SetReadDeadline(deadline) // fails only once closed
}

func (st *stream) closed() bool {
	select {
	case <-st.done:
		return true
	default:
		return false
	}
}

// send queues a message, padded as streams require, unless the backlog is full.
func (st *stream) send(message []byte) bool {
	st.mu.Lock()
	fits := len(st.backlog)+len(message) <= streamBacklog
	if fits {
		st.backlog = append(st.backlog, message...)
		st.backlog = append(st.backlog, make([]byte, padded(len(message))-len(message))...)
	}
	st.mu.Unlock()
	select {
	case st.wake <- struct{}{}:
	default:
	}
	return fits
}

func (st *stream) write() {
	defer st.conn.Close()
	var batch []byte
	for {
		select {
		case <-st.wake:
		case <-st.done:
			return
		}
		st.mu.Lock()
		batch, st.backlog = st.backlog, batch[:0]
		st.mu.Unlock()
		_ = st.conn.SetWriteDeadline(time.Now().Add(writeTimeout)) // the write fails too
		if writeEach(st.conn, batch) != nil {
			return
		}
	}
}

// writeEach gives each message its own write, and so its own TLS record: coturn's
// client reads no further than a record's first message.
func writeEach(conn net.Conn, messages []byte) error {
	for len(messages) > 0 {
		size, err := frameSize(messages)
		if err == nil {
			_, err = conn.Write(messages[:size])
		}
		if err != nil {
			return err
		}
		messages = messages[size:]
	}
	return nil
}
