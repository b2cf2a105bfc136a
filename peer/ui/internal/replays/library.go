// Package replays is the screens that list, save and play replays, and the instant replay after a round.
package replays

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// Library is the replays that the player can watch: the last match and the saved ones.
type Library struct {
	UI *screen.UI
	// Folder, if set, is where replays are saved. Without it they go to Files.
	Folder   replay.Folder
	Files    screen.Files
	Settings *settings.Settings
	// LastMatch is nil until a match has been seen.
	LastMatch *replay.Tape

	clipping bool // a GIF is being made
}

// SaveLastMatch writes the last match to the replay folder, or where there is none hands it to Files.
func (l *Library) SaveLastMatch(saved func()) {
	tape := l.LastMatch
	l.UI.Background(func(context.Context) func() {
		where, err := l.store(tape.File())
		if err != nil {
			return func() { l.UI.Warn(fmt.Errorf("the replay was not saved: %w", err)) }
		}
		return func() { l.UI.Toast(lang.F("Saved as %s", where), paint.Mint); saved() }
	})
}

func (l *Library) store(file []byte) (where string, err error) {
	if l.Folder == "" {
		return l.Files.Save("shunt-"+replay.Name(time.Now()), file)
	}
	f, err := l.Folder.Create(time.Now())
	if err != nil {
		return "", err
	}
	_, err = f.Write(file)
	return f.Name(), errors.Join(err, f.Close())
}
