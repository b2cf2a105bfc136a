//go:build !js

package main

import (
	"fmt"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/signal"
)

type roomsCommand struct {
	Mode   string `help:"Only rooms of this game: ${modes}."`
	Search string `placeholder:"TEXT" help:"Only rooms with this in their name."`
	Open   bool   `help:"Only rooms that are neither locked nor full."`
	LAN    bool   `name:"lan" help:"List the rooms on this network instead of a relay's."`
	Mine   bool   `help:"List your lasting rooms instead."`
	Delete string `placeholder:"NAME|CODE" help:"Delete one of your lasting rooms, and release its code."`
}

type roomEvent struct {
	Code    signal.Code `json:"code"`
	Name    string      `json:"name"`
	Mode    string      `json:"mode"`
	Players int         `json:"players"`
	Locked  bool        `json:"locked"`
	Ping    int64       `json:"ping_ms,omitempty"`
	Invite  string      `json:"invite"`
}

func (roomEvent) kind() string { return "room" }

func (e roomEvent) String() string {
	lock, ping := "open", ""
	if e.Locked {
		lock = "locked"
	}
	if e.Ping > 0 {
		ping = fmt.Sprint(e.Ping, " ms")
	}
	return fmt.Sprintf("%s  %-6s %2d playing  %-6s %7s  %s", e.Code, e.Mode, e.Players, lock, ping, e.Name)
}

func (c *roomsCommand) Run(a *app) error {
	if c.Delete != "" {
		return a.deleteMyRoom(c.Delete)
	} else if c.Mine {
		return a.listMyRooms()
	}
	var mode game.Mode
	if err := pick(&mode, "--mode", c.Mode, game.Modes()); err != nil {
		return usageError{err}
	} else if c.Mode != "" {
		c.Mode = mode.String()
	}
	list := c.onRelay
	if c.LAN {
		list = c.onNetwork
	}
	rooms, err := list(a, signal.RoomFilter{Mode: c.Mode, Search: c.Search, Open: c.Open})
	for _, r := range rooms {
		a.out.print(r)
	}
	if err == nil && len(rooms) == 0 {
		a.out.note("No rooms. Open one with 'shunt host --public'.")
	}
	return err
}

func (*roomsCommand) onRelay(a *app, filter signal.RoomFilter) ([]roomEvent, error) {
	relay, err := a.knownRelay()
	if err != nil {
		return nil, usage("name a relay with --relay, or look on this network with --lan")
	}
	if relay, err = signal.ParseRelay(relay); err != nil {
		return nil, err
	}
	rooms, err := signal.ListRooms(a.ctx, relay, filter)
	var events []roomEvent
	for _, r := range rooms {
		events = append(events, eventOfRoom(r, relay))
	}
	return events, err
}

func (*roomsCommand) onNetwork(a *app, filter signal.RoomFilter) ([]roomEvent, error) {
	found, failure := lan.Find(a.ctx)
	var events []roomEvent
	for _, f := range found {
		invite, err := signal.ParseInvite(f.Invite)
		r := signal.PublicRoom{Code: invite.Code, Name: f.Name, Mode: f.Mode, Players: f.Players, Locked: f.Locked}
		if err == nil && filter.Match(r) {
			events = append(events, eventOfRoom(r, invite.Relay))
		}
	}
	return events, failure
}

func eventOfRoom(r signal.PublicRoom, relay string) roomEvent {
	return roomEvent{
		Code: r.Code, Name: r.Name, Mode: r.Mode, Players: r.Players, Locked: r.Locked,
		Ping: r.Ping.Milliseconds(), Invite: signal.Invite{Relay: relay, Code: r.Code}.String(),
	}
}
