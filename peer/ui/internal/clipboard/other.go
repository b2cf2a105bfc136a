//go:build windows || darwin

package clipboard

import "github.com/atotto/clipboard"

// Copy puts text on the clipboard.
func (System) Copy(text string) error { return clipboard.WriteAll(text) }

// Paste returns the text on the clipboard.
func (System) Paste() (string, error) { return clipboard.ReadAll() }
