package session

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// TestChaos puts rooms through random joins, leaves, kills and cuts, over lines
// that lose and reorder, and whose round trips differ by up to a second. A room's seed, in its subtest's name, fixes its lines
// and its faults.
func TestChaos(t *testing.T) {
	rooms := 1000
	if testing.Short() {
		rooms = 12
	}
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	var migrations, scored, ranked, planned atomic.Int64
	t.Run("room", func(t *testing.T) {
		for seed := range rooms {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				synctest.Test(t, func(t *testing.T) {
					a := chaos(t, uint64(seed))
					migrations.Add(int64(a.migrations))
					scored.Add(int64(a.scoredMigrations))
					planned.Add(int64(a.plannedMoves))
					ranked.Add(int64(a.rankedMigrations))
				})
			})
		}
	})
	t.Logf("%d migrations, %d of them with scores to carry and %d with a new match in the standings; %d moves were planned", migrations.Load(), scored.Load(), ranked.Load(), planned.Load())
	if planned.Load() == 0 {
		t.Error("no room moved to a better host")
	}
	if scored.Load() == 0 || ranked.Load() == 0 {
		t.Error("no room changed host with a score and a standing to lose")
	}
}

// A chaosRoom is the faults of one room.
type chaosRoom struct {
	*testNetwork
	audit   *audit
	random  *rand.Rand
	invite  string
	far     string // the name of the one whose line is long
	moves   bool   // it is the host's, and the room may move
	log     []string
	began   time.Time
	outages sync.WaitGroup
}

func chaos(t *testing.T, seed uint64) *audit {
	r := &chaosRoom{testNetwork: newTestNetwork(t, seed), audit: newAudit(t), random: rand.New(rand.NewPCG(seed, 2)), began: time.Now()}
	r.observe, r.sniff = r.audit.observe, r.audit.sniff
	defer func() {
		if t.Failed() {
			t.Log(strings.Join(r.log, "\n"))
		}
	}()
	r.far = fmt.Sprint("p", r.random.IntN(6))
	state := chaosState(seed)
	if seed%8 == 2 {
		state = r.planMove(state)
	}
	first := r.boot(r.newHome("p0"), hostFrom(state))
	r.until("the room open", first.in(Playing))
	r.invite = first.State().Invite.String()
	r.enter("p1")
	r.enter("p2")
	if seed%8 == 2 {
		r.awaitMove(state)
	}
	if seed%8 == 1 {
		r.changeHostAsMatchEnds(state.World.Rules.Round)
	}
	orders := rand.New(rand.NewPCG(seed, 3))
	for range 4 {
		r.giveOrder(orders)
		time.Sleep(r.between(500*time.Millisecond, 2*time.Second))
		r.injectFault()
	}
	r.outages.Wait()
	r.settle()
	r.audit.close()
	return r.audit
}

func hostFrom(state room.State) func(Launcher, Options) *Session {
	return func(l Launcher, o Options) *Session {
		o.Unattended = true
		return l.start(o, func(lp *loop, ctx context.Context) error { return lp.hostRoom(ctx, state) })
	}
}

func (r *chaosRoom) between(low, high time.Duration) time.Duration {
	return low + time.Duration(r.random.Int64N(int64(high-low))).Truncate(time.Millisecond)
}

func (r *chaosRoom) newHome(name string) home {
	longest := 40 * time.Millisecond
	if name == r.far {
		longest = 500 * time.Millisecond
	}
	shortest := 2 * time.Millisecond
	if name == r.far && r.moves {
		shortest, longest = 100*time.Millisecond, 250*time.Millisecond
	}
	return home{name: name, delay: r.between(shortest, longest), direct: r.random.IntN(3) > 0, loss: r.random.Float64() * 0.03}
}

func (r *chaosRoom) note(what string, m *machine) {
	r.log = append(r.log, fmt.Sprintf("%v: %s (%v away) %s (hosting: %v)", time.Since(r.began), m.name, m.delay, what, m.State().Hosting))
}

// enter starts a guest who drives straight off the edge, again and again.
func (r *chaosRoom) enter(name string) {
	m := r.boot(r.newHome(name), func(l Launcher, o Options) *Session {
		o.Unattended = true
		return l.Join(r.invite, o)
	})
	m.SetInput(0, game.Brake)
	r.note("joins", m)
}

func (r *chaosRoom) living() []*machine {
	return slices.DeleteFunc(slices.Clone(r.machines), func(m *machine) bool {
		return r.audit.isGone(m)
	})
}

