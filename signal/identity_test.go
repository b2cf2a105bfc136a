package signal

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func sampleIdentity() Identity { return IdentityFromSeed([32]byte(bytes.Repeat([]byte{1}, 32))) }

func TestVersionOneOfTheIdentityFileStillOpens(t *testing.T) {
	id, err := ReadIdentity("testdata/identity-v1.json")
	if err != nil || id.Player() != sampleIdentity().Player() {
		t.Fatalf("got %v, %v", id, err)
	}
	if strings.Contains(fmt.Sprintf("%v %+v", id, Config{Identity: id}), "1 1 1") {
		t.Error("printing an identity shows its secret")
	}
}

func TestAnIdentityFileSurvivesAnEditor(t *testing.T) {
	edited := "\ufeff" + strings.ReplaceAll(string(sampleIdentity().Export()), "\n", "\r\n") + "\r\n"
	if id, err := ParseIdentity([]byte(edited)); err != nil || id.Player() != sampleIdentity().Player() {
		t.Errorf("got %v, %v", id, err)
	}
}

func checkIdentity(t *testing.T, data []byte) {
	id, err := ParseIdentity(data)
	if err != nil && ReasonOf(err) != BadFile {
		t.Fatal(err)
	}
	if err == nil && !bytes.Contains(bytes.ToLower(data), []byte(id.Player().Key.String())) && !bytes.Contains(data, []byte(`\u`)) {
		t.Fatalf("%q opened as another account", data)
	}
}

func TestADamagedIdentityNeverOpensAsAnother(t *testing.T) {
	for seed := range 500 {
		data := sampleIdentity().Export()
		data[rapid.IntRange(0, len(data)-1).Example(seed)] = "0123456789abcdef\"{ "[seed%19]
		checkIdentity(t, data)
	}
}

func FuzzParseIdentity(f *testing.F) {
	f.Add(sampleIdentity().Export())
	f.Fuzz(checkIdentity)
}

func openHome(t *testing.T, dir string) *Home {
	t.Helper()
	h, err := OpenHome(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func TestCopiesShareAKeyAndTakeTheLowestFreeNumber(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var homes [4]*Home
	var starting sync.WaitGroup
	for range homes {
		starting.Go(func() {
			if h, err := OpenHome(dir); err != nil {
				t.Error(err)
			} else {
				homes[h.Identity.Copy] = h
			}
		})
	}
	starting.Wait()
	for n, h := range homes {
		if h == nil || h.Identity.Player().Key != homes[0].Identity.Player().Key {
			t.Fatalf("copy %d is %v", n, h)
		}
		defer h.Close()
	}
	homes[1].Close()
	if got := openHome(t, dir).Identity.Player(); got != homes[1].Identity.Player() {
		t.Errorf("a restart became %v", got)
	}
}

func TestNoIdentityFileIsEverLost(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, identityName)
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(`{"format":"shunt-identity","version":2}`)
	if _, err := OpenHome(dir); ReasonOf(err) != BadFile || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a newer file gave %v", err)
	}
	write("damaged")
	h := openHome(t, dir)
	if kept, _ := os.ReadFile(h.SetAside); string(kept) != "damaged" {
		t.Errorf("set aside %q", kept)
	}
	old := h.Identity.Player().Key
	if err := h.Replace(sampleIdentity()); err != nil {
		t.Fatal(err)
	}
	kept, err := ReadIdentity(filepath.Join(dir, fmt.Sprintf("identity-%x.json", old[:4])))
	if err != nil || kept.Player().Key != old || openHome(t, dir).Identity.Player().Key != sampleIdentity().Player().Key {
		t.Errorf("after an import the old account is %v, %v", kept, err)
	}
}
