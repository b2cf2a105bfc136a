//go:build !js

package main

import (
	"sync"

	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/ui"
	"github.com/shunt/shunt/signal"
)

// window runs the game's window. cfg says what it starts with; the rest is filled in here.
func (a *app) window(cfg ui.Config) error {
	cfg.Settings, cfg.Logger, cfg.Replays = a.settings, a.log, a.replays()
	cfg.Arenas, cfg.MyRooms = a.arenas(), a.myRooms()
	cfg.Language = a.flags.Lang
	cfg.ServePhones = a.servePhones
	if !a.flags.NoLAN {
		cfg.FindLAN = lan.Find
	}
	if a.home.SetAside != "" {
		cfg.Notices = append(cfg.Notices, a.accountSetAside())
	}
	// The account screen may replace the identity while a session is reading it.
	var identity sync.Mutex
	cfg.Launcher.Identity = func() signal.Identity {
		identity.Lock()
		defer identity.Unlock()
		return a.home.Identity
	}
	cfg.ReplaceIdentity = func(id signal.Identity) error {
		identity.Lock()
		defer identity.Unlock()
		return a.home.Replace(id)
	}
	cfg.FormerIdentities = a.formerIdentities
	return ui.Run(a.ctx, cfg)
}
