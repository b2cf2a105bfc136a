package session

import (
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

// A carrier is a *link.Link, or its twin in virtual time.
type carrier interface {
	Send(datagram []byte)
	FromBridge(datagram []byte)
	FromSignal(message []byte)
	Path() link.Path
	Reach() link.Reach
	Stats() link.Stats
	Close()
	Wait()
}

// A remote is another machine: a guest's host, or one of a host's guests.
type remote struct {
	member signal.Member
	link   carrier
	heard  time.Duration
	path   room.Path // as last reported
	// lastOnWebRTC is when the link last had a path other than the WebSocket.
	lastOnWebRTC time.Duration

	// Signals are held until the room admits the guest, since answering them
	// would show the host's address to someone who is banned or locked out.
	admitted bool
	held     [][]byte
	stranger time.Duration // since when the room has not had it

	waiting int // guarded by Session.mu
}

type packet struct {
	from *remote
	data []byte
}

func (d *driver) connect(member signal.Member) {
	s, relay, guest := d.session, d.relay, d.leader != d.self
	r := &remote{member: member, heard: d.now, admitted: guest, stranger: d.now}
	r.link = d.launcher.newLink(d.self, member.Player, link.Config{
		Guest: guest, RelayOnly: d.options.RelayOnly, Loopback: onLoopback(d.state.Invite.Relay),
		Servers: d.credentials.servers, Log: d.launcher.Log.With("with", member.Name),
		Signal: func(message []byte) { relay.Signal(member.Player, append([]byte{linkSignal}, message...)) },
		Bridge: func(datagram []byte) { relay.Send(member.Player, datagram) },
		Receive: func(datagram []byte) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if r.waiting < maxWaiting {
				r.waiting++
				s.packets = append(s.packets, packet{r, datagram})
				s.nudge()
			}
		},
	})
	d.remotes[member.Player] = r
}

func (d *driver) disconnect(player signal.Player) {
	r := d.remotes[player]
	if r == nil {
		return
	}
	delete(d.remotes, player)
	addStats(&d.retired, r.link.Stats())
	r.link.Close()
	d.workers.Go(r.link.Wait)
}

func (d *driver) disconnectAll() {
	for player := range d.remotes {
		d.disconnect(player)
	}
}

func (d *driver) takePackets() {
	s := d.session
	s.mu.Lock()
	packets := s.packets
	s.packets = nil
	for _, p := range packets {
		p.from.waiting = 0
	}
	s.mu.Unlock()
	for _, p := range packets {
		if d.remotes[p.from.member.Player] != p.from {
			continue
		}
		p.from.heard = d.now
		if d.hosting != nil {
			d.hosting.core.Receive(d.now, inRoom(p.from.member.Player), p.data)
		} else if notice, ok := parseLinkNotice(p.data); ok {
			d.learnLink(notice)
		} else if d.leader != d.self {
			d.down.put(d.now, p.data)
		}
	}
}

func (d *driver) traffic() link.Stats {
	total := d.retired
	for _, r := range d.remotes {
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
