//go:build !js

package main

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
)

// localHome is the folder that an older release made where it was started, if HOME was not set.
const localHome = ".shunt"

var errNoHome = errors.New("there is no folder to keep your account in, because HOME is not set; name one with --home or SHUNT_HOME")

// defaultHome is the folder for settings, identity and replays. It is never a new
// one in the working folder, where others may be able to read the private key.
// With an error, it is a folder that does not exist and must not be made.
func defaultHome() (string, error) {
	base, err := os.UserConfigDir()
	if err == nil {
		return filepath.Join(base, "shunt"), nil
	}
	if _, err := os.Stat(localHome); err == nil {
		return localHome, nil
	}
	// A service manager may set no HOME, though the user has one.
	if u, err := user.Current(); err == nil && os.Setenv("HOME", u.HomeDir) == nil {
		if base, err := os.UserConfigDir(); err == nil {
			return filepath.Join(base, "shunt"), nil
		}
	}
	return localHome, errNoHome
}
