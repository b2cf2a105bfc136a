package session

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/signal"
)

// relayPatience is how long to keep trying a relay that does not answer in time.
// A lossy line fails about one attempt in ten, and each takes 4 s.
const relayPatience = 20 * time.Second

// newRoom returns the empty lobby that the options describe.
func (o *Options) newRoom() (room.State, error) {
	if err := o.Rules.Check(); err != nil {
		return room.State{}, errBadRules(err)
	}
	if !o.Settings.Valid() {
		return room.State{}, errBadSettings()
	}
	state := room.NewState(o.Rules, o.Settings, rand.Uint32())
	state.Policy = o.Policy
	state.Policy.Welcome = room.CleanText(o.Policy.Welcome, room.MaxChat)
	if o.Playlist != nil {
		if err := o.Playlist.Check(); err != nil {
			return room.State{}, errBadRules(err)
		}
		state.Apply(&room.SetPlaylist{Playlist: *o.Playlist})
		state.Apply(&room.PlayItem{Item: 0})
	}
	for _, key := range o.Admins {
		state.Apply(&room.SetAdmin{Key: key, On: true})
	}
	return state, nil
}

func (l *loop) playOffline(ctx context.Context) error {
	state, err := l.options.newRoom()
	if err != nil {
		return err
	}
	l.now = l.session.Now()
	l.becomeOffline(state)
	return l.play(ctx)
}

func (l *loop) hostNewRoom(ctx context.Context) error {
	if l.options.Lasting != nil {
		return l.hostLastingRoom(ctx)
	}
	state, err := l.options.newRoom()
	if err != nil {
		return err
	}
	return l.hostRoom(ctx, state)
}

// hostRoom opens a room on the chosen relay, or on a built-in one, and plays in it.
func (l *loop) hostRoom(ctx context.Context, state room.State) error {
	o, address := &l.options, l.options.Relay
	if address == "" {
		if err := l.startBuiltInRelay(); err != nil {
			return err
		}
		address = l.builtIn.LocalURL
	}
	listing := signal.Listing{Public: o.Public, Name: cmp.Or(o.Title, cmp.Or(o.Name, "Player")+"'s room"), Mode: state.World.Rules.Mode.String()}
	listing.Empty = o.Sit.Count() == 0
	client, err := l.keepTrying(func() (*signal.Client, error) { return signal.Open(ctx, l.relayConfig(address), listing) })
	if err != nil {
		return err
	}
	epoch := l.attachRelay(client).Epoch
	var access AccessStatus
	if l.builtIn != nil {
		access = l.builtIn.open(ctx, l)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	l.now = l.session.Now()
	l.follow(epoch, l.self())
	l.becomeHost(host.New, state)
	l.warnIfNobodyIsVouchedFor(state.Policy)
	l.launcher.Observe(Opened{Invite: l.state.Invite, LANOnly: l.state.LANOnly, Access: access})
	return l.play(ctx)
}

// keepTrying repeats an attempt to connect that timed out, for relayPatience.
func (l *loop) keepTrying(connect func() (*signal.Client, error)) (*signal.Client, error) {
	for began := time.Now(); ; {
		attempt := time.Now()
		client, err := connect()
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(began) >= relayPatience {
			return client, err
		}
		if l.state.Message != waitingForShutRoom {
			l.showWait(waitingForSlowRelay)
		}
		time.Sleep(time.Until(attempt.Add(longestSleep))) // a custom Dial may time out at once
	}
}

// showWait tells the player why getting in takes longer than usual.
func (l *loop) showWait(message string) {
	if l.state.Message != message {
		l.state.Message = message
		l.publish(false)
		l.launcher.Observe(Waiting{Message: message})
	}
}
