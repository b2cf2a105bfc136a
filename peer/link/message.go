package link

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Limits on what the other end may send, each several times what a browser does.
const (
	maxSignal     = 8 << 10 // bytes
	maxProbe      = 128     // bytes
	maxCandidate  = 512     // bytes
	maxCandidates = 48      // for one channel
)

type signalKind string

const (
	kindOffer     signalKind = "offer"     // guest: open channel Channel
	kindAnswer    signalKind = "answer"    // host: agreed
	kindRelayOnly signalKind = "hidden"    // host: offer only relayed channels
	kindHangUp    signalKind = "hang-up"   // guest: Channel is given up
	kindCandidate signalKind = "candidate" // either: an address to try
	kindBridge    signalKind = "bridge"    // guest: send over the bridge
	kindNoData    signalKind = "deaf"      // host: nothing arrives on Channel
)

// A signal travels between the ends by way of the relay.
type signal struct {
	Kind signalKind `json:"kind"`
	// Run tells one guest's end from the next, after a restart of the program.
	Run     uint32 `json:"run"`
	Channel uint32 `json:"channel,omitempty"`
	// Text is a session description or a candidate.
	Text string `json:"text,omitempty"`
	// InUse, in an offer, is the current path, which the new channel has to improve on.
	InUse Path `json:"beat,omitempty"`
	// Relayed, in an offer, asks for TURN at both ends rather than at neither.
	Relayed bool `json:"relayed,omitempty"`
	// Choice numbers the guest's choices, which can overtake each other.
	Choice uint32 `json:"choice,omitempty"`
}

// A probe travels on a channel, as a text message so that datagrams need no
// header. The host answers each one.
type probe struct {
	// Choice, when not 0, asks the host to send on this channel. It is echoed.
	Choice uint32 `json:"choice,omitempty"`
	// Path is the whole path from the guest, and the host's own leg from the host.
	Path Path `json:"path,omitempty"`
}

func (s signal) encode() []byte {
	data, _ := json.Marshal(s) // strings and numbers always encode
	return data
}

func (p probe) encode() string {
	data, _ := json.Marshal(p) // numbers always encode
	return string(data)
}

func parseSignal(data []byte) (signal, error) {
	var s signal
	if err := json.Unmarshal(data, &s); err != nil {
		return signal{}, fmt.Errorf("malformed signal: %w", err)
	}
	switch s.Kind {
	case kindOffer, kindAnswer:
		if s.Kind == kindOffer && !s.InUse.valid() {
			return signal{}, errors.New("an offer names no path to improve on")
		}
		if strings.Count(s.Text, "\nm=") != 1 || !strings.Contains(s.Text, "\nm=application ") {
			return signal{}, errors.New("a description must hold one data section and no media")
		}
		// Candidates come one by one, where they are counted.
		s.Text = withoutAddresses(s.Text)
	case kindCandidate:
		if len(s.Text) > maxCandidate {
			return signal{}, errors.New("oversized candidate")
		}
	case kindRelayOnly, kindHangUp, kindBridge, kindNoData:
	default:
		return signal{}, fmt.Errorf("unknown signal %.20q", s.Kind)
	}
	return s, nil
}

func parseProbe(data []byte) (probe, bool) {
	var p probe
	if len(data) > maxProbe || json.Unmarshal(data, &p) != nil || p.Path >= WebSocket {
		return probe{}, false
	}
	return p, true
}

// withoutAddresses removes from a session description every line that can name
// a machine. ICE uses none of them.
func withoutAddresses(sdp string) string {
	var out strings.Builder
	for line := range strings.Lines(sdp) {
		switch fields := strings.Fields(line); {
		case strings.HasPrefix(line, "a=candidate:"), strings.HasPrefix(line, "a=rtcp:"):
		case strings.HasPrefix(line, "c="):
			out.WriteString("c=IN IP4 0.0.0.0\r\n")
		case strings.HasPrefix(line, "o=") && len(fields) == 6:
			out.WriteString(strings.Join(fields[:3], " ") + " IN IP4 0.0.0.0\r\n")
		default:
			out.WriteString(line)
		}
	}
	return out.String()
}
