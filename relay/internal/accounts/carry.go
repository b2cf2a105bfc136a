//go:build !js

package accounts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shunt/shunt/signal"
)

const (
	carriers  = 32 // names on their way at once, since each takes several round trips
	carryWait = 10 * time.Second
)

// carryOver gives the cluster the names that this relay reserved while it was
// alone. It then sets the file aside, or a name given up later would come back.
func (b *Book) carryOver(log *slog.Logger) error {
	if _, err := os.Stat(b.file.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	own, old := map[signal.Key]string{}, file{path: b.file.path}
	if err := old.Load(context.Background(), func(key signal.Key, name string) { own[key] = name }); err != nil {
		return err
	}
	if err := old.db.Close(); err != nil || len(own) == 0 {
		return err
	}
	carrying, ctx := errgroup.WithContext(context.Background())
	carrying.SetLimit(carriers)
	for key, name := range own {
		carrying.Go(func() error {
			err := b.carry(ctx, key, name)
			if signal.ReasonOf(err) == "" {
				return err
			}
			log.Warn("a name was not carried over to the cluster", "name", name, "key", key, "reason", err)
			return nil
		})
	}
	if err := carrying.Wait(); err != nil {
		return err
	}
	aside := fmt.Sprintf("%s.carried-%d", old.path, time.Now().UnixNano())
	log.Info("this relay's reserved names are now the cluster's", "kept_as", aside)
	return os.Rename(old.path, aside)
}

// carry lets the cluster's word stand, on the name and on the key.
func (b *Book) carry(ctx context.Context, key signal.Key, name string) error {
	switch b.NameOf(key) {
	case "":
	case name:
		return nil
	default:
		return &signal.Error{Reason: signal.NameReserved, Message: "The player holds another name there."}
	}
	ctx, cancel := context.WithTimeout(ctx, carryWait)
	defer cancel()
	return b.store(ctx, key, name)
}
