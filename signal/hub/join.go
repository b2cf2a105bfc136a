package hub

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

func (r *room) open(c *conn, hello *signal.Hello) *signal.Error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return signal.RelayUnavailable.Err()
	}
	r.record(Event{Kind: RoomOpened})
	r.log("a room opened")
	r.attach(c, hello, rand.Uint64(), time.Now())
	return nil
}

// join admits a player by code. With again, the caller must repeat it shortly:
// the player is the old host, started anew, and the room is not ready for them.
func (r *room) join(c *conn, hello *signal.Hello, revived bool) (refusal *signal.Error, again bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return signal.RoomClosed.Err(), false
	}
	known := r.find(hello.Player)
	if known == nil && !revived && !r.keptBy(hello.Player) {
		// Cut off, this hub cannot tell whether the room has moved to another.
		if r.hub.cfg.Directory.Survey().Away {
			return clusterAway(), false
		}
		// A member who restarts within awayLimit has already given the password.
		if refusal := r.checkPassword(c, hello.Password); refusal != nil {
			return refusal, false
		}
	}
	switch {
	case hello.Game > r.Game:
		return &signal.Error{Reason: signal.VersionMismatch, Message: "The room runs an older Shunt than yours. Ask the host to update."}, false
	case hello.Game < r.Game:
		return &signal.Error{Reason: signal.VersionMismatch, Message: "The room runs a newer Shunt than yours. Update, then join again."}, false
	}
	if hello.Player == r.relayOwner && known != nil && known.conn != nil { // the relay would end with that run
		return hostingElsewhere(), false
	}
	alone := r.noOtherHost(hello.Player, r.present())
	if hello.Player == r.Host && !r.hostGone {
		switch connected := r.host() != nil; {
		case connected && alone && !hello.CanHost:
			return hostingElsewhere(), false
		case alone && !hello.CanHost:
			return errHostAway, false
		case alone && connected && r.awaitSnapshot():
			return nil, true
		}
		r.replaceHost(known)
	}
	switch {
	case alone && r.mayReopen(hello, known, revived):
		return r.reopen(c, hello), false
	case hello.Player == r.Host && !alone:
		return nil, true
	case hello.Player == r.Host, len(r.present()) == 0:
		if known != nil && known.conn == nil {
			r.expireLater(known) // they keep their place for as long as they keep asking
		}
		return errHostAway, false
	case r.full(known):
		return signal.RoomFull.Err(), false
	}
	r.attach(c, hello, rand.Uint64(), time.Now())
	return nil, false
}

func hostingElsewhere() *signal.Error {
	return &signal.Error{Reason: signal.Replaced, Message: "You host this room on another device. Carry on there."}
}

// errHostAway tells a player to try again.
var errHostAway = &signal.Error{Reason: signal.RoomClosed, Message: "The room's host is away or has lost their connection. Try again soon, or ask for a new invite."}

func (r *room) full(known *member) bool {
	if known != nil && known.conn != nil {
		return false
	}
	free := signal.MaxMembers - len(r.present())
	if r.host() == nil {
		free-- // the host's place is kept
	}
	return free <= 0
}

func (r *room) checkPassword(c *conn, password string) *signal.Error {
	if r.Password == nil {
		return nil
	}
	if password == "" { // not a guess, but how a player finds out that there is one
		return &signal.Error{Reason: signal.WrongPassword, Message: "The room needs a password. Ask the host for it."}
	}
	right := hmac.Equal(r.hub.sealer.verifier(r.id, password), r.Password)
	switch {
	case !r.hub.limiter.attempt(c.origin.Addr, guessingPassword, r.id, !right):
		return signal.RateLimited.Err()
	case !right:
		return signal.WrongPassword.Err()
	}
	return nil
}

