//go:build !linux

package turn

import "net"

// sharePort opens no more sockets, since only Linux divides a port's datagrams among several.
func sharePort(*net.UDPConn, int) []*net.UDPConn { return nil }
