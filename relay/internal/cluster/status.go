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

// Statuses decide nothing: they fill the lists, and tell players where else to
// connect and when. Who has a room is settled in the directory alone.
const (
	statusSubject = subjects + "status"
	statusEvery   = time.Second
	checkEvery    = 250 * time.Millisecond
	quietAfter    = 2250 * time.Millisecond // two missed statuses
	// listedFor keeps a quiet relay's address on offer, as NATS may be what is away.
	listedFor = 10 * time.Minute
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

type peer struct {
	url     string
	heard   time.Time
	quiet   bool
	players int
	parts   map[int][]byte
}

func encode[T any](value T) []byte {
	var out bytes.Buffer
	_ = gob.NewEncoder(&out).Encode(value) // the types sent cannot fail to encode
	return out.Bytes()
}

func (n *Node) announce(url string) {
	say, check := time.NewTicker(statusEvery), time.NewTicker(checkEvery)
	defer say.Stop()
	defer check.Stop()
	for n.publishStatus(url); ; {
		select {
		case <-say.C:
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
	for i, r := range rooms {
		if s.Players += len(r.Members); !r.Public {
			rooms[i].Code, rooms[i].Name = "", ""
		}
	}
	for s.Part = range s.Parts {
		s.Rooms = encode(rooms[s.Part*roomsPerPart : min((s.Part+1)*roomsPerPart, len(rooms))])
		_ = n.nc.Publish(statusSubject, encode(s)) // another follows in a second
	}
}

func (n *Node) heard(m *nats.Msg) {
	var s status
	if gob.NewDecoder(bytes.NewReader(m.Data)).Decode(&s) != nil || s.Node == n.id {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	p := n.peers[s.Node]
	if p == nil {
		p = &peer{parts: map[int][]byte{}}
		n.peers[s.Node] = p
		nudge(n.newPeer)
	}
	p.url, p.heard, p.quiet, p.players, p.parts[s.Part] = s.URL, time.Now(), false, s.Players, s.Rooms
	if s.Part == 0 {
		maps.DeleteFunc(p.parts, func(part int, _ []byte) bool { return part >= s.Parts })
	}
}

// checkPeers sends the players who depend on a quiet relay off to resume.
// The relay named missing counts as quiet already.
func (n *Node) checkPeers(missing string) {
	var quiet []string
	n.mu.Lock()
	for id, p := range n.peers {
		switch silence := time.Since(p.heard); {
		case silence > listedFor && n.Healthy():
			delete(n.peers, id)
		case (silence > quietAfter || id == missing) && !p.quiet:
			p.quiet, p.players, quiet = true, 0, append(quiet, id)
			clear(p.parts)
		}
	}
	n.mu.Unlock()
	if quiet != nil {
		n.closeTunnels(func(t *tunnel) bool { return slices.Contains(quiet, t.far) })
	}
}

// Peers implements hub.Directory. Those that are speaking come first.
func (n *Node) Peers() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	var speaking, quiet []string
	for _, p := range n.peers {
		if p.quiet {
			quiet = append(quiet, p.url)
		} else {
			speaking = append(speaking, p.url)
		}
	}
	return append(speaking, quiet...)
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

// WithOthers adds the other relays' rooms to this one's. Their private ones have
// no code or name.
func (n *Node) WithOthers(rooms []hub.RoomInfo) []hub.RoomInfo {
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
