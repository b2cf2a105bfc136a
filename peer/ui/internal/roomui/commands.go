package roomui

import (
	"cmp"
	"strings"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// send acts on a line typed in the chat. All but the commands of /help is said as it is.
func (p *Play) send(u *screen.UI, line string) {
	command, name, _ := strings.Cut(room.CleanText(line, room.MaxChat), " ")
	switch strings.ToLower(command) {
	case "":
	case "/help":
		p.help(u)
	case "/key":
		p.copyKey(u, p.me().Player.Key)
	case "/pause", "/resume":
		p.Session.Request(&room.SetPause{On: strings.EqualFold(command, "/pause")})
	case "/skip":
		p.Session.Request(&room.Petition{})
	case "/kick":
		p.voteToKick(u, name)
	default:
		p.Session.Request(&room.Say{Text: line})
	}
}

// tell puts a line from the room in this player's chat.
func (p *Play) tell(u *screen.UI, text string) {
	p.chat.add(u, room.Key{}, screen.Span{}, screen.Span{Text: text, Colour: paint.Mint})
}

func (p *Play) help(u *screen.UI) {
	roster := &p.view.Roster
	if roster.Policy.Welcome != "" {
		p.tell(u, lang.Verbatim(roster.Policy.Welcome))
	}
	p.tell(u, lang.F("This is %s's room.", lang.Verbatim(roster.KeyName(roster.Owner))))
	p.tell(u, lang.T("/key copies your key"))
	p.tell(u, lang.T("/pause and /resume are for admins"))
	p.tell(u, lang.T("/skip and /kick NAME vote, if no admin is here"))
}

// voteToKick takes a whole name, or the start of just one.
func (p *Play) voteToKick(u *screen.UI, name string) {
	var found []room.Key
	for _, id := range p.others() {
		m := &p.view.Roster.Members[id]
		if strings.EqualFold(m.Name, name) {
			found = []room.Key{m.Player.Key}
			break
		}
		if name != "" && strings.HasPrefix(strings.ToLower(m.Name), strings.ToLower(name)) {
			found = append(found, m.Player.Key)
		}
	}
	if len(found) != 1 {
		p.tell(u, lang.T("Name one other player, as in /kick NAME."))
		return
	}
	p.Session.Request(&room.Petition{Kick: found[0]})
}

// adminNotice tells the player of an announcement, a vote, or what an admin has done.
func (p *Play) adminNotice(u *screen.UI, n room.Notice) {
	name := lang.Verbatim(cmp.Or(n.Name, lang.T("Someone")))
	text := map[room.NoticeKind]string{
		room.Paused: lang.F("%s paused the game", name), room.Resumed: lang.F("%s resumed the game", name),
		room.Benched: lang.F("%s is on the bench", name), room.Unbenched: lang.F("%s may play again", name),
		room.SatOut: lang.F("%s was idle, and sits out", name), room.MadeOwner: lang.F("%s owns the room now", name),
		room.MadeAdmin: lang.F("%s is an admin now", name), room.Demoted: lang.F("%s is no longer an admin", name),
		room.Muted: lang.F("%s is muted for everyone", name), room.Unmuted: lang.F("%s may chat again", name),
	}[n.Kind]
	switch target := lang.Verbatim(n.Text); {
	case n.Kind == room.Announced:
		p.tell(u, lang.Verbatim(n.Text))
		u.Synth.Play(sound.Chat, 1, 0)
	case n.Kind == room.HostMoving:
		text = lang.F("The room moves to %s, a nearer host for most. A typical ping falls from %d to %d ms.", name, n.Before, n.After)
	case n.Kind == room.HostReturning:
		text = lang.F("The room moves back to %s.", name)
	case n.Kind == room.Petitioned && n.To == room.Key{}:
		text = lang.F("%s votes to skip this match (%d of %d). Type /skip to agree.", name, n.Votes, n.Needed)
	case n.Kind == room.Petitioned:
		text = lang.F("%s votes to kick %s (%d of %d). Type /kick %s to agree.", name, target, n.Votes, n.Needed, target)
	}
	if text != "" {
		p.chat.add(u, room.Key{}, screen.Span{}, screen.Span{Text: text, Colour: paint.Lilac})
	}
}
