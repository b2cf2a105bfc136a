package turn

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/pion/stun/v3"
	"go.uber.org/goleak"
)

const (
	testSecret = "a secret for tests"
	patience   = 20 * time.Second
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a server on loopback with a TCP listener in front of it.
type fixture struct {
	*Server
	t   testing.TB
	tcp net.Listener
}

func start(t testing.TB, cfg Config) *fixture {
	t.Helper()
	if !cfg.Listen.IsValid() {
		cfg.Listen = netip.MustParseAddrPort("127.0.0.1:0")
	}
	if cfg.RelayIP == nil {
		cfg.RelayIP = fixedIP("127.0.0.1")
	}
	cfg.Secret, cfg.Logger = testSecret, slog.New(slog.DiscardHandler)
	s, err := Start(cfg)
	must(t, err)
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			conn, err := tcp.Accept()
			if err != nil {
				return
			}
			serving.Go(func() { s.ServeConn(conn) })
		}
	})
	t.Cleanup(func() {
		_ = tcp.Close()
		s.Close()
		serving.Wait()
	})
	return &fixture{Server: s, t: t, tcp: tcp}
}

func fixedIP(ip string) func() netip.Addr {
	return func() netip.Addr { return netip.MustParseAddr(ip) }
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually polls for a state of the server that no packet announces.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	tick, deadline := time.NewTicker(2*time.Millisecond), time.After(patience)
	defer tick.Stop()
	for !holds() {
		select {
		case <-tick.C:
		case <-deadline:
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// user is a TURN client that sends exactly what a test tells it to.
type user struct {
	t                  testing.TB
	conn               net.Conn
	username, password string
	nonce              stun.Nonce
	relayed            netip.AddrPort
}

func (f *fixture) dial(network string) *user {
	f.t.Helper()
	addr := f.Addr().String()
	if network == "tcp" {
		addr = f.tcp.Addr().String()
	}
	return dial(f.t, network, addr)
}

func dial(t testing.TB, network, addr string) *user {
	t.Helper()
	conn, err := net.Dial(network, addr)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(patience)))
	u := &user{t: t, conn: conn}
	u.username, u.password = Credentials(testSecret, conn.LocalAddr().String(), time.Now().Add(time.Hour))
	return u
}

func (f *fixture) allocated(network string) *user {
	f.t.Helper()
	u := f.dial(network)
	u.expect(0, u.allocate())
	return u
}

func (u *user) expect(want, got stun.ErrorCode) {
	u.t.Helper()
	if got != want {
		u.t.Fatalf("the server answered %d, want %d", got, want)
	}
}

func (u *user) write(message []byte) {
	u.t.Helper()
	_, err := u.conn.Write(message)
	must(u.t, err)
}

func (u *user) read() []byte {
	u.t.Helper()
	buf := make([]byte, 2048)
	if _, datagrams := u.conn.(*net.UDPConn); datagrams {
		n, err := u.conn.Read(buf)
		must(u.t, err)
		return buf[:n]
	}
	_, err := io.ReadFull(u.conn, buf[:channelHeader])
	must(u.t, err)
	size, err := frameSize(buf)
	must(u.t, err)
	_, err = io.ReadFull(u.conn, buf[channelHeader:size])
	must(u.t, err)
	return buf[:size]
}

func (u *user) readSTUN() *stun.Message {
	u.t.Helper()
	m := &stun.Message{Raw: u.read()}
	must(u.t, m.Decode())
	return m
}

// ask sends a signed request and returns the answer with its error code, or zero.
func (u *user) ask(method stun.Method, attrs ...stun.Setter) (*stun.Message, stun.ErrorCode) {
	u.t.Helper()
	if u.nonce == nil {
		u.write(stun.MustBuild(stun.TransactionID, stun.NewType(stun.MethodAllocate, stun.ClassRequest)).Raw)
		must(u.t, u.nonce.GetFrom(u.readSTUN()))
	}
	parts := append([]stun.Setter{stun.TransactionID, stun.NewType(method, stun.ClassRequest)}, attrs...)
	parts = append(parts, stun.NewUsername(u.username), stun.NewRealm(realm), u.nonce, stun.NewLongTermIntegrity(u.username, realm, u.password))
	u.write(stun.MustBuild(parts...).Raw)
	m := u.readSTUN()
	if m.Type.Class == stun.ClassSuccessResponse {
		return m, 0
	}
	var code stun.ErrorCodeAttribute
	must(u.t, code.GetFrom(m))
	return m, code.Code
}

func (u *user) allocate() stun.ErrorCode {
	u.t.Helper()
	m, code := u.ask(stun.MethodAllocate, stun.RawAttribute{Type: stun.AttrRequestedTransport, Value: []byte{17, 0, 0, 0}})
	if code == 0 {
		u.relayed = addressIn(u.t, m, stun.AttrXORRelayedAddress)
	}
	return code
}

func addressIn(t testing.TB, m *stun.Message, attr stun.AttrType) netip.AddrPort {
	t.Helper()
	var addr stun.XORMappedAddress
	must(t, addr.GetFromAs(m, attr))
	return netip.AddrPortFrom(addrOf(addr.IP), uint16(addr.Port))
}

func (u *user) refresh(seconds uint32) stun.ErrorCode {
	u.t.Helper()
	_, code := u.ask(stun.MethodRefresh, stun.RawAttribute{Type: stun.AttrLifetime, Value: binary.BigEndian.AppendUint32(nil, seconds)})
	return code
}

func (u *user) permit(peer netip.AddrPort) stun.ErrorCode {
	u.t.Helper()
	_, code := u.ask(stun.MethodCreatePermission, peerAddress(peer))
	return code
}

func (u *user) bind(number uint16, peer netip.AddrPort) stun.ErrorCode {
	u.t.Helper()
	_, code := u.ask(stun.MethodChannelBind, stun.RawAttribute{Type: stun.AttrChannelNumber, Value: []byte{byte(number >> 8), byte(number), 0, 0}}, peerAddress(peer))
	return code
}

func channelData(number uint16, text string) []byte {
	message := append(make(packet, channelHeader), text...).onChannel(number)
	return append(message, make([]byte, padded(len(message))-len(message))...)
}

func (u *user) send(number uint16, text string) {
	u.t.Helper()
	u.write(channelData(number, text))
}

func (u *user) indicate(peer netip.AddrPort, text string) {
	u.t.Helper()
	u.write(stun.MustBuild(stun.TransactionID, stun.NewType(stun.MethodSend, stun.ClassIndication),
		peerAddress(peer), stun.RawAttribute{Type: stun.AttrData, Value: []byte(text)}).Raw)
}

func (u *user) receive(number uint16, text string) {
	u.t.Helper()
	got, p, ok := parseChannelData(u.read())
	if !ok || got != number || string(p.payload()) != text {
		u.t.Fatalf("received %q on channel %#x, want %q on %#x", p, got, text, number)
	}
}

func (u *user) receiveIndication(from netip.AddrPort, text string) {
	u.t.Helper()
	m := u.readSTUN()
	data, err := m.Get(stun.AttrData)
	must(u.t, err)
	if peer := addressIn(u.t, m, stun.AttrXORPeerAddress); peer != from || !bytes.Equal(data, []byte(text)) {
		u.t.Fatalf("received %q from %v, want %q from %v", data, peer, text, from)
	}
}

// expectHangUp fails if the server keeps the connection until the test's own deadline.
func (u *user) expectHangUp() {
	u.t.Helper()
	_, err := io.Copy(io.Discard, u.conn)
	if timeout := net.Error(nil); errors.As(err, &timeout) && timeout.Timeout() {
		u.t.Fatal("the server kept the connection open")
	}
}

// pair binds channel 0x4000 both ways.
func pair(a, b *user) {
	a.t.Helper()
	a.expect(0, a.bind(0x4000, b.relayed))
	b.expect(0, b.bind(0x4000, a.relayed))
}

func listenPeer(t testing.TB) (*net.UDPConn, netip.AddrPort) {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(patience)))
	return conn, addrPort(conn.LocalAddr())
}
