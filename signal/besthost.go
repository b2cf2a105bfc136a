package signal

// Device is what a member plays on, as they report it. A program is the zero Device.
type Device string

// The devices that make worse hosts than a program.
const (
	Tab   Device = "tab"
	Phone Device = "phone"
)

// MaxCandidates is the most candidates of one Survey.
const MaxCandidates = 3

// Survey has members measure their round trips to some candidates for host. For the
// next seconds Client.Send and Client.Signal work between each candidate and all whom it names.
type Survey struct {
	ID         uint8    `json:"id"`
	Candidates []Player `json:"candidates"`
	Players    []Player `json:"players,omitempty"` // the others who take part
}

func (Survey) event() {}

// Pass is a host's request that another member be the host after an epoch.
type Pass struct {
	Epoch Epoch  `json:"epoch"`
	To    Player `json:"to"`
}

// StartSurvey lets the host send a Survey to those whom it names, if Room.Moves.
func (c *Client) StartSurvey(s Survey) { c.send(Message{Survey: &s}) }

// PassHosting lets the host name its successor, if Room.Moves. All members get
// HostChanged, unless the request is lost or that player cannot host.
func (c *Client) PassHosting(to Player) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendLocked(Message{Pass: &Pass{Epoch: c.room.Epoch, To: to}}.Encode())
}
