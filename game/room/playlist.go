package room

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/chance"
	"github.com/shunt/shunt/game/internal/codec"
)

// MaxPlaylist is the most matches in a playlist, so that a whole one fits a packet.
const MaxPlaylist = 24

// maxPlaylistArenas is the bytes of custom arenas in a playlist. It leaves the room space for those of the next.
const maxPlaylistArenas = MaxArenaBytes / 2

// maxOffer is how many matches a vote chooses among.
const maxOffer = 3

// Order is how a playlist picks the next match.
type Order uint8

// The orders.
const (
	InOrder  Order = iota
	Shuffled       // each match once, before any comes again
	Voted          // among the next three
)

// Orders lists every order.
func Orders() []Order { return []Order{InOrder, Shuffled, Voted} }

// About describes the order.
func (o Order) About() game.About {
	return [...]game.About{
		InOrder:  {ID: "in-order", Name: "In order", Blurb: "From the top down, and then again."},
		Shuffled: {ID: "shuffle", Name: "Shuffled", Blurb: "Each match once, in a random order, and then again."},
		Voted:    {ID: "vote", Name: "By vote", Blurb: "After each match, everyone picks one of three."},
	}[o]
}

// Playlist is the matches that a room goes through. With none, the room keeps its rules.
type Playlist struct {
	Items []game.Rules // never changed in place
	Order Order
}

// PartyMix is a playlist that shows a new group all the games. It begins with
// the default rules, and its first vote has football and ships.
func PartyMix() Playlist {
	item := func(mode game.Mode, set game.Ruleset, rounds uint8, mutators ...game.Mutator) game.Rules {
		r := game.DefaultRules(mode).WithRuleset(set)
		r.Rounds = rounds
		for _, m := range mutators {
			r.Mutators = r.Mutators.With(m, true)
		}
		return r
	}
	return Playlist{Order: Voted, Items: []game.Rules{
		game.DefaultRules(game.Sumo),
		item(game.Sumo, game.Football, 3),
		item(game.Ships, game.FreeForAll, 2),
		item(game.Sumo, game.LastCar, 5),
		item(game.Sumo, game.Points, 2, game.HotPotato),
		item(game.Ships, game.Fleets, 3),
		item(game.Sumo, game.Points, 2, game.KingOfTheFlag, game.PowerUps),
		item(game.Ships, game.FreeForAll, 2, game.PowderKegs, game.Plunder),
	}}
}

// Check says what, if anything, is wrong with p.
func (p Playlist) Check() error {
	if len(p.Items) > MaxPlaylist {
		return fmt.Errorf("a playlist has at most %d matches, not %d", MaxPlaylist, len(p.Items))
	}
	if p.Order > Voted {
		return errors.New("unknown order of a playlist")
	}
	for i, rules := range p.Items {
		if err := rules.Check(); err != nil {
			return fmt.Errorf("match %d of the playlist: %w", i+1, err)
		}
	}
	size := 0
	for _, m := range p.customArenas() {
		size += len(m.Binary())
	}
	if size > maxPlaylistArenas {
		return fmt.Errorf("the custom arenas of a playlist take at most %d bytes together, not %d", maxPlaylistArenas, size)
	}
	return nil
}

// customArenas lists each of the playlist's custom arenas once.
func (p Playlist) customArenas() (list []*game.Map) {
	for _, rules := range p.Items {
		if rules.Custom != nil && !slices.ContainsFunc(list, func(m *game.Map) bool { return m.ID() == rules.Custom.ID() }) {
			list = append(list, rules.Custom)
		}
	}
	return list
}

// Equal reports whether two playlists play the same.
func (p Playlist) Equal(q Playlist) bool {
	return p.Order == q.Order && slices.EqualFunc(p.Items, q.Items, sameRules)
}

// Find is the first item with these rules, or NoItem.
func (p Playlist) Find(rules game.Rules) Item {
	if i := slices.IndexFunc(p.Items, func(item game.Rules) bool { return sameRules(item, rules) }); i >= 0 {
		return Item(i)
	}
	return NoItem
}

// sameRules compares arenas by their content, since each machine has its own copies.
func sameRules(a, b game.Rules) bool {
	sameArena := a.Map().ID() == b.Map().ID()
	a.Custom, b.Custom = nil, nil
	return sameArena && a == b
}

func (p *Playlist) code(c *codec.Codec) {
	codec.Len(c, &p.Items, MaxPlaylist)
	for i := range p.Items {
		p.Items[i].Code(c)
	}
	codec.Max(c, &p.Order, Voted)
}

// Item indexes Playlist.Items.
type Item uint8

// NoItem stands for none.
const NoItem = Item(MaxPlaylist)

// progress is how far a room has come through its playlist.
type progress struct {
	next   Item   // where the list goes on, unless it is shuffled
	played uint32 // a bit for each item played in this pass
	offer  []Item // never changed in place
}

func (p *progress) code(c *codec.Codec, items int) {
	codec.Max(c, &p.next, NoItem)
	codec.Uint(c, &p.played)
	codec.Len(c, &p.offer, maxOffer)
	for i := range p.offer {
		codec.Uint(c, &p.offer[i])
		c.Check(int(p.offer[i]) < items)
	}
}

