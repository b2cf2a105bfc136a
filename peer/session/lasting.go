package session

import (
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/signal"
)

const (
	// guestsReturnIn is how long a built-in relay that has restarted waits for the
	// guests of its last run. They dial at least every 2 s.
	guestsReturnIn = 3 * time.Second
	takeOverEvery  = time.Second
	// saveCheckEvery is how soon a change that has no notice is saved.
	saveCheckEvery = game.Second / 4
	saveRetry      = 5 * time.Second
)

// A keeper is the part of a session that hosts a lasting room and saves it.
type keeper struct {
	loop  *loop
	file  *myrooms.File
	stage keeperStage
	// password is the room's, as far as this machine knows. The relay tells nobody.
	password string
	access   AccessStatus
	askAt    time.Duration // to take over
	checkAt  game.Tick
	changed  chan struct{} // wakes the goroutine that saves
}

type keeperStage uint8

const (
	returning keeperStage = iota // to guests who have kept the room going; nothing is saved yet
	restored                     // this machine hosts the saved room, and has yet to tell the relay
	keeping
)

func (k *keeper) key() room.Key { return room.Key(k.loop.self().Key) }

// isReturning may be called on nil, which is an ordinary room's keeper.
func (k *keeper) isReturning() bool { return k != nil && k.stage == returning }

// hostLastingRoom opens Options.Lasting, or rejoins it, and plays in it.
func (l *loop) hostLastingRoom(ctx context.Context) error {
	saved := l.options.Lasting.Room()
	k := &keeper{loop: l, file: l.options.Lasting, password: saved.Password, changed: make(chan struct{}, 1)}
	l.keeper = k
	l.workers.Go(k.saveChanges)
	defer k.leave()
	address := saved.Relay
	if address == "" {
		if err := l.startBuiltInRelay(); err != nil {
			return err
		}
		if address = l.builtIn.LocalURL; saved.HadGuests && saved.Code != "" {
			l.state.Invite.Code = saved.Code
			l.builtIn.open(ctx, l)
			l.showWait(waitingForGuests)
			sleep(ctx, guestsReturnIn)
		}
	}
	for began := time.Now(); ctx.Err() == nil; sleep(ctx, rejoinPause) {
		err := k.enterAndPlay(ctx, address)
		switch reason := signal.ReasonOf(err); {
		case l.peer.Joined() || ctx.Err() != nil || time.Since(began) > hostPatience:
			return err
		case l.relay != nil && reason != signal.Replaced:
			// The guests' host does not let the keeper in, so the room starts again without it.
			l.relay.End()
			l.leaveRelay()
			l.err = nil
			l.setIdentity(l.identity)
		case reason == signal.CodeTaken && l.options.Unattended:
			return failure(reason, err.Error()+` For a new one, remove "code" from the room's file.`)
		case reason != signal.RoomClosed && reason != signal.RelayUnavailable:
			return err
		}
		l.showWait(waitingForSlowRelay)
	}
	return ctx.Err()
}

func (k *keeper) enterAndPlay(ctx context.Context, address string) error {
	l, saved := k.loop, k.file.Room()
	config := l.relayConfig(address)
	config.Password = k.password
	listing := signal.Listing{Public: saved.Public, Name: saved.Title, Mode: saved.Rules.Mode.String(), Empty: l.options.Sit.Count() == 0}
	client, err := l.keepTrying(func() (*signal.Client, error) { return signal.OpenLasting(ctx, config, saved.Code, listing) })
	if err != nil {
		return err
	}
	r := l.attachRelay(client)
	if l.builtIn != nil {
		k.access = l.builtIn.open(ctx, l)
	}
	if l.now = l.session.Now(); r.Host != l.self() {
		l.becomeGuest(r.Epoch, r.Host)
		return l.play(ctx)
	}
	k.stage = restored
	l.follow(r.Epoch, l.self())
	l.becomeHost(host.New, saved.NewState(k.key(), rand.Uint32()))
	k.review()
	return l.play(ctx)
}

// restore takes the state with which this machine is about to host. On a return to
// guests, it keeps what has happened meanwhile, and adds what was edited in the file.
func (k *keeper) restore(state *room.State) {
	if !k.isReturning() {
		return
	}
	l, saved := k.loop, k.file.Room()
	live := k.describe(state)
	// Only the owner gives rights, so a guest's word on them counts only if the owner has been here.
	owner := k.key()
	if saved.Owner.Key != (signal.Key{}) {
		owner = room.Key(saved.Owner.Key)
	}
	if !slices.ContainsFunc(state.Members[:], func(m room.Member) bool {
		return m.Presence != room.Absent && m.Player.Key == owner && m.Player != roomPlayer(l.self())
	}) {
		live.Owner, live.Admins = saved.Owner, saved.Admins
	}
	merged := k.file.Merge(live)
	merged.SetUp(state, k.key())
	k.file.Set(merged)
	k.stage, k.password = restored, merged.Password
	state.Host = room.NoMember // the last host is still here, and must not be marked away
}

