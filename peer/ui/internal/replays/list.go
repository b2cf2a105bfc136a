package replays

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// listScreen is the screen that offers the last match and the saved replays.
type listScreen struct {
	*Library
	paths []string
	page  int
	busy  bool
	// summaries are by path. reader fills them in.
	summaries map[string]summary
	reader    screen.Poller
}

// Open opens the list of replays.
func (l *Library) Open() {
	s := &listScreen{Library: l, summaries: map[string]summary{}}
	s.refresh(l.UI)
	l.UI.Push(s)
}

func (s *listScreen) refresh(u *screen.UI) {
	if s.Folder == "" {
		return
	}
	u.Background(func(context.Context) func() {
		paths, err := s.Folder.List()
		return func() {
			if s.paths = paths; err != nil {
				u.Warn(err)
			}
		}
	})
}

func (s *listScreen) Frame(u *screen.UI) {
	r := u.Sheet("Replays", 680, u.ByShape(470, 800))
	foot := r.Bottom(u.Target(38), screen.Gap)
	if tape := s.LastMatch; tape != nil {
		line := r.Top(u.Target(44), 14)
		save := line.Trail(130, 12)
		if u.ColourButton(line, "Watch the last match", "Watch the last match", paint.Mint) {
			s.open(u, func() (*replay.Replay, error) { return replay.Parse(tape.File()) })
		}
		if u.Button(save, "Save it") {
			s.SaveLastMatch(func() { s.refresh(u) })
		}
	}
	if len(s.paths) == 0 {
		advice := "After a match you can save it from the menu."
		if s.Folder != "" {
			advice = lang.T(advice) + " " + lang.F("To keep them all, switch on Record every match in the settings. They go to %s.", s.Folder)
		}
		u.Paragraph(advice, r, screen.Note())
	}
	rowHeight := u.Target(56)
	from, to := u.Pages(&r, &s.page, len(s.paths), rowHeight+4)
	s.summarise(u, s.paths[from:to])
	for _, path := range s.paths[from:to] {
		line := r.Top(rowHeight, 4)
		use := u.Area(path, line)
		if s.summaries[path].draw(u, u.Row(line, "", use.Focused), replayTitle(path)); use.Clicked {
			s.open(u, func() (*replay.Replay, error) { return replay.Open(path) })
		}
	}
	if u.Button(foot.Lead(190, 12), "Open a file") {
		s.openFile(u)
	}
	if s.busy {
		u.Spinner(foot.Left().Plus(16, 0), 13)
	}
	u.BackButton(foot.Trail(130, 0), "Back")
}

// replayTitle is when a replay was made, if its name says, and otherwise its name.
func replayTitle(path string) string {
	name := filepath.Base(path)
	if at, ok := replay.Made(name); ok {
		return at.Format(lang.T("Monday 2 January 2006, 15:04:05"))
	}
	return lang.Verbatim(strings.TrimSuffix(name, filepath.Ext(name)))
}

func (s *listScreen) openFile(u *screen.UI) {
	load := func(name string) {
		s.open(u, func() (*replay.Replay, error) {
			file, err := s.Files.Load(name, replay.MaxSize+1)
			if err != nil {
				return nil, err
			}
			return replay.Parse(file)
		})
	}
	if screen.InBrowser {
		load("")
		return
	}
	u.Push(&screen.Prompt{
		Title: "Open a replay", Text: "Give the file's path, or its name if it is in your home folder.",
		Label: "File", Field: widget.Field{Limit: screen.MaxAddress}, Accept: load,
	})
}

func (s *listScreen) open(u *screen.UI, read func() (*replay.Replay, error)) {
	s.busy = true
	u.Background(func(context.Context) func() {
		r, err := read()
		return func() {
			s.busy = false
			switch {
			case err != nil:
				u.Warn(err)
			case u.Top() == s:
				s.Watch(r)
			}
		}
	})
}