// Offer is what the playlist may play next: one item, or up to three to vote on.
// It is empty except from the end of a match until the next is set up. The caller must not change it.
func (r *Roster) Offer() []Item { return r.progress.offer }

// Votes counts the members here who have voted for an item of the offer.
func (r *Roster) Votes(item Item) (n int) {
	for id := range NoMember {
		if r.Members[id].Presence.InRoom() && r.VoteOf(id) == item {
			n++
		}
	}
	return n
}

// VoteOf is the item that a member has voted for, or NoItem.
func (r *Roster) VoteOf(id MemberID) Item {
	if id >= NoMember || r.Members[id].vote == 0 || int(r.Members[id].vote) > len(r.Offer()) {
		return NoItem
	}
	return r.Offer()[r.Members[id].vote-1]
}

// AwaitsVotes reports whether there is a vote, and a person here who has not taken part.
func (r *Roster) AwaitsVotes() bool {
	for id := range NoMember {
		if len(r.Offer()) > 1 && r.attends(id) && r.VoteOf(id) == NoItem {
			return true
		}
	}
	return false
}

func (r *Roster) setOffer(offer []Item) {
	r.progress.offer = offer
	for id := range r.Members {
		r.Members[id].vote = 0
	}
}

// makeOffer settles what may come next. The rules just played come again only if there are no others.
func (s *State) makeOffer() {
	items := s.Playlist.Items
	var others, unplayed []Item
	for i := range items {
		item := Item((int(s.progress.next) + i) % len(items))
		if s.Playlist.Order != InOrder && sameRules(items[item], s.World.Rules) {
			continue
		}
		if others = append(others, item); s.progress.played&(1<<item) == 0 {
			unplayed = append(unplayed, item)
		}
	}
	switch {
	case len(items) == 0:
		s.setOffer(nil)
	case len(others) == 0:
		s.setOffer([]Item{0})
	case s.Playlist.Order == Shuffled:
		if len(unplayed) == 0 {
			s.progress.played, unplayed = 0, others
		}
		s.setOffer(shuffled(&s.World, unplayed)[:1])
	case s.Playlist.Order == Voted:
		s.setOffer(others[:min(len(others), maxOffer)])
	default:
		s.setOffer(others[:1])
	}
}

// mostVoted is the item of the offer with the most votes. Chance settles a tie.
func (s *State) mostVoted() Item {
	return slices.MaxFunc(shuffled(&s.World, s.Offer()), func(a, b Item) int { return s.Votes(a) - s.Votes(b) })
}

// shuffled is a copy of a list, in the same order on every machine. It leaves the world as it is.
func shuffled[T Item | game.Seat](w *game.World, list []T) []T {
	list, generator := slices.Clone(list), w.Rand^uint32(w.Tick)
	for i := range list {
		j := chance.Below(&generator, i+1)
		list[i], list[j] = list[j], list[i]
	}
	return list
}

// SetPlaylist changes the playlist. A match that is running goes on. A lobby
// whose rules are not in the new list moves to the list's first match.
type SetPlaylist struct{ Playlist Playlist }

func (c *SetPlaylist) apply(s *State) Notice {
	s.Playlist, s.progress = Playlist{Order: c.Playlist.Order}, progress{}
	for _, rules := range c.Playlist.Items {
		s.Playlist.Items = append(s.Playlist.Items, s.resolve(rules))
	}
	s.setOffer(nil)
	if at := s.Playlist.Find(s.World.Rules); at != NoItem {
		s.progress = progress{next: at + 1, played: 1 << at}
	} else if s.World.Match.Phase == game.Lobby {
		s.Apply(&PlayItem{Item: 0})
	}
	if s.matchDecided() {
		s.makeOffer()
	}
	return Notice{}
}

func (c *SetPlaylist) code(w *codec.Codec) { c.Playlist.code(w) }

// PlayItem opens the lobby of one of the playlist's matches, and so ends any other.
// With NoItem it is whichever comes next.
type PlayItem struct{ Item Item }

func (c *PlayItem) apply(s *State) Notice {
	item, last := c.Item, c.Item
	if item == NoItem && len(s.Playlist.Items) > 0 {
		if len(s.Offer()) == 0 {
			s.makeOffer()
		}
		item, last = s.mostVoted(), s.Offer()[len(s.Offer())-1]
	}
	if int(item) >= len(s.Playlist.Items) {
		return Notice{}
	}
	s.progress.next, s.progress.played = last+1, s.progress.played|1<<item
	s.clearSkipVotes()
	return s.Apply(&SetRules{Rules: s.Playlist.Items[item]})
}

func (c *PlayItem) code(w *codec.Codec) { codec.Max(w, &c.Item, NoItem) }

// Vote is a member's choice among the Offer. It replaces their last.
type Vote struct {
	Member MemberID // the host fills it in
	Item   Item
}

func (c *Vote) apply(s *State) Notice {
	if m := &s.Members[c.Member]; m.Presence.InRoom() {
		m.vote = uint8(slices.Index(s.Offer(), c.Item) + 1)
	}
	return Notice{}
}

func (c *Vote) code(w *codec.Codec) {
	c.Member.code(w)
	codec.Max(w, &c.Item, NoItem)
}
