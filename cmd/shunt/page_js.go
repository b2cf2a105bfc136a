package main

import (
	"errors"
	"syscall/js"

	"github.com/shunt/shunt/signal"
)

// A page is window.shunt, which the scripts of the relay's page fill in. It is
// the game's ui.Clipboard and ui.Files.
type page struct{ js.Value }

func (p page) relay() string { return p.Get("relay").String() }

// enterRoom puts a room's invite in the address bar, and keeps the game at full speed in a hidden tab.
func (p page) enterRoom(code signal.Code) {
	p.Call("setRoom", string(code))
	p.Call("setOnline", code != "")
}

func (p page) saveRoom(data []byte) { p.Call("saveRoom", string(data)) }

func (p page) loadRoom() []byte { return []byte(p.Call("loadRoom").String()) }

// flag reports whether the address has a word in its query.
func (page) flag(name string) bool {
	return js.Global().Get("URLSearchParams").New(js.Global().Get("location").Get("search")).Call("has", name).Bool()
}

// redirect opens another relay's invite in that relay's own page, since this one
// may connect only to the relay that served it. That page has settings of its own,
// so relayOnly goes into the link.
func (p page) redirect(text string, relayOnly bool) bool {
	invite, err := signal.ParseInvite(text)
	if here, _ := signal.ParseRelay(p.relay()); err != nil || invite.Relay == "" || invite.Relay == here {
		return false
	}
	link := invite.String()
	if relayOnly {
		link += "?relay-only"
	}
	js.Global().Get("location").Call("assign", link)
	return true
}

func (p page) Copy(text string) error {
	_, err := await(p.Call("copyText", text))
	return err
}

func (p page) Paste() (string, error) {
	text, err := await(p.Call("pasteText"))
	if err != nil {
		return "", err
	}
	return text.String(), nil
}

func (p page) share(link string) error {
	_, err := await(p.Call("share", link))
	return err
}

func (p page) Save(name string, data []byte) (string, error) {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	p.Call("saveFile", name, array)
	return name, nil
}

func (p page) Load(_ string, limit int64) ([]byte, error) {
	array, err := await(p.Call("pickFile", limit))
	if err != nil {
		return nil, err
	}
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data, nil
}

// await waits for a promise. It must not be called from a js.Func.
func await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(args[0].Get("message").String())
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}
