package myrooms

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

// maxAddress bounds a relay's address and a link, in characters.
const maxAddress = 500

// An entry ties a key of the file to a part of a Room. The file is read, mended
// and merged entry by entry, so a fault in one costs no other.
type entry struct {
	key   string
	read  func(r *Room, value []byte) error // leaves r as it is if it fails
	write func(r *Room) []byte
}

func (e entry) same(a, b *Room) bool { return bytes.Equal(e.write(a), e.write(b)) }

func (e entry) copy(to, from *Room) {
	_ = e.read(to, e.write(from)) // an entry reads what it writes
}

// newEntry stores a part of a room in the form F. set must not change the room if it fails.
func newEntry[F any](key string, get func(*Room) F, set func(*Room, F) error) entry {
	return entry{
		key: key,
		read: func(r *Room, value []byte) error {
			var form F
			decoder := json.NewDecoder(bytes.NewReader(value))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&form); err != nil {
				return explain(err)
			}
			return set(r, form)
		},
		write: func(r *Room) []byte {
			var out bytes.Buffer
			encoder := json.NewEncoder(&out)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("  ", "  ")
			_ = encoder.Encode(get(r)) // no form can fail to encode
			return bytes.TrimSpace(out.Bytes())
		},
	}
}

// plainEntry stores a field as it is, or as clean returns it.
func plainEntry[F any](key string, field func(*Room) *F, clean func(F) (F, error)) entry {
	return newEntry(key, func(r *Room) F { return *field(r) }, func(r *Room, value F) (err error) {
		if clean != nil {
			value, err = clean(value)
		}
		if err == nil {
			*field(r) = value
		}
		return err
	})
}

// explain words a decoder's error without Go's types.
func explain(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return errors.New(signal.CleanText(strings.TrimPrefix(err.Error(), "json: "), 120))
	}
	want := map[reflect.Kind]string{
		reflect.String: "text in quotes", reflect.Array: "text in quotes", reflect.Pointer: "text in quotes",
		reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object",
	}[wrong.Type.Kind()]
	return fmt.Errorf("%s must be %s", cmp.Or(wrong.Field, "it"), cmp.Or(want, "a plain number in its range, such as 3"))
}

// entries lists the file's entries, in order.
func entries() []entry {
	return []entry{
		plainEntry("relay", func(r *Room) *string { return &r.Relay }, unlessEmpty(signal.ParseRelay)),
		plainEntry("code", func(r *Room) *signal.Code { return &r.Code }, unlessEmpty(func(code signal.Code) (signal.Code, error) {
			code, err := signal.ParseCode(string(code))
			if err != nil {
				return "", errors.New("a code has 6 letters and digits")
			}
			return code, nil
		})),
		plainEntry("link", func(r *Room) *string { return &r.Link }, text(maxAddress)),
		plainEntry("title", func(r *Room) *string { return &r.Title }, text(signal.MaxTitle)),
		plainEntry("public", func(r *Room) *bool { return &r.Public }, nil),
		plainEntry("password", func(r *Room) *string { return &r.Password }, func(password string) (string, error) {
			return password, atMost(len(password), signal.MaxPassword, "bytes")
		}),
		newEntry("owner", func(r *Room) *Person {
			if r.Owner.Key == (signal.Key{}) {
				return nil
			}
			return &r.Owner
		}, func(r *Room, owner *Person) error {
			if owner == nil {
				r.Owner = Person{}
				return nil
			}
			list, err := cleanPeople([]Person{*owner}, 1)
			if err == nil {
				r.Owner = list[0]
			}
			return err
		}),
		peopleEntry("admins", func(r *Room) *[]Person { return &r.Admins }, room.MaxAdmins),
		peopleEntry("bans", func(r *Room) *[]Person { return &r.Bans }, room.MaxBans),
		plainEntry("welcome", func(r *Room) *string { return &r.Policy.Welcome }, func(welcome string) (string, error) {
			return room.CleanText(welcome, room.MaxChat), atMost(utf8.RuneCountInString(welcome), room.MaxChat, "characters")
		}),
		plainEntry("reserved_only", func(r *Room) *bool { return &r.Policy.ReservedOnly }, nil),
		plainEntry("idle_seconds", func(r *Room) *uint16 { return &r.Policy.IdleAfter }, nil),
		plainEntry("intermission_seconds", func(r *Room) *uint16 { return &r.Policy.Intermission }, nil),
		newEntry("best_host", func(r *Room) string { return r.Policy.BestHost.String() }, func(r *Room, name string) error {
			for choice := range room.BestHostOn + 1 {
				if strings.EqualFold(name, choice.String()) {
					r.Policy.BestHost = choice
					return nil
				}
			}
			return errors.New(`it must be "auto", "on" or "off"`)
		}),
		newEntry("seats", seatsOf, setSeats),
		newEntry("rules", func(r *Room) rulesForm { return formOf(r.Rules) }, func(r *Room, form rulesForm) error {
			rules, err := form.rules()
			if err == nil {
				r.Rules = rules
			}
			return err
		}),
		newEntry("playlist", playlistOf, setPlaylist),
		newEntry("standings", standingsOf, setStandings),
		plainEntry("last_match", func(r *Room) *time.Time { return &r.LastMatch }, nil),
		plainEntry("had_guests", func(r *Room) *bool { return &r.HadGuests }, nil),
	}
}

func atMost(count, limit int, unit string) error {
	if count > limit {
		return fmt.Errorf("it has %d %s, and may have %d", count, unit, limit)
	}
	return nil
}

func text(limit int) func(string) (string, error) {
	return func(s string) (string, error) {
		return signal.CleanText(s, limit), atMost(utf8.RuneCountInString(s), limit, "characters")
	}
}

func unlessEmpty[T ~string](parse func(T) (T, error)) func(T) (T, error) {
	return func(s T) (T, error) {
		if strings.TrimSpace(string(s)) == "" {
			return "", nil
		}
		return parse(s)
	}
}

func peopleEntry(key string, field func(*Room) *[]Person, limit int) entry {
	return newEntry(key, func(r *Room) []Person { return append([]Person{}, *field(r)...) }, func(r *Room, list []Person) error {
		list, err := cleanPeople(list, limit)
		if err == nil {
			*field(r) = list
		}
		return err
	})
}

func cleanPeople(list []Person, limit int) (people []Person, err error) {
	for i, p := range list {
		if p.Key == (signal.Key{}) {
			return nil, fmt.Errorf("person %d has no key", i+1)
		}
		if !has(people, room.Key(p.Key)) {
			people = append(people, Person{p.Key, room.CleanText(p.Name, room.MaxName)})
		}
	}
	return people, atMost(len(people), limit, "people")
}
