package hub

import (
	"context"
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
	// Reopens, in a Claim, also takes the code from an earlier room that has ended or lost its hub.
	Reopens bool `json:"-"`
}

// directoryError is a directory's refusal, as opposed to its failure.
type directoryError string

func (e directoryError) Error() string { return string(e) }

// The refusals of a Directory.
const (
	ErrConflict  directoryError = "the code is held by another room or epoch, or its room has ended"
	ErrElsewhere directoryError = "the room is at another hub"
)

// Directory is the authority on which room holds a code, at which epoch and at
// which hub. It will gain no methods: what a later hub can use besides comes as
// a field of Survey, or as an interface that a directory may also implement.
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
