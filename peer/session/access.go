package session

import (
	"net/netip"

	"github.com/shunt/shunt/signal"
)

// Access controls how friends reach a built-in relay. Its methods are safe for
// concurrent use, and none of them waits for the network.
type Access interface {
	// Status returns the best link at this moment.
	Status() AccessStatus
	// Services lists the third parties that OpenInternet would contact.
	Services(hideAddress bool) []Service
	// OpenInternet starts to make one room reachable from other homes. After a
	// failure it tries again at once.
	OpenInternet(room signal.Code, hideAddress bool)
	// CloseInternet undoes OpenInternet.
	CloseInternet()
	// Addresses lists this machine's addresses, the likeliest home network first.
	Addresses() []HomeAddress
	// UseAddress chooses the one of them that the home link holds.
	UseAddress(netip.Addr)
}

// InternetPhase says how far Access.OpenInternet has come.
type InternetPhase uint8

// The phases. After InternetFailed the attempts go on, and may still succeed.
const (
	InternetOff InternetPhase = iota
	InternetOpening
	InternetOpen
	InternetReconnecting
	InternetFailed
)

// AccessStatus describes the links of a built-in relay.
type AccessStatus struct {
	// URL is the base of invites, and HomeURL the one for this machine's own network.
	URL, HomeURL string
	LANOnly      bool
	// Via is "tunnel", "router" or "address": how URL leads to this machine.
	Via      string
	Internet InternetPhase
	// Message tells the player what is being tried, or what failed and what to try.
	Message string
}

// A Service is a third party, and what it can see.
type Service struct{ Name, Sees string }

// A HomeAddress is one of this machine's addresses.
type HomeAddress struct {
	Addr      netip.Addr
	Interface string
}

// Access returns the controls of the built-in relay, or nil unless this session runs one.
func (s *Session) Access() Access {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.access
}

// homeState is the session's state with the invite for this machine's own network.
func (s *Session) homeState() State {
	state := s.State()
	if access := s.Access(); access != nil {
		state.Invite.Relay, state.Hosting = access.Status().HomeURL, true // the room is found here, whoever hosts it
	}
	return state
}
