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
	Code  signal.Code   `json:"code"`
	Room  RoomID        `json:"room"`
	Epoch signal.Epoch  `json:"epoch"`
	Host  signal.Player `json:"host"`
}

// DirectoryError is a directory's refusal, as opposed to its failure.
type DirectoryError string

func (e DirectoryError) Error() string { return string(e) }

// The refusals of a Directory.
const (
	ErrConflict  DirectoryError = "the code is held by another room or epoch, or its room has ended"
	ErrElsewhere DirectoryError = "the room is at another hub"
)

// Directory is the authority on which room holds a code, at which epoch and at
// which hub.
type Directory interface {
	// Claim takes for this hub a code that is free, or this room's at this hub
	// or at one that no longer answers. It returns the later of l and the lease held.
	Claim(ctx context.Context, l Lease) (Lease, error)
	// Advance replaces this hub's lease by compare-and-swap on its epoch.
	Advance(ctx context.Context, from signal.Epoch, next Lease) error
	// Release frees the code without waiting. A room that has ended cannot
	// claim it again.
	Release(l Lease, ended bool)
	// Elsewhere reports whether a room at another hub holds the code.
	Elsewhere(ctx context.Context, code signal.Code) (bool, error)
	// Refer connects to that hub's Adopt.
	Refer(ctx context.Context, code signal.Code, r Referral) (signal.Conn, error)
	// Survey describes the cluster without waiting.
	Survey() Survey
}

// Survey is what a hub knows of its cluster. The zero value suits a hub that is alone.
type Survey struct {
	Peers []string // the base URLs at which players reach the other hubs
	Lost  []string // those of Peers that have fallen silent
	Away  bool     // the directory is out of reach, so the hub admits no newcomer
}

type memoryDirectory struct {
	mu     sync.Mutex
	leases map[signal.Code]Lease
	ended  recent[RoomID, struct{}]
}

// NewMemoryDirectory returns the directory of a hub that is alone.
func NewMemoryDirectory() Directory { return &memoryDirectory{leases: map[signal.Code]Lease{}} }

func (d *memoryDirectory) Claim(_ context.Context, l Lease) (Lease, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	held, ok := d.leases[l.Code]
	if _, ended := d.ended.get(l.Room); ended || ok && held.Room != l.Room {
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
			d.ended.put(l.Room, struct{}{})
		}
	}
}

func (*memoryDirectory) Elsewhere(context.Context, signal.Code) (bool, error) { return false, nil }

func (*memoryDirectory) Refer(context.Context, signal.Code, Referral) (signal.Conn, error) {
	return nil, errors.New("there is no other hub")
}

func (*memoryDirectory) Survey() Survey { return Survey{} }
