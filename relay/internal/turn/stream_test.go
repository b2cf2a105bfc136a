package turn

import (
	"bytes"
	"encoding/binary"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/pion/stun/v3"
	"pgregory.net/rapid"
)

func TestBadFramingEndsOnlyThatConnection(t *testing.T) {
	f := start(t, Config{})
	a, b := f.allocated("tcp"), f.allocated("udp")
	pair(a, b)
	cookie := "\x21\x12\xa4\x42"
	for _, bad := range []string{
		"\x00\x01\xff\xec" + cookie, // 65,516 + 20 wraps to zero in pion's framing
		"\x40\x00\xff\xfc",
		"\x40\x00\xff\xff",
		"\x00\x01\x00\x03" + cookie,
		"\x00\x01\x00\x00 no cookie",
		"\xc0\x00\x00\x00",
	} {
		u := f.dial("tcp")
		u.write([]byte(bad + strings.Repeat("\x00", 32)))
		u.expectHangUp()
		f.dial("udp").write([]byte(bad))
	}
	a.send(0x4000, "undisturbed")
	b.receive(0x4000, "undisturbed")
}

func TestMessagesMaySplitAndJoinAnywhere(t *testing.T) {
	f := start(t, Config{})
	a, b := f.allocated("tcp"), f.allocated("tcp")
	pair(a, b)
	rapid.Check(t, func(r *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringN(0, -1, maxPayload), 1, 8).Draw(r, "texts")
		var wire []byte
		for _, text := range texts {
			wire = append(wire, channelData(0x4000, text)...)
		}
		for len(wire) > 0 {
			n := rapid.IntRange(1, len(wire)).Draw(r, "cut")
			a.write(wire[:n])
			wire = wire[n:]
		}
		for _, text := range texts {
			b.receive(0x4000, text)
		}
	})
}

func TestAClientThatStopsReadingHoldsUpNobody(t *testing.T) {
	f := start(t, Config{})
	sender, deaf, other := f.allocated("tcp"), f.allocated("tcp"), f.allocated("udp")
	pair(sender, deaf)
	sender.expect(0, sender.bind(0x4001, other.relayed))
	other.expect(0, other.bind(0x4000, sender.relayed))
	flood := bytes.Repeat(channelData(0x4000, strings.Repeat("x", maxPayload)), 100)
	for f.Stats().QueueFull < 10_000 {
		sender.write(flood)
	}
	sender.send(0x4001, "gets through")
	other.receive(0x4000, "gets through")
}

// deadlineConn reports the read deadlines that the server sets.
type deadlineConn struct {
	net.Conn
	deadlines chan time.Time
}

func (c deadlineConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }

func (c deadlineConn) SetReadDeadline(at time.Time) error {
	c.deadlines <- at
	return c.Conn.SetReadDeadline(at)
}

func TestAConnectionHasADeadlineUnlessItHoldsAnAllocation(t *testing.T) {
	f := start(t, Config{})
	near, far := net.Pipe()
	conn := deadlineConn{far, make(chan time.Time, 8)}
	go f.ServeConn(conn)
	u := &user{t: t, conn: near}
	u.username, u.password = Credentials(testSecret, "ada", time.Now().Add(time.Hour))
	u.expect(0, u.allocate())
	u.expect(0, u.refresh(0))
	for i, want := range []bool{true, false, true} {
		if at := <-conn.deadlines; at.IsZero() == want || time.Until(at) > allocateTimeout {
			t.Errorf("deadline %d is %v", i, at)
		}
	}
}

func TestAFloodOfRequestsLeavesGamesAndTheHealthCheckAlone(t *testing.T) {
	f := start(t, Config{MaxPerClient: 8})
	a, b, flooder := f.allocated("udp"), f.allocated("udp"), f.dial("udp")
	pair(a, b)
	for f.Stats().OverRate < 1000 {
		for range 50 {
			flooder.write(stun.MustBuild(stun.TransactionID, stun.BindingRequest).Raw)
		}
		a.send(0x4000, "undisturbed")
		b.receive(0x4000, "undisturbed")
	}
	a.expect(0, a.refresh(600))
	must(t, f.Probe())
}

