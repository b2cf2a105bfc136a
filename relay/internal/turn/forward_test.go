package turn

import "testing"

func TestForwardingBetweenAllocationsMakesNoGarbage(t *testing.T) {
	f := start(t, Config{Bandwidth: 1 << 30})
	a, b := f.allocated("udp"), f.allocated("udp")
	pair(a, b)
	sender, message := client{listener: f.udp, addr: addrPort(a.conn.LocalAddr())}, channelData(0x4000, "to an allocation")
	const runs = 100
	garbage := testing.AllocsPerRun(runs, func() { f.fromClient(sender, message) })
	if got := f.Stats().Packets; garbage != 0 || got != runs+1 {
		t.Errorf("%v allocations for each of %d packets", garbage, got)
	}
}
