package signal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const identityName = "identity.json"

// Home is the identity kept in a folder, held for one running copy of the game.
// A browser keeps Identity.Export in its own storage instead.
type Home struct {
	Identity Identity
	// SetAside is where a damaged identity file was moved, if one was found.
	// The player should be told, since they now have a new account.
	SetAside string

	dir  string
	lock *flock.Flock
}

// OpenHome loads the identity in dir, making one if there is none, and takes
// the lowest copy number that no running program holds. The system releases the
// number if the program dies, so a restarted game is the same player.
func OpenHome(dir string) (*Home, error) {
	h := &Home{dir: dir}
	if err := os.MkdirAll(filepath.Join(dir, "locks"), 0o700); err != nil {
		return nil, homeError(dir, err)
	}
	if err := h.withLock(h.load); err != nil {
		return nil, err
	}
	for n := range 256 {
		h.lock, h.Identity.Copy = flock.New(filepath.Join(dir, "locks", fmt.Sprint("copy-", n))), uint8(n)
		if locked, err := h.lock.TryLock(); err != nil {
			return nil, homeError(dir, err)
		} else if locked {
			return h, nil
		}
	}
	return nil, homeError(dir, errors.New("256 copies of the game are running from it"))
}

// Close releases the copy number.
func (h *Home) Close() error { return h.lock.Close() }

// Replace makes id this computer's account. The one it replaces stays beside it
// in a file named for its key, so that a mistaken import loses nothing.
func (h *Home) Replace(id Identity) error {
	return h.withLock(func() error {
		if old := h.Identity.Player().Key; old != id.Player().Key {
			if err := h.write(fmt.Sprintf("identity-%x.json", old[:4]), h.Identity); err != nil {
				return err
			}
		}
		if err := h.write(identityName, id); err != nil {
			return err
		}
		id.Copy = h.Identity.Copy
		h.Identity = id
		return nil
	})
}

// withLock keeps two copies that start together from each making an identity.
func (h *Home) withLock(do func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(h.dir, "locks", "identity"))
	defer lock.Close()
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("another copy of the game keeps its identity locked")
	} else if err == nil {
		err = do()
	}
	if err != nil && ReasonOf(err) == "" {
		return homeError(h.dir, err)
	}
	return err
}

func (h *Home) load() error {
	path := filepath.Join(h.dir, identityName)
	id, err := ReadIdentity(path)
	switch {
	case err == nil:
		h.Identity = id
		return nil
	case errors.Is(err, fs.ErrNotExist):
	case errors.Unwrap(err) != nil: // unreadable or newer, but not damaged
		return err
	default:
		h.SetAside = fmt.Sprintf("%s.damaged-%d", path, time.Now().UnixNano())
		if err := os.Rename(path, h.SetAside); err != nil {
			return err
		}
	}
	h.Identity = NewIdentity()
	return h.write(identityName, h.Identity)
}

// ReadIdentity reads an exported account file. It fails with BadFile.
func ReadIdentity(path string) (Identity, error) {
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		var data []byte
		if data, err = io.ReadAll(io.LimitReader(f, MaxIdentityFile+1)); err == nil {
			return ParseIdentity(data)
		}
	}
	return Identity{}, &Error{Reason: BadFile, Message: fmt.Sprintf("The account file cannot be read (%v). Check its name and permissions.", err), cause: err}
}

func (h *Home) write(name string, id Identity) error {
	f, err := os.CreateTemp(h.dir, name+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(id.Export())
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), filepath.Join(h.dir, name))
}

func homeError(dir string, err error) error {
	return &Error{Reason: BadFile, Message: fmt.Sprintf("The folder %s cannot be used (%v). Set SHUNT_HOME to one that you can write to.", dir, err), cause: err}
}
