package randomarena

import (
	"slices"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

var (
	// near is a line of 25 ms each way at the host, and another at the guest.
	near    = netsim.Link{RTT: 100 * time.Millisecond}
	ocean   = netsim.Link{RTT: 300 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05, Duplicate: 0.03, Reorder: 0.03}
	driving = peer.Config{Sit: room.Solo(0)}
)

// heaviest is Largest with nearly as many bytes as an arena can have.
func heaviest(seed uint64) *game.Map {
	d := Busiest(seed, game.Sumo).Document()
	for i := range d.Pieces[1:] {
		p := &d.Pieces[i+1]
		p.Kind, p.Shape, p.Radius, p.Sweep, p.Thickness, p.Speed, p.Path.Wait = arena.Conveyor, arena.Arc, 9, 9, 9, 9, 9
		p.Crumble, p.Rules = arena.Crumble{After: 9, Back: 9}, []string{"points", "last-car", "football"}
	}
	return (&generator{doc: *d}).compile()
}

func rulesOn(m *game.Map) game.Rules { return game.DefaultRules(m.Mode()).WithMap(m) }

type simRoom struct {
	*testing.T
	*netsim.Room
	sim *netsim.Sim
}

func open(t *testing.T, rules game.Rules) *simRoom {
	sim := netsim.New(1)
	r := &simRoom{t, netsim.Open(sim.Machine(0), room.NewState(rules, room.DefaultSettings(), 1), false, "host", driving), sim}
	r.awaitArena(time.Second, rules.Map(), r.Players...)
	return r
}

func (r *simRoom) join(link netsim.Link) *netsim.Player {
	return r.Join(r.sim.Machine(0), link, "guest", driving)
}

// awaitArena waits until each player's screen shows an arena.
func (r *simRoom) awaitArena(limit time.Duration, m *game.Map, players ...*netsim.Player) {
	r.Helper()
	began, view := r.Machine.Now(), new(peer.View)
	if !r.sim.RunUntil(limit, func() bool {
		return !slices.ContainsFunc(players, func(p *netsim.Player) bool {
			if !p.Joined() {
				return true
			}
			p.View(view)
			return view.World.Layout.Map().ID() != m.ID() || len(view.World.Layout.Pieces()) == 0 || view.Seats[0] == game.NoSeat
		})
	}) {
		r.Fatalf("waited %v for %s", limit, m.About().Name)
	}
	r.Logf("%s, of %d bytes, took %v", m.About().Name, len(m.Binary()), r.Machine.Now()-began)
}

func (r *simRoom) ask(p *netsim.Player, change room.Change) {
	r.Helper()
	if err := p.Ask(change); err != nil {
		r.Fatal(err)
	}
}

func (r *simRoom) playOn() {
	r.Helper()
	for _, p := range r.Players {
		p.Press(0, game.Throttle)
	}
	r.sim.Run(3 * time.Second)
	for i, p := range r.Players {
		if stats := p.Stats(); stats.Mismatches > 0 || stats.Stalled {
			r.Errorf("player %d has %+v", i, stats)
		}
	}
}

func TestAGuestIsPlayingTheLargestArenaWithinASecond(t *testing.T) {
	m := heaviest(1)
	if len(m.Binary()) < arena.MaxBinary*7/8 {
		t.Fatalf("the arena has only %d bytes", len(m.Binary()))
	}
	r := open(t, rulesOn(m))
	r.awaitArena(time.Second, m, r.join(near))

	next := heaviest(2)
	r.ask(r.Players[0], &room.SetRules{Rules: rulesOn(next)})
	r.awaitArena(time.Second, next, r.Players...)
	r.sim.Run(time.Second)
	r.awaitArena(time.Second, next, r.join(near)) // the room now holds both
	r.awaitArena(5*time.Second, next, r.join(ocean))
	r.playOn()
}

func TestAGuestFollowsTheHostToTheLargestArenaWithinASecond(t *testing.T) {
	r, m := open(t, game.DefaultRules(game.Sumo)), heaviest(1)
	r.awaitArena(time.Second, game.Ring.Map(), r.join(near))
	r.sim.Run(time.Second)
	r.ask(r.Players[0], &room.SetRules{Rules: rulesOn(m)})
	r.awaitArena(time.Second, m, r.Players...)
	r.playOn()
}

func TestANewArenaCrossesABadLineWithoutACheckpoint(t *testing.T) {
	r, m := open(t, rulesOn(heaviest(1))), heaviest(2)
	guest := r.join(ocean)
	r.sim.Run(3 * time.Second)
	before := guest.Down.Bytes
	r.ask(r.Players[0], &room.SetRules{Rules: rulesOn(m)})
	r.awaitArena(2*time.Second, m, guest)
	if sent := guest.Down.Bytes - before; sent > 5*len(m.Binary())/2 || guest.Stats().Repairs > 0 {
		t.Errorf("it took %d bytes and %d checkpoints", sent, guest.Stats().Repairs)
	}
	r.playOn()
}

func TestAnAdminsArenaReachesEveryoneOverBadLinesAndAGuestsDoesNot(t *testing.T) {
	r := open(t, game.DefaultRules(game.Sumo))
	admin, guest := r.join(ocean), r.join(ocean)
	r.awaitArena(5*time.Second, game.Ring.Map(), r.Players...)
	r.ask(r.Players[0], &room.SetAdmin{Key: admin.ID.Key, On: true})

	refused, m := New(1, game.Sumo), Largest(1, game.Ships)
	r.ask(guest, &room.SetRules{Rules: rulesOn(refused)})
	r.sim.Run(2 * time.Second)
	r.ask(admin, &room.SetRules{Rules: rulesOn(m)})
	r.awaitArena(10*time.Second, m, r.Players...)
	if r.Host.State().Arena(refused.ID()) != nil {
		t.Error("the room took a guest's arena")
	}
	r.playOn()
}

func throughCheckpoint(t *testing.T, state room.State) room.State {
	t.Helper()
	checkpoint, err := wire.DecodeCheckpoint((&wire.Checkpoint{State: state}).Encode())
	if err != nil {
		t.Fatal(err)
	}
	return checkpoint.State
}

func TestARoomKeepsToItsLimitsAndKeepsTheArenaInUse(t *testing.T) {
	played := New(0, game.Sumo)
	state := room.NewState(rulesOn(played), room.DefaultSettings(), 1)
	var maps []*game.Map
	for seed := range uint64(room.MaxArenas + 8) {
		maps = append(maps, New(seed+1, game.Sumo))
	}
	for _, m := range append(maps, heaviest(1), heaviest(2), heaviest(3)) {
		for _, part := range state.Uploads(&room.SetRules{Rules: rulesOn(m)}) {
			state.Apply(part)
		}
		if state = throughCheckpoint(t, state); state.Arena(m.ID()) == nil || state.World.Layout.Map().ID() != played.ID() {
			t.Fatalf("%s is missing", m.About().Name)
		}
	}
	if state.Arena(maps[0].ID()) != nil {
		t.Error("the oldest arena is still there")
	}
}

func TestAFullPlaylistReplacesAnother(t *testing.T) {
	state := room.NewState(rulesOn(New(0, game.Sumo)), room.DefaultSettings(), 1)
	for _, first := range []uint64{100, 200} {
		change := new(room.SetPlaylist)
		for i := range uint64(room.MaxPlaylist) {
			change.Playlist.Items = append(change.Playlist.Items, rulesOn(New(first+i, game.Sumo)))
		}
		for _, part := range state.Uploads(change) {
			state.Apply(part)
		}
		if i := slices.IndexFunc(change.Playlist.Items, func(r game.Rules) bool { return state.Arena(r.Custom.ID()) == nil }); i >= 0 {
			t.Fatalf("the room lacks arena %d", i)
		}
		state.Apply(change)
		state = throughCheckpoint(t, state)
	}
}

func TestAnArenaThatIsNotWhatItClaimsIsDropped(t *testing.T) {
	m := New(1, game.Sumo)
	for name, change := range map[string]func(*room.ArenaPart){
		"other bytes": func(p *room.ArenaPart) { p.Data = New(2, game.Sumo).Binary(); p.Size = uint16(len(p.Data)) },
		"too long":    func(p *room.ArenaPart) { p.Size-- },
		"a gap":       func(p *room.ArenaPart) { p.Offset = 5 },
		"garbage":     func(p *room.ArenaPart) { p.Data = make([]byte, p.Size) },
	} {
		state, part := room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1), &room.ArenaPart{ID: m.ID(), Size: uint16(len(m.Binary())), Data: m.Binary()}
		change(part)
		state.Apply(part)
		if state = throughCheckpoint(t, state); state.Arena(m.ID()) != nil {
			t.Errorf("%s: the room took it", name)
		}
	}
}

