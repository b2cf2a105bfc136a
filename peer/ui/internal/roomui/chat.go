package roomui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/sound"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	maxChatLog = 50 // messages
	chatTime   = 9  // seconds that a message stays over the game
	recentRows = 6
	chatWidth  = 330
	chatSize   = 13.5
	// typingBarHeight is what the browser page's field takes, in CSS pixels.
	typingBarHeight = 84
)

func rowPitch(u *screen.UI) float32 { return u.TextSize(chatSize) * 1.7 }

// chat is what people have said, and the room's own announcements.
type chat struct {
	log []chatMessage
	// muted is by key, so that leaving and coming back does not lift it.
	muted map[room.Key]bool
}

type chatMessage struct {
	from  room.Key // zero for an announcement
	rows  [][]screen.Span
	shown float32
}

func newChat() chat { return chat{muted: map[room.Key]bool{}} }

// add logs a message. Where name stands in it, marked with lang.Verbatim, it has its own colour.
func (c *chat) add(u *screen.UI, from room.Key, name, message screen.Span) {
	m := chatMessage{from: from, shown: u.Time}
	for _, line := range u.Wrap(message.Text, paint.Body(chatSize, paint.White), chatWidth) {
		spans := []screen.Span{{Text: line, Colour: message.Colour}}
		if before, after, ok := strings.Cut(line, lang.Verbatim(name.Text)); ok && name.Text != "" {
			spans = []screen.Span{{Text: before, Colour: message.Colour}, name, {Text: after, Colour: message.Colour}}
			name.Text = ""
		}
		m.rows = append(m.rows, spans)
	}
	c.log = append(c.log[max(len(c.log)-maxChatLog+1, 0):], m)
}

func (c *chat) toggleMute(key room.Key) {
	c.muted[key] = !c.muted[key]
	c.log = slices.DeleteFunc(c.log, func(m chatMessage) bool { return c.muted[m.from] })
}

func (c *chat) drawRecent(u *screen.UI, at paint.Vec) { c.draw(u, at, recentRows, chatTime) }

// draw shows up to some rows, no older than some seconds, upward from a point.
func (c *chat) draw(u *screen.UI, at paint.Vec, rows int, age float32) {
	for _, m := range slices.Backward(c.log) {
		left := age - (u.Time - m.shown)
		for _, spans := range slices.Backward(m.rows) {
			if rows--; rows < 0 || left < 0 {
				return
			}
			was := u.Opacity(left * 2)
			u.DrawSpans(spans, at.Plus(0, -8), chatSize, paint.Start)
			u.Opacity(was)
			at.Y -= rowPitch(u)
		}
	}
}

// notice tells the player of something that happened in the room.
func (p *Play) notice(u *screen.UI, n room.Notice) {
	name, mine := screen.Span{Text: n.Name, Colour: paint.Yellow}, n.Member == p.view.Me
	if seat := p.view.Roster.CouchSeats(n.Member)[0]; seat != game.NoSeat {
		name.Colour = p.Shown.Look(seat).Tint()
	}
	announce := func(format string) {
		p.chat.add(u, room.Key{}, name, screen.Span{Text: lang.F(format, lang.Verbatim(n.Name)), Colour: paint.Lilac})
	}
	say := func(text string) {
		p.chat.add(u, n.Player.Key, name, screen.Span{Text: lang.Verbatim(n.Name) + ": " + lang.Verbatim(text), Colour: paint.White})
	}
	switch muted := p.chat.muted[n.Player.Key] && !mine; {
	case n.Kind == room.Said && !muted:
		say(n.Text)
		u.Synth.Play(sound.Chat, 1, 0)
	case n.Kind == room.Emoted && !muted:
		if p.Stage.Say(n.Seat, n.Emote); n.Seat == game.NoSeat || p.World.Match.Phase >= game.Scoreboard {
			say(lang.T(scene.Emote(n.Emote)))
		}
		u.Synth.Play(sound.Chat, 0.6, 0)
	case mine && n.Kind < room.Announced:
	case n.Kind == room.Joined:
		announce("%s joined")
		u.Synth.Play(sound.Pickup, 0.7, 0)
	case n.Kind == room.Departed:
		announce("%s left")
	case n.Kind == room.Kicked:
		announce("%s was removed")
	case n.Kind == room.Dropped:
		announce("%s lost their connection. Their seat is kept.")
	case n.Kind == room.Returned:
		announce("%s is back")
	default:
		p.adminNotice(u, n)
	}
}

// chatScreen is where a message is written or an emote picked.
type chatScreen struct {
	p     *Play
	field widget.Field
}

func (p *Play) openChat(u *screen.UI) {
	u.Push(&chatScreen{p, widget.Field{Limit: room.MaxChat, Hint: "Type, then Enter. Try /help"}})
}

func (s *chatScreen) Frame(u *screen.UI) {
	width, across := min(u.Screen.W-2*screen.Margin-6, 600+u.Growth(2)), room.Emotes
	if width-20 < room.Emotes*u.Target(0) {
		across /= 2
	}
	rows, height := float32(12), u.Target(46)+float32(room.Emotes/across)*u.Target(50)+34
	panel := paint.R(screen.Margin, u.Screen.H-height-4-screen.Margin, width, height)
	log := paint.V(screen.Margin, panel.Y-10)
	// On a phone the keyboard will cover the foot of the screen, and the page's typing bar its top.
	if u.In.Last == input.Finger {
		panel.Y = u.ForFinger(typingBarHeight)
		log.Y = min(u.Screen.H-14, panel.Y+panel.H+rows*rowPitch(u))
		rows = (log.Y - panel.Y - panel.H) / rowPitch(u)
	}
	s.p.chat.draw(u, log, int(rows), u.Time+1)
	r := u.Panel(panel).Inset(-8, -3)
	line := r.Top(u.Target(46), screen.Gap)
	closer := line.Trail(100, screen.Gap)
	if u.TextField(line, "Say", &s.field) {
		s.p.send(u, s.field.Text())
		u.Pop()
		return
	}
	for emote := range uint8(room.Emotes) {
		if int(emote)%across == 0 {
			line = r.Top(u.Target(50), 0)
		}
		cell := line.Column(int(emote)%across, across, 0)
		use := u.Area("emote "+strconv.Itoa(int(emote)), cell)
		if use.Focused {
			u.InkBox(cell, 10, paint.Mint, 3)
		}
		if scene.DrawEmote(u.Canvas, emote, cell.Centre(), cell.H*0.42); use.Clicked {
			s.p.emote(emote)
			u.Pop()
			return
		}
	}
	u.BackButton(closer, "Close")
}
