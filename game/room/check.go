package room

import (
	"cmp"
	"slices"

	"github.com/shunt/shunt/game"
)

// A denial says to a player why they may not make a change.
type denial string

func (d denial) Error() string { return string(d) }

const (
	denyHostOnly    denial = "Only the room itself makes that change."
	denyNotAdmin    denial = "Only an admin can do that."
	denyNotOwner    denial = "Only the room's owner can do that."
	denySavedRoom   denial = "A stand-in cannot change a saved room."
	denyOutranked   denial = "That player's rights are no less than yours."
	denyNoSuchOne   denial = "That player is not in the room."
	denySelf        denial = "You cannot do that to yourself."
	denyFirmBan     denial = "A stand-in cannot lift a ban by the owner or an admin."
	denyBansFull    denial = "The list of bans is full."
	denyAdminsFull  denial = "A room has at most 16 admins."
	denyBannedAdmin denial = "That key is banned. Lift the ban first."
	denyOwnersRank  denial = "The owner stays an admin until they hand the room over."
	denyMuted       denial = "An admin has muted you."
	denyPassword    denial = "A stand-in cannot change the password, since that could keep the owner out."
	denyAdminHere   denial = "An admin is here. Ask them instead."
	denyNoVote      denial = "That match is not up for a vote."
	denyRepeat      denial = "That has been done already."
	denyNoMatch     denial = "There is no match to skip."
)

// Check says why a member may not ask for a change, in words for a player, or
// returns nil. The host grants nothing that fails it. This is the one place that
// says who may do what: a new change gets its line here.
func (s *State) Check(id MemberID, change Change) error {
	if id >= NoMember {
		return denyNoSuchOne
	}
	rank, key := s.Rank(id), s.Members[id].Player.Key
	switch c := change.(type) {
	case *Sit, *SetReady, *SetLine, *SetUnattended:
		return nil
	case *Say, *Emote:
		return deny(slices.Contains(s.Muted, key), denyMuted)
	case *Petition:
		return s.checkPetition(id, c)
	case *Vote:
		return deny(!slices.Contains(s.Offer(), c.Item), denyNoVote)
	case *SetTeam:
		phase := s.World.Match.Phase
		own := s.Drivers[c.Seat%game.Seats].Member == id && (phase == game.Lobby || phase == game.Podium)
		return deny(!own && rank < StandIn, denyNotAdmin)

	// Running the evening.
	case *SetMatch, *PlayItem, *ArrangeTeams, *SetPause:
		return deny(rank < StandIn, denyNotAdmin)
	case *Announce:
		return cmp.Or(deny(rank < StandIn, denyNotAdmin), deny(slices.Contains(s.Muted, key), denyMuted))

	// How the room is set up, which a saved room keeps.
	case *SetRules, *SetPlaylist, *ClearStandings, *ArenaPart, *SetSettings, *SetPolicy, *SetListing:
		return s.checkSetup(rank)
	case *SetPassword:
		return cmp.Or(s.checkSetup(rank), deny(rank == StandIn, denyPassword))

	// Dealing with players.
	case *Expel:
		if c.Ban && c.Member < NoMember {
			return cmp.Or(s.checkMember(id, c.Member), s.Check(id, &Ban{Key: s.Members[c.Member].Player.Key}))
		}
		return cmp.Or(s.checkMember(id, c.Member), deny(c.Member == id, denySelf))
	case *SetBench:
		return s.checkMember(id, c.Member)
	case *SetMute:
		return cmp.Or(s.checkKey(id, c.Key), deny(c.Key == key && rank != Owner, denySelf))
	case *Ban:
		full := len(s.Bans) == MaxBans && !slices.ContainsFunc(s.Bans, s.bannedByStandIn)
		return cmp.Or(s.checkKey(id, c.Key), s.checkSetup(rank), deny(c.Key == key, denySelf), deny(rank == StandIn && full, denyBansFull))
	case *Pardon:
		firm := func(k Key) bool { return (k == c.Key || c.Key == Key{}) && !s.bannedByStandIn(k) }
		return cmp.Or(s.checkSetup(rank), deny(rank == StandIn && slices.ContainsFunc(s.Bans, firm), denyFirmBan))

	// Scripts.
	case *Command: // the host checks what is in it, so that a refusal gets its Reply
		return deny(c.Serial != 0 && c.Serial == s.Members[id].serial, denyRepeat)
	case *SetHooks:
		return deny(rank < Admin && c.Hooks != Hooks{}, denyNotAdmin)
	case *AnswerJoin:
		return deny(rank < Admin, denyNotAdmin)
	case *SetScore:
		return cmp.Or(deny(rank < Admin, denyNotAdmin), c.check(&s.World))
	case *MoveBody:
		return cmp.Or(deny(rank < Admin, denyNotAdmin), c.check(&s.World))

	// Rights.
	case *SetAdmin:
		stepsDown := c.Key == key && !c.On
		return cmp.Or(
			deny(rank < Owner && !stepsDown, denyNotOwner), deny(c.Key == s.Owner && !c.On, denyOwnersRank),
			deny(c.On && slices.Contains(s.Bans, c.Key), denyBannedAdmin),
			deny(c.On && s.KeyRank(c.Key) == Guest && len(s.Admins) == MaxAdmins, denyAdminsFull))
	case *SetOwner:
		return cmp.Or(deny(rank < Owner, denyNotOwner), deny(s.FindKey(c.Key) == NoMember, denyNoSuchOne))
	}
	return denyHostOnly
}

func (s *State) checkSetup(rank Rank) error {
	return cmp.Or(deny(rank < StandIn, denyNotAdmin), deny(rank == StandIn && s.Saved, denySavedRoom))
}

// checkKey lets a member act on a key of a lower rank, or on their own.
func (s *State) checkKey(id MemberID, key Key) error {
	rank := s.Rank(id)
	return cmp.Or(deny(rank < StandIn, denyNotAdmin), deny(key != s.Members[id].Player.Key && s.KeyRank(key) >= rank, denyOutranked))
}

func (s *State) checkMember(id, target MemberID) error {
	if target >= NoMember || s.Members[target].Presence == Absent {
		return cmp.Or[error](deny(s.Rank(id) < StandIn, denyNotAdmin), denyNoSuchOne)
	}
	return s.checkKey(id, s.Members[target].Player.Key)
}

func deny(denied bool, why denial) error {
	if denied {
		return why
	}
	return nil
}
