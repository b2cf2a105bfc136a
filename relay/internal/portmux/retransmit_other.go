//go:build !linux

package portmux

import "net"

func retransmitSoon(net.Conn) {}