func (r *chaosRoom) injectFault() {
	living := r.living()
	victim := living[r.random.IntN(len(living))]
	if i := slices.IndexFunc(living, func(m *machine) bool { return m.State().Hosting }); i >= 0 && r.random.IntN(2) == 0 {
		victim = living[i]
	}
	// Someone must be left who has a world, or the room rightly closes.
	spare := slices.ContainsFunc(living, func(m *machine) bool { return m != victim && r.audit.confirmedSince(m, r.began) })
	switch roll := r.random.IntN(12); {
	case victim.State().Phase == Connecting || victim.cut.Load():
	case roll < 2 && spare:
		r.note("leaves", victim)
		r.audit.goes(victim)
		victim.Leave()
	case roll < 4 && spare:
		r.note("is killed", victim)
		r.audit.goes(victim)
		victim.kill()
	case roll < 7:
		length := r.between(200*time.Millisecond, 3500*time.Millisecond)
		r.note(fmt.Sprint("is cut off for ", length), victim)
		r.audit.troubled(victim, length)
		victim.setCut(true)
		r.outages.Go(func() {
			time.Sleep(length)
			victim.setCut(false)
		})
	case roll < 8:
		r.note("changes address", victim)
		r.audit.troubled(victim, 0)
		victim.line.Rebind()
	case roll >= 10:
		r.changeHostAsOutageEnds(victim, living)
	default:
		// Often someone who was here before, and should get their score back.
		name := fmt.Sprint("p", r.random.IntN(4))
		if !slices.ContainsFunc(living, func(m *machine) bool { return m.name == name }) {
			r.enter(name)
		}
	}
}

// changeHostAsOutageEnds brings a guest back, with an old world, just as the host goes.
func (r *chaosRoom) changeHostAsOutageEnds(guest *machine, living []*machine) {
	i := slices.IndexFunc(living, func(m *machine) bool { return m.State().Hosting && !m.cut.Load() })
	if i < 0 || living[i] == guest {
		return
	}
	host, length := living[i], r.between(time.Second, 6*time.Second)
	r.note(fmt.Sprint("is cut off for ", length), guest)
	r.audit.troubled(guest, length)
	guest.setCut(true)
	r.outages.Go(func() {
		time.Sleep(length)
		guest.setCut(false)
	})
	time.Sleep(length + r.between(-time.Second, 500*time.Millisecond))
	r.audit.goes(host)
	if r.random.IntN(2) == 0 {
		r.note("leaves", host)
		host.Leave()
	} else {
		r.note("is killed", host)
		host.kill()
	}
}

// settle waits for everyone who is left to be playing under one host.
func (r *chaosRoom) settle() {
	calm := time.Now()
	took := r.until("the room whole again", func() bool {
		hosts := 0
		for _, m := range r.living() {
			s := m.State()
			if s.Phase == Ended {
				r.t.Fatalf("%s was thrown out: %v", m.name, s.Err)
			}
			if s.Phase != Playing || !r.audit.confirmedSince(m, calm.Add(200*time.Millisecond)) {
				return false
			}
			if s.Hosting {
				hosts++
			}
		}
		return hosts == 1
	})
	// The longest way back, a failed attempt to reconnect and then a change of host, takes a dozen round trips.
	limit := 8 * time.Second
	for _, m := range r.machines {
		limit = max(limit, 8*time.Second+12*2*m.delay)
	}
	if took > limit {
		r.t.Errorf("the room took %v to become whole", took)
	}
}

// checkEvery spaces the checksums, which cost more than the ticks. Worlds that
// have parted stay apart, so none is missed.
const checkEvery = 6

// An audit checks everything that a room's machines confirm.
type audit struct {
	t  *testing.T
	mu sync.Mutex

	closed    bool
	asked     orders
	hosts     map[wire.Epoch]*machine
	ticks     map[game.Tick]record
	witnesses map[*machine]*witness

	migrations, scoredMigrations, rankedMigrations, plannedMoves int
}

// A record is one tick as first confirmed.
type record struct {
	checksum  uint32
	host      string
	scores    scores
	rights    rights
	standings standings
}

// scores holds every seat that is kept for someone, present or not.
type scores [game.Seats]struct {
	name  string
	score int16
}

type witness struct {
	tick      game.Tick
	at        time.Time
	gone      bool
	calmAfter time.Time
}

func newAudit(t *testing.T) *audit {
	return &audit{t: t, hosts: map[wire.Epoch]*machine{}, ticks: map[game.Tick]record{}, witnesses: map[*machine]*witness{}}
}

func (a *audit) with(m *machine, do func(*witness)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.witnesses[m] == nil {
		a.witnesses[m] = &witness{}
	}
	do(a.witnesses[m])
}

func (a *audit) goes(m *machine) { a.with(m, func(w *witness) { w.gone = true }) }

func (a *audit) isGone(m *machine) (gone bool) {
	a.with(m, func(w *witness) { gone = w.gone })
	return gone
}

