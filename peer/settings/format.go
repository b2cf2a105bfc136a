package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hjson/hjson-go/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// version is the format that this program writes. The file is one flat JSON
// object, so that each line of a damaged one still means something.
const version = 1

// entries are a file's keys and their undecoded values.
type entries map[string]json.RawMessage

// field ties a key of the file to a member of Settings.
type field struct {
	key   string
	read  func(text string) bool
	write func() json.RawMessage
}

func (s *Settings) fields() []field {
	fields := []field{
		textField("name", &s.Name),
		numberField("colour", &s.Colour, colours-1),
		numberField("volume", &s.Volume, MaxVolume),
		boolField("fullscreen", &s.Fullscreen),
		boolField("shake", &s.Shake),
		textField("relay", &s.Relay),
		textField("last_relay", &s.LastRelay),
		boolField("hide_address", &s.HideAddress),
		numberField("feel", &s.Feel, 2),
		boolField("record", &s.Record),
		textField("services", &s.Services),
		textField("language", &s.Language),
		numberField("music", &s.Music, MaxVolume),
		boolField("learned_cars", &s.LearnedCars),
		boolField("learned_ships", &s.LearnedShips),
	}
	actions := [Actions]string{"throttle", "brake", "left", "right", "drift", "boost"}
	for l := range s.Keys {
		for a, action := range actions {
			fields = append(fields, textField(fmt.Sprintf("keys%d_%s", l+1, action), &s.Keys[l][a]))
		}
	}
	for a, action := range actions {
		fields = append(fields, textField("pad_"+action, &s.Buttons[a]))
	}
	fields = append(fields, boolField("rumble", &s.Rumble))
	for i := range s.Couch {
		player := fmt.Sprint("player", i+2)
		fields = append(fields, textField(player+"_name", &s.Couch[i].Name), numberField(player+"_colour", &s.Couch[i].Colour, colours-1))
	}
	return fields
}

func textField(key string, p *string) field {
	return field{key, func(text string) bool {
		if len(text) > maxText {
			return false
		}
		*p = text
		return true
	}, func() json.RawMessage { return quote(*p) }}
}

func numberField(key string, p *int, most int) field {
	return field{key, func(text string) bool {
		n, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(text), "%"), 64)
		if err != nil || n != float64(int(n)) || n < 0 || n > float64(most) {
			return false
		}
		*p = int(n)
		return true
	}, func() json.RawMessage { return []byte(strconv.Itoa(*p)) }}
}

func boolField(key string, p *bool) field {
	return field{key, func(text string) bool {
		switch strings.ToLower(strings.TrimSpace(text)) {
		case "true", "yes", "on", "1":
			*p = true
		case "false", "no", "off", "0":
			*p = false
		default:
			return false
		}
		return true
	}, func() json.RawMessage { return []byte(strconv.FormatBool(*p)) }}
}

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return quoted
}

// decode reads as much of a file as it can. It also returns the entries that
// this version does not know, to be written back, and what it could not read.
func decode(data []byte) (s Settings, unknown entries, faults []string) {
	// Windows editors add a byte order mark, or save as UTF-16.
	if plain, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = plain
	}
	var found entries
	if err := json.Unmarshal(data, &found); err != nil {
		found = readableLines(data)
		fault := "it is not a valid JSON object"
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			fault += fmt.Sprintf(" (see line %d)", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")))
		}
		faults = append(faults, fault)
	}
	s, unknown = Default(), entries{}
	fields := s.fields()
	for _, key := range slices.Sorted(maps.Keys(found)) {
		raw, name := found[key], strings.ToLower(strings.TrimSpace(key))
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == name })
		switch {
		case name == "version":
			text, _ := scalar(raw)
			if n, err := strconv.ParseFloat(text, 64); err != nil || n != version {
				faults = append(faults, "it is from another version of Shunt")
			}
		case i < 0:
			unknown[key] = raw
		case !utf8.Valid(raw):
			// Which of the old code pages an editor used cannot be told.
			faults = append(faults, fmt.Sprintf("%q is not saved as UTF-8", name))
		case string(raw) != "null":
			if text, ok := scalar(raw); !ok || !fields[i].read(text) {
				faults = append(faults, fmt.Sprintf("%q has an unusable value", name))
			}
		}
	}
	return s, unknown, faults
}

// scalar returns a string, number or boolean as text.
func scalar(raw json.RawMessage) (string, bool) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text, true
	}
	return string(raw), !bytes.ContainsAny(raw, "{[")
}

// readableLines reads each line of a damaged file by itself, as Hjson, which
// allows comments and missing quotes or commas. It leaves out an unfinished last
// value, or a file cut inside 70 would read as 7.
func readableLines(data []byte) entries {
	found := entries{}
	for line := range bytes.Lines(data[:bytes.LastIndexAny(data, ",}\n")+1]) {
		if key, value, ok := bytes.Cut(line, []byte("=")); ok && !bytes.Contains(key, []byte(":")) {
			line = slices.Concat(key, []byte(":"), value) // as in an INI file
		}
		if utf8.Valid(line) {
			_ = hjson.Unmarshal(bytes.Trim(line, "{}, \t\r\n"), &found) // The caller reports the damage.
		}
	}
	return found
}

func encode(s Settings, unknown entries) []byte {
	out := fmt.Appendf(nil, "{\n  \"version\": %d", version)
	for _, f := range s.fields() {
		out = fmt.Appendf(out, ",\n  %q: %s", f.key, f.write())
	}
	for _, key := range slices.Sorted(maps.Keys(unknown)) {
		out = fmt.Appendf(out, ",\n  %s: %s", quote(key), unknown[key])
	}
	return append(out, "\n}\n"...)
}
