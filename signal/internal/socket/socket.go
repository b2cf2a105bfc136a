// Package socket presents a WebSocket as a connection of whole frames.
package socket

import (
	"context"
	"runtime"

	"github.com/coder/websocket"
)

// Conn is a WebSocket. It has no deadlines: its users close it instead.
type Conn struct {
	ws     *websocket.Conn
	ctx    context.Context
	cancel context.CancelFunc
}

// New wraps ws, refusing any message over limit bytes.
func New(ws *websocket.Conn, limit int64) *Conn {
	ws.SetReadLimit(limit)
	c := &Conn{ws: ws, ctx: context.Background()}
	if runtime.GOOS == "js" {
		c.ctx, c.cancel = context.WithCancel(c.ctx)
	}
	return c
}

func (c *Conn) Read() ([]byte, error) {
	_, data, err := c.ws.Read(c.ctx)
	return data, err
}

func (c *Conn) Write(frame []byte) error { return c.ws.Write(c.ctx, websocket.MessageBinary, frame) }

// Close drops the connection without a closing handshake.
func (c *Conn) Close() error {
	if c.cancel == nil {
		return c.ws.CloseNow()
	}
	// A browser insists on the handshake, which takes long on a dead line.
	c.cancel()
	go func() { _ = c.ws.CloseNow() }()
	return nil
}
