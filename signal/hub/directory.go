package hub

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/shunt/shunt/signal"
)

// RoomID tells apart rooms that had the same code at different times. It is no
// help in joining one. IDs rise with the second in which the room opened.
type RoomID uint64

const roomIDRandomBits = 30

// FirstRoomID returns the lowest ID of a room opened at t.
func FirstRoomID(t time.Time) RoomID { return RoomID(max(t.Unix(), 0)) << roomIDRandomBits }

// Lease is a room's hold on its code.
type Lease struct {
	Code  signal.Code
	Room  RoomID
	Epoch signal.Epoch
}

// ErrConflict means that a code belongs to another room, or its epoch has moved.
var ErrConflict = errors.New("the code is held by another room or epoch")

// Directory is the authority on which room holds a code, and at which epoch.
type Directory interface {
	// Claim takes a code that is free or already this room's.
	Claim(ctx context.Context, l Lease) error
	// Advance moves a room from l.Epoch to next, by compare-and-swap.
	Advance(ctx context.Context, l Lease, next signal.Epoch) error
	// Release frees the code if this room holds it. It does not wait.
	Release(l Lease)
}

type memoryDirectory struct {
	mu     sync.Mutex
	leases map[signal.Code]Lease
}

// NewMemoryDirectory returns the directory of a hub that is alone.
func NewMemoryDirectory() Directory { return &memoryDirectory{leases: map[signal.Code]Lease{}} }

func (d *memoryDirectory) Claim(_ context.Context, l Lease) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	held, ok := d.leases[l.Code]
	if !ok {
		d.leases[l.Code] = l
	} else if held.Room != l.Room {
		return ErrConflict
	}
	return nil
}

func (d *memoryDirectory) Advance(_ context.Context, l Lease, next signal.Epoch) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if held, ok := d.leases[l.Code]; !ok || held.Room != l.Room || held.Epoch > l.Epoch {
		return ErrConflict
	}
	l.Epoch = next
	d.leases[l.Code] = l
	return nil
}

func (d *memoryDirectory) Release(l Lease) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.leases[l.Code].Room == l.Room {
		delete(d.leases, l.Code)
	}
}
