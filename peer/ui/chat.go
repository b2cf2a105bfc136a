package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/sound"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	maxChatLog = 50 // messages
	chatTime   = 9  // seconds that a message stays over the game
	recentRows = 6
	chatWidth  = 330
	chatSize   = 13.5
)

// chat is what people have said, and the room's own announcements.
type chat struct {
	log []chatMessage
	// muted is by key, so that leaving and coming back does not lift it.
	muted map[room.Key]bool
}

type chatMessage struct {
	from  room.Key // zero for an announcement
	rows  [][]span
	shown float32
}

func newChat() chat { return chat{muted: map[room.Key]bool{}} }

// add logs a line that starts with a name.
func (c *chat) add(a *app, from room.Key, name span, rest span) {
	m := chatMessage{from: from, shown: a.Time}
	for i, line := range a.Wrap(name.text+rest.text, paint.Body(chatSize, paint.White), chatWidth) {
		if after, ok := strings.CutPrefix(line, name.text); ok && i == 0 {
			m.rows = append(m.rows, []span{name, {after, rest.colour}})
		} else {
			m.rows = append(m.rows, []span{{line, rest.colour}})
		}
	}
	c.log = append(c.log[max(len(c.log)-maxChatLog+1, 0):], m)
}

func (c *chat) toggleMute(key room.Key) {
	c.muted[key] = !c.muted[key]
	c.log = slices.DeleteFunc(c.log, func(m chatMessage) bool { return c.muted[m.from] })
}

func (c *chat) drawRecent(a *app, at paint.Vec) { c.draw(a, at, recentRows, chatTime) }

// draw shows up to some rows, no older than some seconds, upward from a point.
func (c *chat) draw(a *app, at paint.Vec, rows int, age float32) {
	for _, m := range slices.Backward(c.log) {
		left := age - (a.Time - m.shown)
		for _, spans := range slices.Backward(m.rows) {
			if rows--; rows < 0 || left < 0 {
				return
			}
			was := a.Opacity(left * 2)
			a.drawSpans(spans, at.Plus(0, -8), chatSize, paint.Start)
			a.Opacity(was)
			at.Y -= 23
		}
	}
}

// notice tells the player of something that happened in the room.
func (p *play) notice(a *app, n room.Notice) {
	name, mine := span{n.Name, paint.Yellow}, n.Member == p.view.Me
	if seat := p.view.Roster.Seats(n.Member)[0]; seat != game.NoSeat {
		name.colour = p.shown.Look(seat).Tint()
	}
	announce := func(what string) { p.chat.add(a, room.Key{}, name, span{what, paint.Lilac}) }
	switch muted := p.chat.muted[n.Player.Key] && !mine; {
	case n.Kind == room.Said && !muted:
		p.chat.add(a, n.Player.Key, name, span{": " + n.Text, paint.White})
		a.Synth.Play(sound.Chat, 1, 0)
	case n.Kind == room.Emoted && !muted:
		if p.stage.Say(n.Seat, n.Emote); n.Seat == game.NoSeat || p.world.Match.Phase >= game.Scoreboard {
			p.chat.add(a, n.Player.Key, name, span{": " + scene.Emote(n.Emote), paint.White})
		}
		a.Synth.Play(sound.Chat, 0.6, 0)
	case mine:
	case n.Kind == room.Joined:
		announce(" joined")
		a.Synth.Play(sound.Pickup, 0.7, 0)
	case n.Kind == room.Departed:
		announce(" left")
	case n.Kind == room.Kicked:
		announce(" was removed by the host")
	case n.Kind == room.Dropped:
		announce(" lost their connection. Their seat is kept.")
	case n.Kind == room.Returned:
		announce(" is back")
	}
}

// chatScreen is where a message is written or an emote picked.
type chatScreen struct {
	p     *play
	field widget.Field
}

func (p *play) openChat(a *app) {
	a.push(&chatScreen{p, widget.Field{Limit: room.MaxChat, Hint: "Type, then Enter"}})
}

func (s *chatScreen) frame(a *app) {
	panel := paint.R(margin, a.Screen.H-168-margin, min(a.Screen.W-2*margin-6, 560), 164)
	log := paint.V(margin, panel.Y-10)
	if s.p.touching(a) { // A phone's keyboard will cover the foot of the screen.
		panel.Y, log.Y = margin, min(a.Screen.H-14, 480)
	}
	s.p.chat.draw(a, log, 12, a.Time+1)
	r := a.Panel(panel).Inset(-4, -3)
	line := r.Top(46, gap)
	closer := line.Trail(84, gap)
	if a.TextField(line, "Say", &s.field) {
		if text := s.field.Text(); strings.TrimSpace(text) != "" {
			s.p.session.Request(&room.Say{Text: text})
		}
		a.pop()
		return
	}
	for emote := range uint8(room.Emotes) {
		if emote%4 == 0 {
			line = r.Top(36, gap)
		}
		if a.Tinted(line.Column(int(emote%4), 4, gap), "emote "+strconv.Itoa(int(emote)), scene.Emote(emote), paint.Sky) {
			s.p.emote(emote)
			a.pop()
			return
		}
	}
	a.backButton(closer.Inset(0, 4), "Close")
}
