package screen

import (
	"context"
	"fmt"
	"strings"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// Clipboard is ui.Clipboard.
type Clipboard interface {
	Copy(text string) error
	Paste() (string, error)
}

// Files is ui.Files.
type Files interface {
	Save(name string, data []byte) (where string, err error)
	Load(name string, limit int64) ([]byte, error)
}

// PasteInto inserts the clipboard's text into a field.
func (u *UI) PasteInto(into *widget.Field) {
	u.Background(func(context.Context) func() {
		text, err := u.clipboard.Paste()
		return func() {
			if err != nil {
				u.Warn(fmt.Errorf("nothing was pasted: %w", err))
			}
			into.Insert(strings.TrimSpace(text))
		}
	})
}

// CopyText puts text on the clipboard, and says so using what it is called.
func (u *UI) CopyText(called, text string) {
	u.Background(func(context.Context) func() {
		if err := u.clipboard.Copy(text); err != nil {
			return func() { u.Warn(fmt.Errorf("nothing was copied: %w", err)) }
		}
		return func() { u.Toast(lang.F("%s copied", lang.T(called)), paint.Mint) }
	})
}
