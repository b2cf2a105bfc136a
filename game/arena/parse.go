package arena

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These are counted before parsing. The largest arena has about half as many.
const (
	maxBrackets = 5000  // bounds how deep the JSON parser recurses
	maxCommas   = 16000 // bounds the values that it builds, so that any refusal is quick
)

// Parse reads and checks an arena file. It allows a byte order mark, comments,
// trailing commas, and any letter case in keys and names. An error is a *Problem.
func Parse(file []byte) (*Document, error) {
	if len(file) > MaxFile {
		return nil, &Problem{Message: fmt.Sprintf("the file is larger than %d kB", MaxFile>>10)}
	}
	file, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, &Problem{Message: "the file is not text: " + err.Error()}
	}
	if len(bytes.TrimSpace(file)) == 0 {
		return nil, &Problem{Message: "the file is empty"}
	}
	if bytes.Count(file, []byte("["))+bytes.Count(file, []byte("{")) > maxBrackets {
		return nil, &Problem{Message: fmt.Sprintf("the file has over %d lists and objects; an arena has at most %d pieces", maxBrackets, MaxPieces)}
	}
	if bytes.Count(file, []byte(",")) > maxCommas {
		return nil, &Problem{Message: fmt.Sprintf("the file has over %d commas; an arena has at most %d pieces", maxCommas, MaxPieces)}
	}
	// The parser wants a line end after a last comment.
	if file[len(file)-1] != '\n' {
		file = append(slices.Clip(file), '\n')
	}
	root, err := hujson.Parse(file)
	if err != nil {
		return nil, syntaxProblem(err)
	}
	d, r := new(Document), &reader{current: &scope{value: &root}, offsets: map[string]int{}}
	r.object("", true, func() {
		r.find("$schema", optional, "")
		r.version()
		d.visit(r)
	})
	if _, set := r.offsets["colours"]; !set {
		d.Colours = DefaultColours(d.Game)
	}
	if r.problem == nil {
		r.problem = d.check()
	}
	if r.problem != nil {
		r.problem.Line = 1 + bytes.Count(file[:r.offset(r.problem.Field)], []byte("\n"))
		return nil, r.problem
	}
	return d, nil
}

func syntaxProblem(err error) *Problem {
	problem, column := new(Problem), 0
	where, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	_, _ = fmt.Sscanf(where, "line %d, column %d", &problem.Line, &column) // without them, they stay 0
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = "the file ends before every {, [, quote and comment is closed"
	case strings.Contains(cause, "after "):
		cause = printable(cause) + "; is a comma or a bracket missing?"
	default:
		cause = printable(cause) + `; keys and text go in plain double quotes ("), numbers are like 0.5, and comments start with //`
	}
	problem.Message = fmt.Sprintf("this is not valid JSON at column %d: %s", column, cause)
	return problem
}

// printable is the start of the JSON parser's message, which may hold the file's own text.
func printable(message string) string {
	return strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return utf8.RuneError
		}
		return r
	}, fmt.Sprintf("%.120s", message))
}

// excerpt quotes the start of a file's own text, so that it is safe to print.
func excerpt(text string, most int) string { return fmt.Sprintf("%.*q", most, text) }

// A reader is the visitor that fills a document from JSON. It checks types, and
// ranges too, since a zero that was written would pass for a field that was left out.
type reader struct {
	trail
	current *scope
	offsets map[string]int // where in the file each field begins
}

// A scope is the object or the item of a list that is being read.
type scope struct {
	value *hujson.Value
	keys  []string // the object's, in order and in lower case
	asked []string // the keys that belong in it
}

// offset returns where a field is in the file or, if it is missing, what should hold it.
func (r *reader) offset(field string) int {
	for {
		if offset, ok := r.offsets[field]; ok || field == "" {
			return offset
		}
		field = field[:max(strings.LastIndexAny(field, ".["), 0)]
	}
}

func memberKey(m *hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal)
	return strings.ToLower(strings.TrimSpace(name.String()))
}

// find returns a field's value, or nil. want describes a right one.
func (r *reader) find(key string, p presence, want string) (found *hujson.Value) {
	if r.problem != nil {
		return nil
	}
	if key == "" {
		found = r.current.value
	} else if object, ok := r.current.value.Value.(*hujson.Object); ok {
		r.current.asked = append(r.current.asked, key)
		for i, given := range r.current.keys {
			if given != key {
				continue
			}
			if found != nil {
				r.fail(key, "it is given twice")
			}
			found = &object.Members[i].Value
		}
	}
	if found != nil {
		r.offsets[r.field(key)] = found.StartOffset
	} else if p == required {
		r.missing(key, want)
	}
	return found
}

// missing points at a key that looks like a slip for the one that is wanted, if there is one.
func (r *reader) missing(key, want string) {
	i := slices.IndexFunc(r.current.keys, func(given string) bool { return misspelt(given, key) })
	if object, ok := r.current.value.Value.(*hujson.Object); ok && i >= 0 {
		r.offsets[r.field(key)] = object.Members[i].Name.StartOffset
		want += "; is " + excerpt(r.current.keys[i], 40) + " misspelt?"
	}
	r.fail(key, "it is missing; it must be %s", want)
}