func TestAReplayHoldsItsArena(t *testing.T) {
	for _, m := range []*game.Map{Largest(1, game.Sumo), New(3, game.Ships)} {
		state, inputs := driven(m)
		var tape replay.Tape
		for i := range inputs {
			game.Step(&state.World, &inputs[i])
			tape.Add(&state)
		}
		r, err := replay.Parse(tape.File())
		if err != nil {
			t.Fatal(err)
		}
		var shown room.State
		r.At(r.Length, &shown)
		alike := func(a, b game.Piece) bool {
			return a.Index() == b.Index() && a.Center == b.Center && a.Angle == b.Angle && (a.Crack-b.Crack).Abs() < game.CrackWarning/10
		}
		if shown.World.Rules.Map().ID() != m.ID() || !slices.EqualFunc(shown.World.Layout.Pieces(), state.World.Layout.Pieces(), alike) {
			t.Errorf("the replay of %s shows %s", m.About().Name, shown.World.Rules.Map().About().Name)
		}
	}
}

func TestAReplayOfALargeArenaOpensHoweverOftenPlayersChange(t *testing.T) {
	state, inputs := driven(heaviest(1))
	var tape replay.Tape
	for i := range inputs {
		state.Drivers[0] = room.Driver{Name: "Ada", Colour: room.Colour(i % room.Colours)}
		game.Step(&state.World, &inputs[i])
		tape.Add(&state)
	}
	if r, err := replay.Parse(tape.File()); err != nil || int(r.Length) < len(inputs)-1 {
		t.Fatal(err)
	}
}
