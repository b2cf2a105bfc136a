package signal

// Event is something that happened in the room. Client.Next returns events in
// the order in which the relay sent them. Ignore a type that you do not know.
type Event interface{ event() }

// Datagram is game traffic forwarded by the relay. Some may be dropped.
type Datagram struct {
	From Player
	Data []byte
}

// Signal is a link's own message, such as an SDP or a candidate. Signals arrive
// in order, but one sent while either end is offline is lost.
type Signal struct {
	From Player
	Data []byte
}

// Joined says that a member has connected, reconnected or changed name.
type Joined struct{ Member }

// Left says that a member is no longer connected to the relay.
type Left struct {
	Player Player `json:"player"`
	// Away means that it did not say goodbye. It may come back, and it may
	// still be playing on a direct path.
	Away bool `json:"away,omitempty"`
}

// Poll asks for a Standing, which the game's own loop must give at once through
// Client.Answer. A host that does not answer may be deposed.
type Poll struct {
	ID uint32 `json:"id"`
	// Final means that the host has left, so that HostChanged or Closed follows.
	Final bool `json:"final,omitempty"`
	// SlowestMS is the longest round trip from a guest to the relay, or 0 if unknown.
	SlowestMS int `json:"slowest_ms,omitempty"`
}

// HostChanged names the host of an epoch. An old host that receives it is a guest.
type HostChanged struct {
	Epoch Epoch  `json:"epoch"`
	Host  Player `json:"host"`
	// Freshest held the latest confirmed tick, Tick, when the host was chosen.
	// Unless it is the host, it hands over its checkpoint.
	Freshest Player `json:"freshest"`
	Tick     uint32 `json:"tick"`
	// HostTick is the host's own tick then, or 0 if unknown. A guest who is no further has nothing to hand over.
	HostTick uint32 `json:"host_tick,omitempty"`
}

// RoomChanged says that Room.Listing or Room.Locked has changed.
type RoomChanged struct{}

// FreshICE answers Client.RefreshICE.
type FreshICE struct {
	Servers []ICEServer `json:"servers"`
}

// Offline says that the relay is lost. The client keeps trying to resume.
type Offline struct{}

// Online says that the client has resumed, with fresh ICE servers. What changed
// meanwhile comes just before it, as Joined, Left and HostChanged.
type Online struct{}

// Refused says that a request, such as Rename, was turned down.
type Refused struct{ Err *Error }

// Closed is the last event: the relay has ended this player's membership.
type Closed struct{ Err *Error }

func (Datagram) event()    {}
func (Signal) event()      {}
func (Joined) event()      {}
func (Left) event()        {}
func (Poll) event()        {}
func (HostChanged) event() {}
func (RoomChanged) event() {}
func (FreshICE) event()    {}
func (Offline) event()     {}
func (Online) event()      {}
func (Refused) event()     {}
func (Closed) event()      {}
