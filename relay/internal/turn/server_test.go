package turn

import (
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pion/stun/v3"
)

func TestAllocationsReachEachOtherOnEveryTransport(t *testing.T) {
	// The relay's address belongs to no interface, as behind a cloud's 1:1 NAT.
	f := start(t, Config{RelayIP: fixedIP("203.0.113.9")})
	for _, networks := range [][2]string{{"udp", "udp"}, {"udp", "tcp"}, {"tcp", "tcp"}} {
		a, b := f.allocated(networks[0]), f.allocated(networks[1])
		if a.relayed.Addr() != f.RelayIP() {
			t.Fatalf("the allocation is at %v", a.relayed)
		}
		a.expect(0, a.permit(b.relayed))
		b.expect(0, b.permit(a.relayed))
		a.indicate(b.relayed, "before channels")
		b.receiveIndication(a.relayed, "before channels")

		a.expect(0, a.bind(0x4001, b.relayed))
		a.send(0x4001, "half bound")
		b.receiveIndication(a.relayed, "half bound")

		b.expect(0, b.bind(0x4002, a.relayed))
		for _, text := range []string{"", "a", "ab", "abc", "abcd", strings.Repeat("x", maxPayload)} {
			a.send(0x4001, text)
			b.receive(0x4002, text)
			b.send(0x4002, text)
			a.receive(0x4001, text)
		}
	}
}

func TestAllocationsReachEachOtherAfterTheAddressChanges(t *testing.T) {
	var last atomic.Uint32
	f := start(t, Config{RelayIP: func() netip.Addr { return netip.AddrFrom4([4]byte{127, 0, 9, byte(last.Add(1))}) }})
	a, b := f.allocated("udp"), f.allocated("tcp")
	if a.relayed.Addr() == b.relayed.Addr() {
		t.Fatalf("both allocations are at %v", a.relayed.Addr())
	}
	pair(a, b)
	a.send(0x4000, "from the old address")
	b.receive(0x4000, "from the old address")
	b.send(0x4000, "from the new one")
	a.receive(0x4000, "from the new one")

	late := f.allocated("udp")
	a.expect(0, a.refresh(0))
	late.expect(stun.CodeForbidden, late.permit(a.relayed))
}

func TestWithNoPublicPeersAllocationsReachOnlyEachOther(t *testing.T) {
	f := start(t, Config{NoPublicPeers: true})
	a, b := f.allocated("udp"), f.allocated("tcp")
	pair(a, b)
	a.send(0x4000, "in memory")
	b.receive(0x4000, "in memory")
	// Only a permission is asked for, so nothing is sent there.
	a.expect(stun.CodeForbidden, a.permit(netip.MustParseAddrPort("198.51.100.7:9")))
	if f.allocationAt(a.relayed).conn != nil {
		t.Error("the allocation has a socket")
	}
}

func TestAPortInUseIsNotShared(t *testing.T) {
	f := start(t, Config{})
	if second, err := Start(Config{Listen: f.Addr(), RelayIP: f.cfg.RelayIP}); err == nil {
		second.Close()
		t.Error("two servers listen on one port")
	}
}

func TestAnAllocationHearsOnlyPermittedPeers(t *testing.T) {
	f := start(t, Config{})
	a, b := f.allocated("udp"), f.allocated("udp")
	a.expect(0, a.bind(0x4000, b.relayed))
	a.send(0x4000, "uninvited")
	eventually(t, "the packet is dropped", func() bool { return f.Stats().Forbidden == 1 })
	b.expect(0, b.bind(0x4000, a.relayed))
	a.send(0x4000, "invited")
	b.receive(0x4000, "invited")
}

func TestTheMachinesOtherPortsAreOutOfReach(t *testing.T) {
	f := start(t, Config{})
	service, serviceAddr := listenPeer(t)
	u := f.allocated("udp")
	u.expect(0, u.bind(0x4000, serviceAddr)) // the relay's own address, so pion allows it
	u.send(0x4000, "by channel")
	u.indicate(serviceAddr, "by indication")
	_, err := service.WriteToUDPAddrPort([]byte("inwards"), u.relayed)
	must(t, err)
	eventually(t, "all three packets are dropped", func() bool { return f.Stats().Forbidden == 3 })
	if got := f.Stats().Packets; got != 0 {
		t.Fatalf("%d packets were relayed", got)
	}

	other := netip.AddrPortFrom(netip.MustParseAddr("127.0.0.2"), serviceAddr.Port())
	u.expect(stun.CodeForbidden, u.permit(other))
	u.expect(stun.CodeForbidden, u.bind(0x4001, other))
}

