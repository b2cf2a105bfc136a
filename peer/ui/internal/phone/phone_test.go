//go:build !js

package phone

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/locale"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(began) > 20*time.Second {
			t.Fatal("waited in vain for", what)
		}
	}
}

func serve(t testing.TB, address string) *relay.PhoneServer {
	server := must(relay.ServePhones(address))
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func openScreen(t testing.TB, server *relay.PhoneServer) (s *Screen, link string) {
	s = Open(t.Context(), Config{Relay: server.LocalURL(), Dial: signal.Dial})
	t.Cleanup(func() { <-s.Done() })
	eventually(t, "a link", func() bool { link, _ = s.Invite(); return link != "" })
	return s, link
}

// page does what the phone's page does.
type page struct{ signal.Conn }

func scan(t testing.TB, link, token, id string) page {
	address, code, _ := strings.Cut(link, "#")
	p := page{must(signal.Dial(context.Background(), "ws"+strings.TrimPrefix(address, "http")+"/ws"))}
	t.Cleanup(func() { _ = p.Close() })
	_ = p.Write(fmt.Appendf(nil, `{"code":%q}`, code))
	p.send(fromPhone{Hello: &hello{Token: token, Page: id, Name: " Gran\n"}})
	return p
}

func (p page) send(m fromPhone) { _ = p.Write(must(json.Marshal(m))) }

func (p page) next() (m toPhone, err error) {
	data, err := p.Read()
	if err != nil {
		return m, err
	}
	return m, json.Unmarshal(data, &m)
}

func TestOnlyAPhoneWithAFreshCodeGetsIn(t *testing.T) {
	t.Parallel()
	s, link := openScreen(t, serve(t, "127.0.0.1:0"))
	if _, err := scan(t, link+"x", "the stranger", "1").next(); err == nil {
		t.Error("a wrong code was answered")
	}
	first := scan(t, link, "the first phone", "1")
	must(first.next())
	s.mu.Lock()
	s.admitUntil = time.Time{}
	s.mu.Unlock()
	if m := must(scan(t, link, "the late phone", "1").next()); m.Status.Notice != closed {
		t.Errorf("a late phone was told %+v", m.Status)
	}
	must(scan(t, link, "the first phone", "2").next())
	if m := must(first.next()); m.Status.Notice != replaced {
		t.Errorf("the replaced page was told %+v", m.Status)
	}
	if phones := s.Phones(); len(phones) != 1 || phones[0].Name() != "Gran" {
		t.Errorf("got %v", phones)
	}
}

func TestASilentPhoneLetsGoAndOutlastsTheRelay(t *testing.T) {
	t.Parallel()
	server := serve(t, "127.0.0.1:0")
	s, link := openScreen(t, server)
	p := scan(t, link, "the only phone", "1")
	must(p.next())
	ph := s.Phones()[0]
	p.send(fromPhone{Controls: &controls{Sequence: 1, Buttons: game.Boost}})
	p.send(fromPhone{Controls: &controls{Sequence: 3, Stick: 1}})
	p.send(fromPhone{Controls: &controls{Sequence: 2, Buttons: game.Brake}}) // overtaken
	p.send(fromPhone{Press: "ready"})
	eventually(t, "all four messages", func() bool { return ph.News().Ready })
	if tap, after := ph.Read(), ph.Read(); tap != (Controls{game.Boost, true, 0}) || after != (Controls{0, true, 0}) {
		t.Fatalf("read %+v and then %+v", tap, after)
	}
	eventually(t, "the release", func() bool { return !ph.Read().Pointing })

	_ = server.Close()
	eventually(t, "the loss", func() bool { now, _ := s.Invite(); return now == "" })
	serve(t, strings.TrimPrefix(server.LocalURL(), "http://"))
	eventually(t, "the same link", func() bool { now, _ := s.Invite(); return now == link })
	must(scan(t, link, "the only phone", "1").next())
	if !slices.Equal(s.Phones(), []*Phone{ph}) || ph.Read().Pointing {
		t.Errorf("came back as %v, holding %+v", s.Phones(), ph.Read())
	}
}

func TestThePageIsLight(t *testing.T) {
	t.Parallel()
	server, total := serve(t, "127.0.0.1:0"), 0
	get := func(path string) string {
		response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, server.LocalURL()+"/"+path, nil)))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body := must(io.ReadAll(response.Body))
		if total += len(body); response.StatusCode != http.StatusOK || strings.Contains(string(body), "wasm") {
			t.Errorf("%s: %s, or it names wasm", path, response.Status)
		}
		return string(body)
	}
	assets := regexp.MustCompile(`assets/[^"]+`).FindAllString(get("phone"), -1)
	for _, asset := range assets {
		get(asset)
	}
	if t.Log(total, "bytes"); len(assets) < 3 || total > 100_000 {
		t.Errorf("%d bytes in the page and %q", total, assets)
	}
}

