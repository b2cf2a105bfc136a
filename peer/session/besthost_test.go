package session

import (
	"flag"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func at(name string, ms time.Duration) home {
	return home{name: name, delay: ms * time.Millisecond, direct: true}
}

func (h home) on(device signal.Device) home { h.device = device; return h }
func (h home) losing(share float64) home    { h.loss = share; return h }

// A group is a host and its guests. It notes what the host's player is told of moves.
type group struct {
	*testNetwork
	ada    *machine
	guests []*machine

	notesMu sync.Mutex
	notices []room.Notice
	phases  []game.Phase // in which each new host was first heard
	changed bool
}

func newGroup(w *testNetwork, change func(*Options), host home, guests ...home) *group {
	g := &group{testNetwork: w}
	w.observe = func(m *machine, e Event) {
		g.notesMu.Lock()
		defer g.notesMu.Unlock()
		if m.name != host.name {
			return
		}
		switch e := e.(type) {
		case HostChanged:
			g.changed = true
		case Tick:
			if g.changed {
				g.changed, g.phases = false, append(g.phases, e.State.World.Match.Phase)
			}
			g.notices = append(g.notices, slices.DeleteFunc(slices.Clone(e.Notices), func(n room.Notice) bool { return n.Kind == room.Joined })...)
		}
	}
	g.ada = w.boot(host, func(l Launcher, o Options) *Session {
		if o.Policy.BestHost = room.BestHostAuto; change != nil {
			change(&o)
		}
		return l.Host(o)
	})
	w.until("the room open", g.ada.in(Playing))
	for _, h := range guests {
		g.guests = append(g.guests, w.tryJoin(h, g.ada, nil))
	}
	return g
}

func farHost(w *testNetwork, change func(*Options)) *group {
	return newGroup(w, change, at("ada", 125), at("bob", 10), at("eve", 10), at("joe", 10))
}

func (g *group) hostName() string { return g.guests[0].view().Roster.HostName() }

func (g *group) awaitMove() {
	g.t.Helper()
	g.until("the move", func() bool { return !g.ada.State().Hosting })
	time.Sleep(time.Second)
}

func (g *group) told() ([]room.Notice, []game.Phase) {
	g.notesMu.Lock()
	defer g.notesMu.Unlock()
	return slices.Clone(g.notices), slices.Clone(g.phases)
}

func TestAFarHostsRoomMovesOnceAndSaysWhy(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		g := farHost(w, nil)
		g.awaitMove()
		time.Sleep(40 * time.Second)
		notices, changes := g.told()
		if len(notices) != 1 || len(changes) != 1 {
			w.t.Fatalf("%d changes of host, and the owner was told %+v", len(changes), notices)
		}
		if n := notices[0]; n.Kind != room.HostMoving || n.Name != g.hostName() || n.Before < 270 || n.Before > 330 || n.After < 40 || n.After > 100 {
			w.t.Errorf("%s hosts, and the owner was told %+v", g.hostName(), n)
		}
		if v := g.ada.view(); v.Roster.Rank(v.Me) != room.Owner {
			w.t.Error("the owner lost the room")
		}

		g.ada.Request(&room.SetPolicy{})
		w.until("the room back with its owner", func() bool { return g.ada.State().Hosting })
		time.Sleep(20 * time.Second)
		if notices, changes = g.told(); len(changes) != 2 || notices[len(notices)-1].Kind != room.HostReturning {
			w.t.Errorf("after turning it off: %d changes, and %+v", len(changes), notices)
		}
	})
}

