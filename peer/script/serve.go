package script

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/time/rate"

	"github.com/shunt/shunt/game/room"
)

const (
	maxLine = 16 << 10 // bytes
	// A script that writes more lines than this waits, so that replies neither take
	// the processor from the game nor push its events out of the output's queue.
	linesPerSecond, lineBurst = 1000, 250
)

// Serve reads a command from each line of r, carries it out and gives reply its
// Reply, in order. It reads no faster than that, so nothing is lost. It returns
// at the end of r, after giving back what the script had intercepted; only
// joins that are rejected by default stay so.
func (s *Script) Serve(ctx context.Context, r io.Reader, reply func(Reply)) error {
	defer s.release(ctx)
	lines := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())), maxLine)
	pace := rate.NewLimiter(linesPerSecond, lineBurst)
	for {
		line, readErr := lines.ReadSlice('\n')
		tooLong := errors.Is(readErr, bufio.ErrBufferFull)
		for errors.Is(readErr, bufio.ErrBufferFull) && pace.Wait(ctx) == nil {
			_, readErr = lines.ReadSlice('\n')
		}
		if err := pace.Wait(ctx); err != nil {
			return err
		}
		if tooLong {
			reply(replyOf(nil, problemf("That line is longer than %d kB.", maxLine>>10)))
		} else if line = bytes.TrimSpace(line); len(line) > 0 && !bytes.HasPrefix(line, []byte("//")) {
			command, id, err := parseLine(line)
			if err == nil {
				err = s.Do(ctx, command)
			}
			reply(replyOf(id, err))
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

func replyOf(id json.RawMessage, err error) Reply {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		err = errNoRoom
	}
	if err != nil {
		return Reply{ID: id, Message: err.Error()}
	}
	return Reply{ID: id, OK: true, Message: "Done."}
}

func (s *Script) release(ctx context.Context) {
	s.mu.Lock()
	hooks := s.hooks
	s.mu.Unlock()
	if hooks != (room.Hooks{}) {
		// There is nobody left to tell of a failure.
		_ = s.Do(ctx, Command{Name: "intercept", Chat: new(false), Starts: new(false), Joins: &hooks.Reject})
	}
}

// parseLine reads a JSON object, which may have comments and a comma at its end.
// It returns the object's id even if the rest is wrong.
func parseLine(line []byte) (c Command, id json.RawMessage, err error) {
	const example = `A line is one JSON object, such as {"command":"chat","text":"Hello"}.`
	if !utf8.Valid(line) {
		return c, nil, problem("That line is not UTF-8. Save or print it as UTF-8.")
	}
	if line, err = hujson.Standardize(append(bytes.Clone(line), '\n')); err != nil {
		return c, nil, problemf("That is not JSON (%.120s). %s", strings.TrimPrefix(err.Error(), "hujson: line 1, "), example)
	}
	var written map[string]json.RawMessage
	if json.Unmarshal(line, &written) != nil || written == nil {
		return c, nil, problem(example)
	}
	fields, named := map[string]json.RawMessage{}, false
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if named = named || strings.EqualFold(name, "player"); string(written[name]) != "null" {
			fields[strings.ToLower(name)] = written[name]
		}
	}
	id = fields["id"]
	if err = decodeField(&c, "command", fields["command"]); err != nil {
		return c, id, err
	}
	kind, err := findKind(c.Name)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if err == nil {
			err = kind.checkField(name)
		}
		if err == nil {
			err = decodeField(&c, name, fields[name])
		}
	}
	// A private announcement whose player is missing by mistake must not go to everyone.
	if err == nil && named && c.Player == "" && word(c.Name) == "announce" {
		err = problem(`"player" is empty.`)
	}
	return c, id, err
}

// decodeField sets one field of a command, so that an error can name it.
func decodeField(c *Command, name string, data json.RawMessage) error {
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		if field.Tag.Get("json") == name && data != nil && json.Unmarshal(data, value.Addr().Interface()) != nil {
			return problemf("%q must be %s, not %.40s.", name, describe(field.Type), data)
		}
	}
	return nil
}

func describe(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return map[reflect.Kind]string{
		reflect.String: "a text in quotes", reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number",
		reflect.Slice: `a list such as ["nitro"]`, reflect.Int64: `a number of seconds, or a text such as "90s"`,
	}[t.Kind()]
}

// UnmarshalJSON implements json.Unmarshaler.
func (d *Duration) UnmarshalJSON(data []byte) error {
	text := strings.ReplaceAll(strings.Trim(string(data), `"`), " ", "")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
	}
	parsed, err := time.ParseDuration(text)
	*d = Duration(parsed)
	return err
}
