package hub

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

// After the announcement, handing over the checkpoint and sending it on take
// one trip between homes each.
const handover = 4 * oneWay

func TestASuccessorIsNamedInTime(t *testing.T) {
	for name, c := range map[string]struct {
		fail   func(*player)
		budget time.Duration
	}{
		"leaves":         {func(p *player) { go p.leave() }, 500 * time.Millisecond},
		"is killed":      {(*player).kill, 1500 * time.Millisecond},
		"loses its line": {func(p *player) { p.line.Cut() }, 1500 * time.Millisecond},
		"freezes":        {func(p *player) { p.set(func() { p.frozen = true }) }, 1500 * time.Millisecond},
	} {
		for _, deadGuest := range []bool{false, true} {
			t.Run("the host "+name, func(t *testing.T) {
				inRig(t, Config{}, func(r *rig) {
					host, guests := r.room(4)
					if deadGuest {
						guests[3].line.Cut()
					}
					guests[3].set(func() { guests[3].standing.Declines = true })
					for round := 1; round <= 2; round++ {
						began := time.Now()
						c.fail(host)
						change := await[signal.HostChanged](guests[2], round, c.budget-handover)
						r.t.Logf("dead guest %v: announced after %v", deadGuest, time.Since(began))
						if change.Epoch != signal.Epoch(round+1) || change.Host == host.Self() {
							r.t.Fatalf("announced %+v", change)
						}
						for i, g := range guests {
							if g.Self() == change.Host {
								host = g
								guests[i], guests[0] = guests[0], g
							}
						}
						guests[2].set(func() { guests[2].standing.Browser = true })
						time.Sleep(time.Second)
					}
				})
			})
		}
	}
}

func TestTheFittestHostsAndTheFreshestHandsOver(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		var guests []*player
		for _, g := range []struct {
			signal.Standing
			delay time.Duration
		}{
			{signal.Standing{NAT: signal.NATOpen}, time.Millisecond},
			{signal.Standing{HasWorld: true, Tick: 102, NAT: signal.NATOpen, Browser: true}, time.Millisecond},
			{signal.Standing{HasWorld: true, Tick: 101, NAT: signal.NATStrict}, oneWay},
			{signal.Standing{HasWorld: true, Tick: 101, NAT: signal.NATCone}, 2 * oneWay},
			{signal.Standing{HasWorld: true, Tick: 100, NAT: signal.NATCone}, oneWay},
		} {
			p := r.player("Guest")
			p.standing = g.Standing
			p.setDelay(g.delay)
			r.must(p.join(host.code()))
			guests = append(guests, p)
		}
		host.leave()
		want := signal.HostChanged{Epoch: 2, Host: guests[4].Self(), Freshest: guests[1].Self(), Tick: 102, HostTick: 100}
		if got := await[signal.HostChanged](guests[0], 1, time.Second); got != want {
			r.t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestAFarGuestIsAwaitedWhenItIsTheOnlyOne(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		far := r.player("Far")
		far.setDelay(200 * time.Millisecond)
		r.must(far.join(host.code()))
		host.leave()
		await[signal.HostChanged](far, 1, time.Second)
	})
}

func TestAHealthyHostIsNotDeposed(t *testing.T) {
	for name, trouble := range map[string]func(host *player, guests []*player){
		"one guest hears nothing": func(_ *player, g []*player) { g[0].deaf = true },
		"no guest hears anything": func(_ *player, g []*player) { g[0].deaf, g[1].deaf = true, true },
		"it lost only the relay": func(h *player, g []*player) {
			h.direct, g[0].direct = true, true
			h.line.Cut()
		},
		"one guest's line flaps": func(_ *player, g []*player) {
			go func() {
				for range 20 {
					g[0].line.Cut()
					time.Sleep(700 * time.Millisecond)
					g[0].line.Restore()
					time.Sleep(300 * time.Millisecond)
				}
			}()
		},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, Config{}, func(r *rig) {
				host, guests := r.room(2)
				host.set(func() { trouble(host, guests) })
				time.Sleep(awayLimit + 30*time.Second)
				host.line.Restore()
				time.Sleep(3 * time.Second)
				for _, p := range append(guests, host) {
					if room := p.Room(); room.Epoch != 1 || len(room.Members) != 3 {
						r.t.Errorf("%s sees %+v", p.cfg.Name, room)
					}
				}
				if len(seen[signal.Poll](guests[1])) == 0 {
					r.t.Error("the host was never suspected")
				}
			})
		})
	}
}

