package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const (
	// maxSkids bounds a frame's cost; the oldest marks are dropped.
	maxSkids = 700
	skidTime = 5 // seconds for a mark to fade
	// skidChecks is how many marks are checked each frame for a floor that has gone.
	skidChecks = 48
)

type skid struct {
	from, to paint.Vec
	on       fixed.Vec
	made     float32
}

// skids is the rubber left on the floor, in a ring.
type skids struct {
	marks         []skid
	next, checked int
}

func (k *skids) add(mark skid) {
	if len(k.marks) < maxSkids {
		k.marks, k.next = append(k.marks, mark), 0
		return
	}
	k.marks[k.next], k.next = mark, (k.next+1)%maxSkids
}

func (k *skids) draw(s *Stage, l *game.Layout) {
	for range min(skidChecks, len(k.marks)) {
		k.checked = (k.checked + 1) % len(k.marks)
		if mark := &k.marks[k.checked]; !l.Firm(mark.on) {
			mark.made = -skidTime
		}
	}
	s.level(0)
	for i := range k.marks {
		mark := &k.marks[i]
		// Marks about to be overwritten fade early, so that none pops out.
		queue := float32((i-k.next+maxSkids)%maxSkids+maxSkids-len(k.marks)) / (maxSkids / 2)
		if strength := min(1-(s.time-mark.made)/skidTime, queue); strength > 0 {
			d := mark.to.Sub(mark.from)
			s.Use(s.ground.At(mark.from).Facing(d.Unit()))
			s.Box(paint.R(0, -0.13, d.Len(), 0.26), 0, paint.Ink.Fade(0.22*strength))
		}
	}
}
