package roomui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/shunt/shunt/game/room"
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
		p.tell(u, roster.Policy.Welcome)
	}
	p.tell(u, "This is "+roster.KeyName(roster.Owner)+"'s room.")
	p.tell(u, "/key copies your key")
	p.tell(u, "/pause and /resume are for admins")
	p.tell(u, "/skip and /kick NAME vote, if no admin is here")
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
		p.tell(u, "Name one other player, as in /kick NAME.")
		return
	}
	p.Session.Request(&room.Petition{Kick: found[0]})
}

// adminNotice tells the player of an announcement, a vote, or what an admin has done.
func (p *Play) adminNotice(u *screen.UI, n room.Notice, name screen.Span) {
	what := map[room.NoticeKind]string{
		room.Paused: " paused the game", room.Resumed: " resumed the game",
		room.Benched: " is on the bench", room.Unbenched: " may play again", room.SatOut: " was idle, and sits out",
		room.MadeOwner: " owns the room now", room.MadeAdmin: " is an admin now", room.Demoted: " is no longer an admin",
		room.Muted: " is muted for everyone", room.Unmuted: " may chat again",
	}[n.Kind]
	switch {
	case n.Kind == room.Announced:
		p.tell(u, n.Text)
		u.Synth.Play(sound.Chat, 1, 0)
	case n.Kind == room.Petitioned && n.To == room.Key{}:
		what = fmt.Sprintf(" votes to skip this match (%d of %d). Type /skip to agree.", n.Votes, n.Needed)
	case n.Kind == room.Petitioned:
		what = fmt.Sprintf(" votes to kick %s (%d of %d). Type /kick %[1]s to agree.", n.Text, n.Votes, n.Needed)
	}
	if what != "" {
		name.Text = cmp.Or(name.Text, "Someone")
		p.chat.add(u, room.Key{}, name, screen.Span{Text: what, Colour: paint.Lilac})
	}
}
