// Package ui is all that players see, hear and touch: the window, its screens
// and the controls. It plays through peer/session, and never waits for it.
//
// This package opens the window and connects the parts. The screens are under
// internal, by area: menus, roomui, match, replays and settingsui.
package ui

import (
	"context"
	"log/slog"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/signal"
)

// Config is what the window needs from the program around it. Only Settings is required.
type Config struct {
	// Settings are read at the start, and saved as the player changes them.
	Settings *settings.File
	// Launcher starts the sessions that the player asks for. With no Identity,
	// the player has a new one for this run.
	Launcher session.Launcher
	// Options holds what the command line chose. Its name, relay and wish for a
	// relayed path override the settings until the player changes those.
	Options session.Options
	// Session, if set, was started with Options and is shown in place of the main menu.
	Session *session.Session
	// Invite, if set, is joined with Options once the window draws. If Session is
	// already joining it, it serves to try again after a failure.
	Invite string
	// ReplaceIdentity, if set, stores an account brought from another device,
	// for Launcher.Identity to give from then on. It may block.
	ReplaceIdentity func(signal.Identity) error
	// FormerIdentities, if set, lists the accounts that ReplaceIdentity has replaced,
	// so that the player can go back to one. It may block.
	FormerIdentities func() []signal.Identity
	// Replay, if set, is played at the start.
	Replay *replay.Replay
	// Replays, if set, is where saved replays are kept. Without it they go to Files.
	Replays replay.Folder
	// Arenas holds the arenas that the player has made or kept.
	Arenas arenas.Library
	// Language, if set, is a tag such as "de". It overrides the settings until the player changes those.
	Language string
	// MyRooms, if it has a Storage, keeps the player's lasting rooms.
	MyRooms myrooms.Folder
	// Notices are shown once, at the start.
	Notices []string
	// Logger, if set, hears of settings that were not saved and of a missing sound device.
	Logger *slog.Logger

	// FindLAN, if set, looks for rooms on the local network.
	FindLAN func(context.Context) ([]lan.Room, error)
	// ServePhones, if set, starts the server at which phones become controllers; only
	// LocalURL and Close are used. Without it, phones come through Options.Relay.
	ServePhones func() (session.Embedded, error)
	// Clipboard defaults to the desktop's. A browser has no default.
	Clipboard Clipboard
	// Files defaults to the user's home folder. A browser has no default.
	Files Files
	// Share, if set, hands a link to the system's share sheet. It may block.
	Share func(link string) error
	// Divert, if set, may take over the joining of an invite, and says whether it has.
	Divert func(invite string, relayOnly bool) bool
}

// Clipboard copies and pastes text. Its methods may block.
type Clipboard interface {
	// Copy puts text on the clipboard.
	Copy(text string) error
	// Paste returns the text on the clipboard.
	Paste() (string, error)
}

// Files carries small files between the game and its player. Its methods may block.
type Files interface {
	// Save stores data under a name like the one given, replacing nothing, and
	// says where it went.
	Save(name string, data []byte) (where string, err error)
	// Load reads at most limit bytes of the file that the player named. Where
	// files are picked and not named, it asks the player to pick one.
	Load(name string, limit int64) ([]byte, error)
}
