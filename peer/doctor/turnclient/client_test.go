package turnclient

import (
	"bytes"
	"net"
	"net/netip"
	"testing"

	"github.com/pion/stun/v3"
	"pgregory.net/rapid"
)

type recorder struct {
	net.Conn
	sent bytes.Buffer
}

func (r *recorder) Write(data []byte) (int, error) { return r.sent.Write(data) }

func TestDataSurvivesAStream(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 0, 1500), 1, 5).Draw(t, "data")
		conn := &recorder{}
		for _, data := range all {
			if err := (&Client{Conn: conn}).Send(data); err != nil {
				t.Fatal(err)
			}
		}
		for _, want := range all {
			frame, err := readFrame(&conn.sent)
			if got, _, ok := parseData(frame); err != nil || !ok || !bytes.Equal(got, want) {
				t.Fatalf("read %x (%v), want %x", got, err, want)
			}
		}
	})
}

func FuzzServerMessage(f *testing.F) {
	f.Add([]byte("HTTP/1.1 400 Bad Request"))
	f.Add([]byte("\x40\x00\xff\xff"))
	f.Add(stun.MustBuild(stun.TransactionID, stun.NewType(stun.MethodData, stun.ClassIndication),
		peerAddress(netip.MustParseAddrPort("192.0.2.1:9")), stun.RawAttribute{Type: stun.AttrData, Value: []byte("hi")}).Raw)
	f.Fuzz(func(t *testing.T, wire []byte) {
		if frame, err := readFrame(bytes.NewReader(wire)); err == nil && !bytes.HasPrefix(wire, frame) {
			t.Fatalf("the frame %x is not in the stream", frame)
		}
		if data, _, ok := parseData(wire); ok && !bytes.Contains(wire, data) {
			t.Fatalf("the data %x is not in the message", data)
		}
	})
}
