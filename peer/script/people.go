package script

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

// The commands about people, and about who may come in.

const defaultJoinWait = 3 * time.Second

// A target is somebody whom a command may name.
type target struct {
	name   string
	key    room.Key      // zero for a bot
	member room.MemberID // NoMember unless they are in the room
	seat   game.Seat     // NoSeat unless they have one
}

func absent(name string, key room.Key) target { return target{name, key, room.NoMember, game.NoSeat} }

func parseKey(text string) (key room.Key, ok bool) {
	data, err := hex.DecodeString(strings.TrimSpace(text))
	copy(key[:], data)
	return key, err == nil && len(data) == len(key) && key != room.Key{}
}

// present lists those with seats, bots included, and then every member.
func (o *order) present() (list []target) {
	for seat := range game.NoSeat {
		if d := &o.state.Drivers[seat]; o.state.World.Vehicles[seat].State != game.Vacant {
			t := target{name: d.Name, member: d.Member, seat: seat}
			if d.Member != room.NoMember {
				t.key = o.state.Members[d.Member].Player.Key
			}
			list = append(list, t)
		}
	}
	for id := range room.NoMember {
		if m := &o.state.Members[id]; m.Presence.InRoom() {
			list = append(list, target{m.Name, m.Player.Key, id, game.NoSeat})
		}
	}
	return list
}

// find looks for the command's player in a list: by key, by exact name, and then in
// any letter case. A key that is not in the list is returned as absent.
func (o *order) find(list []target, where string) (target, error) {
	if key, ok := parseKey(o.Player); ok {
		if i := slices.IndexFunc(list, func(t target) bool { return t.key == key }); i >= 0 {
			return list[i], nil
		}
		return absent("", key), nil
	}
	name := norm.NFC.String(room.CleanText(o.Player, len(o.Player)))
	if name == "" {
		return target{}, problem(`Give "player": a key or a name.`)
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		found := slices.DeleteFunc(slices.Clone(list), func(t target) bool { return !same(norm.NFC.String(t.name), name) })
		if slices.ContainsFunc(found, func(t target) bool { return t.key != found[0].key }) {
			return target{}, problemf("More than one player is called %q. Give the key.", name)
		} else if len(found) > 0 {
			return found[0], nil
		}
	}
	return target{}, problemf("Nobody %s is called %.70q.", where, name)
}

// person finds somebody who has a key. They need not be in the room, if the key is given.
func (o *order) person() (target, error) {
	t, err := o.find(o.present(), "in the room")
	if err == nil && t.key == (room.Key{}) {
		return t, problemf(`%s is a bot. The command "rules" sets the number of bots.`, t.name)
	}
	return t, err
}

func (o *order) member() (target, error) {
	t, err := o.person()
	if err == nil && t.member == room.NoMember {
		return t, problem("Nobody in the room has that key.")
	}
	return t, err
}

func (o *order) seat() (game.Seat, error) {
	t, err := o.find(o.present(), "in the room")
	if err == nil && t.seat == game.NoSeat {
		return t.seat, problem("That player has no seat.")
	}
	return t.seat, err
}

// line cleans a text for the chat. It refuses one that would have to be cut.
func line(field, text string, limit int) (string, error) {
	switch text = room.CleanText(text, len(text)); {
	case text == "":
		return "", problemf("Give %q, with something in it.", field)
	case room.CleanText(text, limit) != text:
		return "", problemf("%q is longer than %d characters.", field, limit)
	}
	return text, nil
}

func (o *order) chat() ([]room.Change, error) {
	text, err := line("text", o.Text, room.MaxChat)
	return one(&room.Say{Text: text}, err)
}

func (o *order) announce() ([]room.Change, error) {
	text, err := line("text", o.Text, room.MaxChat)
	var to target
	if err == nil && o.Player != "" {
		to, err = o.member()
	}
	return one(&room.Announce{To: to.key, Text: text}, err)
}

func (o *order) kick() ([]room.Change, error) {
	t, err := o.member()
	return o.withReason(&room.Expel{Member: t.member}, t, err)
}

func (o *order) ban() ([]room.Change, error) {
	t, err := o.person()
	return o.withReason(&room.Ban{Key: t.key, Name: t.name}, t, err)
}

