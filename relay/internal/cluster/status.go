//go:build !js

package cluster

import (
	"bytes"
	"encoding/gob"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/shunt/shunt/signal/hub"
)

// Statuses feed the room lists, and tell which relays are running. They do not
// decide which relay has a room: only the leases do.
const (
	statusSubject = subjectPrefix + "status"
	statusEvery   = time.Second
	// roomsPerPart keeps a part under NATS's 1 MB, even with full rooms and long names.
	roomsPerPart = 100
)

// status is one part of what a relay says about itself each second.
type status struct {
	Node, URL   string
	Part, Parts int
	Players     int    // in all parts
	Rooms       []byte // a gob of []hub.RoomInfo, decoded only when someone looks
}

func encode[T any](value T) []byte {
	var out bytes.Buffer
	_ = gob.NewEncoder(&out).Encode(value) // the types sent cannot fail to encode
	return out.Bytes()
}

func (n *Node) publishStatuses(url string) {
	publish, check := time.NewTicker(statusEvery), time.NewTicker(peerCheckEvery)
	defer publish.Stop()
	defer check.Stop()
	for n.publishStatus(url); ; {
		select {
		case <-publish.C:
			n.publishStatus(url)
		case <-n.newPeer:
			n.publishStatus(url)
			n.hub.AnnouncePeers()
		case <-check.C:
			n.checkPeers("")
		case <-n.ctx.Done():
			return
		}
	}
}

func (n *Node) publishStatus(url string) {
	rooms := n.hub.Rooms()
	// A steady order keeps each room in the same part.
	slices.SortFunc(rooms, func(a, b hub.RoomInfo) int { return a.Opened.Compare(b.Opened) })
	s := status{Node: n.id, URL: url, Parts: len(rooms)/roomsPerPart + 1}
	for _, r := range rooms {
		if !r.Trial {
			s.Players += len(r.Members)
		}
	}
	for s.Part = range s.Parts {
		s.Rooms = encode(rooms[s.Part*roomsPerPart : min((s.Part+1)*roomsPerPart, len(rooms))])
		_ = n.nc.Publish(statusSubject, encode(s)) // another follows in a second
	}
}

func (n *Node) onStatus(m *nats.Msg) {
	var s status
	if gob.NewDecoder(bytes.NewReader(m.Data)).Decode(&s) != nil {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if s.Node == n.id {
		n.echo.record()
		return
	}
	p := n.peers[s.Node]
	if p == nil {
		p = &peer{parts: map[int][]byte{}}
		n.peers[s.Node] = p
		notify(n.newPeer)
	}
	p.url, p.lastSeen, p.quiet, p.players, p.parts[s.Part] = s.URL, time.Now(), false, s.Players, s.Rooms
	if s.Part == 0 {
		maps.DeleteFunc(p.parts, func(part int, _ []byte) bool { return part >= s.Parts })
	}
}

// Players returns how many are in the other relays' rooms.
func (n *Node) Players() (players int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.peers {
		players += p.players
	}
	return players
}

// AddPeerRooms adds the other relays' rooms to this one's.
func (n *Node) AddPeerRooms(rooms []hub.RoomInfo) []hub.RoomInfo {
	var parts [][]byte
	n.mu.Lock()
	for _, p := range n.peers {
		parts = slices.AppendSeq(parts, maps.Values(p.parts))
	}
	n.mu.Unlock()
	// A room that has just moved is still in its old relay's last status.
	listed := map[hub.RoomID]bool{}
	for _, r := range rooms {
		listed[r.ID] = true
	}
	for _, part := range parts {
		var theirs []hub.RoomInfo
		_ = gob.NewDecoder(bytes.NewReader(part)).Decode(&theirs) // a part that cannot be read lists nothing
		for _, r := range theirs {
			if !listed[r.ID] {
				rooms, listed[r.ID] = append(rooms, r), true
			}
		}
	}
	return rooms
}
