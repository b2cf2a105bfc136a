package netsim

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/peer"
)

const epoch wire.Epoch = 1

// Room is a real host and real peers, joined by simulated lines.
type Room struct {
	Host    *host.Host
	Machine *Machine
	// Players has the hosting player first.
	Players []*Player
	loop    loop
}

// Player is a real peer on its machine.
type Player struct {
	*peer.Peer
	ID       room.Player
	Machine  *Machine
	Up, Down *Pipe

	room *Room
	loop loop
}

// Open starts a host on a machine, and joins the hosting player to it with no
// delay. The peer's Player, Stream and Send are filled in.
func Open(m *Machine, state room.State, autoStart bool, name string, cfg peer.Config) *Room {
	r := &Room{Machine: m}
	r.Host = host.New(host.Config{Epoch: epoch, Owner: playerID(0), AutoStart: autoStart, Send: r.send}, state, m.Now())
	r.loop = loop{Machine: m, advance: func(now time.Duration) time.Duration {
		r.Host.Advance(now)
		return r.Host.Next()
	}}
	r.Join(m, Link{}, name, cfg)
	return r
}

func playerID(n int) room.Player { return room.Player{Key: room.Key{byte(n), byte(n >> 8), 1}} }

// Join starts a guest on a machine. The peer's Player, Stream and Send are filled in.
func (r *Room) Join(m *Machine, link Link, name string, cfg peer.Config) *Player {
	p := &Player{ID: playerID(len(r.Players)), Machine: m, Up: r.Machine.Pipe(link), Down: m.Pipe(link), room: r}
	p.loop = loop{Machine: m, advance: func(now time.Duration) time.Duration {
		p.Advance(now)
		return p.Next()
	}}
	r.Players = append(r.Players, p)
	p.Start(name, cfg)
	return p
}

// Start runs the player's program, afresh if it was running.
func (p *Player) Start(name string, cfg peer.Config) {
	cfg.Player, cfg.Stream, cfg.Send = p.ID, wire.Stream(p.Machine.sim.Rand.Uint32()), p.send
	p.Peer = peer.New(cfg)
	p.room.Host.Connect(p.ID, name)
	p.Follow(p.Machine.Now(), epoch)
	p.loop.wake()
}

func (p *Player) send(packet []byte) {
	r := p.room
	p.Up.Send(len(packet), func() {
		r.Host.Receive(r.Machine.Now(), p.ID, packet)
		r.loop.wake()
	})
}

// Press changes what one of the machine's players holds.
func (p *Player) Press(local int, in game.Input) {
	p.SetInput(local, in)
	p.loop.wake()
}

// Ask makes a request of the host.
func (p *Player) Ask(request room.Change) error {
	defer p.loop.wake()
	return p.Request(p.Machine.Now(), request)
}

func (r *Room) send(to room.Player, packet []byte) {
	i := slices.IndexFunc(r.Players, func(p *Player) bool { return p.ID == to })
	if i < 0 {
		return
	}
	p := r.Players[i]
	p.Down.Send(len(packet), func() {
		p.Receive(p.Machine.Now(), packet)
		p.loop.wake()
	})
}
