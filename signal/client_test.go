package signal

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// script is a relay that says its frames and hangs up.
type script struct{ frames []string }

func (s *script) Read() ([]byte, error) {
	if len(s.frames) == 0 {
		return nil, io.EOF
	}
	f := s.frames[0]
	s.frames = s.frames[1:]
	return []byte(f), nil
}
func (*script) Write([]byte) error { return nil }
func (*script) Close() error       { return nil }

func joinScript(frames ...string) (*Client, error) {
	return Join(context.Background(), Config{Relay: "relay.test", Identity: sampleIdentity(), Dial: func(context.Context, string) (Conn, error) {
		return &script{frames}, nil
	}}, "222222")
}

const (
	challenge = `{"challenge":{"version":1,"nonce":"AAAA"}}`
	welcome   = `{"welcome":{"code":"222222","members":[{"slot":1}]}}`
)

func TestARelaysOddAnswersGetClearErrors(t *testing.T) {
	for want, scripts := range map[Reason][][]string{
		VersionMismatch:  {{`{"challenge":{"version":2}}`}, {`{"challenge":{"version":0}}`}},
		RelayUnreachable: {{}, {"<html>"}, {"{}"}, {challenge, "{}"}, {challenge, `{"welcome":{"code":"\u001b[2J"}}`}},
		RoomFull:         {{challenge, `{"error":{"reason":"room_full","message":"\u001b[2Jfull"}}`}},
	} {
		for _, frames := range scripts {
			if _, err := joinScript(frames...); ReasonOf(err) != want || strings.Contains(err.Error(), "\x1b") {
				t.Errorf("%q: got %q", frames, err)
			}
		}
	}
}

func TestAFailureToConnectIsToldPlainlyAndKeepsItsCause(t *testing.T) {
	for want, cause := range map[string]error{
		"(no machine has that name)":     &net.DNSError{Err: "no such host", IsNotFound: true},
		"(its name cannot be looked up)": &net.DNSError{Err: "connection refused"},
		"(the connection was refused)":   &net.OpError{Op: "dial", Err: errConnRefused},
		"(no network leads there)":       &net.OpError{Op: "dial", Err: errNetUnreachable},
		"(no answer in time)":            context.DeadlineExceeded,
		"(proxy office:3128: refused)":   &proxyError{"office:3128", errors.New("refused")},
	} {
		dial := func(context.Context, string) (Conn, error) { return nil, &url.Error{Op: "Get", Err: cause} }
		_, err := Join(t.Context(), Config{Relay: "relay.test", Identity: sampleIdentity(), Dial: dial}, "222222")
		if !errors.Is(err, cause) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v became %v", cause, err)
		}
	}
}

func checkRelayFrame(t *testing.T, f []byte) {
	c, err := joinScript(challenge, welcome, string(f), `{"error":{"reason":"kicked"}}`)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	for range c.Ready() {
		for e, ok := c.Next(); ok; e, ok = c.Next() {
			switch e := e.(type) {
			case Joined:
				if e.Name != CleanText(e.Name, MaxName) {
					t.Fatalf("the name %q got through", e.Name)
				}
			case Closed, Offline:
				return
			}
		}
	}
}

func TestNoFrameFromARelayUpsetsTheClient(t *testing.T) {
	frames := rapid.StringMatching(`[\x00-\x05]\x00?\x01?.{0,4}|\{"(joined|left|poll|hosting|ice|listing|reported|refused|ticket)":(null|7|\{\}|\{"name":"\\n.{0,3}"\})\}`)
	for seed := range 200 {
		checkRelayFrame(t, []byte(frames.Example(seed)))
	}
}

func FuzzRelayFrame(f *testing.F) {
	for _, seed := range []string{"\x01\x00\x01x", `{"joined":{"name":"\u202ex"}}`, `{"reported":9}`, `{"left":{}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkRelayFrame)
}

func TestTheRoomListIsCleanedAndPingsAreEstimated(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/rooms" || r.FormValue("mode") != "sumo" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, `[{"code":"bad"},{"code":"222222","name":"far\u001b","players":5,"host_ping_ms":300},
			{"code":"333333","players":9,"locked":true},{"code":"444444","players":4,"capacity":4},
			{"code":"555555","players":1,"host_ping_ms":10},{"code":"666666","players":4,"host_ping_ms":30}]`)
	}))
	defer server.Close()
	rooms, err := ListRooms(t.Context(), server.URL, RoomFilter{Mode: "sumo"})
	if err != nil || len(rooms) != 5 || rooms[0].Name != "far" || rooms[0].Ping < 300*time.Millisecond {
		t.Fatalf("got %+v, %v", rooms, err)
	}
	if best, ok := BestRoom(rooms); !ok || best.Code != "666666" {
		t.Errorf("Quick Play chose %+v", best)
	}
	if best, ok := BestRoom(rooms[1:3]); ok {
		t.Errorf("Quick Play chose %+v", best)
	}
	if _, err := ListRooms(t.Context(), server.URL, RoomFilter{}); ReasonOf(err) != RelayUnreachable {
		t.Errorf("a missing list gave %v", err)
	}
}
