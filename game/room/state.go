package room

import "github.com/shunt/shunt/game"

// State is everything needed to carry a room on. It is a plain value.
type State struct {
	World game.World
	Roster
	// LastRound is the result as it was when the round ended, until the next
	// round or the lobby begins. It is shared, and so not to be changed.
	LastRound *Result

	recap  []recapEntry  // never changed in place
	arenas []storedArena // never changed in place; the one used last is last
	stats  matchStats
}

// NewState is an empty lobby. The rules and settings must be valid.
func NewState(rules game.Rules, settings Settings, seed uint32) State {
	s := State{World: game.NewWorld(rules, seed), Roster: Roster{Host: NoMember, Settings: settings}}
	s.World.SetRules(s.resolve(rules))
	return s
}

// People counts the seats taken that are not bots'.
func (s *State) People() (n int) {
	for seat := range game.NoSeat {
		if s.World.Vehicles[seat].State != game.Vacant && s.Drivers[seat].Bot == Human {
			n++
		}
	}
	return n
}

// Entry is one line of the host's log: from Tick on, Seat holds Input; or, if
// Change is set, that change takes place just before Tick is stepped. An entry
// is final once written, so the same one serves as an early forecast and as
// part of its tick's frame.
type Entry struct {
	Tick   game.Tick
	Seat   game.Seat
	Input  game.Input
	Change Change
}

// Step carries the state to the next tick, with those entries that are for that
// tick: its frame. Changes go first, in order, and then inputs. tell, unless
// nil, gets what players should be told.
func (s *State) Step(entries []Entry, tell func(Notice)) {
	if tell == nil {
		tell = func(Notice) {}
	}
	for i := range entries {
		if e := &entries[i]; e.Tick == s.World.Tick+1 && e.Change != nil {
			if notice := s.Apply(e.Change); notice.Kind != noNotice {
				tell(notice)
			}
		}
	}
	in := NextInputs(&s.World, entries)
	began := s.World.Match.Phase
	game.Step(&s.World, &in)
	s.noteEvents(began)
	if s.World.Match.Phase < game.Scoreboard {
		s.LastRound = nil
	}
	for _, event := range s.World.Events.All() {
		if event.Kind == game.RoundEnd {
			s.LastRound = s.rankRound()
			s.settleMatch()
			notice := roundOver(s.LastRound)
			s.addToRecap(s.World.Tick, notice)
			tell(notice)
		}
	}
}

// NextInputs gives the inputs for a world's next tick: those held, as the entries change them.
func NextInputs(w *game.World, entries []Entry) game.Inputs {
	in := w.Held()
	for i := range entries {
		if e := &entries[i]; e.Tick == w.Tick+1 && e.Change == nil {
			in[e.Seat] = e.Input
		}
	}
	return in
}

// Apply makes one change at once.
func (s *State) Apply(c Change) Notice { return c.apply(s) }
