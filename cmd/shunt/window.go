//go:build !js

package main

import (
	"errors"

	"github.com/shunt/shunt/peer/session"
)

// window runs the game's window, showing first if it is not nil.
func (a *app) window(_ session.Launcher, _ *session.Session) error {
	return errors.New("this build has no window: use --headless")
}
