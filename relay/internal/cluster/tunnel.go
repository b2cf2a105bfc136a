//go:build !js

package cluster

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	// A frame's header is its tunnel (8 bytes) and its number in that tunnel (4).
	// A header alone closes the tunnel.
	headerSize = 12
	// maxBacklog bounds the bytes that wait to be read. A hub reads at once, so it is rarely reached.
	maxBacklog = 1 << 20
)

// tunnel is a player's connection between two relays. NATS may lose messages
// but keeps their order, so a gap closes the tunnel, and the player resumes.
type tunnel struct {
	node    *Node
	id      uint64
	remote  string
	subject string
	ready   chan struct{}

	writing sync.Mutex
	sent    uint32

	mu       sync.Mutex
	frames   [][]byte
	backlog  int
	received uint32
	ended    bool
}

// tunnelRequest asks a relay to adopt a player.
type tunnelRequest struct {
	Tunnel   uint64       `json:"tunnel"`
	From     string       `json:"from"`
	Referral hub.Referral `json:"referral"`
}

// newTunnel is called with n.mu held.
func (n *Node) newTunnel(id uint64, remote string) *tunnel {
	t := &tunnel{node: n, id: id, remote: remote, subject: nodeSubject(remote, "frames"), ready: make(chan struct{}, 1)}
	n.tunnels[id] = t
	return t
}

// Refer implements hub.Directory.
func (n *Node) Refer(ctx context.Context, code signal.Code, r hub.Referral) (signal.Conn, error) {
	remote, err := n.remoteNode(ctx, code)
	if err != nil {
		return nil, err
	}
	if remote == "" {
		return nil, errors.New("no other relay has the room")
	}
	n.mu.Lock()
	t := n.newTunnel(rand.Uint64(), remote)
	n.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	request, _ := json.Marshal(tunnelRequest{Tunnel: t.id, From: n.id, Referral: r})
	if _, err := n.nc.RequestWithContext(ctx, nodeSubject(remote, "refer"), request); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (n *Node) onTunnelRequest(m *nats.Msg) {
	var o tunnelRequest
	if json.Unmarshal(m.Data, &o) != nil {
		return
	}
	n.mu.Lock()
	if n.ctx.Err() != nil {
		n.mu.Unlock()
		return
	}
	t := n.newTunnel(o.Tunnel, o.From)
	n.workers.Go(func() { n.hub.Adopt(t, o.Referral) })
	n.mu.Unlock()
	_ = m.Respond(nil) // if this fails, the other relay closes the tunnel
}

func (n *Node) onFrame(m *nats.Msg) {
	if len(m.Data) < headerSize {
		return
	}
	n.mu.Lock()
	t := n.tunnels[binary.BigEndian.Uint64(m.Data)]
	n.mu.Unlock()
	if t != nil {
		t.receive(binary.BigEndian.Uint32(m.Data[8:]), m.Data[headerSize:])
	}
}

// receive queues a frame. An empty one, a gap or a full backlog ends the tunnel.
func (t *tunnel) receive(number uint32, frame []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended = t.ended || len(frame) == 0 || number != t.received || t.backlog > maxBacklog; !t.ended {
		t.received++
		t.backlog += len(frame)
		t.frames = append(t.frames, frame)
	}
	notify(t.ready)
}

// end makes Read return io.EOF after the frames that have arrived.
func (t *tunnel) end() { t.receive(0, nil) }

func (t *tunnel) Read() ([]byte, error) {
	for ; ; <-t.ready {
		t.mu.Lock()
		var frame []byte
		if len(t.frames) > 0 {
			frame, t.frames[0] = t.frames[0], nil
			t.frames, t.backlog = t.frames[1:], t.backlog-len(frame)
		}
		ended := t.ended
		t.mu.Unlock()
		switch {
		case frame != nil:
			return frame, nil
		case ended:
			return nil, io.EOF
		}
	}
}

func (t *tunnel) Write(frame []byte) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	data := binary.BigEndian.AppendUint64(make([]byte, 0, headerSize+len(frame)), t.id)
	data = append(binary.BigEndian.AppendUint32(data, t.sent), frame...)
	t.sent++
	err := t.node.nc.Publish(t.subject, data)
	if err != nil {
		t.end()
	}
	return err
}

func (t *tunnel) Close() error {
	t.node.mu.Lock()
	_, open := t.node.tunnels[t.id]
	delete(t.node.tunnels, t.id)
	t.node.mu.Unlock()
	if t.end(); open {
		_ = t.Write(nil) // if this is lost, the remote end times out
	}
	return nil
}

func (n *Node) closeTunnels(which func(*tunnel) bool) {
	n.mu.Lock()
	all := slices.Collect(maps.Values(n.tunnels))
	n.mu.Unlock()
	for _, t := range all {
		if which(t) {
			t.Close()
		}
	}
}
