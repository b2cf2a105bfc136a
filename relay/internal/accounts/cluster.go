//go:build !js

package accounts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shunt/shunt/signal"
)

const (
	moveAtOnce = 32 // names, since each takes several round trips
	moveWait   = 10 * time.Second
)

// moveToCluster gives the cluster the names that this relay reserved while it was
// alone. It then renames the file, so that a name released later does not come back.
func (s *Service) moveToCluster() error {
	if _, err := os.Stat(s.file.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	own, old := map[signal.Key]string{}, file{path: s.file.path}
	if err := old.Load(context.Background(), func(key signal.Key, name string) { own[key] = name }); err != nil {
		return err
	}
	if err := old.close(); err != nil || len(own) == 0 {
		return err
	}
	moving, ctx := errgroup.WithContext(context.Background())
	moving.SetLimit(moveAtOnce)
	for key, name := range own {
		moving.Go(func() error {
			err := s.moveName(ctx, key, name)
			if signal.ReasonOf(err) == "" {
				return err
			}
			s.log.Warn("a name was not carried over to the cluster", "name", name, "key", key, "reason", err)
			return nil
		})
	}
	if err := moving.Wait(); err != nil {
		return err
	}
	aside := fmt.Sprintf("%s.carried-%d", old.path, time.Now().UnixNano())
	s.log.Info("this relay's reserved names are now the cluster's", "kept_as", aside)
	return os.Rename(old.path, aside)
}

// moveName reserves a name in the cluster, unless the name or the key is already in use there.
func (s *Service) moveName(ctx context.Context, key signal.Key, name string) error {
	switch s.NameOf(key) {
	case "":
	case name:
		return nil
	default:
		return &signal.Error{Reason: signal.NameReserved, Message: "The player holds another name there."}
	}
	ctx, cancel := context.WithTimeout(ctx, moveWait)
	defer cancel()
	return s.reserve(ctx, key, name)
}

// DeleteFromCopies removes a deleted account's name from the files that moveToCluster
// set aside, and from one that it has yet to carry over.
func (s *Service) DeleteFromCopies(key signal.Key) {
	if s.file.path == "" {
		return
	}
	dir, base := filepath.Split(s.file.path)
	isCopy := regexp.MustCompile("^" + regexp.QuoteMeta(base) + `\.carried-\d+$`)
	entries, err := os.ReadDir(filepath.Clean(dir))
	for _, entry := range entries {
		if name := entry.Name(); isCopy.MatchString(name) || name == base && s.registry != &s.file {
			old := file{path: filepath.Join(dir, name)}
			if failure := errors.Join(old.Reserve(context.Background(), Reservation{Key: key}), old.close()); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", old.path, failure))
			}
		}
	}
	if err != nil {
		s.log.Error("a deleted account's name may remain in an old copy of the accounts; remove that file", "error", err)
	}
}