func TestAnAllowedPeerIsReachedThroughTheSocket(t *testing.T) {
	f := start(t, Config{AllowPeers: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	for _, network := range []string{"udp", "tcp"} {
		peer, peerAddr := listenPeer(t)
		u := f.allocated(network)
		u.expect(0, u.permit(peerAddr))
		_, err := peer.WriteToUDPAddrPort([]byte("hello"), u.relayed)
		must(t, err)
		u.receiveIndication(peerAddr, "hello")

		u.expect(0, u.bind(0x4000, peerAddr))
		u.send(0x4000, "out")
		buf := make([]byte, 16)
		n, from, err := peer.ReadFromUDPAddrPort(buf)
		if err != nil || string(buf[:n]) != "out" || from != u.relayed {
			t.Fatalf("the peer got %q from %v (%v)", buf[:n], from, err)
		}
		_, err = peer.WriteToUDPAddrPort([]byte("in"), from)
		must(t, err)
		u.receive(0x4000, "in")
		if f.allocationAt(u.relayed).mayReach(f.Addr()) {
			t.Error("the server may relay to its own port")
		}
	}
}

func TestPolicyAdmitsOnlyOtherMachinesPublicAddresses(t *testing.T) {
	p := newPolicy(Config{RelayIP: fixedIP("203.0.113.1"), AllowPeers: []netip.Prefix{netip.MustParsePrefix("10.9.0.0/16")}})
	p.own.Store(new(append(*p.own.Load(), netip.MustParseAddr("2001:db8::1"))))
	for want, addrs := range map[bool]string{
		true: "198.51.100.7 203.0.113.2 2001:db8::2 ::ffff:198.51.100.7 10.9.1.1",
		false: "203.0.113.1 ::ffff:203.0.113.1 2001:db8::1 127.0.0.1 127.9.9.9 ::1 0.0.0.0 0.1.2.3 :: 10.8.0.1 172.16.0.1 " +
			"192.168.1.1 ::ffff:192.168.1.1 169.254.0.9 fe80::1%lo fd00::1 fec0::1 100.64.0.1 224.0.0.251 ff02::1 " +
			"255.255.255.255 240.0.0.1 198.18.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 ::10.0.0.1",
	} {
		for addr := range strings.FieldsSeq(addrs) {
			if got := p.allows(netip.MustParseAddr(addr)); got != want {
				t.Errorf("allows(%s) = %v", addr, got)
			}
		}
	}
}

func TestAnExpiredCredentialKeepsItsAllocationAndOpensNoOther(t *testing.T) {
	t.Parallel()
	f := start(t, Config{})
	a, b := f.dial("udp"), f.allocated("udp")
	a.username, a.password = Credentials(testSecret, "ada", time.Now().Add(2*time.Second))
	a.expect(0, a.allocate())
	eventually(t, "the credential expires", func() bool { return !unexpired(a.username, time.Now()) })

	a.expect(0, a.refresh(600))
	pair(a, b)
	a.send(0x4000, "still here")
	b.receive(0x4000, "still here")

	late := f.dial("udp")
	late.username, late.password = a.username, a.password
	late.expect(stun.CodeBadRequest, late.allocate())
}

func TestOnlyTheRightCredentialIsAccepted(t *testing.T) {
	f := start(t, Config{})
	forged := f.dial("udp")
	forged.username, forged.password = Credentials("a guess", "eve", time.Now().Add(time.Hour))
	forged.expect(stun.CodeBadRequest, forged.allocate())
	forged.expect(stun.CodeAllocMismatch, forged.refresh(600))

	u := f.allocated("udp")
	u.username, u.password = Credentials(testSecret, "another member", time.Now().Add(time.Hour))
	u.expect(stun.CodeBadRequest, u.refresh(0))
	if got := f.Stats().Allocations; got != 1 {
		t.Fatalf("%d allocations, want 1", got)
	}
}

func TestEndedAllocationsGiveBackTheirShareOfTheLimit(t *testing.T) {
	t.Parallel()
	f := start(t, Config{MaxPerClient: 3})
	released, expiring, closed := f.allocated("udp"), f.allocated("udp"), f.allocated("tcp")
	extra := f.dial("udp")
	extra.expect(stun.CodeAllocQuotaReached, extra.allocate())

	released.expect(0, released.refresh(0))
	expiring.expect(0, expiring.refresh(1))
	must(t, closed.conn.Close())
	eventually(t, "all three are gone", func() bool { return f.Stats().Allocations == 0 })
	extra.expect(0, extra.allocate())
	f.allocated("udp")
	f.allocated("tcp")
}

func TestAFreshCredentialBringsNoFreshShareOfTheLimit(t *testing.T) {
	f := start(t, Config{MaxPerClient: 2})
	try := func(n byte, name string, want stun.ErrorCode) {
		u := f.dial("udp")
		conn, err := net.DialUDP("udp", &net.UDPAddr{IP: net.IP{127, 0, 0, n}}, net.UDPAddrFromAddrPort(f.Addr()))
		if err != nil {
			t.Skip("this system has only one loopback address:", err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		must(t, conn.SetDeadline(time.Now().Add(patience)))
		u.conn = conn
		u.username, u.password = Credentials(testSecret, name, time.Now().Add(time.Duration(n)*time.Hour))
		u.expect(want, u.allocate())
	}
	try(2, "ada", 0)
	try(3, "ada", 0)
	try(4, "ada", stun.CodeAllocQuotaReached)
	try(4, "bo", 0)
}

func TestRefusalsAreQuickAndCounted(t *testing.T) {
	f := start(t, Config{MaxAllocations: 2})
	a, b := f.allocated("udp"), f.dial("udp")
	f.Suspend(true)
	b.expect(stun.CodeAllocQuotaReached, b.allocate())
	f.Suspend(false)
	b.expect(0, b.allocate())
	c := f.dial("tcp")
	c.expect(stun.CodeAllocQuotaReached, c.allocate())
	if got := f.Stats().Refused; got != 2 {
		t.Errorf("%d refusals counted, want 2", got)
	}

	pair(a, b)
	f.Suspend(true)
	a.send(0x4000, "while suspended")
	a.expect(0, a.refresh(600))
	f.Suspend(false)
	a.send(0x4000, "resumed")
	b.receive(0x4000, "resumed")
}

func TestPermissionsAndChannelsAreBounded(t *testing.T) {
	f := start(t, Config{AllowPeers: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	u := f.allocated("udp")
	peer := func(i int) netip.AddrPort { return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 1, byte(i)}), 9) }
	for i := range maxPeers {
		u.expect(0, u.bind(0x4000+uint16(i), peer(i)))
	}
	u.expect(stun.CodeInsufficientCapacity, u.permit(peer(maxPeers)))
	u.expect(stun.CodeInsufficientCapacity, u.bind(0x5000, netip.AddrPortFrom(peer(0).Addr(), 10)))
	u.expect(0, u.bind(0x4000, peer(0)))
}

func TestBandwidthIsBoundedForEachAllocation(t *testing.T) {
	f := start(t, Config{Bandwidth: 2000})
	a, b, c, d := f.allocated("tcp"), f.allocated("tcp"), f.allocated("udp"), f.allocated("udp")
	pair(a, b)
	pair(c, d)
	for range 100 {
		a.send(0x4000, strings.Repeat("x", 972))
	}
	eventually(t, "the flood has been handled", func() bool { s := f.Stats(); return s.Packets+s.OverRate == 100 })
	if got := f.Stats().Packets; got < 4 || got > 44 {
		t.Errorf("%d packets passed; a burst is 4, and 2 more come each second", got)
	}
	c.send(0x4000, "unaffected")
	d.receive(0x4000, "unaffected")
}

func TestAFullPortRangeStillJoinsTwoPlayers(t *testing.T) {
	_, taken := listenPeer(t)
	f := start(t, Config{MinPort: taken.Port(), MaxPort: taken.Port()})
	a, b := f.allocated("udp"), f.allocated("udp")
	if a.relayed.Port() == taken.Port() || a.relayed == b.relayed {
		t.Fatalf("allocations at %v and %v", a.relayed, b.relayed)
	}
	pair(a, b)
	a.send(0x4000, "no socket needed")
	b.receive(0x4000, "no socket needed")
}

func TestBindingTellsTheAddressOnIPv4AndIPv6(t *testing.T) {
	for _, listen := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(listen, func(t *testing.T) {
			probe, err := net.ListenPacket("udp", listen)
			if err != nil {
				t.Skip("no such loopback address:", err)
			}
			must(t, probe.Close())
			u := start(t, Config{Listen: netip.MustParseAddrPort(listen)}).dial("udp")
			u.write(stun.MustBuild(stun.TransactionID, stun.BindingRequest).Raw)
			if got, want := addressIn(t, u.readSTUN(), stun.AttrXORMappedAddress), addrPort(u.conn.LocalAddr()); got != want {
				t.Fatalf("mapped to %v, want %v", got, want)
			}
			u.expect(0, u.allocate())
			u.expect(0, u.bind(0x4000, u.relayed))
			u.send(0x4000, "to myself")
			u.receive(0x4000, "to myself")
		})
	}
}
