package turn

import (
	"net/netip"
	"testing"
)

func TestTheFastPathMakesNoGarbage(t *testing.T) {
	f := start(t, Config{Bandwidth: 1 << 30, AllowPeers: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	a, b := f.allocated("udp"), f.allocated("udp")
	_, outside := listenPeer(t)
	pair(a, b)
	a.expect(0, a.bind(0x4001, outside))
	sender := client{door: f.datagrams, addr: addrPort(a.conn.LocalAddr())}
	between, outwards := channelData(0x4000, "to an allocation"), channelData(0x4001, "to a socket")
	const runs = 100
	garbage := testing.AllocsPerRun(runs, func() {
		f.fromClient(sender, between)
		f.fromClient(sender, outwards)
	})
	if got := f.Stats().Packets; garbage != 0 || got != 2*(runs+1) {
		t.Errorf("%v allocations for each two of %d packets", garbage, got)
	}
}
