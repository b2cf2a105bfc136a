package host

import (
	"strings"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// A refusal says why a request that room.State.Check allows was not granted.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	refuseFastChat   refusal = "That is too much chat at once: after 10 lines, one a second."
	refuseNotWaiting refusal = "That player is not waiting to join. The time limit may have passed."
)

// An approval is a newcomer's wait for a script. See room.Hooks.JoinWait.
type approval struct {
	asked, answered, approved bool
	deadline                  time.Duration
}

// command acts on the request in a command, and logs the reply.
func (h *Host) command(g *guest, id room.MemberID, c *room.Command) {
	reply := &room.Reply{Member: id, Serial: c.Serial, ID: c.ID}
	if err := h.handleRequest(g, id, c.Change); err != nil {
		reply.Refusal = err.Error()
	}
	h.change(reply)
}

func (h *Host) say(g *guest, id room.MemberID, r *room.Say) error {
	g.acted = true
	switch {
	case r.Text == "":
	case !h.mayChat(g):
		return refuseFastChat
	case strings.HasPrefix(r.Text, "!") && h.state.Hooks().Chat:
		h.change(&room.SayToScript{Member: id, Serial: r.Serial, Text: r.Text})
	default:
		h.change(&room.Say{Member: id, Serial: r.Serial, Text: r.Text})
	}
	return nil
}

// approve asks scripts about a newcomer, and gives wire.AwaitingApproval until one answers or the time is up.
func (h *Host) approve(g *guest) (why wire.Reason, ok bool) {
	hooks, a := h.state.Hooks(), &g.approval
	switch {
	case !a.asked && hooks.JoinWait == 0:
		return 0, true
	case !a.asked:
		*a = approval{asked: true, approved: !hooks.Reject, deadline: h.now + time.Duration(hooks.JoinWait)*time.Millisecond}
		h.change(&room.AskJoin{Key: g.player.Key, Name: g.name})
		return wire.AwaitingApproval, false
	case !a.answered && h.now < a.deadline:
		return wire.AwaitingApproval, false
	}
	return wire.NotApproved, a.approved
}

func (h *Host) answerJoin(r *room.AnswerJoin) error {
	var err error = refuseNotWaiting
	for _, g := range h.guests {
		if a := &g.approval; g.player.Key == r.Key && g.stage == awaitingAdmission && a.asked && !a.answered {
			a.answered, a.approved, err = true, r.Approve, nil
		}
	}
	return err
}
