//go:build !js

package session

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/shunt/shunt/signal"
)

func TestALineThatIsDownIsNotTakenForARelayThatHasStopped(t *testing.T) {
	for _, cause := range []error{
		&net.DNSError{Name: "tunnel.example", Server: "127.0.0.53:53", Err: "read: connection refused"},
		&net.DNSError{Name: "tunnel.example", Err: "read udp 192.168.1.5:50234->192.168.1.1:53: i/o timeout"},
		errors.New("dial tcp 192.168.1.4:45021: connect: network is unreachable"),
	} {
		if nobodyListens(fmt.Errorf("dialling: %w", cause)) {
			t.Errorf("%q was taken for a relay that has stopped", cause)
		}
	}

	tunnel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	url := "ws://" + tunnel.Listener.Addr().String()
	_, badGateway := signal.Dial(t.Context(), url)
	tunnel.Close()
	for _, err := range []error{badGateway, errors.New("dial tcp 192.168.1.4:9293: connect: connection refused")} {
		if !nobodyListens(err) {
			t.Errorf("%v was not taken for a relay that has stopped", err)
		}
	}
}
