package hub

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

func TestANewPasswordShutsOutOnlyThoseWhoHadGone(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(3)
		patient, gone, brief := guests[0], guests[1], guests[2]
		patient.line.Cut()
		gone.line.Cut()
		time.Sleep(awayLimit + 2*dropAfter)
		patient.line.Restore()
		await[signal.Online](patient, 1, 10*time.Second)

		brief.line.Cut()
		time.Sleep(2 * dropAfter)
		host.SetPassword("new")
		time.Sleep(time.Second)
		gone.line.Restore()
		brief.line.Restore()
		r.refused(await[signal.Closed](gone, 1, 10*time.Second).Err, signal.WrongPassword)
		await[signal.Online](brief, 1, 10*time.Second)
	})
}

func TestAPasswordSetDuringARestartShutsOutNoMember(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		guests[0].line.Cut()
		r.restart(time.Second)
		host.SetPassword("new")
		time.Sleep(2 * restartWait)
		guests[0].line.Restore()
		await[signal.Online](guests[0], 1, 10*time.Second)
		if !guests[0].Room().Locked {
			r.t.Error("the room has no password")
		}
	})
}

func TestVersionOneOfTheTicketStillOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/ticket-v1.bin")
	if err != nil {
		t.Fatal(err)
	}
	s, host := newSealer([]byte("the sample's secret")), signal.Player{Key: signal.Key{1}}
	got, ok := s.open(sample, signal.Player{Key: signal.Key{2}, Copy: 1})
	room, at := got.Room, time.Unix(1_700_000_000, 0)
	if !ok || room.lease() != (Lease{Code: "K7Q25V", Room: 42, Epoch: 3, Host: host}) || room.Game != 1 || got.Visit != 7 ||
		!room.Opened.Equal(at) || !room.Revised.Equal(at) || !got.Entered.Equal(at) ||
		room.Listing != (signal.Listing{Public: true, Name: "Friday", Mode: "sumo"}) || !bytes.Equal(room.Password, s.verifier(42, "sesame")) {
		t.Errorf("got %+v, %v", got, ok)
	}
}
