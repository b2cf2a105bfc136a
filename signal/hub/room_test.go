package hub

import (
	"bytes"
	"context"
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

func TestJoiningTakesThreeRoundTrips(t *testing.T) {
	cfg := Config{
		PublicURL: func(Origin) string { return "https://play.test/shunt/" },
		ICE: func(o Origin, p signal.Player) []signal.ICEServer {
			return []signal.ICEServer{{URLs: []string{"turn:" + o.Host}, Username: p.String(), Credential: time.Now().String()}}
		},
	}
	inRig(t, cfg, func(r *rig) {
		host, _ := r.room(0)
		guest, began := r.player(" Ada\u202e\n"), time.Now()
		r.must(guest.join(host.code()))
		if took := time.Since(began); took != 6*oneWay {
			r.t.Errorf("joining took %v", took)
		}
		room := guest.Room()
		if room.Host != host.Self() || room.Epoch != 1 || len(room.Members) != 2 || room.Invite.String() != "https://play.test/shunt/j/"+string(host.code()) {
			r.t.Errorf("the room is %+v", room)
		}
		if m := await[signal.Joined](host, 1, oneWay); m.Player != guest.Self() || m.Name != "Ada" {
			r.t.Errorf("the host was told of %+v", m)
		}
		guest.RefreshICE()
		fresh := await[signal.FreshICE](guest, 1, 2*oneWay).Servers[0]
		if fresh.URLs[0] != "turn:relay.test" || fresh.Username != guest.Self().String() || fresh.Credential == room.ICE[0].Credential {
			r.t.Errorf("the fresh server is %+v", fresh)
		}
	})
}

func TestFramesPassOnlyBetweenHostAndGuest(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(2)
		a, b, big := guests[0], guests[1], bytes.Repeat([]byte{7}, signal.MaxDatagram)
		a.Send(b.Self(), []byte("psst"))
		a.Signal(b.Self(), []byte("psst"))
		a.Send(host.Self(), append(big, 7))
		a.Send(host.Self(), big)
		host.Signal(b.Self(), []byte("offer"))
		time.Sleep(time.Second)
		if got := seen[signal.Datagram](host); len(got) != 1 || got[0].From != a.Self() || !bytes.Equal(got[0].Data, big) {
			r.t.Errorf("the host got %d datagrams", len(got))
		}
		if got := seen[signal.Signal](b); len(got) != 1 || got[0].From != host.Self() || len(seen[signal.Datagram](b)) != 0 {
			r.t.Errorf("the other guest got %v", got)
		}
	})
}

func TestEachRefusalHasItsReason(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(signal.MaxMembers - 2)
		p := r.player("Late")
		r.refused(p.join("222222"), signal.NoSuchRoom)
		for _, p.cfg.Game = range []int{testGame - 1, testGame + 1} {
			r.refused(p.join(host.code()), signal.VersionMismatch)
		}
		p.cfg.Game = testGame
		r.must(r.player("Last").join(host.code()))
		r.refused(p.join(host.code()), signal.RoomFull)

		conn, _ := p.raw()
		defer conn.Close()
		r.must(conn.Write([]byte(`{"hello":{"version":2,"player":{"of":"another shape"}}}`)))
		r.refused(p.read(conn).Error, signal.VersionMismatch)

		p.line.Cut()
		began := time.Now()
		r.refused(p.join(host.code()), signal.RelayUnreachable)
		if took := time.Since(began); took > 5*time.Second {
			r.t.Errorf("a dead relay took %v to report", took)
		}
		if got := r.hub.Load().Counts().Refusals; got[signal.VersionMismatch] != 3 || got[signal.RoomFull] != 1 {
			r.t.Errorf("counted %v", got)
		}
	})
}

func TestAProofIsGoodForOneConnectionToOneRelay(t *testing.T) {
	inRig(t, Config{OwnsName: func(name string, _ netip.Addr) bool { return name == "relay.test" }}, func(r *rig) {
		p := r.player("Ada")
		for _, c := range []struct {
			dialled string
			tamper  func(*signal.Hello)
			want    signal.Reason
		}{
			{"other.test", func(*signal.Hello) {}, signal.WrongAddress},
			{"other.test", func(h *signal.Hello) { h.Dialled = "relay.test" }, signal.BadRequest},
			{"relay.test", func(h *signal.Hello) { h.Sign(p.cfg.Identity, []byte("an earlier nonce")) }, signal.BadRequest},
			{"relay.test", func(h *signal.Hello) { h.Player = signal.NewIdentity().Player() }, signal.BadRequest},
		} {
			conn, nonce := p.raw()
			hello := signal.Hello{Version: signal.Version, Dialled: c.dialled, Open: &signal.Listing{}}
			hello.Sign(p.cfg.Identity, nonce)
			c.tamper(&hello)
			r.must(conn.Write(signal.Message{Hello: &hello}.Encode()))
			r.refused(p.read(conn).Error, c.want)
			conn.Close()
		}
		r.must(p.open(signal.Listing{}))
	})
}

