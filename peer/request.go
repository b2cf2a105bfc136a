package peer

import (
	"errors"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// maxRequests bounds the requests waiting for the host.
const maxRequests = 32

// Why Request can fail. The request was not made, and can be made again.
var (
	ErrTooFast    = errors.New("slow down: that is too many messages at once")
	ErrBadRequest = errors.New("the host would not understand that request")
)

// Request asks the host for a change; room.State.Check says who may ask for
// what. It takes effect once and in order, even if the host changes meanwhile,
// and shows in the confirmed state if granted.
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
	if len(p.requests) == maxRequests {
		return ErrTooFast
	}
	var serial *room.Serial
	switch r := report.Requests[0].(type) {
	case *room.Say:
		serial = &r.Serial
	case *room.Emote:
		serial = &r.Serial
	case *room.Announce:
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
	p.requests = append(p.requests, report.Requests[0])
	p.news = p.news || len(p.requests) == 1
	return nil
}

// SetPath says how this peer reaches the host, for everyone to see.
func (p *Peer) SetPath(path room.Path) { p.path = path }

func (p *Peer) reportPath() {
	if p.loaded && p.path != p.reportedPath && p.Request(p.now, &room.SetLine{Line: room.Line{Path: p.path}}) == nil {
		p.reportedPath = p.path
	}
}
