//go:build !js

package cluster

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/nats-io/nats.go"
	"pgregory.net/rapid"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const sampleOpening = `{"tunnel":7,"from":"FAR","referral":{"addr":"192.0.2.1","hello":{"code":"K7Q25V","name":"Ada"}}}`

// fakeHub is a hub that only notes whom it is asked to adopt.
type fakeHub struct {
	Hub
	adopted []hub.Referral
}

func (b *fakeHub) Adopt(_ signal.Conn, r hub.Referral) { b.adopted = append(b.adopted, r) }
func (*fakeHub) CloseRoom(signal.Code) bool            { return false }
func (*fakeHub) Surrender(hub.Lease)                   {}

// offlineNode is a node whose handlers a test calls itself.
func offlineNode(tb testing.TB, h Hub) *Node {
	return &Node{id: "NEAR", ctx: tb.Context(), hub: h, leases: map[signal.Code]hub.Lease{}, tunnels: map[uint64]*tunnel{}, peers: map[string]*peer{}}
}

func sampleStatus(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/status-v1.gob")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func frameOf(tunnel uint64, number uint32, payload string) []byte {
	return append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, tunnel), number), payload...)
}

// The relays of a cluster are upgraded one at a time.
func TestVersionOneOfTheMessagesIsStillRead(t *testing.T) {
	h := &fakeHub{}
	n := offlineNode(t, h)
	n.onStatus(&nats.Msg{Data: sampleStatus(t)})
	rooms, want := n.AddPeerRooms(nil), hub.MemberInfo{Player: signal.Player{Key: signal.Key{1}}, Name: "Ada", Visit: 7, Host: true}
	if len(rooms) != 1 || rooms[0].ID != 42 || rooms[0].Code != "K7Q25V" || !rooms[0].Public || !slices.Equal(rooms[0].Members, []hub.MemberInfo{want}) {
		t.Errorf("the rooms are %+v", rooms)
	}
	if p := n.peers["FAR"]; p == nil || p.url != "https://far.test" || n.Players() != 1 {
		t.Errorf("the peer is %+v", p)
	}
	n.onTunnelRequest(&nats.Msg{Data: []byte(sampleOpening)})
	n.workers.Wait()
	if len(h.adopted) != 1 || h.adopted[0].Hello.Code != "K7Q25V" || h.adopted[0].Addr.String() != "192.0.2.1" {
		t.Fatalf("adopted %+v", h.adopted)
	}
	n.onFrame(&nats.Msg{Data: []byte("\x00\x00\x00\x00\x00\x00\x00\x07\x00\x00\x00\x00hi")})
	if got, err := n.tunnels[7].Read(); err != nil || string(got) != "hi" || n.tunnels[7].remote != "FAR" {
		t.Errorf("the tunnel gave %q, %v", got, err)
	}
}

// checkMessage gives bytes to every subject's handler, and as the rooms of a status.
func checkMessage(t *testing.T, data []byte) {
	n := offlineNode(t, &fakeHub{})
	n.onTunnelRequest(&nats.Msg{Data: []byte(sampleOpening)})
	n.workers.Wait()
	open, own := n.tunnels[7], hub.RoomInfo{ID: 42, PublicRoom: signal.PublicRoom{Name: "own"}}
	for _, handle := range []nats.MsgHandler{n.onFrame, n.onStatus, n.onMoved, n.onCloseRoom, n.onTunnelRequest} {
		handle(&nats.Msg{Data: data})
	}
	n.onStatus(&nats.Msg{Data: encode(status{Node: "OTHER", Parts: 1, Rooms: data})})
	n.workers.Wait()
	rooms := n.AddPeerRooms([]hub.RoomInfo{own})
	if rooms[0].Name != own.Name || slices.ContainsFunc(rooms[1:], func(r hub.RoomInfo) bool { return r.ID == own.ID }) {
		t.Errorf("%q lists %+v", data, rooms)
	}
	inTurn := len(data) > headerSize && slices.Equal(data[:headerSize], frameOf(7, 0, ""))
	if inTurn != (len(open.frames) == 1) {
		t.Errorf("%q left the tunnel with %q", data, open.frames)
	}
}

func messageSamples(tb testing.TB) [][]byte {
	moved, _ := json.Marshal(lease{Node: "NEAR"})
	return [][]byte{sampleStatus(tb), encode([]hub.RoomInfo{{ID: 42}, {ID: 43}}), []byte(sampleOpening), moved, frameOf(7, 0, "x"), frameOf(7, 1, "x")}
}

func TestNoDamagedMessageUpsetsANode(t *testing.T) {
	samples := messageSamples(t)
	damaged := rapid.Custom(func(t *rapid.T) []byte {
		data := slices.Clone(rapid.SampledFrom(samples).Draw(t, "sample"))
		data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] ^= rapid.Byte().Draw(t, "by")
		return data[:len(data)-rapid.IntRange(0, 2).Draw(t, "cut")]
	})
	for seed := range 300 {
		checkMessage(t, damaged.Example(seed))
	}
}

func FuzzMessage(f *testing.F) {
	for _, sample := range messageSamples(f) {
		f.Add(sample)
	}
	f.Fuzz(checkMessage)
}
