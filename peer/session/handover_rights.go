package session

import (
	"cmp"
	"slices"

	"github.com/shunt/shunt/game/room"
)

// A host may grant a change and crash before the successor hears of it. No guest is believed
// about rights, but an admin's handover counts as a request for whatever differs in it.

// An adminState is what the owner or an admin has handed over.
type adminState struct {
	from  room.Player
	state *room.State
}

// addAdminState keeps a player's state if they have rights and it is newer than own. The list is oldest first.
func addAdminState(list []adminState, own *room.State, from room.Player, state *room.State) []adminState {
	if own.KeyRank(from.Key) < room.Admin || state.World.Tick <= own.World.Tick {
		return list
	}
	list = append(slices.DeleteFunc(list, func(a adminState) bool { return a.from == from }), adminState{from, state})
	slices.SortStableFunc(list, func(a, b adminState) int { return cmp.Compare(a.state.World.Tick, b.state.World.Tick) })
	return list
}

// takeAdminsWord makes each change that the admins have seen since own, if they may ask for it.
func takeAdminsWord(state, own *room.State, list []adminState) {
	for _, admin := range list {
		for _, change := range adminChanges(own, admin.state) {
			if state.Check(state.Find(admin.from), change) == nil {
				state.Apply(change)
			}
		}
	}
}

// adminChanges lists the requests that lead from one room's rights and setup to another's.
func adminChanges(from, to *room.State) (changes []room.Change) {
	add := func(differs bool, c room.Change) {
		if differs {
			changes = append(changes, c)
		}
	}
	for _, key := range from.Bans {
		add(!slices.Contains(to.Bans, key), &room.Pardon{Key: key})
	}
	for _, key := range to.Bans {
		add(!slices.Contains(from.Bans, key), &room.Ban{Key: key, Name: to.BanName(key)})
	}
	for _, key := range slices.Concat(from.Admins, to.Admins) {
		add(from.KeyRank(key) != to.KeyRank(key), &room.SetAdmin{Key: key, Name: to.KeyName(key), On: to.KeyRank(key) >= room.Admin})
	}
	for _, key := range slices.Concat(from.Muted, to.Muted) {
		muted := slices.Contains(to.Muted, key)
		add(muted != slices.Contains(from.Muted, key), &room.SetMute{Key: key, On: muted})
	}
	for id := range room.NoMember {
		was, is := &from.Members[id], &to.Members[id]
		add(was.Player == is.Player && was.Benched != is.Benched, &room.SetBench{Member: id, On: is.Benched})
		add(was.Presence != room.Absent && slices.Contains(to.Bans, was.Player.Key), &room.Expel{Member: id, Ban: true})
	}
	add(from.Settings != to.Settings, &room.SetSettings{Settings: to.Settings})
	add(from.Policy != to.Policy, &room.SetPolicy{Policy: to.Policy})
	add(!from.Playlist.Equal(to.Playlist), &room.SetPlaylist{Playlist: to.Playlist})
	add(from.Owner != to.Owner, &room.SetOwner{Key: to.Owner}) // last, since it ends the right to the others
	return changes
}
