package room

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/internal/codec"
)

// Rules name a custom arena only by its ID. The content is too long for one
// packet, so it reaches the state beforehand, in parts, through the log. From
// then on it is in every checkpoint, and so survives a late join and a new host.

// The limits of a room's custom arenas. Past them it forgets the oldest that is not in use.
const (
	MaxArenas     = 2*MaxPlaylist + 1 // a playlist, the one that replaces it, and the arena in play
	MaxArenaBytes = 2 * arena.MaxBinary
)

// arenaPartSize leaves room in a packet for a full list of moves.
const arenaPartSize = 700

// A storedArena is a custom arena, or its first parts. It is never changed in place.
type storedArena struct {
	id   game.MapID
	size uint16
	data []byte
	m    *game.Map // once data is whole
}

// ArenaPart is a part of a custom arena's Map.Binary. With no Data, it only marks the arena as recently used.
type ArenaPart struct {
	ID           game.MapID
	Size, Offset uint16
	Data         []byte
}

func (c *ArenaPart) apply(s *State) Notice {
	a := storedArena{id: c.ID, size: c.Size}
	if i := s.findArena(c.ID); i >= 0 {
		a = s.arenas[i]
	}
	if a.m == nil && c.Offset == 0 {
		a.size, a.data = c.Size, nil
	}
	if a.m == nil && int(c.Offset) == len(a.data) {
		a.data = slices.Concat(a.data, c.Data)
		a.decode()
	}
	s.storeArena(a)
	return Notice{}
}

// decode makes the map once all of it is there. It empties data that is not the arena that it claims to be.
func (a *storedArena) decode() {
	if len(a.data) < int(a.size) {
		return
	}
	m, err := game.DecodeMap(a.data)
	if err != nil || m.ID() != a.id || len(a.data) != int(a.size) {
		a.data = nil
		return
	}
	a.m = m
}

func (s *State) findArena(id game.MapID) int {
	return slices.IndexFunc(s.arenas, func(a storedArena) bool { return a.id == id })
}

// storeArena puts an arena last, or with no data forgets it, and keeps to the limits.
func (s *State) storeArena(a storedArena) {
	list := slices.DeleteFunc(slices.Clone(s.arenas), func(old storedArena) bool { return old.id == a.id })
	if len(a.data) > 0 {
		list = append(list, a)
	}
	inUse := s.arenasInUse()
	for !arenasFit(list) {
		i := slices.IndexFunc(list[:len(list)-1], func(old storedArena) bool { return !slices.Contains(inUse, old.id) })
		if i < 0 { // The one that is being played stays in any case.
			i = slices.IndexFunc(list, func(old storedArena) bool { return old.id != s.World.Rules.Map().ID() })
		}
		list = slices.Delete(list, i, i+1)
	}
	if s.arenas = list; len(list) == 0 {
		s.arenas = nil
	}
}

func arenasFit(list []storedArena) bool {
	total := 0
	for _, a := range list {
		total += int(a.size)
	}
	return len(list) <= MaxArenas && total <= MaxArenaBytes
}

// arenasInUse lists the arenas that the room would miss.
func (s *State) arenasInUse() []game.MapID {
	ids := []game.MapID{s.World.Rules.Map().ID()}
	for _, m := range s.Playlist.customArenas() {
		ids = append(ids, m.ID())
	}
	return ids
}

// Arena returns the room's custom arena with an ID, or nil.
func (s *State) Arena(id game.MapID) *game.Map {
	if i := s.findArena(id); i >= 0 {
		return s.arenas[i].m
	}
	return nil
}

// resolve returns rules whose custom arena is the room's own copy. It stores one
// that comes whole, from this machine. If the room lacks the arena, the rules keep to their built-in one.
func (s *State) resolve(r game.Rules) game.Rules {
	if r.Custom == nil {
		return r
	}
	if data := r.Custom.Binary(); data != nil && s.Arena(r.Custom.ID()) == nil {
		s.storeArena(storedArena{r.Custom.ID(), uint16(len(data)), data, r.Custom})
	}
	if r.Custom = s.Arena(r.Custom.ID()); r.Check() != nil {
		r.Custom = nil
	}
	return r
}

// customArenas lists the custom arenas that a change names.
func customArenas(change Change) (list []*game.Map) {
	if c, ok := change.(*Command); ok {
		change = c.Change
	}
	if c, ok := change.(*SetRules); ok && c.Rules.Custom != nil {
		list = append(list, c.Rules.Custom)
	}
	if c, ok := change.(*SetPlaylist); ok {
		list = c.Playlist.customArenas()
	}
	return list
}

// Uploads returns the changes that must come before a change, to give the room the custom arenas that it names.
func (s *State) Uploads(change Change) (parts []Change) {
	var known, missing []Change
	var seen []game.MapID
	for _, m := range customArenas(change) {
		id, data := m.ID(), m.Binary()
		switch {
		case slices.Contains(seen, id) || id == s.World.Rules.Map().ID() && s.Arena(id) != nil:
		case s.Arena(id) != nil:
			known = append(known, &ArenaPart{ID: id})
		default:
			for offset := 0; offset < len(data); offset += arenaPartSize {
				missing = append(missing, &ArenaPart{id, uint16(len(data)), uint16(offset), data[offset:min(offset+arenaPartSize, len(data))]})
			}
		}
		seen = append(seen, id)
	}
	// The known ones are marked first, so that the new ones do not push them out.
	return append(known, missing...)
}

func (c *ArenaPart) code(w *codec.Codec) {
	w.Raw(c.ID[:])
	codec.Max(w, &c.Size, arena.MaxBinary)
	codec.Max(w, &c.Offset, c.Size)
	w.Blob(&c.Data, arenaPartSize)
}

// codeArenas follows the world, whose custom arena a reader must find here.
func (s *State) codeArenas(c *codec.Codec) {
	codec.Len(c, &s.arenas, MaxArenas)
	for i := range s.arenas {
		a := &s.arenas[i]
		c.Raw(a.id[:])
		codec.Max(c, &a.size, arena.MaxBinary)
		if c.Blob(&a.data, uint32(a.size)); c.Reading() {
			a.decode()
			c.Check(len(a.data) > 0 && s.findArena(a.id) == i)
		}
	}
	c.Check(arenasFit(s.arenas))
	if custom := s.World.Rules.Custom; custom != nil && c.Reading() {
		m := s.Arena(custom.ID())
		c.Check(m != nil && s.World.ResolveMap(m))
	}
}

// WithoutSpareArenas is the state with only the custom arena that is being played.
func (s *State) WithoutSpareArenas() State {
	lean := *s
	lean.arenas = slices.DeleteFunc(slices.Clone(s.arenas), func(a storedArena) bool { return a.m == nil || a.id != s.World.Rules.Map().ID() })
	return lean
}

// TakeArenas replaces the room's spare custom arenas with those of another state.
func (s *State) TakeArenas(from *State) {
	played := s.WithoutSpareArenas().arenas
	s.arenas = from.arenas
	for _, a := range played {
		s.storeArena(a)
	}
}
