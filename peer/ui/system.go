//go:build !js

package ui

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/ui/internal/clipboard"
)

func systemServices() (Clipboard, Files) {
	home, _ := os.UserHomeDir() // Without one, files go to the working folder.
	return clipboard.System{}, folder(home)
}

// platform is what differs between a desktop and a browser.
type platform struct{ fullscreen bool }

// update is called after each frame.
func (p *platform) update(a *app) {
	if want := a.prefs.Settings.Fullscreen; want != p.fullscreen {
		p.fullscreen = want
		ebiten.SetFullscreen(want)
	}
}

// folder is the Files in one folder.
type folder string

func (dir folder) Save(name string, data []byte) (string, error) {
	ext := filepath.Ext(name)
	path := filepath.Join(string(dir), name)
	for n := 2; ; n++ {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(string(dir), fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, ext), n, ext))
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = f.Write(data)
		return path, errors.Join(err, f.Close())
	}
}

func (dir folder) Load(name string, limit int64) ([]byte, error) {
	// File managers put quotes around a copied path.
	name = strings.TrimPrefix(strings.Trim(name, ` "'`), "~/")
	if !filepath.IsAbs(name) {
		name = filepath.Join(string(dir), name)
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}