func TestAnOldHostReturnsAsAGuest(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		host.line.Cut()
		time.Sleep(20 * time.Second)
		host.line.Restore()
		if got := await[signal.HostChanged](host, 1, 2*time.Second); got.Epoch != 2 || got.Host != guests[0].Self() {
			r.t.Errorf("the old host was told %+v", got)
		}
	})
}

func TestAHostThatRestartsJoinsAsAGuest(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		host.kill()
		r.must(host.join(guests[0].code()))
		if room := host.Room(); room.Epoch != 2 || room.Host != guests[0].Self() {
			r.t.Errorf("it entered %+v", room)
		}
	})
}

func TestAGuestWhoWasAwayWhenTheHostLeftTakesOver(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		guests[0].line.Cut()
		host.leave()
		time.Sleep(20 * time.Second)
		guests[0].line.Restore()
		await[signal.HostChanged](guests[0], 1, 2*time.Second)
	})
}

func TestAGuestWithNoWorldAndNoHostIsTold(t *testing.T) {
	for _, fail := range []func(*player){(*player).leave, (*player).kill} {
		inRig(t, Config{}, func(r *rig) {
			host, guests := r.room(1)
			host.set(func() { guests[0].standing.HasWorld = false })
			fail(host)
			r.refused(await[signal.Closed](guests[0], 1, 5*time.Second).Err, signal.RoomClosed)
		})
	}
}

func TestAGuestResumesWithinTwoSeconds(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		g := guests[0]
		hears := func() (ok bool) {
			g.set(func() { ok = time.Since(g.heard) < oneWay })
			return ok
		}
		for _, outage := range []time.Duration{0, time.Second, 4900 * time.Millisecond, 30 * time.Second} {
			g.line.Cut()
			g.line.Rebind()
			time.Sleep(outage)
			g.line.Restore()
			began := time.Now()
			time.Sleep(2 * oneWay)
			r.until(1700*time.Millisecond, "the guest hears the host", hears)
			r.t.Logf("after %v: back in %v", outage, time.Since(began))
			time.Sleep(time.Second)
		}
		joins := seen[signal.Joined](host)
		if host.Room().Epoch != 1 || joins[0].Run != joins[len(joins)-1].Run || len(r.recorded(PlayerJoined)) != 2 {
			r.t.Errorf("the guest did not stay the same member: %+v", joins)
		}
	})
}

func TestARoomSurvivesARestart(t *testing.T) {
	inRig(t, Config{HostKey: "key"}, func(r *rig) {
		host, guest, late := r.player("Host"), r.player("Guest"), r.player("Late")
		r.refused(host.open(signal.Listing{}), signal.WrongHostKey)
		host.cfg.HostKey, host.cfg.Password, guest.cfg.Password = "key", "first", "first"
		r.must(host.open(signal.Listing{Public: true, Name: "Friday"}))
		r.must(guest.join(host.code()))
		guest.line.Cut() // so that its ticket holds the old password
		host.SetPassword("second")
		time.Sleep(100 * time.Millisecond)
		guest.line.Rebind()
		guest.line.Restore()

		host.line.Cut() // and so that the guest is back first
		r.restart(2 * time.Second)
		time.AfterFunc(1500*time.Millisecond, host.line.Restore)
		r.refused(late.join(host.code()), signal.WrongPassword)
		await[signal.Online](host, 1, 3*time.Second)
		late.cfg.Password = "first"
		r.refused(late.join(host.code()), signal.WrongPassword)
		late.cfg.Password = "second"
		r.must(late.join(host.code()))
		time.Sleep(5 * time.Second)
		if room := late.Room(); room.Epoch != 1 || room.Host != host.Self() || len(room.Members) != 3 || room.Listing.Name != "Friday" {
			r.t.Errorf("the room came back as %+v", room)
		}

		// A successor needs no host key, and the password stays.
		host.leave()
		await[signal.HostChanged](guest, 1, time.Second)
		r.refused(r.player("Stranger").join(guest.code()), signal.WrongPassword)
	})
}

func TestATicketIsOnlyItsHoldersAndExpires(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		owner, thief := r.player("Owner"), r.player("Thief")
		conn, welcome := owner.rawHello(signal.Hello{Open: &signal.Listing{}, Password: "hunter2"})
		conn.Close()
		r.restart(0)
		try := func(p *player, ticket []byte) signal.Message {
			conn, m := p.rawHello(signal.Hello{Ticket: ticket})
			conn.Close()
			return m
		}
		r.refused(try(thief, welcome.Ticket).Error, signal.RoomClosed)
		r.refused(try(owner, welcome.Ticket[:len(welcome.Ticket)-1]).Error, signal.RoomClosed)
		if m := try(owner, welcome.Ticket); m.Welcome == nil || m.Welcome.Code != welcome.Welcome.Code {
			r.t.Errorf("the owner got %+v", m)
		}
		time.Sleep(ticketLife)
		r.refused(try(owner, welcome.Ticket).Error, signal.RoomClosed)
	})
}

