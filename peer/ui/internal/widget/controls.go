package widget

import (
	"strconv"
	"strings"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Sizes that screens share, in drawing units.
const (
	RowHeight = 40
	Gap       = 8
	line      = 3
	slant     = 0.18
)

// Slab draws the slanted, inked plate that buttons and banners are made of.
func (k *Kit) Slab(r paint.Rect, fill paint.Colour, drop float32) {
	old := k.Use(k.Transform().At(r.Centre()).Slanted(slant))
	box := paint.Around(paint.Vec{}, r.W-r.H*slant/2, r.H)
	if drop > 0 {
		k.Box(box.Move(drop*0.8, drop), 7, paint.Ink)
	}
	k.InkBox(box, 7, fill, line)
	k.Use(old)
}

// Panel draws a sheet of paper and returns the space on it.
func (k *Kit) Panel(r paint.Rect) paint.Rect {
	k.Box(r.Move(6, 7), 14, paint.Ink)
	k.InkBox(r, 14, paint.Paper, 4)
	return r.Inset(18, 16)
}

// shade is violet, since plain darkness turns warm skies to mud.
const shade paint.Colour = 0x2b1278ff

// Shade darkens all that is drawn so far.
func (k *Kit) Shade(strength float32) { k.Box(k.Screen.Inset(-2, -2), 0, shade.Fade(strength)) }

// Button reports whether it was pressed.
func (k *Kit) Button(r paint.Rect, label string) bool {
	return k.ColourButton(r, label, label, paint.White)
}

// ColourButton is a Button with its own colour, and an id apart from its label.
func (k *Kit) ColourButton(r paint.Rect, id, label string, fill paint.Colour) bool {
	u := k.Area(id, r)
	drop := float32(4)
	if k.disabled {
		drop = 0
	}
	style := paint.Label(min(r.H*0.48, 30), fill.Legible())
	if r.H <= k.Target(0) { // It may have grown for a finger, but only in height.
		style.Size = min(style.Size, 19)
	}
	if u.Focused {
		lift := float32(3)
		if !k.unfocusable {
			lift *= paint.Pop((k.Time - k.focusedAt) * 7)
		}
		fill, style.Colour, drop = paint.Yellow, paint.Ink, drop+lift
		r = r.Inset(-lift, 0).Move(-lift/2, -lift)
	}
	if u.Held {
		r, drop = r.Move(drop*0.8, drop), 0
	}
	k.Slab(r, fill, drop)
	k.Caption(label, r.Centre(), style.Centred().Within(r.W-max(22-k.Growth(0.3), 12)))
	k.Veil(r.Inset(-2, -2))
	return u.Clicked
}

// Caption is Text, but words that would have to shrink too far take two lines instead.
func (k *Kit) Caption(text string, at paint.Vec, s paint.Style) {
	lines, s := k.CaptionLines(text, s)
	for i, line := range lines {
		k.Text(line, at.Plus(0, 1.1*s.Size*(float32(i)-float32(len(lines)-1)/2)), s)
	}
}

// CaptionLines returns the one or two lines that Caption draws, and their style.
func (k *Kit) CaptionLines(text string, s paint.Style) ([]string, paint.Style) {
	least := s
	if least.Size = max(k.ForFinger(smallestText), 0.7*s.Size); k.Measure(text, least) > s.Width {
		if lines := k.Wrap(text, least, s.Width); len(lines) == 2 && strings.Join(lines, " ") == lang.T(text) {
			return lines, least
		}
	}
	return []string{text}, s
}

// Row draws the plate of a setting with its label, and returns the space left
// for its value.
func (k *Kit) Row(r paint.Rect, label string, lit bool) paint.Rect {
	if lit {
		k.Box(r.Move(3, 3), 9, paint.Ink)
		k.InkBox(r, 9, paint.Yellow, line)
	} else {
		k.Box(r, 9, paint.Sand)
	}
	r = r.Inset(12, 0)
	if label != "" {
		r.Lead(k.Text(label, r.Left(), paint.Body(17, paint.Ink).Within(r.W-54)), 10)
	}
	return r
}

// Veil fades a control that has just been drawn into its sheet, if it cannot be used. It stays readable.
func (k *Kit) Veil(r paint.Rect) {
	if k.disabled {
		k.Box(r, 9, paint.Paper.Fade(0.5))
	}
}

// Toggle is an on-off switch. It reports whether it changed.
func (k *Kit) Toggle(r paint.Rect, label string, on *bool) bool {
	u := k.Area(label, r)
	if u.Clicked {
		*on = !*on
	}
	track := paint.Around(k.Row(r, label, u.Focused).Right().Plus(-21, 0), 48, 26)
	knob, fill := track.Left().Plus(13, 0), paint.Lilac
	if *on {
		knob, fill = track.Right().Plus(-13, 0), paint.Mint
	}
	k.InkBox(track, 13, fill, line)
	k.InkDisc(knob, 13, paint.White, line)
	if *on {
		k.Tick(knob, 6, paint.Ink)
	}
	k.Veil(r)
	return u.Clicked
}

// Tick draws a check mark.
func (k *Kit) Tick(at paint.Vec, size float32, colour paint.Colour) {
	corner := at.Plus(-0.25*size, 0.6*size)
	k.Line(at.Plus(-0.85*size, 0), corner, size/2, colour)
	k.Line(corner, at.Plus(0.85*size, -0.6*size), size/2, colour)
}

// arrow draws a triangle that points left (-1) or right (1).
func (k *Kit) arrow(at paint.Vec, way float32, colour paint.Colour) {
	k.Polygon(colour, at.Plus(6*way, 0), at.Plus(-5*way, -8), at.Plus(-5*way, 8))
}

// stepper is a value between two arrows. It returns -1, 0 or 1, and the place
// where the caller should draw the value.
func (k *Kit) stepper(r paint.Rect, label string) (int, paint.Rect) {
	u := k.use(control{label, r, true})
	value := k.Row(r, label, u.Focused)
	value = value.Trail(min(value.W, r.W*0.6), 0)
	if !k.disabled {
		k.arrow(value.Left().Plus(6, 0), -1, paint.Ink)
		k.arrow(value.Right().Plus(-6, 0), 1, paint.Ink)
	}
	step := u.slide
	switch x := k.In.Pointer.At.X; {
	case !u.Clicked, u.pointed && x < value.X-8: // A click on the label only takes the focus.
	case u.pointed && x < value.X+value.W/3:
		step = -1
	default:
		step = 1
	}
	return step, value.Inset(18, 0)
}

// Choice is a stepper that shows text.
func (k *Kit) Choice(r paint.Rect, label, value string) int {
	step, place := k.stepper(r, label)
	k.Text(value, place.Centre(), paint.Label(17, paint.Grape).Centred().Within(place.W))
	k.Veil(r)
	return step
}

// Slider sets a percentage, in fives. It reports whether it changed.
func (k *Kit) Slider(r paint.Rect, label string, percent *int) bool {
	u := k.use(control{label, r, true})
	space := k.Row(r, label, u.Focused)
	number := space.Trail(40, 12)
	track := paint.Around(space.Right().Plus(-r.W*0.22, 0), r.W*0.44, 12)
	value := *percent + 5*u.slide
	if x := k.In.Pointer.At.X; (u.Held && !k.swipe.possible || u.pointed) && x > track.X-20 {
		value = 5 * int((x-track.X)/track.W*20+0.5)
	}
	value = min(max(value, 0), 100)
	filled := track
	filled.W *= float32(value) / 100
	k.InkBox(track, 6, paint.White, line)
	k.InkBox(filled, 6, paint.Pink, line)
	k.InkDisc(filled.Right(), 11, paint.White, line)
	k.Text(strconv.Itoa(value), number.Right(), paint.Label(17, paint.Grape).Ended())
	changed := value != *percent
	*percent = value
	return changed
}

// Tabs is a row of buttons of which one is chosen.
func (k *Kit) Tabs(r paint.Rect, chosen *int, labels ...string) {
	for i, label := range labels {
		fill, column := paint.White, r.Column(i, len(labels), Gap)
		if i == *chosen {
			fill = paint.Grape
			k.Polygon(paint.Ink, column.Centre().Plus(-12, r.H/2), column.Centre().Plus(12, r.H/2), column.Centre().Plus(0, r.H/2+13))
		}
		if k.ColourButton(column, "tab "+label, label, fill) {
			*chosen = i
		}
	}
}

// Pages cuts a pager off the bottom of r if count rows do not fit in it, and
// returns the range of rows on the current page.
func (k *Kit) Pages(r *paint.Rect, page *int, count int, pitch float32) (from, to int) {
	fit := max(int((r.H+Gap)/pitch), 1)
	if count <= fit {
		return 0, count
	}
	pager := r.Bottom(k.Target(34), Gap)
	fit = max(int((r.H+Gap)/pitch), 1)
	pages := (count + fit - 1) / fit
	*page = min(*page, pages-1)
	if wheel := k.In.Wheel; wheel != 0 && !k.disabled {
		*page = min(max(*page-int(wheel/paint.Abs(wheel)), 0), pages-1)
	}
	step := k.Choice(pager.Trail(min(pager.W, 240), 0), "Page", strconv.Itoa(*page+1)+" / "+strconv.Itoa(pages))
	*page = (*page + step + pages) % pages
	return *page * fit, min(*page*fit+fit, count)
}

// KeyCap draws a key with its left side at a point, and returns its width.
func (k *Kit) KeyCap(at paint.Vec, name string) float32 {
	style := paint.Body(13, paint.Ink).Centred()
	r := paint.R(at.X, at.Y-12, k.KeyCapWidth(name), 23)
	k.Box(r.Move(0, 3), 6, paint.Ink)
	k.InkBox(r, 6, paint.White, 2)
	k.Text(keyLabel(name), r.Centre(), style)
	return r.W
}

// keyLabel leaves what is printed on a key or button untranslated.
func keyLabel(name string) string {
	if name == "Space" || name == "Stick" || name == "Gamepad A" {
		return name
	}
	return lang.Verbatim(name)
}

// KeyCapWidth is the width that KeyCap will return.
func (k *Kit) KeyCapWidth(name string) float32 {
	return max(k.Measure(keyLabel(name), paint.Body(13, paint.Ink))+14, 23)
}

// Spinner shows that something is under way.
func (k *Kit) Spinner(at paint.Vec, radius float32) {
	k.InkDisc(at, radius, paint.Night, radius/6)
	k.InkDisc(at, radius*0.62, paint.White, radius/10)
	for spoke := range 5 {
		k.Line(at, at.Add(paint.Polar(radius*0.48, k.Time*7+float32(spoke)*1.2566)), radius/6, paint.Ink)
	}
	k.InkDisc(at, radius*0.24, paint.Red, radius/14)
}
