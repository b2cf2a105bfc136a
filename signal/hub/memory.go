package hub

import (
	"context"
	"errors"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/shunt/shunt/signal"
)

type memoryDirectory struct {
	mu     sync.Mutex
	leases map[signal.Code]Lease
	ended  *simplelru.LRU[RoomID, struct{}]
}

// NewMemoryDirectory returns the directory of a hub that is alone.
func NewMemoryDirectory() Directory {
	return &memoryDirectory{leases: map[signal.Code]Lease{}, ended: newLRU[RoomID, struct{}]()}
}

func (d *memoryDirectory) Claim(_ context.Context, l Lease) (Lease, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	l.Reopens = false // an ended room's code is free here anyway
	held, ok := d.leases[l.Code]
	if _, ended := d.ended.Get(l.Room); ended || ok && held.Room != l.Room {
		return Lease{}, ErrConflict
	}
	if ok && held.Epoch >= l.Epoch {
		return held, nil
	}
	d.leases[l.Code] = l
	return l, nil
}

func (d *memoryDirectory) Advance(_ context.Context, from signal.Epoch, next Lease) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if held, ok := d.leases[next.Code]; !ok || held.Room != next.Room || held.Epoch != from && held != next {
		return ErrConflict
	}
	d.leases[next.Code] = next
	return nil
}

func (d *memoryDirectory) Release(l Lease, ended bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.leases[l.Code].Room == l.Room {
		delete(d.leases, l.Code)
		if ended {
			d.ended.Add(l.Room, struct{}{})
		}
	}
}

func (*memoryDirectory) Elsewhere(context.Context, signal.Code) (bool, error) { return false, nil }

func (*memoryDirectory) Refer(context.Context, signal.Code, Referral) (signal.Conn, error) {
	return nil, errors.New("there is no other hub")
}

func (*memoryDirectory) Survey() Survey { return Survey{} }
