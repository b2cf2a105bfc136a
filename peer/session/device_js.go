package session

import (
	"syscall/js"

	"github.com/shunt/shunt/signal"
)

// thisDevice takes a browser that is worked by touch for a phone's.
func thisDevice() signal.Device {
	if page := js.Global(); page.Get("matchMedia").Truthy() && page.Call("matchMedia", "(pointer: coarse)").Get("matches").Bool() {
		return signal.Phone
	}
	return signal.Tab
}
