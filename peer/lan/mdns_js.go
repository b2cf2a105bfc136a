package lan

import (
	"context"
	"errors"
)

// Announce fails: a browser cannot answer mDNS.
func Announce(context.Context, func() Room) error { return errors.ErrUnsupported }

// Find fails: a browser cannot ask by mDNS.
func Find(context.Context) ([]Room, error) { return nil, errors.ErrUnsupported }
