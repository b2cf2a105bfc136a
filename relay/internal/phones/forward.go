//go:build !js

package phones

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"
)

const (
	maxMessage = 12 << 10 // bytes; the largest is a WebRTC offer, of about one kB
	// A connection is read at no more than byteRate a second, after a burst. Each
	// message counts messageCost more. A busy player sends about 3 kB a second.
	byteRate, byteBurst, messageCost = 12 << 10, 64 << 10, 32
	// silenceLimit ends a connection. Both ends send at least every two seconds.
	silenceLimit = 20 * time.Second
	// maxQueued is the messages that wait for a slow reader. One more ends its connection.
	maxQueued = 128
	// idSize is the bytes of the phone's number, which starts each message to or
	// from a screen. Number 0 is the relay itself.
	idSize = 4
)

// A conn is a WebSocket whose writes never block.
type conn struct {
	ws      *websocket.Conn
	ctx     context.Context
	close   context.CancelFunc
	queue   chan []byte
	limiter *rate.Limiter
}

func newConn(ctx context.Context, ws *websocket.Conn) *conn {
	ws.SetReadLimit(maxMessage)
	c := &conn{ws: ws, queue: make(chan []byte, maxQueued), limiter: rate.NewLimiter(byteRate, byteBurst)}
	c.ctx, c.close = context.WithCancel(ctx)
	go c.writeQueued()
	return c
}

func (c *conn) writeQueued() {
	for {
		select {
		case message := <-c.queue:
			if c.ws.Write(c.ctx, websocket.MessageBinary, message) != nil {
				c.close()
			}
		case <-c.ctx.Done():
			_ = c.ws.CloseNow() // it may have closed already
			return
		}
	}
}

func (c *conn) read() ([]byte, error) {
	ctx, cancel := context.WithTimeout(c.ctx, silenceLimit)
	defer cancel()
	_, message, err := c.ws.Read(ctx)
	if err != nil {
		return nil, err
	}
	return message, c.limiter.WaitN(ctx, len(message)+messageCost)
}

func (c *conn) send(message []byte) {
	select {
	case c.queue <- message:
	default:
		c.close()
	}
}

// A screen is one running game and its phones. Service.mu guards it.
type screen struct {
	*conn
	phones map[uint32]*conn
	lastID uint32
}

func (sc *screen) sendFrom(id uint32, message []byte) {
	sc.send(append(binary.BigEndian.AppendUint32(nil, id), message...))
}

func (s *Service) serveScreen(c *conn, code, base string) {
	sc := &screen{conn: c, phones: map[uint32]*conn{}}
	if !s.register(code, sc) {
		return
	}
	defer s.unregister(code, sc)
	welcome, _ := json.Marshal(map[string]string{"code": code, "base": base}) // text always encodes
	sc.sendFrom(0, welcome)
	for {
		message, err := c.read()
		if err != nil || len(message) < idSize {
			return
		}
		id := binary.BigEndian.Uint32(message)
		s.mu.Lock()
		phone := sc.phones[id]
		s.mu.Unlock()
		if id == 0 {
			sc.sendFrom(0, welcome) // shows that the connection is up
		} else if phone != nil {
			phone.send(message[idSize:])
		}
	}
}

// register adds a screen, in place of its own earlier connection if that is still there.
func (s *Service) register(code string, sc *screen) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.screens[code]; old != nil {
		old.close()
	} else if len(s.screens) >= s.cfg.MaxScreens {
		return false
	}
	s.screens[code] = sc
	return true
}

func (s *Service) unregister(code string, sc *screen) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.screens[code] == sc {
		delete(s.screens, code)
	}
	for _, phone := range sc.phones {
		phone.close()
	}
}

func (s *Service) servePhone(c *conn, code string) {
	s.mu.Lock()
	sc := s.screens[code]
	if sc == nil || len(sc.phones) == maxPhones {
		s.mu.Unlock()
		return
	}
	sc.lastID++
	id := sc.lastID
	sc.phones[id] = c
	s.mu.Unlock()
	for {
		message, err := c.read()
		if err != nil {
			break
		}
		sc.sendFrom(id, message)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(sc.phones, id)
}
