package peer

import (
	"errors"
	"slices"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// maxRequests is how many requests may wait for the host before another is refused.
// It leaves room for some beside the parts of the largest arena.
const maxRequests = 48

// Why Request can fail. The request was not made, and can be made again.
var (
	ErrTooFast    = errors.New("slow down: that is too many messages at once")
	ErrBadRequest = errors.New("the host would not understand that request")
)

// Request asks the host for a change; room.State.Check says who may ask for
// what. It takes effect once and in order, even if the host changes meanwhile,
// and shows in the confirmed state if granted. A custom arena that it names is sent first.
func (p *Peer) Request(now time.Duration, request room.Change) error {
	switch r := request.(type) {
	case *room.Say:
		request = &room.Say{Text: room.CleanText(r.Text, room.MaxChat)}
	case *room.Announce:
		request = &room.Announce{To: r.To, Text: room.CleanText(r.Text, room.MaxChat)}
	}
	// A request that the host cannot read would block all behind it. Reading it
	// back also makes the copy that is kept.
	packet, err := wire.Decode(wire.Encode(wire.Packet{Body: &wire.Report{Requests: []room.Change{request}}}))
	report, ok := packet.Body.(*wire.Report)
	if err != nil || !ok {
		return ErrBadRequest
	}
	if len(p.requests) >= maxRequests {
		return ErrTooFast
	}
	// An arena whose parts are on their way already is not sent again.
	uploads := slices.DeleteFunc(p.confirmed.Uploads(request), func(upload room.Change) bool {
		return slices.ContainsFunc(p.requests, func(waiting room.Change) bool { return sameArena(upload, waiting) })
	})
	var serial *room.Serial
	switch r := report.Requests[0].(type) {
	case *room.Say:
		serial = &r.Serial
	case *room.Emote:
		serial = &r.Serial
	case *room.Announce:
		p.serial = max(p.serial+1, 1)
		r.Serial = p.serial
	case *room.Command:
		p.serial = max(p.serial+1, 1)
		r.Serial = p.serial
	case *room.Sit:
		p.cfg.Sit = *r // for the next host too
	}
	if serial != nil {
		if !p.chatted.Take(wire.ChatRate(), now, 1) {
			return ErrTooFast
		}
		p.serial = max(p.serial+1, 1)
		*serial = p.serial
	}
	p.news = p.news || len(p.requests) == 0
	p.requests = append(append(p.requests, uploads...), report.Requests[0])
	return nil
}

func sameArena(a, b room.Change) bool {
	x, _ := a.(*room.ArenaPart)
	y, _ := b.(*room.ArenaPart)
	return x != nil && y != nil && x.ID == y.ID
}

// dropOldHooks ends the hooks of an earlier run of this program, whose script is gone.
func (p *Peer) dropOldHooks() {
	if id := p.confirmed.Find(p.cfg.Player); id != room.NoMember && p.confirmed.Members[id].Hooks != (room.Hooks{}) {
		p.requests = slices.Insert(p.requests, 0, room.Change(&room.SetHooks{}))
	}
}

// SetPath says how this peer reaches the host, for everyone to see.
func (p *Peer) SetPath(path room.Path) { p.path = path }

func (p *Peer) reportPath() {
	if p.loaded && p.path != p.reportedPath && p.Request(p.now, &room.SetLine{Line: room.Line{Path: p.path}}) == nil {
		p.reportedPath = p.path
	}
}