func FuzzFrameSize(f *testing.F) {
	f.Add([]byte("\x00\x01\xff\xec"))
	f.Add(channelData(0x4000, "abc"))
	f.Fuzz(func(t *testing.T, message []byte) {
		if len(message) < channelHeader {
			return
		}
		size, err := frameSize(message)
		if err != nil {
			return
		}
		if size < channelHeader || size > maxMessage || size%4 != 0 {
			t.Fatalf("a frame of %d bytes", size)
		}
		if isChannelData(message) && len(message) >= size {
			number, p, ok := parseChannelData(message[:size])
			if !ok || !bytes.HasPrefix(message, packet(bytes.Clone(p)).onChannel(number)) {
				t.Fatalf("%x does not survive parsing", message)
			}
		}
	})
}

// FuzzSignedRequest puts any attribute in any request of a member, which reaches
// far deeper than random bytes do, and then expects the server still to answer.
func FuzzSignedRequest(f *testing.F) {
	f.Add(uint16(stun.MethodRefresh), uint16(stun.AttrLifetime), []byte{0, 0})
	f.Add(uint16(stun.MethodChannelBind), uint16(stun.AttrChannelNumber), []byte{0x40})
	f.Add(uint16(stun.MethodCreatePermission), uint16(stun.AttrXORPeerAddress), []byte{0, 1, 0, 0})
	f.Add(uint16(stun.MethodAllocate), uint16(stun.AttrEvenPort), []byte{0x80})
	server := start(f, Config{})
	f.Fuzz(func(t *testing.T, method, attr uint16, value []byte) {
		u := dial(t, "tcp", server.tcp.Addr().String())
		must(t, u.conn.(*net.TCPConn).SetLinger(0))
		u.expect(0, u.allocate())
		if stun.Method(method) == stun.MethodAllocate {
			u.expect(0, u.refresh(0))
		}
		m, err := stun.Build(stun.TransactionID, stun.NewType(stun.Method(method&0xfff), stun.ClassRequest),
			stun.RawAttribute{Type: stun.AttrType(attr), Value: value[:min(len(value), 1000)]},
			stun.RawAttribute{Type: stun.AttrRequestedTransport, Value: []byte{17, 0, 0, 0}}, peerAddress(u.relayed),
			stun.NewUsername(u.username), stun.NewRealm(realm), u.nonce, stun.NewLongTermIntegrity(u.username, realm, u.password))
		if err != nil {
			return
		}
		u.write(m.Raw)
		u.awaitPing()
	})
}

// FuzzUnsignedMessage sends any attributes, in any kind of message, from a client with an allocation.
func FuzzUnsignedMessage(f *testing.F) {
	send := stun.NewType(stun.MethodSend, stun.ClassIndication).Value()
	// An empty peer address at the very end of pion's buffer, which pion reads past.
	f.Add(send, []byte("\x00\x13\x00\x04data\x00\x12\x00\x00"))
	f.Add(stun.NewType(stun.MethodRefresh, stun.ClassRequest).Value(), []byte("\x00\x08\x00\x00\x00\x15\x00\x00"))
	server := start(f, Config{})
	f.Fuzz(func(t *testing.T, kind uint16, attrs []byte) {
		u := dial(t, "tcp", server.tcp.Addr().String())
		must(t, u.conn.(*net.TCPConn).SetLinger(0))
		u.expect(0, u.allocate())
		attrs = attrs[:min(len(attrs), 1000)&^3]
		message := stun.MustBuild(stun.TransactionID).Raw
		binary.BigEndian.PutUint32(message, uint32(kind&0x3fff)<<16|uint32(len(attrs)))
		u.write(append(message, attrs...))
		u.awaitPing()
	})
}

func (u *user) awaitPing() {
	u.t.Helper()
	ping := stun.MustBuild(stun.TransactionID, stun.BindingRequest)
	u.write(ping.Raw)
	for answered := false; !answered; {
		answered = u.readSTUN().TransactionID == ping.TransactionID
	}
}
