package link

import (
	"context"
	"syscall/js"

	"github.com/pion/webrtc/v4"
)

// newAPI returns the browser's own WebRTC, which has nothing to tune.
func newAPI(context.Context, Config, signal) (*webrtc.API, error) { return webrtc.NewAPI(), nil }

// setBinaryType asks for messages as bytes; some browsers default to blobs.
func setBinaryType(dc *webrtc.DataChannel) { dc.JSValue().Set("binaryType", "arraybuffer") }

// closeConnection also releases the channel's callbacks. While one is left, the
// browser cannot collect the connection, and Chromium allows a page only 500.
func closeConnection(pc *webrtc.PeerConnection, dc *webrtc.DataChannel) {
	_, _ = dc.Close(), pc.Close() // their errors are those of a path that is already dead
	// pion releases the last callback on a close event, which has already
	// passed if the other end closed first.
	dc.JSValue().Call("dispatchEvent", js.Global().Get("Event").New("close"))
}

// selectedLeg is how pc's own end of a relayed pair reaches TURN, or 0 if no
// pair is chosen.
func selectedLeg(pc *webrtc.PeerConnection) Path {
	reports := make(chan js.Value, 1)
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any { reports <- args[0]; return nil })
	reject := js.FuncOf(func(js.Value, []js.Value) any { reports <- js.Undefined(); return nil })
	defer resolve.Release()
	defer reject.Release()
	pc.JSValue().Call("getStats").Call("then", resolve, reject)
	report := <-reports
	if report.IsUndefined() {
		return 0
	}
	entries := js.Global().Get("Array").Call("from", report.Call("values"))
	for i := range entries.Length() {
		pair := entries.Index(i)
		if id := pair.Get("selectedCandidatePairId"); id.Truthy() {
			pair = report.Call("get", id)
		} else if !pair.Get("selected").Truthy() { // Firefox marks the pair itself
			continue
		}
		return relayedBy(report.Call("get", pair.Get("localCandidateId")).Get("relayProtocol").String())
	}
	return 0
}
