//go:build !js

package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	storeCheckEvery = 5 * time.Second // and at once after a reconnection
	storeCheckRetry = 500 * time.Millisecond
	// restoreGrace gives the other relays time to write their rooms back, before
	// this one calls a code unknown.
	restoreGrace = 2 * time.Second
)

var (
	errDataLost    = errors.New("NATS has lost the cluster's data, and this relay is restoring it")
	errOtherSecret = errors.New("the cluster has another ticket secret than this relay; restart this relay")
)

// Err says why this relay should get no players, if there is a reason. NATS being
// out of reach is none, since running games go on without it.
func (n *Node) Err() error {
	if err := n.lastCheck(); errors.Is(err, errDataLost) || errors.Is(err, errOtherSecret) {
		return err
	}
	return nil
}

// Healthy reports whether NATS is in reach and its stores work.
func (n *Node) Healthy() bool { return n.nc.IsConnected() && n.lastCheck() == nil }

// ready fails at once while a request would time out, or would get its answer from a half-empty store.
func (n *Node) ready() error {
	if !n.nc.IsConnected() {
		return nats.ErrDisconnected
	}
	if err := n.lastCheck(); errors.Is(err, errDataLost) {
		return err
	}
	return nil
}

func (n *Node) lastCheck() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.checkErr
}

// setCheck stores the result of a check, and logs it if it has changed.
func (n *Node) setCheck(err error) {
	n.mu.Lock()
	before := n.checkErr
	n.checkErr = err
	n.mu.Unlock()
	switch {
	case n.ctx.Err() != nil || fmt.Sprint(err) == fmt.Sprint(before):
	case err == nil:
		n.log.Info("the cluster's stores in NATS work again")
	default:
		n.log.Error("the cluster's stores in NATS do not work", "error", err)
	}
}

// monitorStores restores the stores whenever NATS has lost one.
func (n *Node) monitorStores() {
	for wait := storeCheckEvery; n.sleep(wait, n.checkNow); {
		if !n.nc.IsConnected() {
			continue
		}
		err := n.lastCheck()
		if !errors.Is(err, errDataLost) { // a restore that failed halfway is done again
			err = n.checkStores()
		}
		if errors.Is(err, errDataLost) {
			n.setCheck(err)
			if err = n.restore(); err != nil {
				err = fmt.Errorf("%w: %w", errDataLost, err)
			}
		}
		n.setCheck(err)
		if wait = storeCheckEvery; err != nil {
			wait = storeCheckRetry
		}
	}
}

func (n *Node) checkStores() error {
	ctx, cancel := context.WithTimeout(n.ctx, openTimeout)
	defer cancel()
	created, err := n.readCreationTimes(ctx)
	if errors.Is(err, jetstream.ErrStreamNotFound) || err == nil && !maps.Equal(created, n.created) {
		return errDataLost
	}
	if err != nil {
		return err
	}
	switch secret, _, err := get[string](ctx, n.secrets.fromLeader, secretKey); {
	case err != nil:
		return err
	case secret == nil:
		return errDataLost
	case *secret != n.secret:
		return errOtherSecret
	}
	return nil
}

// restore writes back what this relay knows: the secret, its own rooms, and all
// names, bans and holds. Every relay does so, and none overwrites a newer room, name or ban.
func (n *Node) restore() error {
	ctx, cancel := context.WithTimeout(n.ctx, openTimeout)
	defer cancel()
	created, err := n.ensureStores(ctx)
	if err != nil {
		return err
	}
	// A relay that started on the empty store may have made a secret. It has no games
	// to lose by a restart, and this relay's players hold tickets, so this one wins.
	if _, err := change(ctx, n.secrets, secretKey, func(*string) (*string, error) { return &n.secret, nil }); err != nil {
		return err
	}
	if err := n.renewLeases(); err != nil {
		return err
	}
	n.mu.Lock()
	mirrors := slices.Clone(n.mirrors)
	n.mu.Unlock()
	for _, m := range mirrors {
		if err := n.restoreMirror(m); err != nil {
			return err
		}
	}
	n.sleep(restoreGrace, nil)
	n.created = created
	return nil
}
