package link

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/webrtc/v4"
)

const (
	// maxUnacknowledged bounds a channel's send buffer in bytes. It holds a few
	// checkpoints, or several seconds of play; beyond it datagrams are dropped.
	maxUnacknowledged = 32 << 10
	// drainTime lets datagrams that are on their way arrive before a replaced channel closes.
	drainTime = time.Second
)

// A channel is one peer connection with its one data channel. A link repairs a
// path by making a new channel rather than by restarting ICE, so that the old
// one stays in use until the new one works.
type channel struct {
	link    *Link
	run, id uint32
	relayed bool
	created time.Duration
	pc      *webrtc.PeerConnection
	dc      *webrtc.DataChannel
	close   context.CancelFunc

	connected atomic.Bool // ICE has found a working pair of addresses
	open      atomic.Bool
	broken    atomic.Bool
	heard     atomic.Int64 // when the last message arrived, as a time.Duration on the link's clock

	// Candidates are held until the description has gone out, to keep the order.
	mu        sync.Mutex
	described bool
	held      []signal

	// The link's goroutine owns the rest.
	candidates int
	leg        Path
}

// newChannel makes either end of the channel that an offer asks for. It closes
// when ctx ends.
func newChannel(ctx context.Context, l *Link, offer signal) (*channel, error) {
	ctx, cancel := context.WithCancel(ctx)
	api, err := newAPI(ctx, l.config, offer)
	if err != nil {
		cancel()
		return nil, err
	}
	pc, err := api.NewPeerConnection(configuration(l.config, offer))
	if err != nil {
		cancel()
		return nil, fmt.Errorf("making a peer connection: %w", err)
	}
	// With no retransmission at all, pion answers each message with a
	// FORWARD-TSN and more than doubles the traffic.
	dc, err := pc.CreateDataChannel("shunt", &webrtc.DataChannelInit{
		Ordered: new(false), MaxRetransmits: new(uint16(1)), Negotiated: new(true), ID: new(uint16(0)),
	})
	if err != nil {
		cancel()
		return nil, fmt.Errorf("making a data channel: %w", errors.Join(err, pc.Close()))
	}
	c := &channel{link: l, run: offer.Run, id: offer.Channel, relayed: offer.Relayed, created: l.now(), pc: pc, dc: dc, close: cancel}
	setBinaryType(dc)
	pc.OnICECandidate(c.onCandidate)
	pc.OnICEConnectionStateChange(func(state webrtc.ICEConnectionState) {
		if state == webrtc.ICEConnectionStateConnected {
			c.connected.Store(true)
		}
	})
	dc.OnMessage(c.onMessage)
	dc.OnOpen(func() {
		c.open.Store(true)
		l.post(event{channel: c})
	})
	dc.OnClose(func() {
		c.broken.Store(true)
		l.post(event{channel: c})
	})
	l.done.Go(func() {
		<-ctx.Done()
		closeConnection(pc, dc)
	})
	return c, nil
}

func configuration(config Config, offer signal) webrtc.Configuration {
	var out webrtc.Configuration
	if offer.Relayed {
		out.ICETransportPolicy = webrtc.ICETransportPolicyRelay
	}
	for _, s := range serversFor(offer, config.Servers(offer.Relayed)) {
		out.ICEServers = append(out.ICEServers, webrtc.ICEServer{URLs: s.URLs, Username: s.Username, Credential: s.Password})
	}
	return out
}

// describe makes this end's offer or answer and sends it in s.
func (c *channel) describe(s signal) error {
	var description webrtc.SessionDescription
	var err error
	if s.Kind == kindOffer {
		description, err = c.pc.CreateOffer(nil)
	} else {
		description, err = c.pc.CreateAnswer(nil)
	}
	if err == nil {
		err = c.pc.SetLocalDescription(description)
	}
	if err != nil {
		return fmt.Errorf("making an %s: %w", s.Kind, err)
	}
	s.Run, s.Channel, s.Text = c.run, c.id, withoutAddresses(description.SDP)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link.signal(s)
	for _, candidate := range c.held {
		c.link.signal(candidate)
	}
	c.described, c.held = true, nil
	return nil
}

// accept takes the other end's offer or answer.
func (c *channel) accept(s signal) error {
	description := webrtc.SessionDescription{Type: webrtc.NewSDPType(string(s.Kind)), SDP: s.Text}
	if err := c.pc.SetRemoteDescription(description); err != nil {
		return fmt.Errorf("taking an %s: %w", s.Kind, err)
	}
	return nil
}

func (c *channel) onCandidate(candidate *webrtc.ICECandidate) {
	if candidate == nil {
		return
	}
	c.link.reach.add(candidate)
	if c.relayed && candidate.Typ != webrtc.ICECandidateTypeRelay {
		return
	}
	s := signal{Kind: kindCandidate, Run: c.run, Channel: c.id, Text: candidateText(*candidate)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.described {
		c.link.signal(s)
	} else {
		c.held = append(c.held, s)
	}
}

// candidateText writes one of this end's candidates for the other end.
func candidateText(c webrtc.ICECandidate) string {
	// Chromium and WebKit put an IPv6 address in brackets, which pion cannot parse.
	c.Address = strings.Trim(c.Address, "[]")
	// For a relay candidate, the related address is the one that relaying should hide.
	if c.Typ != webrtc.ICECandidateTypeHost {
		c.RelatedAddress, c.RelatedPort = "0.0.0.0", 9
	}
	return c.ToJSON().Candidate
}

func (c *channel) addCandidate(text string) {
	if c.candidates++; c.candidates > maxCandidates || c.relayed != strings.Contains(text, " typ relay") {
		return
	}
	// Browsers refuse a candidate that names no section.
	err := c.pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: text, SDPMLineIndex: new(uint16(0))})
	if err != nil {
		c.link.config.Log.Debug("ignoring a candidate", "error", err)
	}
}

func (c *channel) onMessage(message webrtc.DataChannelMessage) {
	c.heard.Store(int64(c.link.now()))
	if !message.IsString {
		c.link.deliver(message.Data)
	} else if p, ok := parseProbe(message.Data); ok {
		c.link.post(event{channel: c, probe: &p})
	}
}

func (c *channel) send(datagram []byte) bool {
	return c.dc.BufferedAmount() < maxUnacknowledged && c.dc.Send(datagram) == nil
}

// sendProbe has room beyond the datagrams' bound, so that a full buffer cannot
// hide a path that works again.
func (c *channel) sendProbe(p probe) {
	if c.dc.BufferedAmount() < 2*maxUnacknowledged {
		_ = c.dc.SendText(p.encode()) // a lost probe is repeated
	}
}

// localLeg is how this end reaches the other: directly, or through which TURN.
func (c *channel) localLeg() Path {
	if !c.relayed {
		return Direct
	}
	if c.leg == 0 {
		c.leg = selectedLeg(c.pc)
	}
	return c.leg
}

func (c *channel) silence() time.Duration { return c.link.now() - time.Duration(c.heard.Load()) }

// hangUp closes the channel and tells the host, which may never have been reached on it.
func (c *channel) hangUp() {
	c.close()
	c.link.signal(signal{Kind: kindHangUp, Run: c.run, Channel: c.id})
}

func (c *channel) closeAfterDrain() { time.AfterFunc(drainTime, c.close) }
