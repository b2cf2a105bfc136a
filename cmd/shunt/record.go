//go:build !js

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

// A recording is the replays being written: all that is played to the file of
// --record, and each match to the replay folder if the settings say so.
type recording struct {
	mu      sync.Mutex // one session may begin while another ends
	file    *os.File
	made    bool // file was not there before
	whole   *replay.Recorder
	matches replay.Matches
	match   *replay.Recorder
}

// maxReplays is the bytes in the replay folder at which matches stop being added
// unasked, so that a room left running cannot fill the disk.
const maxReplays = 1 << 30

var errNotWanted = errors.New("recording is switched off")

func badFile(err error) error { return &signal.Error{Reason: signal.BadFile, Message: err.Error()} }

func (a *app) replays() replay.Folder { return replay.Folder(filepath.Join(a.dir, "replays")) }

func sizeOf(folder replay.Folder) (size int64) {
	paths, _ := folder.List() // creating a file there will say what is wrong
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}

// claimRecording opens the file of --record, so that a bad path fails before any play.
func (a *app) claimRecording() (err error) {
	if a.flags.Record != "" {
		_, err = os.Lstat(a.flags.Record)
		a.recording.made = errors.Is(err, fs.ErrNotExist)
		if a.recording.file, err = replay.Claim(a.flags.Record); err != nil {
			return badFile(err)
		}
	}
	return nil
}

// record takes a confirmed tick. Whatever touches the disk, the settings included, is left to the recorders.
func (a *app) record(state *room.State) {
	r := &a.recording
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file != nil && r.whole == nil {
		r.whole = replay.NewRecorder(func() (io.WriteCloser, error) {
			if info, err := r.file.Stat(); err != nil || info.Size() == 0 {
				return r.file, err
			}
			return r.file, r.file.Truncate(0)
		})
	}
	if r.whole != nil {
		r.whole.Add(state)
	}
	on, fresh := r.matches.Follow(&state.World)
	if fresh || !on {
		a.finishRecorder(&r.match)
	}
	if fresh {
		r.match = replay.NewRecorder(func() (io.WriteCloser, error) {
			if !a.settings.Get().Record {
				return nil, errNotWanted
			}
			if sizeOf(a.replays()) >= maxReplays {
				return nil, fmt.Errorf("%s holds over %d MB, so move or delete some", a.replays(), maxReplays>>20)
			}
			return a.replays().Create(time.Now())
		})
	}
	if r.match != nil {
		r.match.Add(state)
	}
}

// endRecording finishes the match's replay when its session ends, and with last every other.
func (a *app) endRecording(last bool) {
	r := &a.recording
	r.mu.Lock()
	defer r.mu.Unlock()
	a.finishRecorder(&r.match)
	r.matches = replay.Matches{}
	if last && r.whole != nil {
		a.finishRecorder(&r.whole)
	} else if last && r.file != nil {
		_ = r.file.Close() // nothing was written
		if r.made {
			_ = os.Remove(r.file.Name()) // at worst an empty file stays
		}
	}
}

func (a *app) finishRecorder(slot **replay.Recorder) {
	if recorder := *slot; recorder != nil {
		*slot = nil
		a.chores.Go(func() {
			if err := recorder.Close(); err != nil && !errors.Is(err, errNotWanted) {
				a.out.note("Not all of the play was recorded: %v.", err)
			}
		})
	}
}
