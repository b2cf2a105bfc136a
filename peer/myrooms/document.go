package myrooms

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shunt/shunt/signal"
)

const (
	version = 1
	// maxFile bounds a file, in bytes. A full playlist that repeats the largest arena takes half of it.
	maxFile = 1 << 20
	// maxBrackets bounds how deep the parser recurses. The fullest room has a tenth as many.
	maxBrackets = 4000
)

var errNewer = errors.New("it is from a newer Shunt; update this one")

// A document is a room's file, with its comments and the entries that this version does not know.
type document struct {
	root   hujson.Value
	object *hujson.Object
}

// parse reads JSON that may have a byte order mark, comments and trailing commas.
func parse(data []byte) (*document, error) {
	if len(data) > maxFile || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, errors.New("it is too large for a room's file")
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n') // the parser wants one after a last comment
	}
	d := &document{}
	if d.root, err = hujson.Parse(data); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", signal.CleanText(strings.TrimPrefix(err.Error(), "hujson: "), 160))
	}
	if d.object, _ = d.root.Value.(*hujson.Object); d.object == nil {
		return nil, errors.New("it is not a JSON object")
	}
	found := d.find("version")
	if len(found) != 1 {
		return nil, errors.New(`it must have one "version"`)
	}
	literal, _ := found[0].Value.(hujson.Literal)
	switch n, _ := strconv.ParseFloat(strings.Trim(string(literal), `"`), 64); {
	case n > version:
		return nil, errNewer
	case n != version:
		return nil, fmt.Errorf(`its "version" must be %d`, version)
	}
	return d, nil
}

func keyOf(m *hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal)
	return strings.ToLower(strings.TrimSpace(name.String()))
}

func (d *document) find(key string) (values []*hujson.Value) {
	for i := range d.object.Members {
		if m := &d.object.Members[i]; keyOf(m) == key {
			values = append(values, &m.Value)
		}
	}
	return values
}

// read sets the parts of r that the document has, and returns the faults by key.
func (d *document) read(r *Room) map[string]error {
	faults := map[string]error{}
	for _, e := range entries() {
		if err := d.readEntry(r, e); err != nil {
			faults[e.key] = err
		}
	}
	return faults
}

func (d *document) readEntry(r *Room, e entry) error {
	found := d.find(e.key)
	if len(found) == 0 {
		return nil
	}
	value := found[0].Clone()
	value.Minimize()
	switch data := value.Pack(); {
	case len(found) > 1:
		return errors.New("it is given twice")
	case !utf8.Valid(data):
		return errors.New("it is not saved as UTF-8")
	case string(data) == "null":
		return nil
	default:
		return e.read(r, data)
	}
}

// unknown lists the keys that mean nothing to this version.
func (d *document) unknown() (keys []string) {
	known := entries()
	for i := range d.object.Members {
		key := keyOf(&d.object.Members[i])
		if key != "version" && !slices.ContainsFunc(known, func(e entry) bool { return e.key == key }) {
			keys = append(keys, key)
		}
	}
	return keys
}

// set replaces an entry's value, or adds the entry. It reports whether a comment went with the old value.
func (d *document) set(key string, data []byte) (lostComment bool) {
	value, _ := hujson.Parse(data) // an entry writes valid JSON
	if found := d.find(key); len(found) > 0 {
		old := hujson.Value{Value: found[0].Value}
		found[0].Value = value.Value
		return !old.IsStandard()
	}
	d.object.Members = append(d.object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra("\n  "), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value.Value},
	})
	return false
}

// encode returns a new file for a room.
func encode(r *Room) []byte {
	out := fmt.Appendf(nil, "{\n  \"version\": %d", version)
	for _, e := range entries() {
		out = fmt.Appendf(out, ",\n  %q: %s", e.key, e.write(r))
	}
	return append(out, "\n}\n"...)
}
