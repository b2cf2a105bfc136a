//go:build !js

package signal

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestALineThatIsDownIsNotTakenForARelayThatHasStopped(t *testing.T) {
	tunnel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	url := "ws://" + tunnel.Listener.Addr().String()
	_, badGateway := Dial(t.Context(), url)
	tunnel.Close()
	_, refused := Dial(t.Context(), url)
	for err, want := range map[error]Outage{
		badGateway: OutageRefused,
		refused:    OutageRefused,
		&net.DNSError{Err: "read: connection refused"}:    OutageLocal,
		&net.OpError{Op: "dial", Err: errNetUnreachable}:  OutageLocal,
		&net.OpError{Op: "dial", Err: errHostUnreachable}: OutageUnexplained,
		&proxyError{"office:3128", errConnRefused}:        OutageUnexplained,
		errors.New("refused"):                             OutageUnexplained,
	} {
		if got := outageOf(err); got != want {
			t.Errorf("%v is outage %d, want %d", err, got, want)
		}
	}
}
