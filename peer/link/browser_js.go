package link

import (
	"context"
	"fmt"
	"syscall/js"
)

// A connection is the browser's own RTCPeerConnection, with its data channel. pion
// can wrap one too, but brings its native stack along, which is a third of the download.
type connection struct {
	pc, dc    js.Value
	listeners []listener
}

type listener struct {
	target js.Value
	name   string
	handle js.Func
}

type object = map[string]any

func newConnection(_ context.Context, config Config, offer signal, c *channel) (*connection, error) {
	servers, policy := []any{}, "all"
	for _, s := range serversFor(offer, config.Servers(offer.Relayed)) {
		for _, url := range s.URLs {
			servers = append(servers, object{"urls": url, "username": s.Username, "credential": s.Password})
		}
	}
	if offer.Relayed {
		policy = "relay"
	}
	n := &connection{}
	if err := catch(func() {
		n.pc = js.Global().Get("RTCPeerConnection").New(object{"iceServers": servers, "iceTransportPolicy": policy})
		n.dc = n.pc.Call("createDataChannel", channelLabel, object{"ordered": false, "maxRetransmits": retransmits, "negotiated": true, "id": 0})
	}); err != nil {
		return nil, fmt.Errorf("making a peer connection: %w", err)
	}
	n.dc.Set("binaryType", "arraybuffer") // Some browsers default to blobs.
	n.listen(n.pc, "onicecandidate", func(event js.Value) {
		if found := event.Get("candidate"); found.Truthy() {
			c.onCandidate(found.Get("candidate").String())
		}
	})
	n.listen(n.pc, "oniceconnectionstatechange", func(js.Value) {
		if n.pc.Get("iceConnectionState").String() == "connected" {
			c.onConnected()
		}
	})
	n.listen(n.dc, "onopen", func(js.Value) { c.onOpen() })
	n.listen(n.dc, "onclose", func(js.Value) { c.onClose() })
	bytes := js.Global().Get("Uint8Array")
	n.listen(n.dc, "onmessage", func(event js.Value) {
		data := event.Get("data")
		if data.Type() == js.TypeString {
			c.onMessage([]byte(data.String()), true)
			return
		}
		array := bytes.New(data)
		datagram := make([]byte, array.Length())
		js.CopyBytesToGo(datagram, array)
		c.onMessage(datagram, false)
	})
	return n, nil
}

// listen calls handle, which must not wait for the browser, on each event of one kind.
func (n *connection) listen(target js.Value, name string, handle func(event js.Value)) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any { handle(args[0]); return nil })
	target.Set(name, f)
	n.listeners = append(n.listeners, listener{target, name, f})
}

func (n *connection) describe(kind signalKind) (string, error) {
	create := "createAnswer"
	if kind == kindOffer {
		create = "createOffer"
	}
	description, err := n.await(create)
	if err != nil {
		return "", err
	}
	_, err = n.await("setLocalDescription", description)
	return description.Get("sdp").String(), err
}

func (n *connection) accept(kind signalKind, sdp string) error {
	_, err := n.await("setRemoteDescription", object{"type": string(kind), "sdp": sdp})
	return err
}

func (n *connection) addCandidate(text string) error {
	_, err := n.await("addIceCandidate", object{"candidate": text, "sdpMLineIndex": 0})
	return err
}

func (n *connection) buffered() int { return n.dc.Get("bufferedAmount").Int() }

func (n *connection) send(datagram []byte) error {
	array := js.Global().Get("Uint8Array").New(len(datagram))
	js.CopyBytesToJS(array, datagram)
	return catch(func() { n.dc.Call("send", array) })
}

func (n *connection) sendText(text string) error { return catch(func() { n.dc.Call("send", text) }) }

// close also releases the listeners. While one is left, the browser cannot
// collect the connection, and Chromium allows a page only 500.
func (n *connection) close() {
	for _, l := range n.listeners {
		l.target.Set(l.name, js.Null())
		l.handle.Release()
	}
	n.dc.Call("close")
	n.pc.Call("close")
}

// selectedLeg is how this end of a relayed pair reaches TURN, or 0 if no pair is chosen.
func (n *connection) selectedLeg() Path {
	report, err := n.await("getStats")
	if err != nil {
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

// await calls a method of the peer connection, and waits for the promise that it returns.
func (n *connection) await(method string, args ...any) (value js.Value, err error) {
	var promise js.Value
	if err := catch(func() { promise = n.pc.Call(method, args...) }); err != nil {
		return js.Value{}, err
	}
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any { value = args[0]; close(settled); return nil })
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any { err = js.Error{Value: args[0]}; close(settled); return nil })
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}

// catch returns what the browser throws, such as for a missing RTCPeerConnection.
func catch(call func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	call()
	return nil
}
