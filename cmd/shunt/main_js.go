package main

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"os"
	"syscall/js"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui"
	"github.com/shunt/shunt/signal"
)

// main runs the game in one of the relay's pages, with the address's query in place of flags.
func main() {
	p := page{js.Global().Get("shunt")}
	// Go runs its due timers whenever it is called, so a call is all that the
	// page's worker needs to keep a hidden tab on time.
	p.Set("wake", js.FuncOf(func(js.Value, []js.Value) any { return nil }))

	events, level := io.Discard, slog.LevelWarn
	if p.flag("json") {
		events = os.Stdout
	}
	if p.flag("verbose") {
		level = slog.LevelDebug
	}
	out := newOutput(events, os.Stderr, true)
	defer out.close()

	if err := ui.Run(context.Background(), configure(p, out, level)); err != nil {
		out.failure(err)
		p.Call("fail", "The game cannot draw here", "Turn on graphics acceleration in the browser's settings, or try another browser.",
			"You can also join with the Shunt program, using this same link.")
	}
}

func configure(p page, out *output, level slog.Level) ui.Config {
	log := slog.New(slog.NewTextHandler(out.stderr, &slog.HandlerOptions{Level: level}))
	stored := storage{p}
	account, notices := openAccount(stored, uint8(p.Get("copy").Int()))
	cfg := ui.Config{
		Settings: settings.Open(stored), ReplaceIdentity: account.replace, FormerIdentities: stored.formerIdentities, Notices: notices, Logger: log,
		Arenas: arenas.Library{Storage: folder{stored, "arenas/"}}, MyRooms: myrooms.Folder{Storage: folder{stored, "rooms/"}},
		Clipboard: p, Files: p, Divert: p.redirect, Language: p.Get("language").String(),
		Launcher: session.Launcher{
			Identity: account.identity, Log: log, SaveRoom: p.saveRoom, LoadRoom: p.loadRoom,
			Observe: func(e session.Event) { observe(p, out, e) },
		},
	}
	if p.Get("share").Truthy() {
		cfg.Share = p.share
	}
	name := room.CleanText(p.Get("name").String(), room.MaxName)
	if p.Get("nameTyped").Bool() {
		_ = cfg.Settings.Update(func(s *settings.Settings) { s.Name = name }) // the notices say if nothing is kept
	}
	cfg.Options = session.Options{Name: name, Relay: p.relay(), RelayOnly: p.flag("relay-only"), Autopilot: p.flag("autopilot"), Policy: room.DefaultPolicy()}
	if code := signal.Code(p.Get("code").String()); code != "" {
		o, saved := &cfg.Options, cfg.Settings.Get()
		o.Name, o.RelayOnly = cmp.Or(name, saved.Name), o.RelayOnly || saved.HideAddress
		o.Feel = peer.Feel(saved.Feel)
		if !p.Get("watching").Bool() {
			o.Sit = room.Solo(room.Colour(saved.Colour))
		}
		if second := o.Sit.Player(1); p.Get("sharing").Truthy() {
			second.Playing, second.Colour, second.Name = true, room.Colour(saved.Couch[0].Colour), room.CleanText(saved.Couch[0].Name, room.MaxName)
		}
		cfg.Invite = signal.Invite{Relay: p.relay(), Code: code}.String()
	}
	return cfg
}

func observe(p page, out *output, happened session.Event) {
	out.session(happened)
	switch e := happened.(type) {
	case session.Opened:
		p.enterRoom(e.Invite.Code)
	case session.Joined:
		p.enterRoom(e.Invite.Code)
	case session.Finished:
		if p.Call("setOnline", false); e.Err != nil {
			out.failure(e.Err)
		}
	}
}