// misspelt reports whether two words have the same letters in any order, give or take one.
func misspelt(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	extra := len(a) - len(b)
	if extra > 1 {
		return false
	}
	for _, letter := range b {
		a = strings.Replace(a, string(letter), "", 1)
	}
	return len(a) == extra
}

func (r *reader) wrong(key string, v *hujson.Value, want string) {
	got := "a list"
	switch value := v.Value.(type) {
	case *hujson.Object:
		got = "an object"
	case hujson.Literal:
		if got = fmt.Sprintf("%.40s", []byte(value)); value.Kind() == '"' {
			got = excerpt(value.String(), 40)
		}
	}
	r.fail(key, "%s is not allowed; it must be %s", got, want)
}

func numberOf(v *hujson.Value) (x float64, ok bool) {
	literal, _ := v.Value.(hujson.Literal)
	x, err := strconv.ParseFloat(string(literal), 64)
	return x, err == nil
}

func textOf(v *hujson.Value) (text string, ok bool) {
	literal, ok := v.Value.(hujson.Literal)
	return strings.TrimSpace(literal.String()), ok && literal.Kind() == '"'
}

func (r *reader) version() {
	want := strconv.Itoa(version)
	if v := r.find("version", required, want); v != nil {
		if n, ok := numberOf(v); ok && n > version {
			r.fail("version", "%v is from a newer Shunt; update to play this arena", n)
		} else if n != version {
			r.wrong("version", v, want)
		}
	}
}

func (r *reader) number(key string, into *float64, l limit, p presence) {
	want := "a number " + l.String()
	if v := r.find(key, p, want); v != nil {
		x, ok := numberOf(v)
		if *into = rounded(x); !ok {
			r.wrong(key, v, want)
		}
		r.checkRange(key, x, l)
	}
}

func (r *reader) point(key string, into *Point, l limit, p presence) {
	want := "two numbers, such as [4, 2.5], each " + l.String()
	v := r.find(key, p, want)
	if v == nil {
		return
	}
	list, ok := v.Value.(*hujson.Array)
	if !ok {
		r.wrong(key, v, want)
		return
	}
	if len(list.Elements) != 2 {
		r.fail(key, "the list has %d values; it must be %s", len(list.Elements), want)
		return
	}
	for i, axis := range [...]*float64{&into.X, &into.Y} {
		x, ok := numberOf(&list.Elements[i])
		if *axis = rounded(x); !ok {
			r.wrong(key, &list.Elements[i], want)
		}
		r.checkRange(key, x, l)
	}
}

func (r *reader) text(key string, into *string, most int, p presence) {
	want := fmt.Sprintf("text in quotes, of up to %d characters", most)
	if v := r.find(key, p, want); v != nil {
		text, ok := textOf(v)
		if *into = text; !ok {
			r.wrong(key, v, want)
		} else if !utf8.ValidString(text) {
			r.fail(key, "it is not UTF-8 text; save the file as UTF-8")
		}
	}
}

func (r *reader) colour(key string, into *Colour) {
	const want = `a colour such as "#ff8800"`
	if v := r.find(key, required, want); v != nil {
		text, _ := textOf(v)
		digits, marked := strings.CutPrefix(text, "#")
		n, err := strconv.ParseUint(digits, 16, 24)
		if *into = Colour(n); !marked || len(digits) != 6 || err != nil {
			r.wrong(key, v, want)
		}
	}
}

func (r *reader) choice(key string, was int, names []string, p presence) int {
	want := "one of: " + strings.Join(names, ", ")
	v := r.find(key, p, want)
	if v == nil {
		return was
	}
	text, _ := textOf(v)
	if i := slices.Index(names, strings.ToLower(text)); i >= 0 {
		return i
	}
	r.wrong(key, v, want)
	return was
}

func (r *reader) enter(key string, v *hujson.Value, do func()) {
	outer := r.current
	r.current = &scope{value: v}
	r.within(key, do)
	r.current = outer
}

func (r *reader) object(key string, _ bool, fields func()) {
	v := r.find(key, optional, "")
	if v == nil {
		return
	}
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		r.wrong(key, v, "an object, in { }")
		return
	}
	r.enter(key, v, func() {
		for i := range object.Members {
			r.current.keys = append(r.current.keys, memberKey(&object.Members[i]))
		}
		fields()
		for i, given := range r.current.keys {
			if r.problem == nil && !slices.Contains(r.current.asked, given) {
				name := strings.Trim(excerpt(given, 40), `"`)
				r.offsets[r.field(name)] = object.Members[i].Name.StartOffset
				r.fail(name, "there is no such field here; the fields are: %s", strings.Join(r.current.asked, ", "))
			}
		}
	})
}

func (r *reader) list(key string, _, least, most int, resize func(int), item func(int)) {
	want := fmt.Sprintf("a list, in [ ], of %d to %d", least, most)
	v := r.find(key, least > 0, want)
	if v == nil {
		return
	}
	list, ok := v.Value.(*hujson.Array)
	switch {
	case !ok:
		r.wrong(key, v, want)
	case len(list.Elements) < least || len(list.Elements) > most:
		r.fail(key, wrongCount, len(list.Elements), least, most)
	case len(list.Elements) > 0:
		resize(len(list.Elements))
		r.within(key, func() {
			for i := range list.Elements {
				r.enter(indexKey(i), &list.Elements[i], func() { item(i) })
			}
		})
	}
}
