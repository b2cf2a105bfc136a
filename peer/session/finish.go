package session

import (
	"errors"
	"time"

	"github.com/shunt/shunt/signal"
)

// A host that leaves lets its last tick reach every guest before the relay asks
// them who is freshest: half the longest round trip, within these bounds.
const (
	shortestLinger = 20 * time.Millisecond
	longestLinger  = 150 * time.Millisecond
)

// finish says goodbye and releases everything.
func (d *driver) finish() {
	d.session.leave()
	d.now = d.session.Now()
	d.up.delay, d.down.delay = 0, 0
	if d.hosting != nil && !d.hosting.held && d.err == nil {
		d.hosting.core.Close(d.now)
	} else if d.hosting == nil {
		d.peer.Leave()
	}
	d.flush()
	final, _ := d.peer.Confirmed()

	if signal.ReasonOf(d.err) == signal.RoomClosed && d.relayEmbedded && final != nil {
		d.err = hostGone()
	}
	d.state.Phase, d.state.Message = Ended, ""
	if d.err != nil {
		failure, ok := errors.AsType[*signal.Error](d.err)
		if !ok {
			failure = &signal.Error{Reason: signal.RelayUnreachable, Message: d.err.Error()}
		}
		d.state.Err, d.state.Message = failure, failure.Message
	}
	d.publish(false)
	d.launcher.Observe(Finished{Err: d.state.Err, State: final})

	if d.relay != nil {
		d.leaveRelay()
	}
	d.disconnectAll()
	d.workers.Wait()
	if d.embedded != nil {
		d.embedded.Close()
	}
}

func (d *driver) leaveRelay() {
	if d.hosting != nil && len(d.remotes) > 0 {
		d.reportTraffic()
		linger := shortestLinger
		for _, member := range d.hosting.core.State().Members {
			linger = max(linger, time.Duration(member.Line.Ping)*time.Millisecond/2)
		}
		time.Sleep(min(linger, longestLinger))
	} else if d.hosting != nil {
		d.reportTraffic()
	}
	if d.embedded != nil {
		d.relay.End()
	} else {
		d.relay.Leave()
	}
}