// describe returns the saved room as it is with a state.
func (k *keeper) describe(state *room.State) myrooms.Room {
	r, listing := k.file.Room().With(state, k.key()), k.loop.state.Listing
	r.Title, r.Public, r.Password = listing.Name, listing.Public, k.password
	return r
}

// review runs in every turn.
func (k *keeper) review() {
	switch l := k.loop; {
	case k.stage == restored:
		k.announce()
	case k.stage == keeping && k.ownServerHosts():
		k.stage = returning // that program saves the room
	case k.stage == returning && l.now >= k.askAt && l.host != l.self() && l.peer.Following():
		// Of this player's own programs, only a server replaces another, and only a window.
		defers := k.ownServerHosts() || l.host.Key == l.self().Key && !l.options.Unattended
		if _, sound := l.peer.Confirmed(); sound && !defers {
			k.askAt = l.now + takeOverEvery
			l.relay.TakeOver()
		}
	}
}

// ownServerHosts reports whether the host is another program of this player's, and an unattended one.
func (k *keeper) ownServerHosts() bool {
	l := k.loop
	state, _ := l.peer.Confirmed()
	if state == nil || l.host == l.self() || l.host.Key != l.self().Key {
		return false
	}
	id := state.Find(roomPlayer(l.host))
	return id != room.NoMember && state.Members[id].Unattended
}

// announce tells the relay and the player of the room that this machine now hosts.
func (k *keeper) announce() {
	l, saved := k.loop, k.file.Room()
	k.stage = keeping
	l.tellRelay(&room.SetListing{Public: saved.Public, Title: saved.Title})
	l.tellRelay(&room.SetPassword{Password: saved.Password})
	l.warnIfNobodyIsVouchedFor(saved.Policy)
	if link := l.state.Invite.String(); l.relay.Room().Keeper == (signal.Key{}) {
		k.warn(warnRelayHoldsNoCodes)
	} else {
		if saved.Link != "" && saved.Link != link {
			k.warn(warnLinkChanged)
		}
		saved.Code, saved.Link = l.state.Invite.Code, link
	}
	k.save(saved)
	l.launcher.Observe(Opened{Invite: l.state.Invite, LANOnly: l.state.LANOnly, Access: k.access})
}

// warn may be called from any goroutine.
func (k *keeper) warn(message string) {
	k.loop.launcher.Log.Warn(message)
	k.loop.session.addRefusal(message)
}

// confirmed takes each confirmed tick. The room keeps a stand-in from changing anything that is saved.
func (k *keeper) confirmed(state *room.State, notices []room.Notice) {
	if k.stage != keeping || state.World.Tick < k.checkAt && len(notices) == 0 {
		return
	}
	k.checkAt = state.World.Tick + saveCheckEvery
	if now := k.describe(state); !reflect.DeepEqual(now, k.file.Room()) {
		k.save(now)
	}
}

// leave saves what has changed since the last check.
func (k *keeper) leave() {
	if state, sound := k.loop.peer.Confirmed(); state != nil && sound {
		k.checkAt = 0
		k.confirmed(state, nil)
	}
	close(k.changed)
}

func (k *keeper) save(r myrooms.Room) {
	k.file.Set(r)
	select {
	case k.changed <- struct{}{}:
	default:
	}
}

// saveChanges writes the file, on a goroutine of its own, until k.changed is closed.
func (k *keeper) saveChanges() {
	var retry <-chan time.Time
	for open := true; open; {
		select {
		case _, open = <-k.changed:
			if !open && retry == nil {
				return
			}
		case <-retry:
		}
		keptAs, err := k.file.Save()
		if keptAs != "" {
			k.warn(warnEditReplaced(keptAs))
		}
		if err != nil && retry == nil {
			k.warn(err.Error())
		}
		if retry = nil; err != nil {
			retry = time.After(saveRetry)
		}
	}
}

// A password that an admin sets while a guest hosts would be lost to the saved room,
// so that host passes it on to the keeper.

// notePassword takes a password that this machine has set as the host.
func (c *relayConn) notePassword(password string) {
	c.password, c.passwordEpoch = password, c.loop.epoch
	if k := c.loop.keeper; k != nil {
		k.password = password
	}
	for _, member := range c.Room().Members {
		c.sharePassword(member.Player)
	}
}

func (c *relayConn) sharePassword(to signal.Player) {
	if l := c.loop; c.passwordEpoch == l.epoch && to != l.self() && to.Key == c.Room().Keeper {
		c.Signal(to, append([]byte{passwordSignal}, c.password...))
	}
}
