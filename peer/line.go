package peer

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// lineTicks is how often, at most, a changed ping is told to the room.
const lineTicks = 3 * game.Second

// lineReport is what the room has been told about this peer's line.
type lineReport struct {
	path room.Path
	told room.Line
	wait game.Tick
}

// SetPath says how this peer reaches the host, for everyone to see.
func (p *Peer) SetPath(path room.Path) {
	if path != p.line.path {
		p.line.path, p.line.wait = path, 0
	}
}

// reportLine tells the room of a new path, or of a ping that has changed enough to matter.
func (p *Peer) reportLine() {
	l := &p.line
	if l.wait > 0 {
		l.wait--
		return
	}
	line := room.Line{Path: l.path, Ping: uint16(min(p.clock.rtt.Milliseconds(), math.MaxUint16))}
	moved := max(line.Ping, l.told.Ping)-min(line.Ping, l.told.Ping) > 3+l.told.Ping/8
	if p.loaded && (moved || line.Path != l.told.Path) && p.Request(p.now, &room.SetLine{Line: line}) == nil {
		l.told, l.wait = line, lineTicks
	}
}