func TestCopiesAreTwoPlayersAndARepeatReplaces(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		second, again := r.player("Second"), r.player("Again")
		second.cfg.Identity, again.cfg.Identity = guests[0].cfg.Identity, guests[0].cfg.Identity
		second.cfg.Identity.Copy = 1
		r.must(second.join(host.code()))
		r.must(again.join(host.code()))
		r.refused(await[signal.Closed](guests[0], 1, time.Second).Err, signal.Replaced)
		joins := seen[signal.Joined](host)
		if len(host.Room().Members) != 3 || joins[2].Player != joins[0].Player || joins[2].Run == joins[0].Run {
			r.t.Errorf("the host saw %+v", joins)
		}
	})
}

func TestOnlyTheHostCommands(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(3)
		guests[0].Dismiss(guests[1].Self(), signal.Kicked)
		guests[0].SetPassword("mine")
		guests[0].SetListing(signal.Listing{Public: true})
		guests[0].End()
		if info := r.hub.Load().Rooms()[0]; info.Public || info.Locked || len(info.Members) != 3 {
			r.t.Errorf("a guest changed the room: %+v", info)
		}
		host.Dismiss(guests[1].Self(), signal.RoomLocked)
		r.refused(await[signal.Closed](guests[1], 1, time.Second).Err, signal.RoomLocked)
		host.End()
		r.refused(await[signal.Closed](guests[2], 1, time.Second).Err, signal.RoomClosed)
		r.refused(r.player("Late").join(host.code()), signal.NoSuchRoom)
	})
}

func TestAGuestKickedWhileAwayCannotResume(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		guests[0].line.Cut()
		await[signal.Left](host, 1, 10*time.Second)
		host.Dismiss(guests[0].Self(), signal.Kicked)
		time.Sleep(time.Second)
		guests[0].line.Restore()
		r.refused(await[signal.Closed](guests[0], 1, 2*time.Second).Err, signal.Kicked)
	})
}

func TestTheOperatorClosesRoomsExpelsAndDrains(t *testing.T) {
	troll := signal.NewIdentity()
	banned := make(chan struct{})
	inRig(t, Config{Banned: func(k signal.Key) bool {
		select {
		case <-banned:
			return k == troll.Player().Key
		default:
			return false
		}
	}}, func(r *rig) {
		h, host, guest, away := r.hub.Load(), r.player("Troll"), r.player("Guest"), r.player("Away")
		host.cfg.Identity, away.standing.Declines = troll, true
		r.must(host.open(signal.Listing{}))
		h.Drain()
		r.refused(guest.open(signal.Listing{}), signal.RelayUnavailable)
		r.must(guest.join(host.code()))
		r.must(away.join(host.code()))

		close(banned)
		h.Expel(troll.Player().Key)
		r.refused(await[signal.Closed](host, 1, time.Second).Err, signal.Banned)
		await[signal.HostChanged](guest, 1, time.Second)
		r.refused(host.join(guest.code()), signal.Banned)

		away.line.Rebind()
		if !h.CloseRoom(guest.code()) || h.CloseRoom(guest.code()) {
			r.t.Error("the room did not close exactly once")
		}
		r.refused(await[signal.Closed](guest, 1, time.Second).Err, signal.RoomClosed)
		r.refused(await[signal.Closed](away, 1, 5*time.Second).Err, signal.RoomClosed)
	})
}

func TestAnAbandonedRoomDiesAndFreesItsCode(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		h := r.hub.Load()
		host.line.Cut()
		r.until(8*time.Second, "the room counts as dead", func() bool { return !h.Rooms()[0].Alive })
		r.refused(r.player("Late").join(host.code()), signal.RoomClosed)
		time.Sleep(awayLimit)
		if c := h.Counts(); c.Rooms != 0 || c.Connections != 0 || len(h.limiter.rooms) != 0 || len(h.limiter.conns) != 0 {
			r.t.Errorf("left behind: %+v", c)
		}
		host.line.Restore()
		await[signal.Online](host, 1, 3*time.Second)
		r.must(r.player("Later").join(host.code()))
	})
}

// names reserves "Ada" for one key.
type names struct{ owner signal.Key }

func (n names) MayUse(key signal.Key, name string) bool { return name != "Ada" || key == n.owner }

func (names) Handle(context.Context, signal.Key, signal.AccountRequest) (signal.Account, error) {
	return signal.Account{}, signal.BadLinkCode.Err()
}

func TestAReservedNameIsRefusedToOthers(t *testing.T) {
	ada := signal.NewIdentity()
	inRig(t, Config{Accounts: names{ada.Player().Key}}, func(r *rig) {
		host, guests := r.room(1)
		p := r.player("Ada")
		r.refused(p.join(host.code()), signal.NameReserved)
		p.cfg.Identity = ada
		r.must(p.join(host.code()))
		guests[0].Rename("Ada")
		r.refused(await[signal.Refused](guests[0], 1, time.Second).Err, signal.NameReserved)
		guests[0].Rename("Bea")
		if m := await[signal.Joined](host, 3, time.Second); m.Name != "Bea" {
			r.t.Errorf("renamed to %q", m.Name)
		}
	})
}

