package hub

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/signal"
)

// protocolSamples returns the lines of the protocol's sample that have a field.
func protocolSamples(tb testing.TB, field string) (lines [][]byte) {
	sample, err := os.ReadFile("../testdata/protocol-v1.jsonl")
	for line := range bytes.Lines(sample) {
		if bytes.Contains(line, []byte(`"`+field+`":`)) {
			lines = append(lines, bytes.TrimSpace(line))
		}
	}
	if len(lines) == 0 {
		tb.Fatalf("no sample has %s: %v", field, err)
	}
	return lines
}

// checkHello has a stranger send a hello, rightly signed, to a relay with one locked room.
func checkHello(t *testing.T, data []byte) {
	m, err := signal.DecodeMessage(data)
	if err != nil || m.Hello == nil || len(m.Encode()) > signal.MaxFrame/2 {
		return
	}
	inRig(t, Config{Accounts: names{}}, func(r *rig) {
		host, hello := r.player("Host"), *m.Hello
		host.cfg.Password = signal.NewIdentity().Player().String()
		r.must(host.open(signal.Listing{}))
		if hello.Code != "" {
			hello.Code = host.code()
		}
		conn, reply := r.player("Stranger").rawHello(hello)
		defer conn.Close()
		if reply.Error == nil && reply.Account == nil && (reply.Welcome == nil || hello.Open == nil || len(hello.Ticket) > 0) {
			r.t.Errorf("%s got %s", data, reply.Encode())
		}
		for _, room := range r.hub.Load().Rooms() {
			if name := room.Members[0].Name; len(room.Members) != 1 || name != signal.CleanText(name, signal.MaxName) || strings.Contains(room.Name+room.Mode, "\x1b") {
				r.t.Errorf("%s left the room %+v", data, room)
			}
		}
	})
}

func TestNoHelloGetsAStrangerIntoALockedRoom(t *testing.T) {
	hellos := rapid.StringMatching(`\{"hello":\{("(name|password|host_key|code)":"(\\u001b)?[a-z]{0,40}",|"ticket":"(AQAA)?",|"trial":true,|` +
		`"open":\{"name":"\\u001b[a-z]{0,60}","players":-?[1-9]{1,9}\},|"account":\{"action":"(show|redeem|x)"\},){0,4}"run":1\}\}`)
	for seed := range 100 {
		checkHello(t, []byte(hellos.Example(seed)))
	}
}

func FuzzHello(f *testing.F) {
	for _, sample := range protocolSamples(f, "hello") {
		f.Add(sample)
	}
	f.Fuzz(checkHello)
}

// checkHostFrame has a host send a frame, in which HOST stands for its player.
func checkHostFrame(t *testing.T, data []byte) {
	inRig(t, Config{}, func(r *rig) {
		host := r.player("Host")
		conn, _ := host.rawHello(signal.Hello{Name: "Host", Open: &signal.Listing{Public: true}})
		defer conn.Close()
		self := host.cfg.Identity.Player()
		r.must(conn.Write(bytes.ReplaceAll(data, []byte("HOST"), []byte(self.String()))))
		time.Sleep(time.Second)
		known := func(p Person) bool {
			return (p.Key == self.Key || p.Key == signal.Key{}) && p.Name == signal.CleanText(p.Name, signal.MaxName)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, e := range r.events {
			odd := slices.ContainsFunc(e.Results, func(x Result) bool { return !known(x.Person) || x.Points > maxPoints || x.Points < -maxPoints })
			if odd || !known(e.Who) || e.By != nil && !known(*e.By) || len(e.Results) > maxScores ||
				max(e.In, e.Out) > maxTraffic || e.Mode != (signal.Listing{Mode: e.Mode}).Cleaned().Mode {
				r.t.Errorf("%q was recorded as %+v", data, e)
			}
		}
	})
}

func TestNoReportNamesAStrangerOrPassesALimit(t *testing.T) {
	actor := `"player":"(HOST|(ab){32}\.0|0{64}\.0)","name":"(\\u001b)?[a-z]{0,30}","couch":(true|false)`
	score := `\{` + actor + `,"points":-?[1-9]{1,9}\}`
	reports := rapid.StringMatching(`\{"sequence":[0-9],"report":\{("knockout":\{"victim":\{` + actor + `\}(,"by":\{` + actor + `\})?\}|` +
		`"round":\{"mode":"(\\n)?[a-z]{0,30}","scores":\[(` + score + `,)*` + score + `\]\}|"traffic":\{"in":[1-3][0-9]{0,9}\})\}\}`)
	for seed := range 100 {
		checkHostFrame(t, []byte(reports.Example(seed)))
	}
}

func FuzzHostFrame(f *testing.F) {
	for _, sample := range slices.Concat(frameSamples(), protocolSamples(f, "report"), protocolSamples(f, "dismiss")) {
		f.Add(sample)
	}
	f.Add([]byte(`{"report":{"knockout":{"victim":{"player":"HOST"},"by":{"name":"Bolt"}}}}`))
	f.Add([]byte(`{"report":{"round":{"scores":[` + strings.Repeat(`{},`, maxScores) + `{}]}}}`))
	f.Fuzz(checkHostFrame)
}

// checkTicket tries bytes as a ticket, as a change to a true one, and as the content of one rightly sealed.
func checkTicket(t *testing.T, data []byte) {
	s, holder := newSealer(nil), signal.Player{Key: signal.Key{1}}
	if _, ok := s.open(data, holder); ok {
		t.Errorf("%q opened", data)
	}
	issued := s.seal(ticket{Player: holder, Expires: time.Now().Add(ticketLife)})
	changed := bytes.Clone(issued)
	for i, b := range data {
		changed[i%len(changed)] ^= b
	}
	if _, ok := s.open(changed, holder); ok != bytes.Equal(changed, issued) {
		t.Errorf("changed by %q, it opens: %v", data, ok)
	}
	if got, ok := s.open(s.box.Seal([]byte{ticketVersion}, nil, data, nil), holder); ok && (!json.Valid(data) || got.Player != holder || got.Expires.IsZero()) {
		t.Errorf("%q opened as %+v", data, got)
	}
}

func TestOnlyATicketAsItWasIssuedOpens(t *testing.T) {
	for seed := range 200 {
		checkTicket(t, append(make([]byte, seed), rapid.SliceOfN(rapid.Byte(), 0, 3).Example(seed)...))
	}
}

func FuzzTicket(f *testing.F) {
	f.Add([]byte{ticketVersion})
	f.Add([]byte(`{"player":"01` + strings.Repeat("00", 31) + `.0","expires":"2999-01-01T00:00:00Z"}`))
	f.Fuzz(checkTicket)
}
