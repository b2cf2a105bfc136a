package room

import "github.com/shunt/shunt/game"

// NoticeKind names something in the room that players should be told.
type NoticeKind uint8

// The kinds of notice. Later releases may add more.
const (
	noNotice NoticeKind = iota
	Joined              // also one who had left and is back
	Departed
	Kicked
	Dropped // the member's line is down
	Returned
	Said
	Emoted
	RoundOver // about NoMember

	Announced // by the member
	Paused    // by the member
	Resumed   // by the member; the countdown has begun
	Benched
	Unbenched
	BecameIdle
	SatOut
	BecameActive

	// These are about a key. If it is not in the room, Member is NoMember and Name may be empty.
	MadeOwner
	MadeAdmin
	Demoted
	Muted
	Unmuted

	Petitioned // the member has voted

	Replied     // to the member's Command; Text is why it was refused, or empty
	AskedToJoin // about a key and a name

	HostMoving    // to the member, whom the players reach sooner
	HostReturning // to the member, the Roster.UsualHost
)

// Notice is something that a member did or that happened to them, or the end of a round.
type Notice struct {
	Kind   NoticeKind
	Member MemberID
	Player Player
	Name   string
	Text   string    // of Said and Announced; of Petitioned, the name of To
	To     Key       // of Announced, where the zero Key is everyone; of Petitioned, as Petition.Kick
	Emote  uint8     // of Emoted, below Emotes
	Seat   game.Seat // of Emoted; game.NoSeat for a spectator
	Result *Result   // of RoundOver; shared, and so not to be changed

	Hidden bool   // of Said: it is for scripts, as Hooks.Chat
	ID     uint16 // of Replied

	Before, After uint16 // of HostMoving, as in MoveHost

	Votes, Needed int // of Petitioned, as Roster.Support
}

// roomNotice is about no member.
func roomNotice(kind NoticeKind) Notice {
	return Notice{Kind: kind, Member: NoMember, Seat: game.NoSeat}
}

func (s *State) notice(kind NoticeKind, id MemberID) Notice {
	return Notice{Kind: kind, Member: id, Player: s.Members[id].Player, Name: s.Members[id].Name, Seat: game.NoSeat}
}
