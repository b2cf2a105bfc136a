//go:build !js

package link

import (
	"context"
	"errors"
	"fmt"

	"github.com/pion/webrtc/v4"
)

// A connection is pion's peer connection, with its data channel.
type connection struct {
	pc *webrtc.PeerConnection
	dc *webrtc.DataChannel
}

func newConnection(ctx context.Context, config Config, offer signal, c *channel) (*connection, error) {
	api, err := newAPI(ctx, config, offer)
	if err != nil {
		return nil, err
	}
	pc, err := api.NewPeerConnection(configuration(config, offer))
	if err != nil {
		return nil, fmt.Errorf("making a peer connection: %w", err)
	}
	dc, err := pc.CreateDataChannel(channelLabel, &webrtc.DataChannelInit{
		Ordered: new(false), MaxRetransmits: new(uint16(retransmits)), Negotiated: new(true), ID: new(uint16(0)),
	})
	if err != nil {
		return nil, fmt.Errorf("making a data channel: %w", errors.Join(err, pc.Close()))
	}
	pc.OnICECandidate(func(found *webrtc.ICECandidate) {
		if found != nil {
			c.onCandidate(found.ToJSON().Candidate)
		}
	})
	pc.OnICEConnectionStateChange(func(state webrtc.ICEConnectionState) {
		if state == webrtc.ICEConnectionStateConnected {
			c.onConnected()
		}
	})
	dc.OnMessage(func(message webrtc.DataChannelMessage) { c.onMessage(message.Data, message.IsString) })
	dc.OnOpen(c.onOpen)
	dc.OnClose(c.onClose)
	return &connection{pc, dc}, nil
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

func (n *connection) describe(kind signalKind) (sdp string, err error) {
	var description webrtc.SessionDescription
	if kind == kindOffer {
		description, err = n.pc.CreateOffer(nil)
	} else {
		description, err = n.pc.CreateAnswer(nil)
	}
	if err != nil {
		return "", err
	}
	return description.SDP, n.pc.SetLocalDescription(description)
}

func (n *connection) accept(kind signalKind, sdp string) error {
	return n.pc.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.NewSDPType(string(kind)), SDP: sdp})
}

func (n *connection) addCandidate(text string) error {
	return n.pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: text, SDPMLineIndex: new(uint16(0))})
}

func (n *connection) buffered() int { return int(n.dc.BufferedAmount()) }

func (n *connection) send(datagram []byte) error { return n.dc.Send(datagram) }

func (n *connection) sendText(text string) error { return n.dc.SendText(text) }

func (n *connection) close() {
	_ = n.pc.GracefulClose() // its errors are those of a path that is already dead
}

// selectedLeg is how this end of a relayed pair reaches TURN, or 0 if no pair is chosen.
func (n *connection) selectedLeg() Path {
	pair, err := n.pc.SCTP().Transport().ICETransport().GetSelectedCandidatePair()
	if err != nil || pair == nil {
		return 0
	}
	for _, entry := range n.pc.GetStats() {
		s, ok := entry.(webrtc.ICECandidateStats)
		if ok && s.Type == webrtc.StatsTypeLocalCandidate && s.IP == pair.Local.Address && s.Port == int32(pair.Local.Port) {
			return relayedBy(s.RelayProtocol)
		}
	}
	return TURNUDP
}
