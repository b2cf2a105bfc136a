package arena

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Encode returns d as a file, with a line for each field and each piece. It
// writes a document that fails Check too, but Parse will not read that back.
func (d *Document) Encode() []byte {
	w := writer{fields: []string{`"version": ` + strconv.Itoa(version)}}
	d.visit(&w)
	return []byte("{\n  " + strings.Join(w.fields, ",\n  ") + "\n}\n")
}

// A writer is the visitor that makes JSON. It leaves out optional fields that are zero.
type writer struct {
	fields []string // of the current object or list
}

func (w *writer) add(key, value string) {
	if key != "" {
		value = `"` + key + `": ` + value
	}
	w.fields = append(w.fields, value)
}

// collect returns the fields that do adds.
func (w *writer) collect(do func()) (inner []string) {
	outer := w.fields
	w.fields = nil
	do()
	inner, w.fields = w.fields, outer
	return inner
}

func formatNumber(x float64) string { return strconv.FormatFloat(rounded(x), 'f', -1, 64) }

func (w *writer) number(key string, v *float64, _ limit, p presence) {
	if p == required || rounded(*v) != 0 {
		w.add(key, formatNumber(*v))
	}
}

func (w *writer) point(key string, v *Point, _ limit, p presence) {
	if p == required || *v != (Point{}) {
		w.add(key, "["+formatNumber(v.X)+", "+formatNumber(v.Y)+"]")
	}
}

func (w *writer) text(key string, v *string, _ int, p presence) {
	if p == required || *v != "" {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(*v) // a string always encodes
		w.add(key, strings.TrimSpace(quoted.String()))
	}
}

func (w *writer) colour(key string, v *Colour) { w.add(key, fmt.Sprintf(`"#%06x"`, *v)) }

func (w *writer) choice(key string, i int, names []string, p presence) int {
	if p == required || i != 0 {
		w.add(key, `"`+nameOf(uint8(i), names)+`"`)
	}
	return i
}

func (w *writer) object(key string, set bool, fields func()) {
	if set {
		w.add(key, "{"+strings.Join(w.collect(fields), ", ")+"}")
	}
}

func (w *writer) list(key string, n, _, _ int, _ func(int), item func(int)) {
	items := w.collect(func() {
		for i := range n {
			item(i)
		}
	})
	switch {
	case n == 0:
	case items[0][0] == '{':
		w.add(key, "[\n    "+strings.Join(items, ",\n    ")+"\n  ]")
	default:
		w.add(key, "["+strings.Join(items, ", ")+"]")
	}
}
