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

var errRecordingOff = errors.New("recording is switched off")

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

// A watchedFile tells the player at once when a write fails, since play may go on for hours.
type watchedFile struct {
	*os.File
	out *output
}

func (f watchedFile) Write(data []byte) (int, error) {
	n, err := f.File.Write(data)
	if err != nil {
		f.out.note("Recording has stopped: %v.", err)
	}
	return n, err
}

// record takes a confirmed tick. Whatever touches the disk, the settings included, is left to the recorders.
func (a *app) record(state *room.State) {
	r := &a.recording
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file != nil && r.whole == nil {
		file := watchedFile{r.file, a.out}
		r.whole = replay.NewRecorder(func() (io.WriteCloser, error) {
			if info, err := file.Stat(); err != nil || info.Size() == 0 {
				return file, err
			}
			return file, file.Truncate(0)
		})
	}
	if r.whole != nil {
		r.whole.Add(state)
	}
	on, fresh := r.matches.Follow(&state.World)
	if fresh || !on {
		a.closeMatchRecorder()
	}
	if fresh {
		r.match = replay.NewRecorder(func() (io.WriteCloser, error) {
			if !a.settings.Get().Record {
				return nil, errRecordingOff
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

// endMatchRecording finishes the match's replay when its session ends.
func (a *app) endMatchRecording() {
	r := &a.recording
	r.mu.Lock()
	defer r.mu.Unlock()
	a.closeMatchRecorder()
	r.matches = replay.Matches{}
}

// closeMatchRecorder does not wait for the disk. The caller holds the lock.
func (a *app) closeMatchRecorder() {
	if recorder := a.recording.match; recorder != nil {
		a.recording.match = nil
		a.background.Go(func() {
			if err := recorder.Close(); err != nil && !errors.Is(err, errRecordingOff) {
				a.out.note("Not all of the match was recorded: %v.", err)
			}
		})
	}
}

// endRecording finishes every replay. It fails if the file of --record lacks any of the play.
func (a *app) endRecording() error {
	a.endMatchRecording()
	r := &a.recording
	r.mu.Lock()
	defer r.mu.Unlock()
	file, whole := r.file, r.whole
	r.file, r.whole = nil, nil
	if whole != nil {
		if err := whole.Close(); err != nil {
			return badFile(fmt.Errorf("not all of the play was recorded: %w", err))
		}
	} else if file != nil {
		_ = file.Close() // nothing was written
		if r.made {
			_ = os.Remove(file.Name()) // at worst an empty file stays
		}
	}
	return nil
}
