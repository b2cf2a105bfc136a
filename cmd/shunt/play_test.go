//go:build !js

package main

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

func on(path string) func(drive.Event) bool {
	return func(e drive.Event) bool { return e.Path == path }
}

func seated(n int) func(drive.Event) bool {
	return func(e drive.Event) bool { return len(e.Players) == n }
}

func TestAHostAndGuestsPlayDirectlyAndThroughTURNAndLeaveNothingRunning(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
	url := startRelay(t, relay.Config{})
	ada := launch(t, "ada", "host", "--relay", url, "--bots", "2", "--autopilot")
	invite := ada.first("hosting").Invite
	bob := launch(t, "bob", "join", invite, "--autopilot")
	eve := launch(t, "eve", "join", invite, "--autopilot", "--relay-only")
	bob.await("path", on("direct"))
	eve.await("path", on("turn-udp"))

	seen := len(ada.events("status"))
	want := ada.await("status", func(e drive.Event) bool { return e.Tick > 60*seen && len(e.Players) == 5 })
	for _, guest := range []*program{bob, eve} {
		got := guest.await("status", func(e drive.Event) bool { return e.Tick == want.Tick })
		if got.Checksum != want.Checksum || got.Host != "ada" || !slices.Equal(got.Players, want.Players) {
			t.Errorf("%s has %+v, the host %+v", guest.name, got, want)
		}
	}

	if status := ada.leave(); status != 0 {
		t.Errorf("the host left with status %d", status)
	}
	if a, b := bob.first("host_changed"), eve.first("host_changed"); a.Host == "ada" || a.Host != b.Host {
		t.Errorf("the guests follow %s and %s", a.Host, b.Host)
	}
}

func TestEachBadJoinHasItsOwnReasonAndMessage(t *testing.T) {
	t.Parallel()
	url := startRelay(t, relay.Config{})
	full := launch(t, "ada", "host", "--relay", url, "--size", "1", "--autopilot")
	locked := launch(t, "bob", "host", "--relay", url, "--password", "sesame")
	newer, err := signal.Open(t.Context(), signal.Config{Relay: url, Identity: signal.NewIdentity(), Game: wire.Version + 1}, signal.Listing{})
	if err != nil {
		t.Fatal(err)
	}
	defer newer.Close()
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()
	full.await("status", seated(1))

	guests := map[string]*program{}
	for reason, invite := range map[string]string{
		"bad_invite":        "what room?",
		"no_such_room":      url + "/j/" + string(signal.NewCode()),
		"room_full":         full.first("hosting").Invite,
		"wrong_password":    locked.first("hosting").Invite,
		"relay_unreachable": "http://" + mute.Addr().String() + "/j/" + string(signal.NewCode()),
		"version_mismatch":  newer.Room().Invite.String(),
	} {
		guests[reason] = launch(t, reason, "join", invite)
	}
	messages := map[string]bool{}
	for reason, guest := range guests {
		messages[guest.fails(reason)] = true
	}
	if len(messages) != len(guests) {
		t.Errorf("some reasons share a message: %v", messages)
	}

	launch(t, "joe", "join", locked.first("hosting").Invite, "--password", "sesame").first("joined")
	launch(t, "kim", "join", full.first("hosting").Invite, "--spectate").await("status", seated(1))
}

func TestBadUsageExitsWithTwo(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"", "dance", "join", "rooms", "doctor", "account delete", "host --mode chess", "host --arena moon", "host --bots 17",
		"host --bots=-1", "host --size 0", "host --round 1ms", "host --round=-5s", "host --rounds 99", "host --rounds 0", "host --round 0s", "host --mutators nitro,x",
		"host --loss 100%", "host --loss NaN", "host --lag 1h", "host --for=-1s", "host --listen nowhere", "host --relay ftp://x",
		"host --skill human", "host --rules football --mutators flag", "host --rules last-car --mutators flag",
	} {
		if _, stderr := launch(t, line, strings.Fields(line)...).exits(exitUsage).output(); !strings.Contains(stderr, "--help") {
			t.Errorf("%q printed %q", line, stderr)
		}
	}
}

func TestLossIsReadAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]percentage{"2%": 0.02, "2": 0.02, "2 %": 0.02, "0,5%": 0.005, "0": 0} {
		var got percentage
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
}

func TestAnEmbeddedRelaySaysItsLimitsAndEndsWithFinalScores(t *testing.T) {
	t.Parallel()
	ada := launch(t, "ada", "host", "--listen", "127.0.0.1:0", "--bots", "2")
	bob := launch(t, "bob", "join", ada.first("hosting").Invite)
	bob.await("status", seated(3))
	ada.leave()
	if _, stderr := ada.output(); !strings.Contains(stderr, "this network only") || !strings.Contains(stderr, "--relay") {
		t.Errorf("the host was told %q", stderr)
	}
	if message := bob.fails("room_closed"); !strings.Contains(message, "host has gone") {
		t.Errorf("the guest was told %q", message)
	}
	bob.await("result", seated(3))
}

func TestABareCodeFindsTheLastRelay(t *testing.T) {
	t.Parallel()
	url, home := startRelay(t, relay.Config{}), t.TempDir()
	room := launch(t, "ada", "host", "--relay", url).first("hosting")
	launch(t, "bob", "join", room.Code, "--home", home).fails("no_such_room")
	bob := launch(t, "bob", "join", "Come and play:", "<"+room.Invite+">!", "--home", home)
	bob.first("joined")
	bob.leave()
	launch(t, "bob", "join", strings.ToLower(room.Code[:3]), room.Code[3:]+".", "--home", home).first("joined")
}