// withReason follows a removal with an announcement of its reason, if one is given.
func (o *order) withReason(removal room.Change, t target, err error) ([]room.Change, error) {
	if err != nil || o.Reason == "" || t.name == "" {
		return one(removal, err)
	}
	reason, err := line("reason", o.Reason, room.MaxChat-room.MaxName-len(": "))
	return []room.Change{removal, &room.Announce{Text: t.name + ": " + reason}}, err
}

func (o *order) unban() ([]room.Change, error) {
	if o.All && o.Player != "" {
		return nil, problem(`Give "player" or "all", not both.`)
	} else if o.All {
		return one(&room.Pardon{}, nil)
	}
	var banned []target
	for _, key := range o.state.Bans {
		banned = append(banned, absent(o.state.BanName(key), key))
	}
	t, err := o.find(banned, "who is banned")
	if err == nil && !slices.Contains(o.state.Bans, t.key) {
		err = problem("That key is not banned.")
	}
	return one(&room.Pardon{Key: t.key}, err)
}

func (o *order) admin() ([]room.Change, error) {
	t, err := o.person()
	return one(&room.SetAdmin{Key: t.key, Name: t.name, On: o.on()}, err)
}

func (o *order) owner() ([]room.Change, error) {
	t, err := o.member()
	return one(&room.SetOwner{Key: t.key}, err)
}

func (o *order) bench() ([]room.Change, error) {
	t, err := o.member()
	return one(&room.SetBench{Member: t.member, On: o.on()}, err)
}

func (o *order) mute() ([]room.Change, error) {
	t, err := o.person()
	return one(&room.SetMute{Key: t.key, On: o.on()}, err)
}

func (o *order) password() ([]room.Change, error) {
	switch {
	case o.Password == nil:
		return nil, problem(`Give "password". An empty one removes it.`)
	case len(*o.Password) > signal.MaxPassword || !utf8.ValidString(*o.Password):
		return nil, problemf("A password has at most %d bytes of UTF-8.", signal.MaxPassword)
	}
	return one(&room.SetPassword{Password: *o.Password}, nil)
}

func (o *order) lock() ([]room.Change, error) {
	settings := o.state.Settings
	settings.Locked = o.on()
	return one(&room.SetSettings{Settings: settings}, nil)
}

func (o *order) intercept() ([]room.Change, error) {
	hooks := o.hooks
	if o.Chat == nil && o.Starts == nil && o.Joins == nil && o.Timeout == nil && o.Default == "" {
		return nil, problem(`Give "chat", "joins" or "starts", as true or false.`)
	}
	hooks.Chat, hooks.Starts = *cmp.Or(o.Chat, &hooks.Chat), *cmp.Or(o.Starts, &hooks.Starts)
	if !*cmp.Or(o.Joins, new(hooks.JoinWait > 0)) {
		if o.Timeout != nil || o.Default != "" {
			return nil, problem(`"timeout" and "default" need "joins": true.`)
		}
		hooks.JoinWait, hooks.Reject = 0, false
		return one(&room.SetHooks{Hooks: hooks}, nil)
	}
	hooks.JoinWait = cmp.Or(hooks.JoinWait, uint16(defaultJoinWait.Milliseconds()))
	if o.Timeout != nil {
		wait := time.Duration(*o.Timeout).Milliseconds()
		if wait < 100 || wait > room.MaxJoinWait {
			return nil, problemf(`"timeout" must be from 0.1 to %d seconds.`, room.MaxJoinWait/1000)
		}
		hooks.JoinWait = uint16(wait)
	}
	switch word(o.Default) {
	case "":
	case "approve", "reject":
		hooks.Reject = word(o.Default) == "reject"
	default:
		return nil, problem(`"default" must be "approve" or "reject".`)
	}
	return one(&room.SetHooks{Hooks: hooks}, nil)
}

func (o *order) answerJoin(approve bool) ([]room.Change, error) {
	var asked []target
	for _, p := range o.waiting {
		key, _ := parseKey(p.Key)
		asked = append(asked, absent(p.Name, key))
	}
	t, err := o.find(asked, "who asked to join")
	return one(&room.AnswerJoin{Key: t.key, Approve: approve}, err)
}
