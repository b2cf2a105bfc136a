package room

import (
	"cmp"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// changeKinds lists every change. Its place here is its number on the wire.
var changeKinds = []Change{
	new(Admit), new(SetPresence), new(Expel), new(Pardon),
	new(SetHost), new(SetDriver), new(SetTeam), new(SetReady),
	new(SetLine), new(SetRules), new(SetSettings), new(SetMatch),
	new(Say), new(Emote), new(Sit), new(Ban),
	new(SetOwner), new(SetAdmin), new(SetPause), new(SetBench),
	new(SetMute), new(Announce), new(SetPolicy), new(SetPassword),
	new(SetListing), new(SetActivity), new(SetUnattended), new(Petition),
	new(ArenaPart),
	new(SetPlaylist), new(PlayItem), new(Vote), new(ClearStandings), new(ArrangeTeams),
	new(Command), new(Reply), new(SetHooks), new(SayToScript),
	new(AskJoin), new(AnswerJoin), new(SetScore), new(MoveBody),
	new(MoveHost),
}

// CodeChange writes or reads a change: its number, then its fields.
func CodeChange(c *codec.Codec, change *Change) {
	var kind uint8
	if !c.Reading() {
		kind = uint8(slices.IndexFunc(changeKinds, func(k Change) bool { return reflect.TypeOf(k) == reflect.TypeOf(*change) }))
	}
	codec.Max(c, &kind, uint8(len(changeKinds)-1))
	if c.Reading() {
		*change, _ = reflect.TypeAssert[Change](reflect.New(reflect.TypeOf(changeKinds[kind]).Elem()))
	}
	(*change).code(c)
}

// Code writes or reads the state.
func (s *State) Code(c *codec.Codec) {
	s.World.Code(c)
	s.codeArenas(c)
	s.code(c)
	s.codeEvening(c)
	ended := s.LastRound != nil
	if c.Bool(&ended); c.Reading() {
		s.LastRound = nil
	}
	if ended {
		s.LastRound = cmp.Or(s.LastRound, new(Result))
		s.LastRound.code(c)
	}
	codec.Len(c, &s.recap, maxRecapEntries)
	for i := range s.recap {
		s.recap[i].code(c)
	}
	if c.Reading() {
		s.recap = trimRecap(s.recap)
	}
}

func (m *recapEntry) code(c *codec.Codec) {
	n := &m.notice
	codec.Uint(c, &m.tick)
	over := n.Kind == RoundOver
	if c.Bool(&over); c.Reading() && over {
		*n = roundOver(new(Result))
	} else if c.Reading() {
		*n = Notice{Kind: Said, Seat: game.NoSeat}
	}
	if over {
		n.Result.code(c)
		return
	}
	n.Member.code(c)
	n.Player.code(c)
	codeText(c, &n.Name, MaxName)
	codeText(c, &n.Text, MaxChat)
}

func (r *Result) code(c *codec.Codec) {
	codec.Max(c, &r.Mode, slices.Max(game.Modes()))
	codec.Max(c, &r.Ruleset, slices.Max(r.Mode.Rulesets()))
	codeText(c, &r.Arena, maxTitle)
	codec.Uint(c, &r.Round)
	codec.Len(c, &r.Scores, game.Seats)
	for i := range r.Scores {
		s := &r.Scores[i]
		codeText(c, &s.Name, MaxName)
		codec.Int(c, &s.Points)
		codec.Int(c, &s.Total)
		codec.Uint(c, &s.Wins)
		codec.Max(c, &s.Place, game.Seats)
		c.Bool(&s.Won)
		codec.Max(c, &s.Seat, game.NoSeat-1)
		codec.Max(c, &s.Member, NoMember)
		codec.Max(c, &s.Colour, Colours-1)
		codec.Max(c, &s.Team, 1)
	}
	codec.Len(c, &r.Teams, 2)
	for i := range r.Teams {
		t := &r.Teams[i]
		codec.Max(c, &t.Team, 1)
		codec.Int(c, &t.Points)
		codec.Uint(c, &t.Wins)
		codec.Max(c, &t.Place, 2)
		c.Bool(&t.Won)
	}
	c.Check(len(r.Teams) == 0 || len(r.Teams) == 2 && r.Teams[0].Team != r.Teams[1].Team)
	codec.Len(c, &r.Awards, maxAwards)
	for i := range r.Awards {
		r.Awards[i].code(c)
	}
}

func (t *savedScore) code(c *codec.Codec) {
	if codec.Uint(c, &t.round); t.round != 0 {
		codec.Int(c, &t.score)
		codec.Int(c, &t.total)
		codec.Uint(c, &t.wins)
	}
}

func (r *Roster) code(c *codec.Codec) {
	for id := range r.Members {
		m := &r.Members[id]
		if codec.Max(c, &m.Presence, Here); m.Presence != Absent {
			m.Player.code(c)
			codeText(c, &m.Name, MaxName)
			codec.Uint(c, &m.Since)
			c.Bool(&m.Ready)
			m.Line.code(c)
			codec.Uint(c, &m.Admitted)
			c.Bool(&m.Benched)
			codec.Max(c, &m.Activity, SittingOut)
			c.Bool(&m.Unattended)
			c.Bool(&m.Relieved)
			codec.Uint(c, &m.RestsUntil)
			m.Ballot.code(c)
			m.Hooks.code(c)
			codec.Uint(c, &m.serial)
			codec.Max(c, &m.vote, maxOffer)
			for local := range m.savedScores {
				m.savedScores[local].code(c)
			}
		}
	}
	for s := range r.Drivers {
		r.Drivers[s].code(c)
	}
	codec.Max(c, &r.Host, NoMember)
	r.Settings.code(c)
	codec.Uint(c, &r.MinPlayers)
	if codec.Len(c, &r.Bans, MaxBans); c.Reading() {
		r.banNames = nil
	}
	for i := range r.Bans {
		c.Raw(r.Bans[i][:])
		name := r.banNames[r.Bans[i]]
		if codeText(c, &name, MaxName); c.Reading() && name != "" {
			if r.banNames == nil {
				r.banNames = map[Key]string{}
			}
			r.banNames[r.Bans[i]] = shortName(name)
		}
	}
	r.Rights.code(c, r.Bans)
	r.Policy.code(c)
}

// codeText cleans what it reads, since it comes from another machine.
func codeText(c *codec.Codec, text *string, limit int) {
	c.String(text, uint32(limit*utf8.UTFMax))
	if c.Reading() {
		*text = CleanText(*text, limit)
	}
}

func (id *MemberID) code(c *codec.Codec) { codec.Max(c, id, NoMember-1) }

func (p *Player) code(c *codec.Codec) {
	c.Raw(p.Key[:])
	codec.Byte(c, &p.Copy)
}

func (l *Line) code(c *codec.Codec) {
	codec.Max(c, &l.Path, WebSocket)
	codec.Uint(c, &l.Ping)
}

func (d *Driver) code(c *codec.Codec) {
	if codeText(c, &d.Name, MaxName); d.Name == "" {
		return
	}
	codec.Max(c, &d.Member, NoMember)
	codec.Max(c, &d.Local, MaxCouch-1)
	codec.Max(c, &d.Bot, Hard)
	codec.Max(c, &d.Colour, Colours-1)
	codec.Max(c, &d.Wanted, Colours-1)
	c.Check((d.Member == NoMember) == (d.Bot != Human))
}

func (s *Settings) code(c *codec.Codec) {
	codec.Uint(c, &s.Size)
	codec.Uint(c, &s.Bots)
	c.Bool(&s.Fill)
	codec.Uint(c, &s.Skill)
	c.Bool(&s.Locked)
	c.Check(s.Valid())
}

func (a *Admit) code(c *codec.Codec) {
	a.Member.code(c)
	a.Player.code(c)
	codeText(c, &a.Name, MaxName)
}

func (a *SetPresence) code(c *codec.Codec) {
	a.Member.code(c)
	codec.Max(c, &a.Presence, Here)
}

func (a *Expel) code(c *codec.Codec) {
	a.Member.code(c)
	c.Bool(&a.Ban)
}

func (a *SetDriver) code(c *codec.Codec) {
	codec.Max(c, &a.Seat, game.NoSeat-1)
	a.Driver.code(c)
}

func (a *SetTeam) code(c *codec.Codec) {
	codec.Max(c, &a.Seat, game.NoSeat-1)
	codec.Max(c, &a.Team, 1)
}

func (a *SetReady) code(c *codec.Codec) {
	a.Member.code(c)
	c.Bool(&a.Ready)
}

func (a *SetLine) code(c *codec.Codec) {
	a.Member.code(c)
	a.Line.code(c)
}

func (a *Say) code(c *codec.Codec) {
	a.Member.code(c)
	codec.Uint(c, &a.Serial)
	codeText(c, &a.Text, MaxChat)
}

func (a *Emote) code(c *codec.Codec) {
	a.Member.code(c)
	codec.Uint(c, &a.Serial)
	codec.Max(c, &a.Local, MaxCouch-1)
	codec.Max(c, &a.Emote, Emotes-1)
}

func (a *Sit) code(c *codec.Codec) {
	for local := range MaxCouch {
		a.Player(local).code(c)
	}
}

func (a *SayToScript) code(c *codec.Codec) { (*Say)(a).code(c) }
func (a *Pardon) code(c *codec.Codec)      { c.Raw(a.Key[:]) }
func (a *SetHost) code(c *codec.Codec)     { a.Member.code(c) }
func (a *SetRules) code(c *codec.Codec)    { a.Rules.Code(c) }
func (a *SetSettings) code(c *codec.Codec) { a.Settings.code(c) }
func (a *SetMatch) code(c *codec.Codec)    { c.Bool(&a.Running) }
