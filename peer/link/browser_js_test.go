package link

import (
	"runtime"
	"syscall/js"
	"testing"
	"time"
)

// The tests of cmd/internal/e2e/browser run this one in Chromium.
func TestAPageMakesMoreThan500Connections(t *testing.T) {
	if js.Global().Get("RTCPeerConnection").IsUndefined() {
		t.Skip("needs a browser")
	}
	for _, closedBefore := range []bool{false, true} {
		for i := range 550 {
			l := &Link{config: Config{Servers: func(bool) []Server { return nil }}, inbox: make(chan event, inboxSize)}
			c, err := newChannel(t.Context(), l, signal{})
			if err != nil {
				t.Fatalf("connection %d (closed before: %t): %v", i+1, closedBefore, err)
			}
			if closedBefore { // as when the other end closes first
				c.conn.dc.Call("close")
				<-l.inbox
			}
			c.close()
			l.Wait()
			if i%50 == 0 { // A game makes garbage that starts both collectors. This test does not.
				runtime.GC()
				time.Sleep(time.Millisecond) // for the finalizers that release the browser's objects
				js.Global().Call("gc")
			}
		}
	}
}