func TestWhichHostARoomFinds(t *testing.T) {
	far, near := at("ada", 125), []home{at("bob", 10), at("eve", 10), at("joe", 10)}
	for name, c := range map[string]struct {
		change func(*Options)
		host   home
		guests []home
		want   string
	}{
		"turned off":           {func(o *Options) { o.Policy.BestHost = room.BestHostOff }, far, near, "ada"},
		"public":               {func(o *Options) { o.Public = true }, far, near, "ada"},
		"public, by choice":    {func(o *Options) { o.Public, o.Policy.BestHost = true, room.BestHostOn }, far, near, "bob eve joe"},
		"headless":             {func(o *Options) { o.Unattended, o.MinPlayers = true, 9 }, far, near, "ada"},
		"one guest":            {nil, far, near[:1], "ada"},
		"a gain under a third": {nil, at("ada", 125), []home{at("bob", 75), at("eve", 75), at("joe", 75)}, "ada"},
		"a gain under 40 ms":   {nil, home{name: "ada", delay: 18 * time.Millisecond}, []home{{name: "bob"}, {name: "eve"}, {name: "joe"}}, "ada"},
		"one far guest":        {nil, at("ada", 10), []home{at("bob", 10), at("eve", 10), at("joe", 200)}, "ada"},
		"the nearest":          {nil, far, []home{at("bob", 40), at("eve", 5), at("joe", 40)}, "eve"},
		"a clean line":         {nil, far, []home{at("bob", 5).losing(0.2), at("eve", 10), at("joe", 10), at("kim", 10)}, "eve joe kim"},
		"a program":            {nil, far, []home{at("bob", 5).on(signal.Tab), at("eve", 15), at("joe", 5).on(signal.Phone)}, "eve"},
		"a tab, if none":       {nil, far, []home{at("bob", 5).on(signal.Phone), at("eve", 15).on(signal.Tab), at("joe", 5).on(signal.Phone)}, "eve"},
		"never a phone":        {nil, far, []home{at("bob", 5).on(signal.Phone), at("eve", 5).on(signal.Phone), at("joe", 5).on(signal.Phone)}, "ada"},
		"by way of the relay":  {nil, far, []home{{name: "bob"}, {name: "eve"}, {name: "joe"}}, "bob eve joe"},
	} {
		t.Run(name, func(t *testing.T) {
			onTestNetwork(t, func(w *testNetwork) {
				g := newGroup(w, c.change, c.host, c.guests...)
				time.Sleep(15 * time.Second)
				if got := g.hostName(); !slices.Contains(strings.Fields(c.want), got) {
					w.t.Errorf("%s hosts", got)
				}
			})
		})
	}
}

func TestARoomMovesBetweenRoundsAndStillStartsItsMatches(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		g := farHost(w, func(o *Options) {
			o.Unattended, o.Policy.BestHost = true, room.BestHostOn
			o.Rules = game.DefaultRules(game.Sumo)
			o.Rules.Round, o.Rules.Rounds = 10*game.Second, 2
		})
		g.guests[0].SetInput(0, game.Brake) // and the others too, so that no tie draws a round out
		g.guests[1].SetInput(0, game.Brake)
		g.guests[2].SetInput(0, game.Brake)
		g.awaitMove()
		match := func() game.Match { return g.guests[0].view().World.Match }
		if _, phases := g.told(); !slices.Equal(phases, []game.Phase{game.Scoreboard}) || match().Round != 1 {
			w.t.Fatalf("it moved in the phases %v, and is in round %d", phases, match().Round)
		}
		w.until("the podium", func() bool { return match().Phase == game.Podium })
		if took := w.until("the next match", func() bool { return match().Phase == game.Countdown }); took > 20*time.Second {
			w.t.Errorf("the next match began after %v", took)
		}
	})
}

func TestARoomDoesNotMoveBackToAFormerHost(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		g := newGroup(w, nil, at("ada", 5), at("bob", 125), at("eve", 10).on(signal.Phone), at("joe", 10).on(signal.Phone))
		time.Sleep(time.Second)
		g.guests[1].setCut(true)
		g.guests[2].setCut(true)
		g.ada.setCut(true)
		w.until("bob hosting", func() bool { return g.guests[0].State().Hosting })
		for _, m := range []*machine{g.ada, g.guests[1], g.guests[2]} {
			m.setCut(false)
		}
		time.Sleep(40 * time.Second)
		if got := g.hostName(); got != "bob" {
			w.t.Errorf("%s hosts", got)
		}
	})
}

