package editor

import (
	"cmp"
	"context"
	"fmt"

	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// sharing is the screen that gives out an arena as a link or a file.
type sharing struct{ *editor }

// relay is the one whose page a link opens: the player's own if they have one, since a room's may last only an evening.
func (w *Workshop) relay() string {
	var current string
	if room := w.Room(); room != nil {
		current = room.Relay()
	}
	return cmp.Or(w.Prefs.Options().Relay, current, w.Prefs.Relay())
}

func (s *sharing) Frame(u *screen.UI) {
	const text = "The link holds the whole arena. Friends open it, or paste it into the arena editor. A file can be dropped on the game."
	style, height, m := paint.Body(17, paint.Ink), u.Target(44), s.draft.Map()
	r := u.TextSheet("Share", screen.DialogWidth, 84+2*height, text, style)
	back, buttons := r.Bottom(height, 12), r.Bottom(height, screen.Gap)
	u.Paragraph(text, r, style)
	switch {
	case u.ColourButton(buttons.Column(0, 2, 12), "Copy link", "Copy link", paint.Sky):
		u.Pop()
		u.CopyText("Arena link", arenas.Link(s.relay(), m))
	case u.ColourButton(buttons.Column(1, 2, 12), "Save a file", "Save a file", paint.Sky):
		u.Pop()
		u.Background(func(context.Context) func() {
			where, err := s.Files.Save(arenas.FileName(m), m.Document().Encode())
			if err != nil {
				return func() { u.Warn(fmt.Errorf("the arena was not saved: %w", err)) }
			}
			return func() { u.Toast(lang.F("Saved as %s", lang.Verbatim(where)), paint.Mint) }
		})
	default:
		u.BackButton(back.Lead(130, 0), "Back")
	}
}