// troubled excuses a machine until it can be back on the relay: what only it has seen
// meanwhile may be lost. Noticing a dead connection and making a new one take five round trips.
func (a *audit) troubled(m *machine, length time.Duration) {
	a.with(m, func(w *witness) { w.calmAfter = time.Now().Add(length + 3*time.Second + 5*2*m.delay) })
}

func (a *audit) confirmedSince(m *machine, since time.Time) (did bool) {
	a.with(m, func(w *witness) { did = w.at.After(since) })
	return did
}

func (a *audit) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closed = true
}

func (a *audit) sniff(from *machine, toGuest bool, datagram []byte) {
	if !toGuest {
		return
	}
	packet, err := wire.Decode(datagram)
	a.mu.Lock()
	defer a.mu.Unlock()
	if other := a.hosts[packet.Epoch]; err != nil || other != nil && other != from {
		a.t.Errorf("epoch %d has a second host, %s (%v)", packet.Epoch, from.name, err)
	}
	a.hosts[packet.Epoch] = from
}

func (a *audit) observe(m *machine, event Event) {
	tick, ok := event.(Tick)
	if !ok {
		return
	}
	world := &tick.State.World
	now := record{host: tick.State.HostName(), rights: rightsOf(tick.State), standings: standingsOf(tick.State)}
	if world.Tick%checkEvery == 0 {
		now.checksum = world.Checksum()
	}
	for seat := range now.scores {
		now.scores[seat].name, now.scores[seat].score = tick.State.Drivers[seat].Name, world.Vehicles[seat].Score
	}
	a.with(m, func(w *witness) {
		first, seen := a.ticks[world.Tick]
		switch {
		case a.closed || a.t.Failed():
		case seen && first != now:
			a.t.Errorf("tick %d names two worlds: %s has %v, another has %v", world.Tick, m.name, now, first)
		case !seen:
			a.ticks[world.Tick] = now
			a.checkScores(world, now)
			a.checkMove(tick)
		}
		w.tick, w.at = world.Tick, time.Now()
	})
}

// checkScores takes a tick that nobody has confirmed before.
func (a *audit) checkScores(world *game.World, now record) {
	newMatch := world.Match.Phase == game.Countdown
	if before, ok := a.ticks[world.Tick-1]; ok || len(a.ticks) == 1 {
		if ok && !now.standings.keep(before.standings, roundJustEnded(world, 1)) {
			a.t.Errorf("at tick %d the standings went from %v to %v", world.Tick, before.standings, now.standings)
		}
		if !newMatch && !now.scores.keep(before.scores, justScored(world, 1)) {
			a.t.Errorf("at tick %d the scores went from %v to %v with no fall", world.Tick, before.scores, now.scores)
		}
		if !now.rights.follows(before.rights, a.asked) || before.rights.owner == a.asked.heir && ok && now.rights.owner != a.asked.heir {
			a.t.Errorf("at tick %d the owner and pause went from %v to %v", world.Tick, before.rights, now.rights)
		}
		return
	}
	// A new host must start from no earlier than any untroubled member had got to.
	var floor game.Tick
	for _, w := range a.witnesses {
		if !w.gone && time.Now().After(w.calmAfter) && w.tick < world.Tick {
			floor = max(floor, w.tick)
		}
	}
	a.migrations++
	if slices.ContainsFunc(world.Vehicles[:], func(v game.Vehicle) bool { return v.Score != 0 }) {
		a.scoredMigrations++
	}
	if now.standings.matches > earlierMatches {
		a.rankedMigrations++
	}
	carried := slices.ContainsFunc(slices.Collect(maps.Keys(a.ticks)), func(t game.Tick) bool {
		return t >= floor && t < world.Tick && now.rights.follows(a.ticks[t].rights, a.asked) &&
			(newMatch || now.scores.keep(a.ticks[t].scores, justScored(world, unseenTicks))) &&
			now.standings.keep(a.ticks[t].standings, roundJustEnded(world, unseenTicks))
	})
	if !carried {
		a.t.Errorf("%s took over with %v, after tick %d had %v", now.host, now, floor, a.ticks[floor])
	}
}

// unseenTicks is how long a new host may run before any peer has its world.
const unseenTicks = 8

// justScored is what the falls of the last few ticks gave each seat.
func justScored(world *game.World, ticks game.Tick) (points [game.Seats]int16) {
	for seat, v := range world.Vehicles {
		switch {
		case v.State != game.Falling || v.Since > ticks:
		case v.Toucher != game.NoSeat:
			points[v.Toucher]++
		default:
			points[seat]--
		}
	}
	return points
}

// keep reports whether everyone who had a score before still has it, with or
// without the latest points.
func (s scores) keep(before scores, latest [game.Seats]int16) bool {
	for seat, was := range before {
		is := s[seat]
		if was.score != 0 && (is.name != was.name || is.score != was.score && is.score != was.score+latest[seat]) {
			return false
		}
	}
	return true
}
