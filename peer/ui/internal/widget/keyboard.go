package widget

import (
	"strings"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// keyboard lets a gamepad write into a field.
type keyboard struct {
	field *Field
	// owner is the field's label, which gets the focus back.
	owner string
	lower bool
	// finished is the field whose Done was just pressed.
	finished *Field
}

func (k *Kit) drawKeyboard() {
	b := &k.keyboard
	k.Shade(0.6)
	r := k.Panel(paint.Around(k.Screen.Centre(), 510, 336))
	k.drawField(r.Top(44, 12), b.field, true)
	for _, keys := range [...]string{"ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ.:/-", "0123456789"} {
		row := r.Top(RowHeight, Gap)
		for i, key := range keys {
			place, letter := row.Column(i, len(keys), 5), string(key)
			u := k.Area("key "+letter, place)
			if b.lower {
				letter = strings.ToLower(letter)
			}
			k.Row(place, "", u.Focused)
			k.Text(letter, place.Centre(), paint.Body(22, paint.Ink).Centred())
			if u.Clicked {
				b.field.Insert(letter)
			}
		}
	}
	row := r.Bottom(RowHeight, 0)
	if k.Button(row.Column(0, 4, Gap), "Case") {
		b.lower = !b.lower
	}
	if k.Button(row.Column(1, 4, Gap), "Space") || k.In.PadPressed(input.North) {
		b.field.Insert(" ")
	}
	if k.Button(row.Column(2, 4, Gap), "Delete") || k.In.PadPressed(input.West) {
		b.field.erase(-1)
	}
	done := k.ColourButton(row.Column(3, 4, Gap), "key done", "Done", paint.Mint) || k.In.PadPressed(input.Start)
	if done || k.Back() {
		if done {
			b.finished = b.field
		}
		b.field = nil
		k.Focus(b.owner)
	}
}
