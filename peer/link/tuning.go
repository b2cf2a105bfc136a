//go:build !js

package link

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/transport/v5"
	"github.com/pion/transport/v5/stdnet"
	"github.com/pion/webrtc/v4"
)

const (
	// relayWait gives TURN over UDP time to beat TCP even if it starts later.
	relayWait = 300 * time.Millisecond
	// iceGiveUp outlasts any outage that a link should ride out on one channel.
	iceGiveUp = time.Minute
	// Checks go out every 200 ms and on each new candidate. An attempt at a better
	// path sends fewer, since it mostly fails and is repeated.
	firstChecks, laterChecks = 12, 7
	// dtlsRetry replaces a default of 1 s, which one lost packet would add to a join.
	dtlsRetry = 300 * time.Millisecond
	// With SCTP's defaults, data after an outage waits seconds behind a collapsed
	// window. The game caps its own rate, so the window can stay open.
	sctpWindow = 128 << 10
	sctpRetry  = 700 * time.Millisecond
	// sctpBuffer bounds what the other end can make this one hold.
	sctpBuffer = 256 << 10
	// closeGrace is the time left to release a TURN allocation over TCP.
	closeGrace = 200 * time.Millisecond
)

// newAPI tunes pion for one channel, whose sockets end with ctx.
func newAPI(ctx context.Context, config Config, offer signal) (*webrtc.API, error) {
	network, err := stdnet.NewNet()
	if err != nil {
		return nil, fmt.Errorf("listing network interfaces: %w", err)
	}
	var e webrtc.SettingEngine
	e.LoggerFactory = &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}
	e.SetNet(boundNet{Net: network, ctx: ctx})
	e.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})

	e.SetSrflxAcceptanceMinWait(0)
	e.SetPrflxAcceptanceMinWait(0)
	e.SetRelayAcceptanceMinWait(relayWait)
	// No keepalives: the game's own traffic holds NAT mappings open and shows
	// that the other end consents, and they would be a fifth of an idle lobby's cost.
	e.SetICETimeouts(iceGiveUp, iceGiveUp, 0)
	e.SetICEMaxBindingRequests(firstChecks)
	if offer.InUse != WebSocket {
		e.SetICEMaxBindingRequests(laterChecks)
	}

	// ICE has already proved the other end's address, and SNAP moves SCTP's
	// handshake into the descriptions: three round trips saved.
	e.SetDTLSInsecureSkipHelloVerify(true)
	e.EnableSctpSnap(true)
	e.SetDTLSRetransmissionInterval(dtlsRetry)
	// ChaCha20 sends no nonce, which saves 8 of a packet's 120 or so bytes.
	e.SetDTLSCipherSuites(
		dtls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
		dtls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
		dtls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	)
	e.SetSCTPMinCwnd(sctpWindow)
	e.SetSCTPRTOMax(sctpRetry)
	e.SetSCTPMaxReceiveBufferSize(sctpBuffer)
	e.SetSCTPMaxMessageSize(2 * maxDatagram)

	if config.Loopback {
		e.SetIncludeLoopbackCandidate(true)
		e.SetIPFilter(net.IP.IsLoopback)
		e.SetRemoteIPFilter(net.IP.IsLoopback)
	} else {
		e.SetRemoteIPFilter(net.IP.IsGlobalUnicast)
	}
	// Otherwise mDNS stays on, to resolve the .local candidates of browsers.
	if config.Loopback || offer.Relayed {
		e.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	}
	return webrtc.NewAPI(
		webrtc.WithSettingEngine(e),
		webrtc.WithMediaEngine(&webrtc.MediaEngine{}),
		webrtc.WithInterceptorRegistry(&interceptor.Registry{}),
	), nil
}

// boundNet ties TURN's TCP connections to a context. pion dials with no
// deadline, so a firewall that drops packets would hold up closing for minutes.
type boundNet struct {
	transport.Net
	ctx context.Context
}

func (n boundNet) DialTCP(network string, _, remote *net.TCPAddr) (transport.TCPConn, error) {
	var dialer net.Dialer
	conn, err := dialer.DialContext(n.ctx, network, remote.String())
	if err != nil {
		return nil, err
	}
	context.AfterFunc(n.ctx, func() { _ = conn.SetDeadline(time.Now().Add(closeGrace)) })
	return conn.(*net.TCPConn), nil
}
