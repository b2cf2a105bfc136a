package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/script"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
)

// An output prints events on standard output, as JSON or as sentences, and
// notes on standard error.
type output struct {
	stdout, stderr *asyncWriter
	json           bool

	mu      sync.Mutex    // one session may begin while another ends
	silence time.Duration // the longest since the last status
	watcher script.Watcher
}

// An event is one line of output. Its String is for people, and may be empty.
type event interface {
	fmt.Stringer
	kind() string
}

func newOutput(stdout, stderr io.Writer, asJSON bool) *output {
	return &output{stdout: newAsyncWriter(stdout), stderr: newAsyncWriter(stderr), json: asJSON}
}

func (o *output) close() {
	o.stdout.close()
	if n := o.stdout.dropped.Load(); n > 0 {
		o.note("%d lines of output were dropped because nothing read them.", n)
	}
	o.stderr.close()
}

func (o *output) note(format string, args ...any) { fmt.Fprintf(o.stderr, format+"\n", args...) }

// A scriptEvent is one of package script's as a line of output.
type scriptEvent struct{ event script.Event }

func (e scriptEvent) kind() string                 { return e.event.Kind() }
func (e scriptEvent) MarshalJSON() ([]byte, error) { return json.Marshal(e.event) }

func (e scriptEvent) String() string {
	if text, ok := e.event.(fmt.Stringer); ok {
		return text.String()
	}
	return ""
}

func (o *output) print(e event) {
	if !o.json {
		if text := e.String(); text != "" {
			fmt.Fprintln(o.stdout, text)
		}
		return
	}
	fields, _ := json.Marshal(e) // no event has a field that can fail to encode
	if len(fields) > len("{}") {
		fields[0] = ','
	} else {
		fields = fields[1:]
	}
	fmt.Fprintf(o.stdout, "{\"event\":%q%s\n", e.kind(), fields)
}

func (o *output) failure(err error) {
	o.print(errorEvent{Reason: cmp.Or(signal.ReasonOf(err), "failed"), Message: err.Error()})
	o.note("shunt: %v", err)
}

// session prints what has happened, and returns the part of it that is for scripts.
func (o *output) session(happened session.Event) []script.Event {
	o.mu.Lock()
	defer o.mu.Unlock()
	events := o.watcher.Watch(happened)
	for _, e := range events {
		o.print(scriptEvent{e})
	}
	switch e := happened.(type) {
	case session.Opened:
		o.print(hostingEvent{Code: e.Invite.Code, Invite: e.Invite.String(), LANOnly: e.LANOnly, Via: e.Access.Via})
		if e.Access.Message != "" {
			o.note("%s", e.Access.Message)
		}
		if e.LANOnly && e.Access.Internet != session.InternetOff {
			o.note("This invite works on this network only.")
		} else if e.LANOnly {
			o.note("This invite works on this network only. For one that works anywhere, host with --internet or --relay URL.")
		}
	case session.InviteChanged:
		o.print(inviteEvent{Invite: e.Invite.String(), LANOnly: e.LANOnly, Via: e.Via})
	case session.Waiting:
		o.print(waitingEvent{Message: e.Message})
		o.note("%s", e.Message)
	case session.Joined:
		o.print(joinedEvent{Code: e.Invite.Code, MS: e.Took.Milliseconds()})
	case session.PathChanged:
		o.print(pathEvent{Path: e.Path.String()})
	case session.Tick:
		o.tick(e)
	case session.HostChanged:
		o.print(hostChangedEvent{Host: e.Host, Gap: e.Gap.Milliseconds()})
	case session.Stalled:
		o.print(stalledEvent{})
	case session.Resumed:
		o.print(resumedEvent{Gap: e.Gap.Milliseconds()})
	}
	return events
}

func (o *output) tick(t session.Tick) {
	w := &t.State.World
	if o.silence = max(o.silence, t.Silence); w.Tick%game.Second == 0 {
		o.print(statusOf(t.State, t.Me, t.RTT, o.silence))
		o.silence = 0
	}
	for _, notice := range t.Notices {
		if text := noticeText(notice); text != "" && !o.json {
			fmt.Fprintln(o.stdout, text)
		}
		if notice.Kind == room.HostMoving || notice.Kind == room.HostReturning {
			o.print(hostMovingEvent{Host: notice.Name, Before: notice.Before, After: notice.After})
		}
	}
}

func noticeText(n room.Notice) string {
	switch n.Kind {
	case room.Joined:
		return n.Name + " joined."
	case room.Departed:
		return n.Name + " left."
	case room.Kicked:
		return n.Name + " was removed."
	case room.Dropped:
		return n.Name + " lost the connection."
	case room.Returned:
		return n.Name + " is back."
	case room.Said:
		return "<" + n.Name + "> " + n.Text
	case room.Announced:
		return "* " + n.Text
	case room.Paused:
		return n.Name + " paused the game."
	case room.Resumed:
		return n.Name + " resumed the game."
	case room.HostMoving:
		return fmt.Sprintf("Moving the room to %s's machine: a typical ping falls from %d to %d ms.", n.Name, n.Before, n.After)
	case room.HostReturning:
		return "Moving the room back to " + n.Name + "'s machine."
	case room.MadeOwner:
		return n.Name + " owns the room now."
	case room.MadeAdmin:
		return cmp.Or(n.Name, "A key") + " is an admin now."
	case room.Demoted:
		return cmp.Or(n.Name, "A key") + " is no longer an admin."
	case room.Benched, room.SatOut:
		return n.Name + " is on the bench."
	default:
		return ""
	}
}
