package peer

import "github.com/shunt/shunt/game"

// sameTicks is how far a replay can move an effect and leave it the same one.
const sameTicks = 12

// effects remembers what has been shown, since each replay makes it happen again.
type effects struct {
	recent [128]shown
	next   int
}

type shown struct {
	tick        game.Tick
	kind        game.EventKind
	seat, other game.Seat
}

// show passes on a world's latest events: outcomes only if the world is the
// confirmed one, and effects that are recent and have not been shown.
func (p *Peer) show(w *game.World, confirmed bool) {
	if p.cfg.Show == nil {
		return
	}
	for _, ev := range w.Events.All() {
		if ev.Kind.Outcome() && confirmed || !ev.Kind.Outcome() && w.Tick+maxAhead/2 > p.tick && p.effects.first(w.Tick, ev) {
			p.cfg.Show(ev)
		}
	}
}

func (e *effects) first(tick game.Tick, ev game.Event) bool {
	for _, old := range e.recent {
		if old.kind == ev.Kind && old.seat == ev.Seat && old.other == ev.Other && old.tick != 0 &&
			max(tick, old.tick)-min(tick, old.tick) <= sameTicks {
			return false
		}
	}
	e.recent[e.next] = shown{tick, ev.Kind, ev.Seat, ev.Other}
	e.next = (e.next + 1) % len(e.recent)
	return true
}
