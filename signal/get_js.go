package signal

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
	"time"
)

// get fetches at most limit bytes from the page's own relay. It does without
// net/http, which would add a megabyte to the download.
func get(ctx context.Context, address string, limit int64) (body []byte, rtt time.Duration, err error) {
	request, ended := js.Global().Get("XMLHttpRequest").New(), make(chan struct{})
	onEnd := js.FuncOf(func(js.Value, []js.Value) any { close(ended); return nil })
	defer onEnd.Release()
	defer request.Set("onloadend", js.Null())
	request.Set("onloadend", onEnd)
	request.Call("open", "GET", address)
	request.Set("responseType", "arraybuffer")
	began := time.Now()
	request.Call("send")
	select {
	case <-ended:
	case <-ctx.Done():
		request.Call("abort")
		return nil, 0, ctx.Err()
	}
	const failed, ok = 0, 200
	switch status := request.Get("status").Int(); status {
	case failed:
		return nil, 0, errors.New("the connection failed")
	case ok:
		array := js.Global().Get("Uint8Array").New(request.Get("response"))
		body = make([]byte, min(int64(array.Length()), limit))
		js.CopyBytesToGo(body, array)
		return body, time.Since(began), nil
	default:
		return nil, 0, fmt.Errorf("it answered %d", status)
	}
}
