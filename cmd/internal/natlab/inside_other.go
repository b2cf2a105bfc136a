//go:build !linux

package natlab

import "errors"

// Inside fails: only Linux has network namespaces.
func (l *Lab) Inside(string, func() error) error { return errors.ErrUnsupported }
