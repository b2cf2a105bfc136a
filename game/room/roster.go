// Package room is the state that every machine in a room agrees on: the world,
// who is in it, and the ordered changes that carry one tick to the next. It does no I/O.
package room

import "github.com/shunt/shunt/game"

// The limits of a room.
const (
	MaxMembers = 32 // machines, spectators included
	MaxCouch   = 8  // players at one machine
	MaxLocal   = 4  // the first of those, which Sit.Players and Roster.Seats hold
	MaxBans    = 64 // after which the oldest is forgotten, a stand-in's first
	Colours    = game.Seats
	Emotes     = 8
)

// maxBanName is the bytes kept of a banned player's name, so that the fullest room can be handed to a new host in one message.
const maxBanName = MaxName

// Key is an Ed25519 public key. Bans are by key.
type Key [32]byte

// Player is one running copy of the game. Seats belong to it, not to a name or
// an address. Copies that run at once on one computer share a key.
type Player struct {
	Key  Key
	Copy uint8
}

// MemberID indexes Roster.Members.
type MemberID uint8

// NoMember stands for nobody.
const NoMember = MemberID(MaxMembers)

// Presence is whether a member is there.
type Presence uint8

// The presences.
const (
	Absent Presence = iota // the slot is free
	Left                   // gone, and not shown; seats and scores are kept a while for their return
	Away                   // the line is down
	Here
)

// InRoom reports whether the member should be shown.
func (p Presence) InRoom() bool { return p >= Away }

// Path is how a member reaches the host.
type Path uint8

// The paths. The hosting player has NoPath.
const (
	NoPath Path = iota
	Direct
	TurnUDP
	TurnTCP
	TurnTLS
	WebSocket
)

// String is the path's name in events.
func (p Path) String() string {
	return [...]string{"", "direct", "turn-udp", "turn-tcp", "turn-tls", "websocket"}[p]
}

// Line is a member's connection to the host.
type Line struct {
	Path Path
	Ping uint16 // the round trip in milliseconds
}

// Member is one machine in the room. One with no seat is a spectator.
type Member struct {
	Player   Player
	Name     string
	Presence Presence
	Since    game.Tick // when Presence last changed
	Ready    bool
	Line     Line
	Admitted game.Tick // when they last came in
	Benched  bool      // by an admin
	Activity Activity
	Ballot   Ballot
	Hooks    Hooks
	// Unattended is the member's own word that no person is watching it.
	Unattended bool
	// Relieved marks the Roster.UsualHost of a room that has moved.
	Relieved bool
	// RestsUntil is when one who has hosted may again be chosen as a better host.
	RestsUntil game.Tick

	serial      Serial
	vote        uint8 // the place in Roster.Offer from 1, or 0
	savedScores [MaxCouch]savedScore
}

// Skill is how well a bot drives.
type Skill uint8

// The skills. A person's seat has Human.
const (
	Human Skill = iota
	Easy
	Normal
	Hard
)

// String is the skill's name in menus and flags.
func (s Skill) String() string { return [...]string{"human", "easy", "normal", "hard"}[s] }

// Colour indexes the palette. No two seats share one.
type Colour uint8

// Driver is whoever has a seat. It counts only while the seat's vehicle is not
// game.Vacant; before that it may name a member who has Left.
type Driver struct {
	Name   string   // empty if the seat is free
	Member MemberID // NoMember for a bot
	Local  uint8    // which of that member's players, below MaxCouch
	Bot    Skill
	Colour Colour
	// Wanted is the colour that a person last asked for. They keep Colour until they ask for another.
	Wanted Colour
}

// Settings is what an admin picks besides the rules.
type Settings struct {
	Size   uint8 // seats, 1 to game.Seats
	Bots   uint8 // bots to keep; with Fill, the people and bots to keep in all
	Fill   bool  // bots give up seats as people come, and take them as people go
	Skill  Skill // of the bots
	Locked bool  // nobody new may join
}

// DefaultSettings is an open room with no bots.
func DefaultSettings() Settings { return Settings{Size: game.Seats, Skill: Normal} }

// Valid reports whether every setting is in range.
func (s Settings) Valid() bool {
	return s.Size >= 1 && s.Size <= game.Seats && s.Bots <= game.Seats && s.Skill >= Easy && s.Skill <= Hard
}

// Roster is who is in the room. It is a plain value; Bans is never changed in place.
type Roster struct {
	Members  [MaxMembers]Member
	Drivers  [game.Seats]Driver
	Host     MemberID // NoMember until the hosting player has joined
	Settings Settings
	Bans     []Key
	// MinPlayers is how many people an unattended host waits for before it starts a match.
	MinPlayers uint8
	Policy     Policy
	Rights
	Evening

	banNames map[Key]string // never changed in place
}

// BanName is the name, or its start, that a key in Bans had when it was banned.
func (r *Roster) BanName(key Key) string { return r.banNames[key] }

// Find gives the player's member, even one who has Left, or NoMember.
func (r *Roster) Find(p Player) MemberID {
	for id := range NoMember {
		if m := &r.Members[id]; m.Presence != Absent && m.Player == p {
			return id
		}
	}
	return NoMember
}

// Seats is the first MaxLocal of CouchSeats.
func (r *Roster) Seats(id MemberID) [MaxLocal]game.Seat {
	seats := r.CouchSeats(id)
	return [MaxLocal]game.Seat(seats[:])
}

// CouchSeats gives the seat of each of a member's players, or game.NoSeat.
func (r *Roster) CouchSeats(id MemberID) (seats [MaxCouch]game.Seat) {
	for local := range seats {
		seats[local] = game.NoSeat
	}
	for s := range game.NoSeat {
		if d := &r.Drivers[s]; d.Name != "" && d.Member == id && id != NoMember {
			seats[d.Local] = s
		}
	}
	return seats
}

// HostName is the hosting player's name, or empty if there is none yet.
func (r *Roster) HostName() string {
	if r.Host == NoMember {
		return ""
	}
	return r.Members[r.Host].Name
}
