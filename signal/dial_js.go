package signal

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"github.com/shunt/shunt/signal/internal/socket"
)

// Dial opens the browser's WebSocket to url.
func Dial(ctx context.Context, url string) (Conn, error) {
	type result struct {
		ws  *websocket.Conn
		err error
	}
	// A cancelled dial waits for the browser to close the socket; the caller must not.
	done := make(chan result)
	go func() {
		ws, _, err := websocket.Dial(ctx, url, nil)
		select {
		case done <- result{ws, err}:
		case <-ctx.Done():
			if err == nil {
				_ = ws.CloseNow()
			}
		}
	}()
	select {
	case r := <-done:
		if r.err != nil {
			return nil, r.err
		}
		return socket.New(r.ws, MaxFrame), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func httpClient() *http.Client { return &http.Client{} }
