package session

import (
	"cmp"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// request passes a request on, and tells the player if the room will turn it
// down. It is sent even so, since the host knows better.
func (l *loop) request(change room.Change) {
	err := l.peer.Request(l.now, change)
	if state, _ := l.peer.Confirmed(); err == nil && state != nil {
		err = state.Check(state.Find(roomPlayer(l.self())), change)
		l.noteHooks(state, change)
	}
	if err != nil {
		l.session.addRefusal(err.Error())
	} else if policy, ok := change.(*room.SetPolicy); ok {
		l.warnIfNobodyIsVouchedFor(policy.Policy)
	}
}

// tellRelay carries out a *room.SetPassword or a *room.SetListing. Only a host can.
func (l *loop) tellRelay(request room.Change) {
	host, ok := l.role.(*hostRole)
	if !ok {
		return
	}
	switch r := request.(type) {
	case *room.SetPassword:
		l.relay.SetPassword(r.Password)
		l.relay.notePassword(r.Password)
		l.relay.copyRoomSettings()
	case *room.SetListing:
		l.state.Listing.Public, l.state.Listing.Name = r.Public, cmp.Or(r.Title, l.state.Listing.Name)
		host.reporter.updateListing()
	}
}

// changeOnRelay makes such a change at once if this machine hosts, and otherwise asks for it.
// In a saved room it always asks, since a stand-in's machine may be the one that hosts.
func (l *loop) changeOnRelay(request room.Change) {
	if state, _ := l.peer.Confirmed(); l.state.Hosting && (state == nil || !state.Saved) {
		l.tellRelay(request)
	} else {
		l.request(request)
	}
}

func (l *loop) warnIfNobodyIsVouchedFor(policy room.Policy) {
	if policy.ReservedOnly && l.relay != nil && !l.relay.Room().Vouches {
		l.launcher.Log.Warn(warnRelayCannotVouch)
		l.session.addRefusal(warnRelayCannotVouch)
	}
}

// ownNotices returns a tick's notices as this player gets them: without others'
// private announcements and what is for their scripts, and on arrival with the room's welcome.
func (l *loop) ownNotices(state *room.State, notices []room.Notice) []room.Notice {
	key := room.Key(l.self().Key)
	private := func(n room.Notice) bool {
		return n.Kind == room.Announced && n.To != room.Key{} && n.To != key || !state.Concerns(n, state.Find(roomPlayer(l.self())))
	}
	if slices.ContainsFunc(notices, private) {
		notices = slices.DeleteFunc(slices.Clone(notices), private)
	}
	if welcome := state.Policy.Welcome; l.state.Phase == Connecting && welcome != "" {
		notices = append(slices.Clip(notices), room.Notice{Kind: room.Announced, Member: room.NoMember, Seat: game.NoSeat, To: key, Text: welcome})
	}
	return notices
}

// noteHooks keeps the hooks that a request sets, if the room allows them.
func (l *loop) noteHooks(state *room.State, request room.Change) {
	if command, ok := request.(*room.Command); ok {
		request = command.Change
	}
	if c, ok := request.(*room.SetHooks); ok && state.Check(state.Find(roomPlayer(l.self())), c) == nil {
		l.hooks = c.Hooks
	}
}

// speakForSelf returns what this program should ask for unprompted, or nil. The room may still
// have what a program that crashed in its place had said, or have forgotten this one in a long outage.
func (l *loop) speakForSelf(state *room.State) room.Change {
	me := state.Find(roomPlayer(l.self()))
	if me == room.NoMember {
		return nil
	}
	m, hooks := &state.Members[me], &room.SetHooks{Hooks: l.hooks}
	ready, _ := state.Ready()
	switch {
	case m.Hooks != l.hooks && state.Check(me, hooks) == nil:
		return hooks
	case m.Unattended != l.options.Unattended:
		return &room.SetUnattended{On: l.options.Unattended}
	case m.Unattended && ready > 0 && !m.Ready && state.Seats(me)[0] != game.NoSeat:
		// A seat that nobody attends must not hold up those who are ready. It never
		// goes first, which would start a match in an unattended room early.
		return &room.SetReady{Ready: true}
	}
	return nil
}
