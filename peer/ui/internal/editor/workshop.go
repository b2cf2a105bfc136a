// Package editor is the arena editor's screens: choosing an arena to start from, changing
// it, driving it and sharing it. The arena under edit is a draft.Draft.
package editor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// maxDropped is how many files are taken from one drop.
const maxDropped = 50

// Room is the room that the player is in.
type Room interface {
	// UseArena makes an arena the room's and closes all screens, or says why not.
	UseArena(u *screen.UI, m *game.Map, r game.Ruleset)
	// CustomArena is the room's arena if that is not built in, and Relay where the room is, if it is online.
	CustomArena() *game.Map
	Relay() string
}

// Workshop opens the screens of this package.
type Workshop struct {
	UI        *screen.UI
	Prefs     *prefs.Prefs
	Library   arenas.Library
	Files     screen.Files
	Clipboard screen.Clipboard
	// Room returns nil outside a room. Host opens one.
	Room func() Room
	Host func(game.Rules)

	editor *editor // the latest
	visits int     // to any editor
}

// Open shows the arenas to start from.
func (w *Workshop) Open() { w.UI.Push(&gallery{Workshop: w}) }

// edit opens the editor, in place of any other. The entry has no File if the arena is not in the library.
func (w *Workshop) edit(e arenas.Entry) {
	for w.Covers() {
		w.UI.Pop()
	}
	// Going back to the last arena finds it as it was left, with its history.
	if last := w.editor; last == nil || last.file.stored.Load().File != e.File || !last.file.holds(e.Map) {
		w.editor = newEditor(w, e)
	}
	w.visits++
	w.UI.Push(w.editor)
}

// Covers reports whether the editor is open, and hides whatever else would be behind the top screen.
func (w *Workshop) Covers() bool { return w.editor != nil && w.UI.Showing(w.editor) }

// DrawBehind replaces all that has been drawn with the arena under edit.
func (w *Workshop) DrawBehind(top screen.Screen) {
	w.UI.Reset(w.UI.Scale())
	if _, driving := top.(*testDrive); !driving {
		w.UI.Synth.Stop()
		w.editor.drawArena(w.UI)
	}
}

// Close waits until the last change is saved.
func (w *Workshop) Close() {
	if w.editor != nil {
		_ = w.editor.file.flush() // There is no window left to tell.
	}
}

// OpenLink opens the arena that a link carries.
func (w *Workshop) OpenLink(link string) {
	w.receive(func() ([]*game.Map, error) { return one(parseText(link)) })
}

// OpenDropped keeps the arenas among some files, and opens the first.
func (w *Workshop) OpenDropped(files fs.FS) {
	w.receive(func() (maps []*game.Map, err error) {
		entries, err := fs.ReadDir(files, ".")
		if len(entries) > maxDropped {
			return nil, errors.New("drop at most 50 files at once")
		}
		for _, e := range entries {
			if m, problem := readDropped(files, e.Name()); problem != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", e.Name(), problem))
			} else {
				maps = append(maps, m)
			}
		}
		return maps, err
	})
}

func readDropped(files fs.FS, name string) (*game.Map, error) {
	f, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, arena.MaxFile+1))
	if err != nil {
		return nil, err
	}
	return game.ParseMap(data)
}

func (w *Workshop) openFile() {
	load := func(name string) {
		w.receive(func() ([]*game.Map, error) {
			data, err := w.Files.Load(name, arena.MaxFile+1)
			if err != nil {
				return nil, err
			}
			return one(game.ParseMap(data))
		})
	}
	if screen.InBrowser {
		load("")
		return
	}
	w.UI.Push(&screen.Prompt{
		Title: "Open an arena", Text: "Give the file's path. Or cancel, and drop the file on this window.",
		Label: "File", Field: field(screen.MaxAddress, ""), Accept: load,
	})
}

func (w *Workshop) paste() {
	w.receive(func() ([]*game.Map, error) {
		text, err := w.Clipboard.Paste()
		if err != nil {
			return nil, fmt.Errorf("nothing was pasted: %w", err)
		}
		return one(parseText(text))
	})
}

// parseText reads a link, or the text of a file, and words the errors that players will meet.
func parseText(text string) (*game.Map, error) {
	m, err := arenas.ParseLink(text)
	var problem *arena.Problem
	switch noLink := errors.Is(err, arenas.ErrNoLink); {
	case noLink && strings.Contains(text, `"pieces"`):
		return game.ParseMap([]byte(text))
	case noLink:
		return nil, errors.New("copy an arena's link first, and then paste it here")
	case err != nil && !errors.As(err, &problem):
		return nil, errors.New("the link is cut short or damaged. Ask for the arena's file instead")
	}
	return m, err
}

func one(m *game.Map, err error) ([]*game.Map, error) {
	if err != nil {
		return nil, err
	}
	return []*game.Map{m}, nil
}

// receive reads arenas in the background, keeps them in the library, and opens the first.
func (w *Workshop) receive(read func() ([]*game.Map, error)) {
	u := w.UI
	u.Background(func(context.Context) func() {
		maps, unread := read()
		var entries []arenas.Entry
		var unsaved error
		for _, m := range maps {
			file, err := w.Library.Save(m)
			if err != nil {
				file, unsaved = "", err
			}
			entries = append(entries, arenas.Entry{File: file, Map: m})
		}
		return func() {
			if len(entries) > 0 {
				w.edit(entries[0])
			}
			for _, e := range entries {
				if e.File != "" {
					u.Toast(lang.F("Kept with your arenas, as %s", lang.Verbatim(e.File)), paint.Mint)
				}
			}
			if unsaved != nil {
				u.Warn(fmt.Errorf("the arena was not saved: %w", unsaved))
			}
			if unread != nil {
				first, _, _ := strings.Cut(unread.Error(), "\n")
				u.Push(&screen.Message{Title: "That arena did not open", Text: screen.Sentence(first)})
			}
		}
	})
}