func TestTicketsAreRenewedInALongGame(t *testing.T) {
	if testing.Short() {
		t.Skip("six hours of pings take too long under the race detector")
	}
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		host.stop()
		time.Sleep(ticketLife + time.Minute)
		r.restart(0)
		time.Sleep(2 * time.Second)
		r.must(r.player("Late").join(host.code()))
	})
}

func TestAStaleTicketNeverYieldsASecondHostOfAnEpoch(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(2)
		stale, successor := guests[0], guests[1]
		stale.line.Cut()
		stale.line.Rebind()
		host.leave()
		await[signal.HostChanged](successor, 1, time.Second)
		successor.line.Cut()
		r.restart(time.Second)
		stale.line.Restore()
		if got := await[signal.HostChanged](stale, 1, 6*time.Second); got.Epoch <= 2 {
			r.t.Errorf("epoch %d was given out again", got.Epoch)
		}
		successor.line.Restore()
		if got := await[signal.HostChanged](successor, 2, 3*time.Second); got.Host != stale.Self() {
			r.t.Errorf("the earlier host was told %+v", got)
		}
	})
}

func TestRoomsAgreeOnALivingHostAfterRandomFaults(t *testing.T) {
	rooms := uint64(60)
	if testing.Short() {
		rooms = 8
	}
	for seed := range rooms {
		inRig(t, Config{}, func(r *rig) {
			rng := rand.New(rand.NewPCG(seed, 1))
			host, alive := r.room(4)
			alive = append(alive, host)
			for range 20 {
				i := rng.IntN(len(alive))
				switch p, fault := alive[i], rng.IntN(12); {
				case fault < 3:
					p.line.Cut()
				case fault < 7:
					p.line.Restore()
				case fault < 9:
					p.line.Rebind()
				case fault == 9:
					r.restart(time.Duration(rng.IntN(2000)) * time.Millisecond)
				case len(alive) > 2:
					[]func(){p.kill, p.leave}[fault-10]()
					alive = append(alive[:i], alive[i+1:]...)
				}
				time.Sleep(time.Duration(rng.IntN(1500)) * time.Millisecond)
			}
			for _, p := range alive {
				p.line.Restore()
			}
			time.Sleep(15 * time.Second)
			first, hosts := alive[0].Room(), 0
			for _, p := range alive {
				room := p.Room()
				if room.Epoch != first.Epoch || room.Host != first.Host || len(room.Members) != len(alive) || !p.Stats().Online {
					r.t.Errorf("seed %d: %s sees %+v (closed: %v)", seed, p.cfg.Name, room, seen[signal.Closed](p))
				}
				if room.Host == p.Self() {
					hosts++
				}
			}
			if hosts != 1 {
				r.t.Errorf("seed %d: %d hosts", seed, hosts)
			}
		})
	}
}

func TestAFarGuestWithTheNewestStateIsAwaitedAndPreferred(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, near := r.room(1)
		far := r.player("Far")
		far.setDelay(500 * time.Millisecond)
		far.standing.Tick, far.standing.Browser = 1560, true
		r.must(far.join(host.code()))
		time.Sleep(time.Second)
		host.set(func() { near[0].standing.Tick = 900 })
		host.leave()
		if got := await[signal.HostChanged](near[0], 1, 2*time.Second); got.Host != far.Self() || got.Tick != 1560 {
			r.t.Errorf("announced %+v", got)
		}
	})
}

func TestAMemberWhomTheGameHasNotAdmittedNeitherHostsNorHoldsUpAnElection(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(2)
		friend, banned := guests[0], guests[1]
		host.SetAdmitted([]signal.Player{host.Self(), friend.Self()})
		r.restart(0) // the host must tell the new hub too
		time.Sleep(restartWait + time.Second)
		host.set(func() {
			banned.standing = signal.Standing{HasWorld: true, Tick: 1 << 20, NAT: signal.NATOpen}
			banned.heard = time.Now().Add(time.Hour)
			banned.deaf = true
		})
		host.kill()
		if got := await[signal.HostChanged](friend, 1, 2*time.Second); got.Host != friend.Self() || got.Freshest != friend.Self() {
			r.t.Errorf("announced %+v", got)
		}
	})
}
