//go:build !js

package holds

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/signal"
)

var ada, bob = signal.Key{1}, signal.Key{2}

func hold(t *testing.T, s *Service, key signal.Key, code signal.Code, want signal.Reason) {
	t.Helper()
	err := s.Hold(t.Context(), key, code)
	if signal.ReasonOf(err) != want || want == "" && err != nil {
		t.Fatalf("holding %s gave %v, want %q", code, err, want)
	}
}

func TestAKeyHoldsALimitedNumberOfCodes(t *testing.T) {
	s := Open(Config{})
	defer s.Close()
	var last signal.Code
	for range MaxPerKey {
		last = signal.NewCode()
		hold(t, s, ada, last, "")
	}
	if err := s.Hold(t.Context(), ada, "K7Q25V"); signal.ReasonOf(err) != signal.TooManyRooms || !strings.Contains(err.Error(), "at most 20") {
		t.Errorf("the refusal is %q", err)
	}
	hold(t, s, ada, last, "")
	if err := s.Release(t.Context(), bob, last); err != nil {
		t.Fatal(err)
	}
	hold(t, s, bob, last, signal.CodeTaken)
	if err := s.Release(t.Context(), ada, last); err != nil {
		t.Fatal(err)
	}
	hold(t, s, ada, "K7Q25V", "")
	hold(t, s, bob, last, "")
}

func TestAHoldOutlastsRestartsAndExpiresOnlyUnused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := Config{Path: filepath.Join(t.TempDir(), "holds.db")}
		s := Open(cfg)
		defer func() { s.Close() }()
		later := func(d time.Duration) {
			s.Close()
			time.Sleep(d)
			s = Open(cfg)
		}
		hold(t, s, ada, "K7Q25V", "")
		hold(t, s, ada, "AAAAAA", "")
		later(Life)
		hold(t, s, bob, "K7Q25V", signal.CodeTaken)
		hold(t, s, ada, "K7Q25V", "")
		later(Life)
		hold(t, s, bob, "K7Q25V", signal.CodeTaken)
		if _, held := s.Keeper("AAAAAA"); held {
			t.Error("an unused hold did not expire")
		}
		time.Sleep(sweepEvery + time.Second)
		later(0)
		if len(s.holds) != 1 {
			t.Errorf("the file still has %v", s.holds)
		}
	})
}

func TestVersionOneIsStillRead(t *testing.T) {
	sample, err := os.ReadFile("testdata/holds-v1.db")
	path := filepath.Join(t.TempDir(), "holds.db")
	if err != nil || os.WriteFile(path, sample, 0o600) != nil {
		t.Fatal(err)
	}
	s := Open(Config{Path: path})
	defer s.Close()
	if got := s.holds["K7Q25V"]; got.Key != ada || got.Used.Unix() != 1_798_000_000 {
		t.Errorf("the hold is %+v", got)
	}
}

func TestADamagedFileIsLeftAsItIs(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "holds.db"), strings.Repeat("not a database", 100)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s := Open(Config{Path: path})
	defer s.Close()
	if err := s.Hold(t.Context(), ada, "K7Q25V"); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(path); string(after) != text {
		t.Error("the file has changed")
	}
}
