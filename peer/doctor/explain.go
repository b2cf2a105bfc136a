package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"

	"github.com/shunt/shunt/signal"
)

// advice is an error written for the user, with what to do about it.
type advice string

func (a advice) Error() string { return string(a) }

// The errors that signal.Dial describes.
type (
	statusError interface {
		error
		HTTPStatus() int
	}
	proxyError interface {
		error
		Proxy() string
	}
)

func explainSignaling(relay string, err error) error {
	if signal.ReasonOf(err) != signal.RelayUnreachable {
		return err
	}
	if proxy, ok := errors.AsType[proxyError](err); ok {
		return advice(fmt.Sprintf("This computer's web proxy does not lead to the relay (%v). Check HTTPS_PROXY, or add the relay to NO_PROXY.", proxy))
	}
	u, _ := url.Parse(relay) // ParseRelay made it
	if fix := explainDial(u, err); fix != nil {
		return fix
	}
	status, answered := errors.AsType[statusError](err)
	socket, _ := errors.AsType[*net.OpError](err)
	switch {
	case answered && status.HTTPStatus() >= 500:
		return advice(fmt.Sprintf("A proxy or tunnel answers at %s with status %d, and no relay behind it. Check that the relay runs, on the port to which that forwards.", relay, status.HTTPStatus()))
	case answered:
		return advice(fmt.Sprintf("A web server answers at %s, but opens no WebSocket at /ws. Check the address; a proxy must pass on the Upgrade and Connection headers.", relay))
	case socket != nil && socket.Op == "dial", errors.Is(err, context.DeadlineExceeded):
		port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
		return advice(fmt.Sprintf("Nothing answers on TCP port %s of %s. Check that the relay runs, and open %[1]s/tcp in its firewall.", port, u.Hostname()))
	}
	return err
}
