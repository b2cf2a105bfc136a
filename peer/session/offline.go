package session

import (
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

type hostConstructor func(host.Config, room.State, time.Duration) *host.Host

// An offlineRole runs a host for this player alone. hostRole adds guests to it.
type offlineRole struct {
	loop *loop
	core *host.Host
}

func newOfflineRole(l *loop, start hostConstructor, state room.State) *offlineRole {
	core := start(host.Config{
		Epoch: wire.Epoch(l.epoch), Owner: roomPlayer(l.self()),
		AutoStart: l.options.Unattended, MinPlayers: l.options.MinPlayers,
		Granted: l.tellRelay,
		Reliable: func(to room.Player) bool {
			r := l.links.remotes[relayPlayer(to)]
			return r != nil && r.link.Path() == link.WebSocket
		},
		Send: func(to room.Player, packet []byte) {
			if player := relayPlayer(to); player == l.self() {
				l.toPeer(packet)
			} else if r := l.links.remotes[player]; r != nil {
				r.link.Send(packet)
			}
		},
	}, state, l.now)
	core.Connect(roomPlayer(l.self()), l.options.Name)
	return &offlineRole{loop: l, core: core}
}

func (o *offlineRole) send(packet []byte) {
	o.core.Receive(o.loop.now, roomPlayer(o.loop.self()), packet)
}

func (o *offlineRole) receive(*remote, []byte) {}
func (o *offlineRole) onRelay(signal.Event)    {}
func (o *offlineRole) advance()                { o.core.Advance(o.loop.now) }
func (o *offlineRole) next() time.Duration     { return o.core.Next() }
func (o *offlineRole) leave()                  { o.core.Close(o.loop.now) }
