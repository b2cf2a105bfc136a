package signal

import (
	"slices"
	"time"

	"github.com/shunt/shunt/signal/internal/frame"
)

// Send forwards a copy of a datagram, from the host to a guest or from a guest
// to the host. When the queue is full the oldest datagram is dropped.
func (c *Client) Send(to Player, data []byte) { c.forward(frame.Datagram, to, data, MaxDatagram) }

// Signal forwards a copy of a link's message, between the host and a guest.
func (c *Client) Signal(to Player, data []byte) { c.forward(frame.Signal, to, data, MaxSignal) }

func (c *Client) forward(kind frame.Kind, to Player, data []byte, limit int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := c.memberIndex(to)
	if i < 0 || len(data) > limit {
		c.stats.DroppedOut++
		return
	}
	c.sendLocked(frame.New(kind, uint16(c.room.Members[i].Slot), data))
}

// ReportSilence tells the relay that this guest has heard nothing of the host
// for SilenceLimit. Call it for as long as that lasts, as often as is handy.
// The fault may be at this end, so it also does what Check does.
func (c *Client) ReportSilence() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn == nil || time.Since(c.lastSilent) < silentEvery {
		return
	}
	c.lastSilent = time.Now()
	c.sendLocked(Message{Silent: c.room.Epoch}.Encode())
	c.pingLocked(c.conn, true)
}

// Check tests the connection to the relay now and replaces it within a second if it
// is dead, as after a change of address. A host that hears no guest calls it.
func (c *Client) Check() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn != nil && time.Since(c.conn.heard) >= silentEvery {
		c.pingLocked(c.conn, true)
	}
}

// Answer replies to a Poll. Of a host's answer only its arrival matters.
func (c *Client) Answer(p Poll, s Standing) {
	c.send(Message{Answer: &Answer{Poll: p.ID, Standing: s}})
}

// RefreshICE asks for new TURN credentials, which come as FreshICE.
func (c *Client) RefreshICE() { c.send(Message{WantICE: true}) }

// Rename changes this player's name. All members get Joined, or this one Refused.
func (c *Client) Rename(name string) {
	name = CleanText(name, MaxName)
	c.send(Message{Rename: &name})
}

// Dismiss lets the host send a guest away with Kicked, RoomFull, RoomLocked or
// VersionMismatch. The guest gets Closed. Keeping bans is up to the game.
func (c *Client) Dismiss(p Player, why Reason) {
	c.send(Message{Dismiss: &Dismissal{Player: p, Reason: why}})
}

// SetListing lets the host describe the room. An unchanged listing costs nothing.
func (c *Client) SetListing(l Listing) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listing == nil || *c.listing != l {
		c.listing = &l
		c.sendLocked(Message{Listing: &l}.Encode())
	}
}

// SetPassword lets the host change the password, or remove it with "".
// Members stay.
func (c *Client) SetPassword(password string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.password = &password
	c.sendPassword()
}

func (c *Client) sendPassword() {
	if c.room.Host == c.Self() && len(*c.password) <= MaxPassword {
		c.room.Locked = *c.password != "" // an older relay does not confirm it
	}
	c.sendLocked(Message{Password: c.password}.Encode())
}

// SetAdmitted lets the host say which players, itself included, the game has let
// in. From then on no other member can become host. An unchanged list costs nothing.
func (c *Client) SetAdmitted(players []Player) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Equal(c.admitted, players) {
		c.admitted = slices.Clone(players)
		c.sendLocked(Message{Admitted: players}.Encode())
	}
}
