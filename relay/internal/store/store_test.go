package store

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/shunt/shunt/signal"
)

var sampleKey = signal.Key(bytes.Repeat([]byte("\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff"), 2))

func TestVersionOneIsStillRead(t *testing.T) {
	d := Dir("testdata/v1")
	if s, err := d.Secrets(); err != nil || s.TURN != "SAMPLETURNSECRETAAAAAAAAAA" || s.Tickets != "SAMPLETICKETSECRETAAAAAAAA" || !s.Kept {
		t.Errorf("secrets: %+v, %v", s, err)
	}
	if got, err := d.Bans(); err != nil || !maps.Equal(got, Bans{sampleKey: {}}) {
		t.Errorf("bans: %v, %v", got, err)
	}
	if got, err := Dir("testdata/v1-details").Bans(); err != nil || !maps.Equal(got, Bans{sampleKey: {"Eve", time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC)}}) {
		t.Errorf("bans with details: %v, %v", got, err)
	}
	if got, err := d.Traffic(); err != nil || got != (Traffic{"2026-12", 123456789012}) {
		t.Errorf("traffic: %+v, %v", got, err)
	}
}

func TestRelaysThatStartTogetherAgreeOnPrivateSecrets(t *testing.T) {
	d := Dir(filepath.Join(t.TempDir(), "not yet made", "données"))
	var got [8]Secrets
	var all sync.WaitGroup
	for i := range got {
		all.Go(func() {
			var err error
			if got[i], err = d.Secrets(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	for _, s := range got {
		if s.TURN != got[0].TURN || s.TURN == s.Tickets {
			t.Fatalf("the secrets are %+v", got)
		}
	}
	files, _ := os.ReadDir(string(d))
	if info, err := files[0].Info(); err != nil || len(files) != 1 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the folder holds %v (%v)", files, err)
	}
}

func TestAnUnusableFileIsReportedAndLeftAlone(t *testing.T) {
	for content, words := range map[string]string{
		"":                              "move it away",
		`{"version": 1, "turn": "SAM`:   "move it away",
		`{"version": 1, "turn": "abc"}`: "shorter",
		`{"version": 2}`:                "version 2",
		"\x00\x00\x00":                  "move it away",
	} {
		path := filepath.Join(t.TempDir(), secretsFile)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Dir(filepath.Dir(path)).Secrets()
		if err == nil || !strings.Contains(err.Error(), words) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: the error is %v", content, err)
		}
		if after, _ := os.ReadFile(path); string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}

func TestAByteOrderMarkFromAnEditorIsNoDamage(t *testing.T) {
	for _, encoding := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		data, _ := encoding.NewEncoder().Bytes([]byte("{\"version\": 1,\r\n\"keys\": [\"a\"]}\r\n"))
		var b bans
		if err := decode(data, &b); err != nil || len(b.Keys) != 1 {
			t.Errorf("%v: read %+v, %v", encoding, b, err)
		}
	}
}

func TestBansComeBackAsSaved(t *testing.T) {
	d := Dir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		saved := Bans{}
		for i, name := range rapid.SliceOf(rapid.String()).Draw(t, "names") {
			saved[signal.Key{byte(i)}] = Ban{Name: name, Since: time.Unix(rapid.Int64Range(1, 1<<33).Draw(t, "since"), 0).UTC()}
		}
		if err := d.SaveBans(saved); err != nil {
			t.Fatal(err)
		}
		if got, err := d.Bans(); err != nil || !maps.Equal(got, saved) {
			t.Fatalf("read %v, %v", got, err)
		}
	})
}

func TestNothingIsSavedThatCouldNotBeReadBack(t *testing.T) {
	d := Dir(t.TempDir())
	if err := d.SaveBans(Bans{sampleKey: {}}); err != nil {
		t.Fatal(err)
	}
	if err := d.SaveBans(Bans{{1}: {Name: strings.Repeat("a", maxFile)}}); err == nil {
		t.Error("a file past the limit was saved")
	}
	if got, err := d.Bans(); err != nil || !maps.Equal(got, Bans{sampleKey: {}}) {
		t.Errorf("read %v, %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"version": 1, "month": "2026-12", "bytes": 5}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var got traffic
		if decode(data, &got) == nil && got.Version != version {
			t.Fatalf("accepted version %d", got.Version)
		}
	})
}
