// Package socket presents a WebSocket as a connection of whole frames.
package socket

import (
	"context"

	"github.com/coder/websocket"
)

// Conn is a WebSocket. It has no deadlines: its users close it instead.
type Conn struct{ ws *websocket.Conn }

// New wraps ws, refusing any message over limit bytes.
func New(ws *websocket.Conn, limit int64) *Conn {
	ws.SetReadLimit(limit)
	return &Conn{ws: ws}
}

func (c *Conn) Read() ([]byte, error) {
	_, data, err := c.ws.Read(context.Background())
	return data, err
}

func (c *Conn) Write(frame []byte) error {
	return c.ws.Write(context.Background(), websocket.MessageBinary, frame)
}

// Close drops the connection without a closing handshake.
func (c *Conn) Close() error { return c.ws.CloseNow() }
