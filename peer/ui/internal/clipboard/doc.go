// Package clipboard copies and pastes text on a desktop.
package clipboard

// System is the desktop's clipboard. Its methods may block for a moment.
type System struct{}
