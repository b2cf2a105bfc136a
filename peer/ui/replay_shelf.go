package ui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// shelf is the screen that offers the last match and the saved replays.
type shelf struct {
	paths []string
	page  int
	busy  bool
}

func newShelf(a *app) *shelf {
	s := &shelf{}
	s.refresh(a)
	return s
}

func (s *shelf) refresh(a *app) {
	if a.cfg.Replays == "" {
		return
	}
	a.background(func(context.Context) func() {
		paths, err := a.cfg.Replays.List()
		return func() {
			if s.paths = paths; err != nil {
				a.warn(err)
			}
		}
	})
}

func (s *shelf) frame(a *app) {
	r := a.sheet("Replays", 680, a.tall(470, 800))
	foot := r.Bottom(38, gap)
	if tape := a.lastMatch; tape != nil {
		line := r.Top(44, 14)
		save := line.Trail(130, 12)
		if a.Tinted(line, "Watch the last match", "Watch the last match", paint.Mint) {
			s.open(a, func() (*replay.Replay, error) { return replay.Parse(tape.File()) })
		}
		if a.Button(save, "Save it") {
			a.saveLastMatch(func() { s.refresh(a) })
		}
	}
	if len(s.paths) == 0 {
		advice := "After a match you can save it from the menu."
		if a.cfg.Replays != "" {
			advice += " To keep them all, switch on Record every match in the settings. They go to " + string(a.cfg.Replays) + "."
		}
		a.Paragraph(advice, r, note())
	}
	from, to := a.Pages(&r, &s.page, len(s.paths), row+4)
	for _, path := range s.paths[from:to] {
		line := r.Top(row, 4)
		use := a.Area(path, line)
		if a.Row(line, replayTitle(path), use.Lit); use.Clicked {
			s.open(a, func() (*replay.Replay, error) { return replay.Open(path) })
		}
	}
	if a.Button(foot.Lead(190, 12), "Open a file") {
		s.openFile(a)
	}
	if s.busy {
		a.Spinner(foot.Left().Plus(16, 0), 13)
	}
	a.backButton(foot.Trail(130, 0), "Back")
}

// replayTitle is when a replay was made, if its name says, and otherwise its name.
func replayTitle(path string) string {
	name := filepath.Base(path)
	if at, ok := replay.Made(name); ok {
		return at.Format("Monday 2 January 2006, 15:04:05")
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func (s *shelf) openFile(a *app) {
	load := func(name string) {
		s.open(a, func() (*replay.Replay, error) {
			file, err := a.cfg.Files.Load(name, replay.MaxSize+1)
			if err != nil {
				return nil, err
			}
			return replay.Parse(file)
		})
	}
	if inBrowser {
		load("")
		return
	}
	a.push(&prompt{
		title: "Open a replay", text: "Give the file's path, or its name if it is in your home folder.",
		label: "File", field: widget.Field{Limit: maxAddress}, accept: load,
	})
}

func (s *shelf) open(a *app, read func() (*replay.Replay, error)) {
	s.busy = true
	a.background(func(context.Context) func() {
		r, err := read()
		return func() {
			s.busy = false
			switch {
			case err != nil:
				a.warn(err)
			case a.top() == s:
				a.watch(r)
			}
		}
	})
}

// saveLastMatch writes the last match to the replay folder, or where there is none hands it to Files.
func (a *app) saveLastMatch(saved func()) {
	tape := a.lastMatch
	a.background(func(context.Context) func() {
		where, err := a.storeReplay(tape.File())
		if err != nil {
			return func() { a.warn(fmt.Errorf("the replay was not saved: %w", err)) }
		}
		return func() { a.toast("Saved as "+where, paint.Mint); saved() }
	})
}

func (a *app) storeReplay(file []byte) (where string, err error) {
	if a.cfg.Replays == "" {
		return a.cfg.Files.Save("shunt-"+replay.Name(time.Now()), file)
	}
	f, err := a.cfg.Replays.Create(time.Now())
	if err != nil {
		return "", err
	}
	_, err = f.Write(file)
	return f.Name(), errors.Join(err, f.Close())
}
