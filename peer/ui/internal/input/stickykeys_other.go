//go:build !windows

package input

// ShiftShortcuts has work to do only on Windows.
type ShiftShortcuts struct{}

// Suspend does nothing here.
func (*ShiftShortcuts) Suspend(bool) {}
