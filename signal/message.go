package signal

import (
	"encoding/json"
	"time"
)

// Version is the signaling protocol's version. Relay and player must agree.
const Version = 1

// Sizes that every relay enforces.
const (
	MaxMembers  = 32
	MaxDatagram = 1100 + 16 // bytes: the game's limit plus a link's framing
	MaxSignal   = 16 << 10  // bytes: an SDP with every candidate is under 4 kB
	MaxFrame    = 32 << 10  // bytes in one WebSocket message
	MaxPassword = 256       // bytes
)

// Epoch counts a room's hosts. It starts at 1 and rises, not always by one,
// whenever another player takes over. No epoch has two hosts.
type Epoch uint32

// Slot is the short number by which frames address a member of a room.
type Slot uint16

// Member is a player connected to a room.
type Member struct {
	Player Player `json:"player"`
	// Name is cleaned, and checked against the relay's reserved names.
	Name string `json:"name"`
	// Run differs each time the player joins anew, and stays the same when they
	// only reconnect: a link made for another Run is dead.
	Run  uint32 `json:"run"`
	Slot Slot   `json:"slot"`
	// Reserved says that Name is reserved for this key. See Room.Vouches.
	Reserved bool   `json:"reserved,omitempty"`
	Device   Device `json:"device,omitempty"`
}

// Listing is what a host says about its room.
type Listing struct {
	Public   bool   `json:"public,omitempty"`
	Name     string `json:"name,omitempty"`
	Mode     string `json:"mode,omitempty"`
	Rules    string `json:"rules,omitempty"`    // the rule set's name in menus, such as "Football"
	Players  int    `json:"players,omitempty"`  // people in seats; 0 counts the members
	Capacity int    `json:"capacity,omitempty"` // seats; 0 if unknown
	Closed   bool   `json:"closed,omitempty"`   // the host admits nobody
	Full     bool   `json:"full,omitempty"`     // no seat is free, counting those of bots
	Empty    bool   `json:"empty,omitempty"`    // no person has a seat, so Players really is 0
}

// ICEServer is a STUN or TURN server, as WebRTC describes one.
type ICEServer struct {
	URLs       []string `json:"urls"`
	Username   string   `json:"username,omitempty"`
	Credential string   `json:"credential,omitempty"`
}

// NAT is how easily others reach a player. A greater value is better.
type NAT int8

// The kinds of NAT that matter in choosing a host.
const (
	NATBlocked NAT = iota - 2 // no UDP, or hiding its address
	NATStrict                 // relayed to most
	NATUnknown
	NATCone // direct to most
	NATOpen // a public address
)

// Standing is a member's answer to a Poll.
type Standing struct {
	HearsHost bool   `json:"hears,omitempty"`    // the host was heard, on any path, within SilenceLimit
	HasWorld  bool   `json:"world,omitempty"`    // this member holds a checkpoint and could host
	Tick      uint32 `json:"tick,omitempty"`     // its last confirmed tick
	Browser   bool   `json:"browser,omitempty"`  // as Member.Device, for an older relay
	NAT       NAT    `json:"nat,omitempty"`      // how many guests could reach it directly
	Declines  bool   `json:"declines,omitempty"` // hosts only if nobody else can
	// LossPercent is how many of the host's latest packets did not arrive.
	LossPercent uint8 `json:"loss,omitempty"`
	// Path is the one on which the host was last heard, as in a Report.
	Path string `json:"path,omitempty"`
}

// SilenceLimit is how long a guest hears nothing before it reports the host.
const SilenceLimit = 500 * time.Millisecond

// Challenge opens every connection.
type Challenge struct {
	Version int      `json:"version"`
	Nonce   []byte   `json:"nonce"`
	Peers   []string `json:"peers,omitempty"` // the other relays of a cluster
	Lost    []string `json:"lost,omitempty"`  // those of them that the cluster no longer hears
}

// Hello answers the challenge and says what the player wants: to resume with a
// Ticket, join a Code, Open a room, or manage their Account.
type Hello struct {
	Version int    `json:"version"`
	Game    int    `json:"game"`
	Dialled string `json:"dialled"` // the relay's host[:port], as the player knows it
	Player  Player `json:"player"`
	Proof   []byte `json:"proof"`
	Name    string `json:"name,omitempty"`
	Run     uint32 `json:"run,omitempty"`
	Device  Device `json:"device,omitempty"`

	Ticket   []byte          `json:"ticket,omitempty"`
	Code     Code            `json:"code,omitempty"`
	Open     *Listing        `json:"open,omitempty"`
	Account  *AccountRequest `json:"account,omitempty"`
	Password string          `json:"password,omitempty"`
	HostKey  string          `json:"host_key,omitempty"`
	Trial    bool            `json:"trial,omitempty"`   // with Open: see Config.Trial
	Lasting  bool            `json:"lasting,omitempty"` // with Open, and perhaps Code: see OpenLasting

	// With Code: see Config.Snapshot and Config.OldTicket.
	CanHost   bool   `json:"can_host,omitempty"`
	OldTicket []byte `json:"old_ticket,omitempty"`
}

