package signal

// Report is something that a host tells the relay's statistics. Exactly one of
// its pointers is set. The relay itself counts rooms, joins, leaves and
// migrations, which it sees first hand.
//
// A knockout or round is known by its room, tick and victim, so a successor may
// safely repeat what the old host might not have sent.
type Report struct {
	Tick     uint32    `json:"tick"`
	Knockout *Knockout `json:"knockout,omitempty"`
	Round    *Round    `json:"round,omitempty"`
	Path     *Path     `json:"path,omitempty"`
	Traffic  *Traffic  `json:"traffic,omitempty"`
}

// Actor is whoever sits in a seat.
type Actor struct {
	Seat   uint8  `json:"seat"`
	Player Player `json:"player,omitzero"` // zero for a bot
	Name   string `json:"name,omitempty"`  // a bot's or a couch guest's; the relay knows its members' names
	// Couch marks a further player at Player's computer, who has no account.
	Couch bool `json:"couch,omitempty"`
	// Local is which of them, from 1 to 7. Older hosts leave it out.
	Local uint8 `json:"local,omitempty"`
}

// Knockout is a car pushed off or a ship sunk.
type Knockout struct {
	Victim Actor  `json:"victim"`
	By     *Actor `json:"by,omitempty"` // nil for a fall unaided
	Sunk   bool   `json:"sunk,omitempty"`
}

// Round is a finished round.
type Round struct {
	Mode   string  `json:"mode"`
	Rules  string  `json:"rules,omitempty"` // as in Listing
	Scores []Score `json:"scores"`
	Teams  []Team  `json:"teams,omitempty"`
}

// Team is one side's result in a round that is played in teams.
type Team struct {
	Name   string `json:"name"`
	Points int32  `json:"points"`
}

// Score is one seat's result in a round.
type Score struct {
	Actor
	Points int32  `json:"points"`
	Won    bool   `json:"won,omitempty"`
	Team   string `json:"team,omitempty"` // the Name of one of the round's Teams
}

// Path is how a guest now reaches the host. The last one reported counts. The
// first also tells the relay that the host has admitted the guest.
type Path struct {
	Player Player `json:"player"`
	Path   string `json:"path"` // direct, turn-udp, turn-tcp, turn-tls or websocket
}

// Traffic is the game bytes that the host has moved since its last such report.
type Traffic struct {
	In  uint32 `json:"in"`
	Out uint32 `json:"out"`
}

// maxReports is how many reports wait for the relay: minutes of a busy room.
const maxReports = 512

// Report sends r, and again after each reconnection until the relay has it.
// Of more than 512 the oldest is dropped. Only the host's reports count.
func (c *Client) Report(r Report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.Path != nil && (len(c.paths) < 4*MaxMembers || c.paths[r.Path.Player] != "") {
		c.paths[r.Path.Player] = r.Path.Path
	}
	if len(c.reports) == maxReports {
		c.reports = c.reports[1:]
		c.stats.DroppedReports++
	}
	c.reported++
	f := Message{Report: &r, Sequence: c.reported}.Encode()
	c.reports = append(c.reports, f)
	c.sendLocked(f)
}

func (c *Client) acknowledge(sequence uint64) {
	if waiting := c.reported - sequence; sequence <= c.reported && waiting < uint64(len(c.reports)) {
		c.reports = c.reports[len(c.reports)-int(waiting):]
	}
}

// repeatReports gives a relay, which may have restarted, what it may lack.
func (c *Client) repeatReports() {
	for player, path := range c.paths {
		c.sendLocked(Message{Report: &Report{Path: &Path{Player: player, Path: path}}}.Encode())
	}
	for _, f := range c.reports {
		c.sendLocked(f)
	}
}
