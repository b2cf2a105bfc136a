package lang

import (
	"cmp"
	"encoding/json"
	"sync/atomic"
	"syscall/js"

	"github.com/shunt/shunt/signal/locale"
)

// asked numbers the calls of Use, since an earlier download can end after a later one.
var asked atomic.Int64

// Use changes the language once the page has fetched its catalogue, to English if that fails.
func Use(tag string) {
	call := asked.Add(1)
	var arrived js.Func
	arrived = js.FuncOf(func(_ js.Value, args []js.Value) any {
		defer arrived.Release()
		c := &locale.Catalogue{Tag: locale.English}
		if json.Unmarshal([]byte(args[0].String()), c) != nil {
			c = english
		}
		if call == asked.Load() {
			current.Store(c)
		}
		return nil
	})
	js.Global().Get("shunt").Call("catalogue", cmp.Or(locale.Match(tag), locale.English)).Call("then", arrived)
}

// System returns the language of the page, which the relay chose from the browser's.
func System() string {
	return js.Global().Get("document").Get("documentElement").Get("lang").String()
}
