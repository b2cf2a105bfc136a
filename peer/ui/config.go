// Package ui is all that players see, hear and touch: the window, its screens
// and the controls. It plays through peer/session, and never waits for it.
package ui

import (
	"context"
	"log/slog"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/signal"
)

// Config is what the window needs from the program around it.
type Config struct {
	Settings *settings.File
	Launcher session.Launcher
	// Options holds what the command line chose. Its name, relay and wish for a
	// relayed path override the settings until the player changes those.
	Options session.Options
	// Session, if set, was started with Options and is shown in place of the
	// main menu. Invite is what it joins by, if it does, so that it can be tried
	// again with a password. A page gives an Invite alone, to be joined once it draws.
	Session *session.Session
	Invite  string
	// ReplaceIdentity, if set, stores an account brought from another device,
	// for Launcher.Identity to give from then on. It may block.
	ReplaceIdentity func(signal.Identity) error
	// Replay, if set, is played at the start. Replays, if set, is where saved ones are kept.
	Replay  *replay.Replay
	Replays replay.Folder
	// Notices are shown once, at the start.
	Notices []string
	Logger  *slog.Logger

	// FindLAN, if set, looks for rooms on the local network.
	FindLAN func(context.Context) ([]lan.Room, error)
	// Clipboard and Files default to the system's.
	Clipboard Clipboard
	Files     Files
	// Share, if set, hands a link to the system's share sheet.
	Share func(link string) error
	// Divert, if set, may take over the joining of an invite, and says whether it has.
	Divert func(invite string, relayOnly bool) bool
}

// Clipboard copies and pastes text. Its methods may block.
type Clipboard interface {
	Copy(text string) error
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
