package ui

import (
	"github.com/shunt/shunt/peer/ui/internal/editor"
)

func (a *app) newWorkshop() *editor.Workshop {
	return &editor.Workshop{
		UI: a.UI, Prefs: a.prefs, Library: a.cfg.Arenas, Files: a.cfg.Files, Clipboard: a.cfg.Clipboard, Host: a.menus.HostWith,
		Room: func() editor.Room {
			if a.play == nil {
				return nil
			}
			return a.play
		},
	}
}
