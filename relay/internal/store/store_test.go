package store

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestVersionOneIsStillRead(t *testing.T) {
	d := Dir("testdata/v1")
	if s, err := d.Secrets(); err != nil || s.TURN != "SAMPLETURNSECRETAAAAAAAAAA" || s.Tickets != "SAMPLETICKETSECRETAAAAAAAA" || !s.Kept {
		t.Errorf("secrets: %+v, %v", s, err)
	}
	if keys, err := d.Bans(); err != nil || len(keys) != 1 || !strings.HasPrefix(keys[0], "0011") {
		t.Errorf("bans: %q, %v", keys, err)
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
	var b bans
	if err := decode([]byte("\ufeff{\"version\": 1,\r\n\"keys\": [\"a\"]}\r\n"), &b); err != nil || len(b.Keys) != 1 {
		t.Errorf("read %+v, %v", b, err)
	}
}

func TestBansComeBackAsSaved(t *testing.T) {
	d := Dir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOf(rapid.String()).Draw(t, "keys")
		if err := d.SaveBans(keys); err != nil {
			t.Fatal(err)
		}
		if got, err := d.Bans(); err != nil || !slices.Equal(got, keys) {
			t.Fatalf("read %q, %v", got, err)
		}
	})
}

func TestNothingIsSavedThatCouldNotBeReadBack(t *testing.T) {
	d := Dir(t.TempDir())
	if err := d.SaveBans([]string{"kept"}); err != nil {
		t.Fatal(err)
	}
	if err := d.SaveBans([]string{strings.Repeat("a", maxFile)}); err == nil {
		t.Error("a file past the limit was saved")
	}
	if got, err := d.Bans(); err != nil || !slices.Equal(got, []string{"kept"}) {
		t.Errorf("read %q, %v", got, err)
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
