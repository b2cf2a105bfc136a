//go:build !js

package main

import (
	"context"

	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
)

func (a *app) announce(ctx context.Context, state func() session.State) {
	err := lan.Announce(ctx, func() lan.Room {
		s := state()
		if !s.Hosting {
			return lan.Room{}
		}
		return lan.Room{
			Invite: s.Invite.String(), Name: s.Listing.Name, Mode: s.Listing.Mode,
			Players: s.Listing.Players, Locked: s.Password || s.Listing.Closed,
		}
	})
	if err != nil {
		a.log.Debug("not announced on this network", "error", err)
	}
}

func nearby(ctx context.Context) []signal.Invite {
	rooms, _ := lan.Find(ctx) // a network that cannot be searched has no rooms
	var invites []signal.Invite
	for _, r := range rooms {
		if invite, err := signal.ParseInvite(r.Invite); err == nil {
			invites = append(invites, invite)
		}
	}
	return invites
}
