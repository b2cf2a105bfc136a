package input

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Flags that STICKYKEYS and FILTERKEYS share.
const (
	featureOn    = 1
	hotkeyActive = 4
)

// accessibilityFeatures are Sticky Keys (five taps of Shift) and Filter Keys
// (right Shift held), with the numbers that SystemParametersInfo has for them.
var accessibilityFeatures = [...]struct{ get, set, size uintptr }{{0x3a, 0x3b, 8}, {0x32, 0x33, 24}}

var systemParametersInfo = windows.NewLazySystemDLL("user32.dll").NewProc("SystemParametersInfoW")

// ShiftShortcuts stops the system from opening a prompt when Shift, which drifts,
// is tapped or held. A feature that the player has switched on is left alone.
type ShiftShortcuts struct {
	suspended bool
	changed   [len(accessibilityFeatures)]bool
}

// Suspend turns the shortcuts off, or back on. The change is not saved, so signing out also undoes it.
func (s *ShiftShortcuts) Suspend(suspend bool) {
	if suspend == s.suspended {
		return
	}
	s.suspended = suspend
	for i, feature := range accessibilityFeatures {
		// Both structures start with their size and their flags.
		state := [6]uint32{uint32(feature.size)}
		call := func(action uintptr) bool {
			ok, _, _ := systemParametersInfo.Call(action, feature.size, uintptr(unsafe.Pointer(&state)), 0)
			return ok != 0
		}
		switch flags := &state[1]; {
		case !call(feature.get):
		case suspend && *flags&(featureOn|hotkeyActive) == hotkeyActive:
			*flags &^= hotkeyActive
			s.changed[i] = call(feature.set)
		case !suspend && s.changed[i]:
			*flags |= hotkeyActive
			s.changed[i] = !call(feature.set)
		}
	}
}
