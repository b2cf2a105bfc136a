package hub

import (
	"bytes"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

const keptRTTs = 4

func (r *room) handlePing(c *conn, rtt time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := c.member; !r.closed && m.conn == c {
		m.rtts = append(m.rtts[max(len(m.rtts)+1-keptRTTs, 0):], rtt)
		if m.rtt = slices.Min(m.rtts); time.Since(m.entered) > refusedWithin {
			r.countJoin(m)
		}
		if time.Since(m.ticketed) >= ticketRenew {
			c.sendMessage(r.withTicket(m, signal.Message{}))
			r.renewHold(m)
		}
	}
}

// handleMessage serves a member's message.
func (r *room) handleMessage(c *conn, msg signal.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := c.member
	if r.closed || m.conn != c {
		return
	}
	switch {
	case msg.Goodbye != nil:
		if msg.Goodbye.End && (m.Player == r.Host || m.Player == r.relayOwner || r.keptBy(m.Player)) {
			r.close(signal.RoomClosed.Err(), true)
		} else {
			r.depart(m)
		}
		c.drop()
	case msg.Answer != nil:
		r.handleAnswer(m, *msg.Answer)
	case msg.Silent != 0:
		r.handleSilence(m, msg.Silent)
	case (msg.WantICE || msg.Rename != nil || msg.TakeOver != 0 || msg.Survey != nil || msg.Pass != nil) && !m.requests.Allow():
		c.sendMessage(signal.Message{Refused: signal.RateLimited.Err()})
	case msg.TakeOver != 0:
		r.handleTakeOver(m, msg.TakeOver)
	case msg.WantICE:
		c.sendMessage(signal.Message{ICE: &signal.FreshICE{Servers: r.hub.cfg.ICE(c.origin, m.Player)}})
	case msg.Rename != nil:
		name := signal.CleanText(*msg.Rename, signal.MaxName)
		if refusal := r.hub.checkName(m.Player.Key, name); refusal != nil {
			c.sendMessage(signal.Message{Refused: refusal})
			return
		}
		m.Name, m.Reserved = name, r.hub.isReserved(m.Player.Key, name)
		r.broadcast(signal.Message{Joined: &m.Member}, nil)
	case m.Player == r.Host:
		r.handleHostMessage(m, msg)
	}
}

// handleHostMessage serves what only the host may ask.
func (r *room) handleHostMessage(host *member, msg signal.Message) {
	switch {
	case msg.Dismiss != nil:
		why := msg.Dismiss.Reason
		if why != signal.RoomFull && why != signal.RoomLocked && why != signal.VersionMismatch {
			why = signal.Kicked
		}
		if m := r.find(msg.Dismiss.Player); m != nil && m != host {
			r.countDismissal(m, why)
			r.expel(m, why.Err())
		}
	case msg.Listing != nil:
		before := r.Listing
		if r.Listing = msg.Listing.Cleaned(); r.Listing.Name != before.Name {
			r.Author, r.Untitled = host.Player.Key, false
		}
		switch changed := (signal.Message{Listing: &r.Listing}); {
		case before.Public != r.Listing.Public:
			r.Revised = time.Now()
			r.reissue(changed)
		case before != r.Listing:
			r.broadcast(changed, nil)
		}
	case msg.Password != nil && len(*msg.Password) > signal.MaxPassword:
		host.conn.sendMessage(signal.Message{Refused: &signal.Error{Reason: signal.BadRequest, Message: "The password is over 256 bytes long. Use a shorter one."}})
	case msg.Password != nil:
		if v := r.hub.sealer.verifier(r.id, *msg.Password); !bytes.Equal(v, r.Password) {
			r.Password, r.Revised = v, time.Now()
			r.reissue(signal.Message{Locked: new(v != nil)})
		}
	case msg.Survey != nil:
		r.handleSurvey(*msg.Survey)
	case msg.Pass != nil:
		r.handlePass(*msg.Pass)
	case msg.Admitted != nil:
		r.admitted = slices.Clone(msg.Admitted[:min(len(msg.Admitted), signal.MaxMembers)])
	case msg.Snapshot != nil:
		if len(msg.Snapshot) <= signal.MaxSignal && time.Since(r.snapshotAsked) < snapshotWait {
			r.snapshot = msg.Snapshot
		}
	case msg.Report != nil:
		r.report(*msg.Report)
		r.acknowledge(host.conn, msg.Sequence)
	}
}
