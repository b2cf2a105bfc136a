package room

import "github.com/shunt/shunt/game/internal/codec"

// Command is a request for Change that the host answers with a Reply, whether it
// grants it or not. It takes effect once, even if it is repeated to a new host.
type Command struct {
	Serial Serial
	ID     uint16 // the asker's own, which the Reply repeats
	Change Change
}

func (*Command) apply(*State) Notice { return Notice{} }

func (c *Command) code(w *codec.Codec) {
	codec.Uint(w, &c.Serial)
	codec.Uint(w, &c.ID)
	CodeChange(w, &c.Change)
	switch c.Change.(type) {
	case *Command, *ArenaPart: // a peer sends an arena ahead by itself
		w.Check(false)
	}
}

// Reply follows in the log whatever a Command did.
type Reply struct {
	Member  MemberID
	Serial  Serial
	ID      uint16
	Refusal string // empty if it was granted
}

func (c *Reply) apply(s *State) Notice {
	if !s.Members[c.Member].Presence.InRoom() || s.isRepeat(c.Member, c.Serial) {
		return Notice{}
	}
	notice := s.notice(Replied, c.Member)
	notice.ID, notice.Text = c.ID, c.Refusal
	return notice
}

func (c *Reply) code(w *codec.Codec) {
	c.Member.code(w)
	codec.Uint(w, &c.Serial)
	codec.Uint(w, &c.ID)
	codeText(w, &c.Refusal, MaxChat)
}

// MaxJoinWait is the longest Hooks.JoinWait. A newcomer gives up soon after it.
const MaxJoinWait = 10_000

// Hooks is what a member's script has taken over. They count while the member is the owner or an admin.
type Hooks struct {
	// Chat hides lines that start with "!" from the other members.
	Chat bool
	// Starts stops matches from starting by themselves.
	Starts bool
	// JoinWait, unless 0, is the milliseconds for which a newcomer waits for an
	// AnswerJoin. Without one they are let in, or with Reject turned away.
	JoinWait uint16
	Reject   bool
}

func (h *Hooks) code(c *codec.Codec) {
	c.Bool(&h.Chat)
	c.Bool(&h.Starts)
	codec.Max(c, &h.JoinWait, MaxJoinWait)
	c.Bool(&h.Reject)
}

// Hooks merges the hooks that count. Those of a member whose line is down still
// guard the door, but hold up nothing else.
func (r *Roster) Hooks() (all Hooks) {
	for id := range r.Members {
		if m := &r.Members[id]; m.Hooks != (Hooks{}) && m.Presence.InRoom() && r.KeyRank(m.Player.Key) >= Admin {
			all.Chat = all.Chat || m.Hooks.Chat && m.Presence == Here
			all.Starts = all.Starts || m.Hooks.Starts && m.Presence == Here
			all.JoinWait = max(all.JoinWait, m.Hooks.JoinWait)
			all.Reject = all.Reject || m.Hooks.Reject && m.Hooks.JoinWait > 0
		}
	}
	return all
}

// SetHooks replaces a member's hooks.
type SetHooks struct {
	Member MemberID // the host fills it in
	Hooks  Hooks
}

func (c *SetHooks) apply(s *State) Notice {
	if m := &s.Members[c.Member]; m.Presence.InRoom() {
		m.Hooks = c.Hooks
	}
	return Notice{}
}

func (c *SetHooks) code(w *codec.Codec) {
	c.Member.code(w)
	c.Hooks.code(w)
}

// AskJoin tells scripts that a newcomer waits. See Hooks.JoinWait.
type AskJoin struct {
	Key  Key
	Name string
}

func (c *AskJoin) apply(*State) Notice {
	notice := roomNotice(AskedToJoin)
	notice.Player.Key, notice.Name = c.Key, c.Name
	return notice
}

func (c *AskJoin) code(w *codec.Codec) {
	w.Raw(c.Key[:])
	codeText(w, &c.Name, MaxName)
}

// AnswerJoin lets a newcomer who waits in, or turns them away. It is only ever a request.
type AnswerJoin struct {
	Key     Key
	Approve bool
}

func (*AnswerJoin) apply(*State) Notice { return Notice{} }

func (c *AnswerJoin) code(w *codec.Codec) {
	w.Raw(c.Key[:])
	w.Bool(&c.Approve)
}

// Concerns reports whether a member should be given a notice. Every machine gets
// the whole log, so this keeps no secret from a changed program.
func (r *Roster) Concerns(n Notice, id MemberID) bool {
	if !n.Hidden && n.Kind != Replied && n.Kind != AskedToJoin {
		return true
	}
	if id >= NoMember {
		return false
	}
	m := &r.Members[id]
	admin := r.KeyRank(m.Player.Key) >= Admin
	return n.Member == id || admin && (n.Hidden && m.Hooks.Chat || n.Kind == AskedToJoin && m.Hooks.JoinWait > 0)
}
