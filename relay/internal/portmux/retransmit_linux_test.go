package portmux

import (
	"net"
	"net/netip"
	"testing"

	"golang.org/x/sys/unix"
)

// recorder passes on the connections that it accepts.
type recorder struct {
	*net.TCPListener
	accepted chan *net.TCPConn
}

func (r recorder) Accept() (net.Conn, error) {
	conn, err := r.AcceptTCP()
	if err == nil {
		r.accepted <- conn
	}
	return conn, err
}

func TestAClientsConnectionRetransmitsSoon(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(err)
	m, r := New(Config{Shared: netip.Addr.IsLoopback}), recorder{l, make(chan *net.TCPConn, 1)}
	m.Serve(r, true)
	defer m.Close()
	client, err := net.Dial("tcp", l.Addr().String())
	must(err)
	defer client.Close()
	_, err = client.Write([]byte("GET"))
	must(err)
	_, err = m.Accept()
	must(err)

	raw, err := (<-r.accepted).SyscallConn()
	must(err)
	must(raw.Control(func(fd uintptr) {
		if linear, err := unix.GetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_THIN_LINEAR_TIMEOUTS); linear != 1 {
			t.Errorf("linear timeouts are %d, %v", linear, err)
		}
		// An older kernel has no such option, and a newer one rounds up to its clock's tick.
		if least, err := unix.GetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_RTO_MIN_US); err == nil && (least < 50_000 || least > 60_000) {
			t.Errorf("the least timeout is %d µs", least)
		}
	}))
}