func TestALastingRoomStaysWithItsBetterHostAndIsStillSaved(t *testing.T) {
	withServer(t, hub.Config{Holds: &heldCodes{}}, func(s server) {
		file := s.file()
		saved := file.Room()
		saved.Relay = "https://relay.test"
		file.Set(saved)
		g := farHost(s.testNetwork, func(o *Options) { o.Lasting = file })
		g.awaitMove()
		g.ada.Request(&room.Ban{Key: room.Key(person("kim").Key), Name: "kim"})
		s.saves("the ban", func(r myrooms.Room) bool { return len(r.Bans) == 1 })
		time.Sleep(40 * time.Second)
		if _, changes := g.told(); len(changes) != 1 {
			s.t.Errorf("%d changes of host", len(changes))
		}
	})
}

func TestASurveyKeepsAHiddenAddressHidden(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		g := farHost(w, nil)
		kim := w.tryJoin(at("kim", 10), g.ada, func(o *Options) { o.RelayOnly = true })
		g.awaitMove()
		w.mu.Lock()
		defer w.mu.Unlock()
		links := 0
		for _, l := range w.links {
			if l.machine == kim {
				if links++; !l.config.RelayOnly {
					w.t.Error("a link may show kim's address")
				}
			}
		}
		if links < 3 {
			w.t.Errorf("kim made %d links, and so took no part in the survey", links)
		}
	})
}

// A movingAccess is a built-in relay's, whose link the test changes.
type movingAccess struct {
	Access
	mu  sync.Mutex
	url string
}

func (a *movingAccess) Status() AccessStatus {
	a.mu.Lock()
	defer a.mu.Unlock()
	return AccessStatus{URL: a.url, Internet: InternetOpen}
}

func TestARoomThatHasMovedStillDependsOnItsBuiltInRelay(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		w.useHub(hub.Config{Embedded: true})
		access := &movingAccess{url: "https://old.test"}
		ada := w.boot(at("ada", 125), func(l Launcher, o Options) *Session {
			l.Embed = func() (Embedded, error) {
				return Embedded{URL: access.url, LocalURL: "relay.test", Close: func() {}, Access: access}, nil
			}
			o.Relay, o.Policy.BestHost = "", room.BestHostAuto
			return l.Host(o)
		})
		w.until("the room open", ada.in(Playing))
		guests := []*machine{w.tryJoin(at("bob", 10), ada, nil), w.tryJoin(at("eve", 10), ada, nil), w.tryJoin(at("joe", 10), ada, nil)}
		w.until("the move", func() bool { return !ada.State().Hosting })

		access.mu.Lock()
		access.url = "https://new.test"
		access.mu.Unlock()
		for _, m := range guests {
			w.until(m.name+" with the new link", func() bool { return m.State().Invite.Relay == "https://new.test" })
		}
		ada.Leave()
		for _, m := range guests {
			w.wantReason(m, signal.RoomClosed)
		}
	})
}

func TestASurveyReportRoundTrips(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		sent := surveyReport{id: rapid.Uint8().Draw(t, "id")}
		for i := range sent.lines {
			sent.lines[i] = reading{time.Duration(rapid.Uint16().Draw(t, "ms")) * time.Millisecond, rapid.Uint8Max(100).Draw(t, "loss")}
		}
		if got, ok := parseSurveyReport(sent.encode()); !ok || got != sent {
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzSurveyReport(f *testing.F) {
	f.Add(surveyReport{id: 1, lines: [signal.MaxCandidates]reading{{time.Second, 255}}}.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, ok := parseSurveyReport(data); ok && slices.ContainsFunc(r.lines[:], func(l reading) bool { return l.lossPercent > 100 }) {
			t.Fatalf("%+v was taken for a report", r)
		}
	})
}