func TestThePageIsInThePhonesLanguage(t *testing.T) {
	t.Parallel()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, serve(t, "127.0.0.1:0").LocalURL()+"/phone", nil))
	request.Header.Set("Accept-Language", "de-AT, en;q=0.5")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	wanted := []string{`<html lang="de">`, locale.Load("de").Text("Waiting for a free seat")}
	for _, n := range []Notice{Waiting, Full, closed, replaced, removed} {
		wanted = append(wanted, fmt.Sprintf("<p id=%q", n))
	}
	for _, want := range wanted {
		if !strings.Contains(body, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func checkMessage(t rapid.TB, data []byte) {
	m := parse(data)
	if c := m.Controls; c != nil && (!c.Buttons.Valid() || c.Buttons&^buttons != 0 || c.Stick > directions) {
		t.Fatalf("%s gave %+v", data, c)
	}
	if h := m.Hello; h != nil && (len(h.Token) > maxToken || h.Name != room.CleanText(h.Name, room.MaxName)) {
		t.Fatalf("%s gave %+v", data, h)
	}
}

func TestWhatIsParsedIsInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number, text := rapid.IntRange(-2, 300), rapid.String()
		checkMessage(t, fmt.Appendf(nil, `{"controls":{"buttons":%d,"stick":%d}}`, number.Draw(t, "buttons"), number.Draw(t, "stick")))
		checkMessage(t, must(json.Marshal(fromPhone{Hello: &hello{Token: text.Draw(t, "token"), Name: text.Draw(t, "name")}})))
	})
}

func FuzzMessage(f *testing.F) {
	f.Add([]byte(`{"hello":{"token":"12345678","name":"Gran"},"controls":{"sequence":1,"buttons":8,"stick":64}}`))
	f.Fuzz(func(t *testing.T, data []byte) { checkMessage(t, data) })
}

// BenchmarkDelay measures what a phone adds to a gamepad: the time from sending a
// press until a frame could read it. The network's own delay comes on top.
func BenchmarkDelay(b *testing.B) {
	for _, path := range []link.Path{link.Direct, link.WebSocket} {
		b.Run(path.String(), func(b *testing.B) {
			s, address := openScreen(b, serve(b, "127.0.0.1:0"))
			p := scan(b, address, "the benchmark", "1")
			must(p.next())
			send := func(data []byte) { _ = p.Write(data) }
			if path == link.Direct {
				send = p.openChannel(b).Send
			}
			var delays []time.Duration
			for ph, sequence := s.Phones()[0], uint32(1); b.Loop(); sequence++ {
				time.Sleep(time.Second / 60) // as fast as a thumb's moves come
				held, sent := game.Boost*game.Input(sequence%2), time.Now()
				send(must(json.Marshal(fromPhone{Controls: &controls{Sequence: sequence, Buttons: held}})))
				for ph.Read().Buttons != held {
					time.Sleep(10 * time.Microsecond)
				}
				delays = append(delays, time.Since(sent))
			}
			slices.Sort(delays)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "ms-median")
			b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "ms-p99")
		})
	}
}

func (p page) openChannel(t testing.TB) *link.Link {
	l := link.New(link.Config{
		Guest: true, Loopback: true, Servers: func(bool) []link.Server { return nil },
		Signal: func(m []byte) { p.send(fromPhone{Signal: m}) }, Bridge: func([]byte) {}, Receive: func([]byte) {},
	})
	t.Cleanup(l.Close)
	go func() {
		for m, err := p.next(); err == nil; m, err = p.next() {
			l.FromSignal(m.Signal)
		}
	}()
	eventually(t, "a data channel", func() bool { return l.Path() == link.Direct })
	return l
}
