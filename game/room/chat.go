package room

// Serial numbers a machine's chat and emotes; its peer fills it in. One that has
// its member's last number does nothing: it is a request that was granted by one
// host and repeated to the next. 0 is no number.
type Serial uint16

// isRepeat notes a member's serial, and reports whether it was their last.
func (s *State) isRepeat(id MemberID, serial Serial) bool {
	m := &s.Members[id]
	last := m.serial
	m.serial = serial
	return serial != 0 && serial == last
}

// Say is a line of chat.
type Say struct {
	Member MemberID
	Serial Serial
	Text   string
}

func (c *Say) apply(s *State) Notice {
	if s.isRepeat(c.Member, c.Serial) {
		return Notice{}
	}
	notice := s.notice(Said, c.Member)
	notice.Text = c.Text
	s.addToRecap(s.World.Tick+1, notice)
	return notice
}

// SayToScript is what the host logs for a Say that a script has taken over. See Hooks.Chat.
type SayToScript Say

func (c *SayToScript) apply(s *State) Notice {
	if s.isRepeat(c.Member, c.Serial) {
		return Notice{}
	}
	notice := s.notice(Said, c.Member)
	notice.Text, notice.Hidden = c.Text, true
	return notice
}

// Emote is a quick reaction from one of a member's players.
type Emote struct {
	Member MemberID
	Serial Serial
	Local  uint8
	Emote  uint8
}

func (c *Emote) apply(s *State) Notice {
	if s.isRepeat(c.Member, c.Serial) {
		return Notice{}
	}
	notice := s.notice(Emoted, c.Member)
	notice.Emote, notice.Seat = c.Emote, s.CouchSeats(c.Member)[c.Local]
	return notice
}
