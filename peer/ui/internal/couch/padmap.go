package couch

import (
	"slices"
	"strings"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
)

// ReservedButtons get ready, open the chat and open the menu.
const ReservedButtons = input.North | input.Select | input.Start

// buttonNames are those of an Xbox pad, in the order of input.Buttons.
var buttonNames = []string{"A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Select", "Start", "Up", "Down", "Left", "Right"}

// ButtonNames names some buttons, triggers and bumpers before the face buttons.
func ButtonNames(buttons input.Buttons) (names []string) {
	for i, name := range slices.Backward(buttonNames) {
		if buttons&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Padmap is the gamepad buttons for each action.
type Padmap [settings.Actions]input.Buttons

// PadmapOf looks up the buttons that settings name. An action with an unknown
// name keeps its default, and the name is returned.
func PadmapOf(s settings.Settings) (m Padmap, unknown []string) {
	for action, names := range s.Buttons {
		if m[action] = parseButtons(names); m[action] == 0 {
			unknown = append(unknown, names)
			m[action] = parseButtons(settings.Default().Buttons[action])
		}
	}
	return m, unknown
}

// parseButtons returns 0 if any name cannot be used.
func parseButtons(names string) (buttons input.Buttons) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(names, ",", " ")) {
		i := slices.IndexFunc(buttonNames, func(known string) bool { return strings.EqualFold(known, name) })
		if i < 0 || ReservedButtons&(1<<i) != 0 {
			return 0
		}
		buttons |= 1 << i
	}
	return buttons
}

// Bind returns the settings' Buttons with one button alone on an action. An
// action that this would leave with none takes the freed ones.
func (m Padmap) Bind(action settings.Action, button input.Buttons) (names [settings.Actions]string) {
	for a, buttons := range m {
		if settings.Action(a) == action {
			buttons = button
		} else if buttons &^= button; buttons == 0 {
			buttons = m[action]
		}
		names[a] = strings.Join(ButtonNames(buttons), " ")
	}
	return names
}
