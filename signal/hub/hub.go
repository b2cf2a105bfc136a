package hub

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/internal/frame"
	"github.com/shunt/shunt/signal/internal/socket"
)

// Hub serves signaling. A room's lock may be held while taking the hub's, and
// never the other way round.
type Hub struct {
	cfg     Config
	sealer  sealer
	limiter *limiter
	started time.Time
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup

	draining, capped atomic.Bool
	counters         counters

	mu     sync.Mutex
	rooms  map[signal.Code]*room
	conns  map[*conn]struct{}
	counts map[signal.Reason]uint64
	closed *simplelru.LRU[signal.Code, closure]
}

// New returns a hub, which runs until Close.
func New(cfg Config) *Hub {
	cfg = cfg.withDefaults()
	h := &Hub{
		cfg: cfg, sealer: newSealer(cfg.Secret), limiter: newLimiter(cfg.Limits.PerAddress), started: time.Now(),
		rooms: map[signal.Code]*room{}, conns: map[*conn]struct{}{}, counts: map[signal.Reason]uint64{},
		closed: newLRU[signal.Code, closure](),
	}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	return h
}

// ServeHTTP upgrades a request to a WebSocket, which outlives the call.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	origin := h.cfg.Origin(r)
	// Any page may connect: the signed hello identifies a player, and no cookie does.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	// Returning frees the request and its deep stack.
	go h.Serve(socket.New(ws, signal.MaxFrame), origin)
}

// Serve speaks to one player until the connection ends, and closes it.
func (h *Hub) Serve(transport signal.Conn, origin Origin) {
	c := newConn(h, transport, origin)
	h.run(c, func() {
		if !h.limiter.connect(origin.Addr) {
			h.refuseEarly(c, signal.RateLimited.Err())
			return
		}
		defer h.limiter.disconnect(origin.Addr)
		nonce := make([]byte, 16)
		rand.Read(nonce)
		cluster := h.cfg.Directory.Survey()
		c.sendMessage(signal.Message{Challenge: &signal.Challenge{Version: signal.Version, Nonce: nonce, Peers: cluster.Peers, Lost: cluster.Lost}})
		if first, err := transport.Read(); err == nil {
			c.helloReceived()
			h.readLoop(c, h.handleHello(c, nonce, first))
		}
	})
}

// run counts and watches a connection while serve runs.
func (h *Hub) run(c *conn, serve func()) {
	h.mu.Lock()
	closed, full := h.ctx.Err() != nil, reached(len(h.conns), h.cfg.Limits.Connections)
	if !closed {
		h.workers.Add(1)
		h.conns[c] = struct{}{}
	}
	h.mu.Unlock()
	if closed {
		c.transport.Close()
		return
	}
	defer func() {
		c.drop()
		h.mu.Lock()
		delete(h.conns, c)
		h.mu.Unlock()
		h.workers.Done()
	}()
	if c.watch(); full {
		h.refuseEarly(c, signal.RelayFull.Err())
	} else {
		serve()
	}
}

// refuseEarly refuses before the challenge. The player has sent nothing that could
// turn the close into a reset, so the connection need not linger.
func (h *Hub) refuseEarly(c *conn, why *signal.Error) {
	h.countFailedJoin(why.Reason)
	_ = c.transport.Write(signal.Message{Error: why}.Encode())
}

// readLoop reads a connection to its end, once its hello has been answered.
func (h *Hub) readLoop(c *conn, refusal *signal.Error) {
	if c.upstream != nil {
		defer c.upstream.Close()
	}
	if refusal != nil {
		c.finish(signal.Message{Error: refusal})
	}
	if c.room != nil {
		defer c.room.handleDisconnect(c)
	}
	for {
		f, err := c.transport.Read()
		if err != nil {
			return
		}
		if !c.allow(f) {
			h.countRefusal(signal.RateLimited)
			return
		}
		switch kind, number, _ := frame.Split(f); {
		case c.upstream != nil:
			if kind != frame.Datagram || !h.capped.Load() {
				_ = c.upstream.Write(f) // a failure ends copyFromUpstream too
			}
		case c.room == nil, kind == frame.Pong:
		case kind == frame.Ping:
			c.send(frame.New(frame.Pong, 0, nil))
			c.room.handlePing(c, time.Duration(number)*time.Millisecond)
		case kind == frame.Datagram, kind == frame.Signal:
			c.room.forward(c, f)
		default:
			if m, err := signal.DecodeMessage(f); err == nil {
				c.room.handleMessage(c, m)
			} else {
				c.finish(signal.Message{Error: signal.BadRequest.Err()})
			}
		}
	}
}

func (h *Hub) room(code signal.Code) *room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.rooms[code]
}

// forget removes a room. It calls release, if set, under the same lock, so that no
// new room can take the code in between.
func (h *Hub) forget(r *room, release func()) {
	h.limiter.closeRoom(r.opener)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.rooms, r.Code)
	if release != nil {
		release()
	}
}

// AnnouncePeers tells the players connected here of the cluster's relays, after
// one has joined.
func (h *Hub) AnnouncePeers() {
	f := signal.Message{Peers: h.cfg.Directory.Survey().Peers}.Encode()
	h.mu.Lock()
	conns := slices.Collect(maps.Keys(h.conns))
	h.mu.Unlock()
	for _, c := range conns {
		if !c.referred && c.welcomed.Load() {
			c.send(f)
		}
	}
}

func (h *Hub) allRooms() []*room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.rooms))
}

// Close drops every connection and waits for the hub's goroutines. It ends no
// room: members bring theirs back to the next hub that has the same secret.
func (h *Hub) Close() {
	h.mu.Lock()
	h.cancel()
	conns := slices.Collect(maps.Keys(h.conns))
	h.mu.Unlock()
	for _, r := range h.allRooms() {
		r.mu.Lock()
		r.stop()
		r.mu.Unlock()
	}
	for _, c := range conns {
		c.drop()
	}
	h.workers.Wait()
}