func TestOnlyThoseWithTheKeyHostAndOnlyPublicRoomsAreListed(t *testing.T) {
	t.Parallel()
	url := startRelay(t, relay.Config{HostKey: "key"})
	launch(t, "eve", "host", "--relay", url).fails("wrong_host_key")
	launch(t, "bob", "host", "--relay", url, "--host-key", "key").first("hosting")
	public := launch(t, "ada", "host", "--relay", url, "--host-key", "key", "--public", "--password", "x").first("hosting")
	launch(t, "joe", "rooms", "--relay", url, "--mode", "chess").exits(exitUsage)
	rooms := launch(t, "joe", "rooms", "--relay", url, "--mode", "Sumo ").exits(0).events("room")
	if len(rooms) != 1 || rooms[0].Code != public.Code || rooms[0].Name != "ada's room" || rooms[0].Mode != "sumo" || !rooms[0].Locked {
		t.Errorf("the list is %+v", rooms)
	}
}

func TestDoctorChecksEachPath(t *testing.T) {
	t.Parallel()
	url := startRelay(t, relay.Config{HostKey: "key"})
	launch(t, "ada", "doctor", url).fails("check_failed")
	patient := launch(t, "ada", "doctor", url, "--host-key", "key").exits(0)
	for _, name := range []string{"signaling", "stun", "turn-udp", "turn-tcp"} {
		patient.await("check", func(e drive.Event) bool { return e.Name == name && e.OK })
	}
	if checks := patient.events("check"); slices.ContainsFunc(checks, func(e drive.Event) bool { return !e.OK }) {
		t.Errorf("a healthy relay gave %+v", checks)
	} else if skipped := patient.first("skipped"); skipped.Name != "turn-tls" {
		t.Errorf("a relay without TLS gave %+v", skipped)
	}
}

func TestAnAccountKeepsItsNameAndMovesByFileAndByCode(t *testing.T) {
	t.Parallel()
	url, first, second, third := startRelay(t, relay.Config{}), t.TempDir(), t.TempDir(), t.TempDir()
	account := func(home string, args ...string) drive.Event {
		t.Helper()
		return launch(t, "", append([]string{"--relay", url, "--home", home, "account"}, args...)...).exits(0).first("account")
	}
	account(first, "reserve", "Ada", "L")
	launch(t, "Ada L", "host", "--relay", url).fails("name_reserved")

	file := filepath.Join(t.TempDir(), "account.json")
	account(first, "export", file)
	launch(t, "", "account", "export", file).fails("bad_file")
	account(second, "import", file)
	if got := account(second).Name; got != "Ada L" {
		t.Errorf("the imported account is %q", got)
	}
	account(third, "redeem", account(second, "link").LinkCode)
	launch(t, "", "host", "--relay", url, "--home", third).await("status", func(e drive.Event) bool { return e.Host == "Ada L" })

	account(first, "delete", "--yes")
	launch(t, "Ada L", "host", "--relay", url).first("hosting")
}

func TestAHostReportsItsRoundsAndTrafficToTheStatistics(t *testing.T) {
	t.Parallel()
	need.Time(t)
	url := startRelay(t, relay.Config{})
	ada := launch(t, "ada", "host", "--relay", url, "--rules", "last-car", "--round", "7s", "--bots", "11", "--min-players", "1")
	launch(t, "bob", "join", ada.first("hosting").Invite).await("result", seated(12))
	for poll, deadline := time.Tick(200*time.Millisecond), time.Now().Add(drive.Patience); ; <-poll {
		response, err := http.Get(url + "/api/stats")
		if err != nil {
			t.Fatal(err)
		}
		var stats struct{ Totals map[string]float64 }
		err = json.NewDecoder(response.Body).Decode(&stats)
		_ = response.Body.Close()
		if totals := stats.Totals; totals["knockouts"] > 0 && totals["bytes_in"] > 0 && totals["bytes_out"] > 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the totals stay at %v (%v)", stats.Totals, err)
		}
	}
}

func TestTheGameGoesOnWhileNobodyReadsItsOutput(t *testing.T) {
	t.Parallel()
	url := startRelay(t, relay.Config{})
	ada := launch(t, "ada", "host", "--relay", url)
	unread, stuck := io.Pipe()
	defer unread.Close()
	ctx, stop := context.WithCancel(t.Context())
	status := make(chan int)
	args := []string{"join", ada.first("hosting").Invite, "--headless", "--json", "--autopilot", "--verbose", "--home", t.TempDir()}
	go func() { status <- run(ctx, args, stuck, stuck) }()

	joined := ada.await("status", seated(1))
	ada.await("status", func(e drive.Event) bool {
		return e.Tick >= joined.Tick+120 && len(e.Players) == 1 && !e.Players[0].Away
	})
	stop()
	if got := <-status; got != 0 {
		t.Errorf("exited with %d", got)
	}
}

func TestASpoolDropsItsOldestWritesRatherThanWait(t *testing.T) {
	reader, writer := io.Pipe()
	s := newAsyncWriter(writer)
	for range 2 * maxQueuedWrites {
		_, _ = io.WriteString(s, "old\n")
	}
	_, _ = io.WriteString(s, "new\n")
	go func() { s.close(); _ = writer.Close() }()
	got, _ := io.ReadAll(reader)
	if !strings.HasSuffix(string(got), "new\n") || int(s.dropped.Load())+strings.Count(string(got), "\n") != 2*maxQueuedWrites+1 {
		t.Errorf("%d bytes were written and %d writes dropped", len(got), s.dropped.Load())
	}
}
