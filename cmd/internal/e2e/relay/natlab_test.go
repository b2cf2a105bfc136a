//go:build linux

package relay

import (
	"net"
	"os"
	"sync"
	"testing"

	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/natlab"
	"github.com/shunt/shunt/cmd/internal/need"
)

func labUp(t *testing.T, homes ...string) *natlab.Lab {
	t.Helper()
	need.Root(t)
	need.Programs(t, natlab.Programs()...)
	need.Time(t)
	t.Parallel()
	lab, err := natlab.Up(homes...)
	must(t, err)
	t.Cleanup(func() { must(t, lab.Down()) })
	return lab
}

func onServer(t *testing.T, lab *natlab.Lab, script string) {
	t.Helper()
	if out, err := lab.Command(natlab.Server, "sh", "-ec", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func TestWithNoFlagsTheDoctorNamesEachHomesNAT(t *testing.T) {
	lab := labUp(t, "open=open", "cone=cone", "symmetric=symmetric")
	// The relay's second address is its first choice of source, so only an answer
	// from the address that was asked gets back through a NAT.
	onServer(t, lab, "ip addr add 10.9.9.9/32 dev wan; ip route change default via 203.0.113.254 dev wan onlink src 10.9.9.9")
	_, url := launchRelay(t, lab.Command(natlab.Server, e2e.Programs(t).Relay, "--data", t.TempDir()))
	if url != "http://"+natlab.ServerIPv4+":9293" {
		t.Fatalf("the relay says that it is at %s", url)
	}
	for _, home := range []string{"open", "cone", "symmetric"} {
		found := examine(t, lab.Command(home, os.Args[0], url, generous), "")
		found.pass(t, "signaling", "turn-udp", "turn-tcp")
		found.say(t, "stun", true, "NAT type: "+home)
	}
}

func TestTwoOpenPortsAreEnough(t *testing.T) {
	lab := labUp(t, "home=symmetric", "office=tcponly")
	onServer(t, lab, `nft 'table inet wall { chain in { type filter hook input priority filter; policy drop;
		iif lo accept; ct state established accept; tcp dport 443 accept; udp dport 3478 accept; }; }'`)
	cert, key := selfSigned(t, net.ParseIP(natlab.ServerIPv4))
	relay, url := launchRelay(t, lab.Command(natlab.Server, e2e.Programs(t).Relay, "--data", t.TempDir(), "--listen", ":443", "--tls-cert", cert, "--tls-key", key))
	_, err := relay.AwaitText("Ports to open:  443/tcp, 3478/udp")
	must(t, err)

	var home, office checks
	var both sync.WaitGroup
	both.Go(func() { home = examine(t, lab.Command("home", os.Args[0], url, "4s"), cert) })
	both.Go(func() { office = examine(t, lab.Command("office", os.Args[0], url, "4s"), cert) })
	both.Wait()
	home.pass(t, "signaling", "stun", "turn-udp", "turn-tcp", "turn-tls")
	office.pass(t, "signaling", "turn-tcp", "turn-tls")
	office.say(t, "turn-udp", false, "Open 3478/udp")
}

func TestBehindACloudsNATTheDoctorPassesWithOrWithoutThePublicAddress(t *testing.T) {
	lab := labUp(t, "home=cone")
	onServer(t, lab, `ip addr flush dev wan; ip addr add 10.0.0.5/32 dev wan; ip route replace default via 203.0.113.254 dev wan onlink
		ip route add local 203.0.113.1 dev lo table local
		nft 'table ip cloud { chain in { type nat hook prerouting priority dstnat; ip daddr 203.0.113.1 dnat to 10.0.0.5; }
			chain out { type nat hook postrouting priority srcnat; oifname wan snat to 203.0.113.1; }; }'`)
	url := "http://" + natlab.ServerIPv4 + ":9293"
	for _, publicIP := range []string{"", natlab.ServerIPv4} {
		relay, _ := launchRelay(t, lab.Command(natlab.Server, e2e.Programs(t).Relay, "--data", t.TempDir(), "--public-ip="+publicIP))
		found := examine(t, lab.Command("home", os.Args[0], url, generous), "")
		found.pass(t, "signaling", "turn-udp", "turn-tcp")
		found.say(t, "stun", true, "NAT type: cone")
		relay.Kill()
	}
}

func TestAnIPv6RequestIsAnsweredFromTheAddressThatWasAsked(t *testing.T) {
	lab := labUp(t, "home=ipv6")
	onServer(t, lab, "ip addr add 2001:db8:99::1/128 dev wan; ip -6 route change default via fe80::fe dev wan src 2001:db8:99::1")
	launchRelay(t, lab.Command(natlab.Server, e2e.Programs(t).Relay, "--data", t.TempDir()))
	examine(t, lab.Command("home", os.Args[0], "http://["+natlab.ServerIPv6+"]:9293", generous), "").pass(t, "stun", "turn-udp", "turn-tcp")
}
