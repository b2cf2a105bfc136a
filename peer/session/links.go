package session

import (
	"slices"
	"sync"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

const (
	// maxWaiting bounds one machine's packets between two turns, so that a flood
	// crowds out nobody else's. Beyond it the newest are dropped.
	maxWaiting = 256
	// maxHeldSignals is an offer and all its candidates.
	maxHeldSignals = 64
)

// A transport is a *link.Link, or its stand-in in tests.
type transport interface {
	Send(datagram []byte)
	FromBridge(datagram []byte)
	FromSignal(message []byte)
	Path() link.Path
	Reach() link.Reach
	Stats() link.Stats
	Close()
	Wait()
}

// A remote is another machine: a guest's host, one of a host's guests, or another guest during a survey.
type remote struct {
	member  signal.Member
	link    transport
	heardAt time.Duration
	meter   lineMeter
	// signalKind starts the link's signals, so that a survey's late ones do not reach the link to a new host.
	signalKind byte

	// Signals are held until the room admits the guest, since answering them
	// would show the host's address to someone who is banned or locked out.
	admitted bool
	held     [][]byte
	inRoomAt time.Duration // when the roster last had it, or it connected

	reportedPath room.Path
	onWebRTCAt   time.Duration // when the link last had a path other than the WebSocket

	waiting int // guarded by links.mu
}

func (r *remote) takeSignal(message []byte) {
	if r.admitted {
		r.link.FromSignal(message)
	} else if len(r.held) < maxHeldSignals {
		r.held = append(r.held, message)
	}
}

func (r *remote) admit(now time.Duration) {
	for _, message := range r.held {
		r.link.FromSignal(message)
	}
	r.admitted, r.held, r.inRoomAt = true, nil, now
}

type packet struct {
	from *remote
	data []byte
}

// links is a session's connections to other machines.
type links struct {
	loop    *loop
	remotes map[signal.Player]*remote
	closed  link.Stats // the traffic of links that are gone

	mu    sync.Mutex // links receive on their own goroutines
	inbox []packet
}

func (ls *links) connect(member signal.Member) *remote {
	guest := ls.loop.host != ls.loop.self()
	return ls.open(&remote{member: member, admitted: guest, signalKind: linkSignal}, guest)
}

func (ls *links) connectForSurvey(member signal.Member, asGuest bool) {
	ls.open(&remote{member: member, admitted: true, signalKind: surveySignal}, asGuest)
}

func (ls *links) open(r *remote, guest bool) *remote {
	l := ls.loop
	relay, member := l.relay, r.member
	r.heardAt, r.inRoomAt = l.now, l.now
	r.link = l.launcher.newLink(l.self(), member.Player, link.Config{
		Guest: guest, RelayOnly: l.options.RelayOnly, Loopback: onLoopback(l.state.Invite.Relay),
		Servers: relay.credentials.servers, Log: l.launcher.Log.With("with", member.Name),
		Signal: func(message []byte) { relay.Signal(member.Player, append([]byte{r.signalKind}, message...)) },
		Bridge: func(datagram []byte) { relay.Send(member.Player, datagram) },
		Receive: func(datagram []byte) {
			ls.mu.Lock()
			defer ls.mu.Unlock()
			if r.waiting < maxWaiting {
				r.waiting++
				ls.inbox = append(ls.inbox, packet{r, datagram})
				l.session.wakeLoop()
			}
		},
	})
	ls.remotes[member.Player] = r
	return r
}

// trackGuests keeps a link to each member of the relay's room, for a host or a successor.
func (ls *links) trackGuests(event signal.Event) {
	switch e := event.(type) {
	case signal.Joined:
		if r := ls.remotes[e.Player]; e.Player != ls.loop.self() && (r == nil || r.member.Run != e.Run) {
			ls.disconnect(e.Player)
			ls.connect(e.Member)
		}
	case signal.Left:
		// One who is only away from the relay may still be playing on a direct path.
		if !e.Away {
			ls.disconnect(e.Player)
		}
	}
}

func (ls *links) disconnect(player signal.Player) {
	r := ls.remotes[player]
	if r == nil {
		return
	}
	delete(ls.remotes, player)
	addStats(&ls.closed, r.link.Stats())
	r.link.Close()
	ls.loop.workers.Go(r.link.Wait)
}

func (ls *links) disconnectAll() {
	for player := range ls.remotes {
		ls.disconnect(player)
	}
}

// takePackets returns what has arrived on links that are still open.
func (ls *links) takePackets() []packet {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	packets := ls.inbox
	ls.inbox = nil
	for _, p := range packets {
		p.from.waiting, p.from.heardAt = 0, ls.loop.now
	}
	return slices.DeleteFunc(packets, func(p packet) bool { return ls.remotes[p.from.member.Player] != p.from })
}

func (ls *links) traffic() link.Stats {
	total := ls.closed
	for _, r := range ls.remotes {
		addStats(&total, r.link.Stats())
	}
	return total
}

func addStats(total *link.Stats, more link.Stats) {
	total.BytesIn += more.BytesIn
	total.BytesOut += more.BytesOut
	total.PacketsIn += more.PacketsIn
	total.PacketsOut += more.PacketsOut
}

func roomPath(path link.Path) room.Path {
	return [...]room.Path{
		link.Direct: room.Direct, link.TURNUDP: room.TurnUDP, link.TURNTCP: room.TurnTCP,
		link.TURNTLS: room.TurnTLS, link.WebSocket: room.WebSocket,
	}[path]
}
