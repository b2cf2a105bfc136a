package scenario

import "strings"

// homeLinkBesideVPN adds a VPN's adapter to a host's machine. A friend on the same Wi-Fi must still get in.
func homeLinkBesideVPN(s *scene) {
	s.up("ada=cone", "phone=lan")
	for _, vpn := range []string{
		// A gaming VPN's adapter looks like Ethernet, and its address looks public.
		"ip link add eth7 up type veth peer name eth8; ip link set eth8 up; ip addr add 26.14.7.9/8 dev eth7; ip route add default via 26.0.0.1 metric 9000",
		// A full-tunnel VPN takes the default route.
		"ip link add wg0 up type veth peer name wg1; ip link set wg1 up; ip addr add 10.8.0.6/24 dev wg0; ip route replace default via 10.8.0.1",
	} {
		if out, err := s.lab.Command("ada", "sh", "-ec", vpn).CombinedOutput(); err != nil {
			s.Fatalf("%v: %s", err, out)
		}
		ada, invite := s.host("ada")
		if !strings.HasPrefix(invite, "http://192.168.1.2:9293/j/") || !ada.Events("hosting")[0].LANOnly {
			s.Fatalf("want the home network's link, with its warning:\n%s", ada.Log())
		}
		s.stop(ada, s.join("phone", invite))
	}
}
