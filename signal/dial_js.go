package signal

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"syscall/js"
	"time"
)

const (
	// maxBuffered is the bytes that the browser may hold unsent. Beyond it frames
	// wait in the client's own queue, which drops stale datagrams.
	maxBuffered = 8 << 10
	// drainEvery is how often a full socket is looked at: no event says that it has drained.
	drainEvery = 10 * time.Millisecond
	// maxUnread bounds the frames that wait for Read. One more ends the connection.
	maxUnread = 4096
)

// A pageSocket is the browser's WebSocket. The library that native programs use
// cannot abandon a socket here, nor tell when it is full.
type pageSocket struct {
	ws       js.Value
	handlers map[string]js.Func
	frames   chan []byte
	closed   chan struct{}
	closing  sync.Once
}

// Dial opens the browser's WebSocket to url.
func Dial(ctx context.Context, url string) (Conn, error) {
	ws, err := newWebSocket(url)
	if err != nil {
		return nil, err
	}
	s := &pageSocket{ws: ws, handlers: map[string]js.Func{}, frames: make(chan []byte, maxUnread), closed: make(chan struct{})}
	opened := make(chan struct{})
	ws.Set("binaryType", "arraybuffer")
	s.on("onopen", func(js.Value) { close(opened) })
	s.on("onmessage", s.receive)
	s.on("onclose", func(js.Value) { _ = s.Close() })
	select {
	case <-opened:
		return s, nil
	case <-s.closed:
		if js.Global().Get("navigator").Get("onLine").Equal(js.ValueOf(false)) {
			return nil, errNetUnreachable
		}
		return nil, errors.New("the connection failed") // a page is never told more
	case <-ctx.Done():
		_ = s.Close()
		return nil, ctx.Err()
	}
}

// newWebSocket fails for an address that the page may not use.
func newWebSocket(url string) (ws js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser does not allow it: %v", thrown)
		}
	}()
	return js.Global().Get("WebSocket").New(url), nil
}

func (s *pageSocket) on(name string, handle func(event js.Value)) {
	s.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { handle(args[0]); return nil })
	s.ws.Set(name, s.handlers[name])
}

func (s *pageSocket) receive(event js.Value) {
	data := event.Get("data")
	if data.Type() != js.TypeObject || data.Get("byteLength").Int() > MaxFrame || len(s.frames) == maxUnread {
		_ = s.Close()
		return
	}
	array := js.Global().Get("Uint8Array").New(data)
	frame := make([]byte, array.Length())
	js.CopyBytesToGo(frame, array)
	s.frames <- frame
}

func (s *pageSocket) Read() ([]byte, error) {
	frame, ok := <-s.frames
	if !ok {
		return nil, net.ErrClosed
	}
	return frame, nil
}

func (s *pageSocket) Write(frame []byte) error {
	const open = 1 // a readyState
	for s.ws.Get("readyState").Int() == open {
		if s.ws.Get("bufferedAmount").Int() <= maxBuffered {
			array := js.Global().Get("Uint8Array").New(len(frame))
			js.CopyBytesToJS(array, frame)
			s.ws.Call("send", array)
			return nil
		}
		time.Sleep(drainEvery)
	}
	return net.ErrClosed
}

// Close leaves the closing handshake to the browser, since it takes long on a dead connection.
func (s *pageSocket) Close() error {
	s.closing.Do(func() {
		for name, handler := range s.handlers {
			s.ws.Set(name, js.Null())
			handler.Release()
		}
		s.ws.Call("close")
		close(s.closed)
		close(s.frames)
	})
	return nil
}