// Welcome admits a player to a room.
type Welcome struct {
	Code       Code        `json:"code"`
	PublicURL  string      `json:"public_url,omitempty"`
	Peers      []string    `json:"peers,omitempty"`
	Embedded   bool        `json:"embedded,omitempty"`
	Hosting    HostChanged `json:"hosting"`
	Members    []Member    `json:"members"`
	Listing    Listing     `json:"listing"`
	Locked     bool        `json:"locked,omitempty"`
	ICE        []ICEServer `json:"ice,omitempty"`
	Proxied    bool        `json:"proxied,omitempty"`    // see Room.Proxied
	Snapshot   []byte      `json:"snapshot,omitempty"`   // see Room.Snapshot
	Vouches    bool        `json:"vouches,omitempty"`    // see Room.Vouches
	Keeper     Key         `json:"keeper,omitzero"`      // see Room.Keeper
	Moves      bool        `json:"moves,omitempty"`      // see Room.Moves
	RelayOwner Key         `json:"relay_owner,omitzero"` // see Room.RelayOwner
}

// Answer is a Standing with the poll that asked for it.
type Answer struct {
	Poll uint32 `json:"poll"`
	Standing
}

// Dismissal is a host's order to send a guest away.
type Dismissal struct {
	Player Player `json:"player"`
	Reason Reason `json:"reason"`
}

// Goodbye leaves a room for good.
type Goodbye struct {
	End bool `json:"end,omitempty"` // from the host: close the room rather than hand it on
}

// Message is a control frame, in JSON. Fields that a reader does not know are
// ignored, so that additions need no new Version. Client and the hub speak it;
// their users need not.
type Message struct {
	// From the relay.
	Challenge    *Challenge   `json:"challenge,omitempty"`
	Welcome      *Welcome     `json:"welcome,omitempty"`
	Ticket       []byte       `json:"ticket,omitempty"`
	Error        *Error       `json:"error,omitempty"` // ends the connection
	Refused      *Error       `json:"refused,omitempty"`
	Joined       *Member      `json:"joined,omitempty"`
	Left         *Left        `json:"left,omitempty"`
	Poll         *Poll        `json:"poll,omitempty"`
	Hosting      *HostChanged `json:"hosting,omitempty"`
	ICE          *FreshICE    `json:"ice,omitempty"`
	Reported     uint64       `json:"reported,omitempty"` // acknowledges reports up to this one
	Account      *Account     `json:"account,omitempty"`
	Peers        []string     `json:"peers,omitempty"`         // a relay has joined the cluster
	Locked       *bool        `json:"locked,omitempty"`        // whether the room now has a password
	WantSnapshot bool         `json:"want_snapshot,omitempty"` // the host is about to be replaced from another device

	// From a player.
	Hello    *Hello     `json:"hello,omitempty"`
	Goodbye  *Goodbye   `json:"goodbye,omitempty"`
	Silent   Epoch      `json:"silent,omitempty"`
	Answer   *Answer    `json:"answer,omitempty"`
	WantICE  bool       `json:"want_ice,omitempty"`
	Rename   *string    `json:"rename,omitempty"`
	Dismiss  *Dismissal `json:"dismiss,omitempty"`
	Password *string    `json:"password,omitempty"`
	Report   *Report    `json:"report,omitempty"`
	Sequence uint64     `json:"sequence,omitempty"`  // numbers Report
	Admitted []Player   `json:"admitted,omitempty"`  // see Client.SetAdmitted
	Snapshot []byte     `json:"snapshot,omitempty"`  // answers WantSnapshot
	TakeOver Epoch      `json:"take_over,omitempty"` // see Client.TakeOver
	Pass     *Pass      `json:"pass,omitempty"`

	// Either way.
	Listing *Listing `json:"listing,omitempty"`
	Survey  *Survey  `json:"survey,omitempty"`
}

// Encode returns the frame for m.
func (m Message) Encode() []byte {
	data, _ := json.Marshal(m) // no field of Message can fail to encode
	return data
}

// DecodeMessage reads a control frame.
func DecodeMessage(frame []byte) (Message, error) {
	var m Message
	err := json.Unmarshal(frame, &m)
	return m, err
}

// Conn carries whole frames, reliably and in order: a WebSocket, or a pipe in
// memory. One goroutine may read while another writes; Close unblocks both.
// Read's result belongs to the caller, and Write leaves its argument unchanged.
type Conn interface {
	Read() ([]byte, error)
	Write(frame []byte) error
	Close() error
}
