package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/signal"
)

const (
	// warningTime is how long a player has to leave before their address is shown
	// to what may be the host's computer.
	warningTime = 6 * time.Second
	// hostPatience is how long a newcomer waits for a host who is away. It outlasts
	// the two minutes for which a relay keeps a lost member.
	hostPatience = 150 * time.Second
	rejoinPause  = time.Second
	// shutPause paces the questions about a lasting room that is shut. That wait has no end.
	shutPause = 2 * time.Second
	// otherDevice marks a copy number that no program takes by itself.
	otherDevice = 0x80
)

// A joiner gets a player into a room by an invite.
type joiner struct {
	loop   *loop
	invite signal.Invite
	// What an earlier run saved of this room, if anything.
	oldTicket []byte
	oldState  *room.State
}

// joinRoom enters a room and plays in it. While the room has no host it asks again.
func (l *loop) joinRoom(ctx context.Context, text string) error {
	invite, err := signal.ParseInvite(text)
	if err != nil {
		return err
	}
	j := joiner{loop: l, invite: invite}
	if l.launcher.LoadRoom != nil {
		j.oldTicket, j.oldState = parseSavedRoom(l.launcher.LoadRoom(), invite.Code)
	}
	j.warnOfAddress(ctx)
	for began := time.Now(); ctx.Err() == nil; {
		switch err := j.joinAndPlay(ctx); {
		case l.peer.Joined():
			return err
		case signal.ReasonOf(err) == signal.Replaced && l.relay == nil && l.identity.Copy < otherDevice:
			// This player hosts on a device that the room cannot do without, so here they are a second player.
			identity := l.identity
			identity.Copy += otherDevice
			l.setIdentity(identity)
		case signal.ReasonOf(err) == signal.RoomShut, l.state.Message == waitingForShutRoom && mayPass(err):
			l.showWait(waitingForShutRoom)
			sleep(ctx, shutPause)
			began = time.Now()
		case signal.ReasonOf(err) != signal.RoomClosed:
			return err
		case time.Since(began) > hostPatience:
			return errHostNeverAnswered()
		default:
			l.leaveRelay()
			l.err = nil
			l.showWait(waitingForAbsentHost)
			sleep(ctx, rejoinPause)
		}
	}
	return ctx.Err()
}

// mayPass reports whether a failure is the relay's own, as during its restart.
func mayPass(err error) bool {
	reason := signal.ReasonOf(err)
	return reason == signal.RelayUnreachable || reason == signal.RelayUnavailable
}

func (j *joiner) joinAndPlay(ctx context.Context) error {
	l := j.loop
	client, err := l.keepTrying(func() (*signal.Client, error) {
		if j.invite.Relay == "" {
			return j.findCode(ctx)
		}
		return j.join(ctx, j.invite.Relay, l.options.Password)
	})
	if err != nil {
		return err
	}
	r := l.attachRelay(client)
	if r.Host == l.self() {
		return j.reopenAndPlay(ctx, r)
	}
	l.becomeGuest(r.Epoch, r.Host)
	if l.state.Message != waitingForAbsentHost {
		l.state.Message = waitingForHost
	}
	if r.Embedded && l.options.RelayOnly {
		l.launcher.Log.Warn(warnHostSeesAddress)
		l.session.addRefusal(warnHostSeesAddress)
	}
	return l.play(ctx)
}

func (j *joiner) join(ctx context.Context, relay, password string) (*signal.Client, error) {
	config := j.loop.relayConfig(relay)
	config.Password, config.OldTicket = password, j.oldTicket
	return signal.Join(ctx, config, j.invite.Code)
}

// reopenAndPlay hosts a room in which this player was the only one left.
func (j *joiner) reopenAndPlay(ctx context.Context, r signal.Room) error {
	l, state := j.loop, j.oldState
	if fromOtherDevice, err := wire.DecodeCheckpoint(r.Snapshot); err == nil {
		state = &fromOtherDevice.State
	}
	if state == nil {
		lobby, err := l.options.newRoom()
		if err != nil {
			return err
		}
		lobby.Settings.Locked, state = r.Listing.Closed, &lobby
	}
	l.follow(r.Epoch, l.self())
	l.becomeHost(host.Resume, *state)
	l.launcher.Observe(Opened{Invite: l.state.Invite, LANOnly: l.state.LANOnly})
	return l.play(ctx)
}

// warnOfAddress tells a player who hides their address, before anything is sent, of
// a relay that may be the host's own. Only connecting would show whether it is, but
// a built-in relay has no TLS.
func (j *joiner) warnOfAddress(ctx context.Context) {
	l, relay := j.loop, j.invite.Relay
	chosen, _ := signal.ParseRelay(l.options.Relay) // a bad one matches no invite
	if !l.options.RelayOnly || relay == chosen || !strings.HasPrefix(relay, "http:") || onLoopback(relay) {
		return
	}
	l.launcher.Log.Warn(warnHostMaySeeAddress)
	if !l.options.Unattended {
		l.state.Message = waitingToDial
		l.publish(false)
		sleep(ctx, warningTime)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// findCode asks the relays that the player knows and the local network at once,
// so that a relay which has gone does not hold up a room next door.
func (j *joiner) findCode(ctx context.Context) (*signal.Client, error) {
	l, o := j.loop, &j.loop.options
	relays := slices.Compact([]string{o.Relay, o.LastRelay})
	relays = slices.DeleteFunc(relays, func(r string) bool { return r == "" })
	// The question alone shows this address to every host on the network.
	askNetwork := l.launcher.Nearby != nil && !o.RelayOnly && (len(relays) == 0 || !onLoopback(relays[0]))
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	nearby := make(chan string, 1)
	l.workers.Go(func() {
		defer close(nearby)
		if !askNetwork {
			return
		}
		for _, invite := range l.launcher.Nearby(asking) {
			if invite.Code == j.invite.Code && invite.Relay != "" {
				nearby <- invite.Relay
				stopAsking()
				return
			}
		}
	})
	var firstErr error
	for _, relay := range relays {
		// The password waits until a relay says that it has the room.
		client, err := j.join(asking, relay, "")
		switch reason := signal.ReasonOf(err); {
		case reason == signal.WrongPassword && o.Password != "":
			return j.join(ctx, relay, o.Password)
		case err == nil, asking.Err() == nil && reason != signal.NoSuchRoom && reason != signal.RelayUnreachable:
			return client, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if relay, found := <-nearby; found {
		return j.join(ctx, relay, o.Password)
	}
	return nil, cmp.Or(firstErr, errNowhereToLook(askNetwork))
}
