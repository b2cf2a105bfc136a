package signal

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/shunt/shunt/signal/internal/frame"
	"github.com/shunt/shunt/signal/internal/queue"
)

const (
	maxQueuedDatagrams = 512  // each way: a quarter of a second of a full room
	maxQueuedControl   = 2048 // each way
	silentEvery        = 200 * time.Millisecond
	goodbyeWait        = 500 * time.Millisecond
)

// Config says who connects to which relay.
type Config struct {
	Relay    string // its base URL, in any form that ParseRelay takes
	Identity Identity
	Name     string
	Device   Device
	Game     int    // the game protocol's version; all in a room share one
	Password string // sets the password on Open, gives it on Join
	HostKey  string // for Open, on a relay that asks for one
	Pinned   bool   // start at Relay itself, even if its cluster has a nearer one
	Trial    bool   // for Open: the room only tests the relay, so it is not counted or listed, and ends after a minute
	// Snapshot, if set, lets Join make this player the host of a room in which they
	// were the only one left. It returns the game's state in up to MaxSignal bytes,
	// for another device of theirs that does the same. It must not call the Client.
	Snapshot func() []byte
	// OldTicket, for Join, is the Client.Ticket of an earlier run that saved the
	// game's state. It brings back a room that has timed out.
	OldTicket []byte
	// Dial replaces the WebSocket to url. The context ends with the attempt,
	// and must not end the connection.
	Dial func(ctx context.Context, url string) (Conn, error)
}

// Room is the room as the relay last described it.
type Room struct {
	Invite   Invite
	Epoch    Epoch
	Host     Player
	Members  []Member // those connected to the relay, this player included
	Listing  Listing
	Locked   bool // it has a password
	Embedded bool // the relay runs inside a player's game and ends with it
	ICE      []ICEServer
	// Proxied says that a tunnel or proxy stands before the relay, and may fail while the relay lives.
	Proxied bool
	// Snapshot is the Config.Snapshot of the device that this one replaced as host.
	Snapshot []byte
	// Vouches says that the relay sets Member.Reserved. An older one, or one with no accounts, does not.
	Vouches bool
	// Keeper is the key for which the relay holds the room's code. It is zero unless the room is a lasting one.
	Keeper Key
	// Moves says that the relay serves StartSurvey and PassHosting. An older one does not.
	Moves bool
	// RelayOwner is the key of the player in whose game an Embedded relay runs, whoever hosts.
	RelayOwner Key
}

// Stats describes the connection to the relay.
type Stats struct {
	Online            bool
	RTT               time.Duration
	BytesIn, BytesOut uint64 // in frames, without WebSocket and TCP headers
	DroppedIn         uint64 // datagrams that the caller did not collect in time
	DroppedOut        uint64 // frames that found the queue full or the relay lost
	DroppedReports    uint64
	Outage            Outage // while not Online
}

// Client is a player's place in a room. It reconnects by itself until it is
// closed or refused. Only Leave, End and Close wait; all methods are safe for
// concurrent use.
type Client struct {
	cfg    Config
	run    uint32
	ready  chan struct{}
	done   chan struct{}
	cancel context.CancelFunc

	mu         sync.Mutex
	room       Room
	ticket     []byte
	relays     []string    // the one to dial first, usually the last one used, then the rest of its cluster
	alternate  string      // another address of the same relay, or ""
	conn       *connection // nil while offline
	leaving    bool
	inbox      queue.Queue[Event]
	stats      Stats
	lastSilent time.Time
	listing    *Listing // as last set here, to repeat after a reconnection
	password   *string  // likewise
	admitted   []Player // likewise
	reports    [][]byte
	reported   uint64
	paths      map[Player]string
}

// Open opens a room, hosted by this player. The context bounds only the attempt.
func Open(ctx context.Context, cfg Config, listing Listing) (*Client, error) {
	return start(ctx, cfg, Hello{Open: &listing, HostKey: cfg.HostKey, Trial: cfg.Trial})
}

// Join enters a room as a guest. The context bounds only the attempt. It fails
// with RoomClosed while the room has no host, and with RoomShut while a lasting
// room is not open. It may then be tried again.
func Join(ctx context.Context, cfg Config, code Code) (*Client, error) {
	return start(ctx, cfg, Hello{Code: code, CanHost: cfg.Snapshot != nil, OldTicket: cfg.OldTicket})
}

func start(ctx context.Context, cfg Config, hello Hello) (*Client, error) {
	var err error
	if cfg.Relay, err = ParseRelay(cfg.Relay); err != nil {
		return nil, err
	}
	if len(cfg.Password) > MaxPassword {
		return nil, &Error{Reason: BadRequest, Message: "The password is over 256 bytes long. Use a shorter one."}
	}
	c := &Client{
		cfg: cfg, run: rand.Uint32(), ready: make(chan struct{}, 1), done: make(chan struct{}),
		inbox: queue.Queue[Event]{MaxLossy: maxQueuedDatagrams, MaxKept: maxQueuedControl},
		paths: map[Player]string{},
	}
	hello.Password, hello.Run = cfg.Password, c.run
	hs, err := connectNearest(ctx, cfg, hello)
	if err != nil {
		return nil, err
	}
	conn := c.useConnection(hs, false)
	ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go c.keepConnected(ctx, conn)
	return c, nil
}

// Self returns this player.
func (c *Client) Self() Player { return c.cfg.Identity.Player() }

// Room returns the room's latest state, which may be ahead of the events that
// Next has returned. Members present at the start get no Joined event.
func (c *Client) Room() Room {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.room
	r.Members = slices.Clone(r.Members)
	return r
}

// Ticket returns this player's latest proof of membership, for Config.OldTicket.
func (c *Client) Ticket() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.ticket)
}

// Stats returns the connection's counters.
func (c *Client) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.stats
	s.Online = c.conn != nil
	return s
}

// Ready yields when events may be waiting. Call Next until it reports false.
func (c *Client) Ready() <-chan struct{} { return c.ready }

// Next returns the oldest waiting event.
func (c *Client) Next() (Event, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inbox.Pop()
}

func (c *Client) memberIndex(p Player) int {
	return slices.IndexFunc(c.room.Members, func(m Member) bool { return m.Player == p })
}

// Leave sends what is queued, says goodbye and closes the client. If this
// player hosts, a guest takes over at once.
func (c *Client) Leave() { c.disconnect(Goodbye{}) }

// End is Leave, except that a host, or the Room.Keeper, closes the room for everyone.
func (c *Client) End() { c.disconnect(Goodbye{End: true}) }

func (c *Client) disconnect(bye Goodbye) {
	c.mu.Lock()
	online := c.conn != nil
	c.leaving = true
	c.sendLocked(Message{Goodbye: &bye}.Encode())
	c.mu.Unlock()
	if online {
		// Closing first could reset the socket and lose the goodbye.
		select {
		case <-c.done:
		case <-time.After(goodbyeWait):
		}
	}
	c.Close()
}

// Close drops the connection without a goodbye, as a crash would, and waits for
// the client's goroutines.
func (c *Client) Close() {
	c.cancel()
	<-c.done
}

func (c *Client) send(m Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendLocked(m.Encode())
}

func (c *Client) sendLocked(f []byte) {
	conn := c.conn
	switch {
	case conn == nil:
		c.stats.DroppedOut++
		return
	case frame.Kind(f[0]) == frame.Datagram:
		if conn.outbox.PushLossy(f) {
			c.stats.DroppedOut++
		}
	case !conn.outbox.Push(f):
		c.stats.DroppedOut++
	}
	notify(conn.outboxReady)
}

func notify(ch chan struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