// resume admits a member by ticket.
func (r *room) resume(c *conn, hello *signal.Hello, t ticket) *signal.Error {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.find(hello.Player)
	switch {
	case r.closed:
		return signal.RelayUnavailable.Err() // asking again revives the room, or learns that it ended
	case known != nil && known.entered.After(t.Entered):
		return signal.Replaced.Err()
	case slices.ContainsFunc(r.former, func(f formerMember) bool {
		return f.ticketVoid && f.player == t.Player && !f.entered.Before(t.Entered)
	}):
		return signal.Kicked.Err()
	case known == nil && r.passwordChangedSince(t):
		return &signal.Error{Reason: signal.WrongPassword, Message: "The room's password changed while you were away. Join again with the new one."}
	}
	// The first ticket back after a restart may not have been the newest.
	if t.Room.Revised.After(r.Revised) {
		changed := !bytes.Equal(r.Password, t.Room.Password) || r.Listing.Public != t.Room.Listing.Public
		r.Revised, r.Password, r.Listing = t.Room.Revised, t.Room.Password, t.Room.Listing
		r.Author, r.Untitled = t.Room.Author, t.Room.Untitled
		if changed {
			r.reissue(signal.Message{Listing: &r.Listing, Locked: new(r.Password != nil)})
		}
	}
	if t.Room.Epoch > r.Epoch && !r.setHost(signal.HostChanged{Epoch: t.Room.Epoch, Host: t.Room.Host, Freshest: t.Room.Host}) {
		return signal.RelayUnavailable.Err()
	}
	switch {
	case hello.Player == r.Host && r.hostGone:
		return signal.Replaced.Err()
	case hello.Player != r.Host && r.full(known):
		return signal.RoomFull.Err()
	}
	if until := time.Now().Add(returnWait); len(r.present()) == 0 && until.After(r.noPollBefore) && until.After(r.membersBackBy) {
		r.noPollBefore = until
	}
	r.attach(c, hello, t.Visit, t.Entered)
	if t.Deleted {
		r.markDeleted(c.member)
	}
	return nil
}

// passwordChangedSince reports whether the room has had a new password since a ticket was
// issued. A room that was just brought back cannot tell who had left by then.
func (r *room) passwordChangedSince(t ticket) bool {
	return r.Password != nil && r.Revised.After(t.Room.Revised) && !bytes.Equal(r.Password, t.Room.Password) &&
		t.Player != r.Host && time.Since(r.revived) > awayLimit
}

// attach makes c the connection of its player, and welcomes it.
func (r *room) attach(c *conn, hello *signal.Hello, visit uint64, entered time.Time) {
	m := r.find(hello.Player)
	if m == nil {
		m = r.newMember(hello, visit)
	}
	switch {
	case m.conn == nil:
	case m.Run == hello.Run:
		// The same program: if this hello was the stale one, it will resume again.
		m.conn.drop()
	default:
		m.conn.finish(signal.Message{Error: signal.Replaced.Err()})
	}
	m.stopExpiry()
	m.conn, m.Name, m.Run, m.entered, m.attached = c, hello.Name, hello.Run, entered, time.Now()
	m.Reserved = r.hub.isReserved(m.Player.Key, m.Name)
	if m.Device = ""; hello.Device == signal.Tab || hello.Device == signal.Phone {
		m.Device = hello.Device
	}
	if r.hub.cfg.Embedded && r.relayOwner == (signal.Player{}) && (r.keptBy(m.Player) || !r.lasting() && m.Player == r.Host) {
		r.relayOwner = m.Player
	}
	m.rtts = nil // it may be on another network
	c.room, c.member = r, m
	c.hosting.Store(m.Player == r.Host)

	welcome := &signal.Welcome{Code: r.Code, Embedded: r.hub.cfg.Embedded, Hosting: r.hosting(), Listing: r.Listing, Locked: r.Password != nil}
	welcome.Vouches, welcome.Keeper, welcome.Moves = r.hub.cfg.Accounts != nil, r.Keeper, true
	if welcome.Embedded {
		welcome.RelayOwner = cmp.Or(r.Keeper, r.relayOwner.Key)
	}
	if m.Player == r.Host {
		welcome.Snapshot, r.snapshot = r.snapshot, nil
	}
	r.hub.setLocalFields(welcome, c.origin, m.Player)
	for _, other := range r.present() {
		welcome.Members = append(welcome.Members, other.Member)
	}
	c.welcome(r.withTicket(m, signal.Message{Welcome: welcome}))
	r.countPlayer(m)
	r.broadcast(signal.Message{Joined: &m.Member}, m)
	r.joinElection(m)
}

func (r *room) newMember(hello *signal.Hello, visit uint64) *member {
	if len(r.members) >= 2*signal.MaxMembers {
		away := slices.IndexFunc(r.members, func(m *member) bool { return m.conn == nil && m.Player != r.Host })
		r.remove(r.members[away], false)
	}
	// Slots are not reused soon, so a frame in flight cannot reach a newcomer.
	r.lastSlot++
	for r.bySlot(r.lastSlot) != nil {
		r.lastSlot++
	}
	m := &member{Member: signal.Member{Player: hello.Player, Name: hello.Name, Slot: r.lastSlot}, visit: visit}
	m.setLimits(r.hub.cfg.Limits.Bandwidth)
	if m.refusal = r.expectedRefusal(hello); m.refusal == "" {
		r.record(Event{Kind: PlayerJoined, Visit: visit, Who: m.person()})
	}
	r.members = append(r.members, m)
	return m
}