// unreadNames stands for accounts whose file cannot be read.
type unreadNames struct{ names }

func (unreadNames) MayUse(_ signal.Key, name string) bool { return name == "" }
func (unreadNames) Loaded() bool                          { return false }

func TestWithNamesUnknownGamesKeepTheirNamesAndNewcomersGetNone(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		r.must(r.player("Ada").join(host.code()))
		r.cfg.Accounts = unreadNames{}
		r.restart(time.Second)
		time.Sleep(2 * restartWait)
		late := r.player("Bea")
		r.must(late.join(host.code()))
		r.refused(await[signal.Refused](late, 1, time.Second).Err, signal.RelayUnavailable)
		late.Rename("Bea")
		r.refused(await[signal.Refused](late, 2, time.Second).Err, signal.RelayUnavailable)
		named := map[string]bool{}
		for _, m := range host.Room().Members {
			named[m.Name] = true
		}
		if !named["Ada"] || !named[""] || named["Bea"] {
			r.t.Errorf("the names are %v", named)
		}
	})
}

func TestReportsComeOnlyFromTheHostAboutMembers(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		guest := guests[0]
		member, stranger := signal.Actor{Player: guest.Self(), Name: "Forged"}, signal.Actor{Player: signal.NewIdentity().Player()}
		guest.Report(signal.Report{Tick: 1, Knockout: &signal.Knockout{Victim: member}})
		host.Report(signal.Report{Tick: 2, Knockout: &signal.Knockout{Victim: stranger}})
		host.Report(signal.Report{Tick: 3, Knockout: &signal.Knockout{Victim: member, By: &stranger}})
		host.Report(signal.Report{Tick: 4, Knockout: &signal.Knockout{Victim: member, By: &signal.Actor{Name: "Bot"}}})
		host.Report(signal.Report{Path: &signal.Path{Player: guest.Self(), Path: "turn-udp"}})
		time.Sleep(time.Second)

		// What is reported while the relay is away arrives once it is back.
		host.set(func() { host.direct, guest.direct = true, true })
		r.hub.Load().Close()
		host.Report(signal.Report{Tick: 5, Round: &signal.Round{Mode: "sumo", Scores: []signal.Score{{Actor: member, Points: 3}, {Actor: stranger}}}})
		guest.line.Cut()
		r.restart(time.Second)
		time.Sleep(time.Second)
		guest.line.Restore()
		time.Sleep(5 * time.Second)
		guest.leave()

		if got := r.recorded(KnockedOut); len(got) != 1 || got[0].Tick != 4 || got[0].Who.Name != "Guest 0" || !got[0].By.Bot {
			r.t.Errorf("knockouts: %+v", got)
		}
		if got := r.recorded(RoundEnded); len(got) != 1 || len(got[0].Results) != 1 || got[0].Results[0].Points != 3 {
			r.t.Errorf("rounds: %+v", got)
		}
		joins, left := r.recorded(PlayerJoined), r.recorded(PlayerLeft)
		if len(left) != 1 || left[0].Path != "turn-udp" || left[0].Visit != joins[1].Visit {
			r.t.Errorf("leaves: %+v", left)
		}
		if all := fmt.Sprint(r.recorded(RoomOpened), joins, left); bytes.Contains([]byte(all), []byte(host.code())) {
			r.t.Error("an event holds the room's code")
		}
	})
}

func TestReportsOutliveAKillJustAfterARestart(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		r.restart(0)
		await[signal.Online](host, 1, 2*time.Second)
		host.Report(signal.Report{Tick: 1, Knockout: &signal.Knockout{Victim: signal.Actor{Player: host.Self()}}})
		time.Sleep(time.Second)
		// A kill would record nothing more, and send nothing more.
		host.line.Rebind()
		r.hub.Load().Close()
		host.set(func() { r.events = nil })
		r.start()
		for range 2 { // once it is acknowledged, it is not sent again
			time.Sleep(15 * time.Second)
			if got := r.recorded(KnockedOut); len(got) != 1 {
				r.t.Fatalf("knockouts: %+v", got)
			}
			r.restart(0)
		}
	})
}

func TestATrialIsNeitherCountedNorListedAndSoonEnds(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guest := r.player("Host"), r.player("Guest")
		host.cfg.Trial = true
		r.must(host.open(signal.Listing{Public: true}))
		r.must(guest.join(host.code()))
		r.restart(0)
		await[signal.Online](host, 1, 2*time.Second)
		if h := r.hub.Load(); h.Rooms()[0].Public || h.Counts().Players != 0 {
			r.t.Errorf("it shows as %+v, %+v", h.Rooms(), h.Counts())
		}
		r.refused(await[signal.Closed](guest, 1, trialLife).Err, signal.RoomClosed)
		host.set(func() {
			if len(r.events) > 0 {
				r.t.Errorf("recorded %+v", r.events)
			}
		})
	})
}
