//go:build !js

package accounts

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/signal"
)

type noCareers struct{}

func (noCareers) HasCareer(context.Context, signal.Key) bool { return false }

func (noCareers) Delete(_ context.Context, _ signal.Key, releaseName func() (func() error, error)) error {
	_, err := releaseName()
	return err
}

type noCodes struct{}

func (noCodes) Revoke(context.Context, signal.Key) (func() error, error) {
	return func() error { return nil }, nil
}

func open(t *testing.T, path string) *Service {
	b := Open(Config{Path: path, Careers: noCareers{}, Codes: noCodes{}})
	t.Cleanup(func() { b.Close() })
	return b
}

func reserve(t *testing.T, b *Service, key byte, name string) error {
	_, err := b.Handle(t.Context(), signal.Key{key}, signal.AccountRequest{Action: signal.AccountReserve, Name: name})
	return err
}

func TestLookAlikesAreReservedToo(t *testing.T) {
	for name, c := range map[string]struct{ alike, unlike []string }{
		"Ada":    {[]string{"ada", "ADA", "Аdа", "Αda", "A d a", "_Ada_", "Ada!", "Ádà", "Ａｄａ", "𝐀𝐝𝐚", "Ada🙂", "Ⓐda"}, []string{"Adam", "Ada 2", "Ad", "", "!!!"}},
		"Milo":   {[]string{"MILO", "Mi1o", "MiIo", "Mil0", "rnilo", "Μilο", "Mi|o"}, []string{"Mila", "Nilo"}},
		"Hope":   {[]string{"Ηope", "Норе", "HOPE"}, []string{"Nope"}},
		"Наташа": {[]string{"наташа", "НАТАША", "Hаташа"}, []string{"Маша"}},
		"किरण":   {[]string{"किरण."}, []string{"करण"}},
	} {
		b := open(t, "")
		if err := reserve(t, b, 1, name); err != nil {
			t.Fatal(err)
		}
		for _, other := range append(c.alike, name) {
			if b.MayUse(signal.Key{2}, other) || signal.ReasonOf(reserve(t, b, 2, other)) != signal.NameReserved || !b.MayUse(signal.Key{1}, other) {
				t.Errorf("%q is not kept for the owner of %q", other, name)
			}
		}
		for _, other := range c.unlike {
			if !b.MayUse(signal.Key{2}, other) {
				t.Errorf("%q is taken for %q", other, name)
			}
		}
	}
}

func TestNamesThatBelongToEveryoneCannotBeReserved(t *testing.T) {
	b := open(t, "")
	for _, name := range []string{"Player", "P1ayer", "guest", "???"} {
		if err := reserve(t, b, 1, name); signal.ReasonOf(err) != signal.NameReserved {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func checkSkeletons(t *testing.T, name string) {
	name = signal.CleanText(name, signal.MaxName)
	if plain, padded := skeletons(name), skeletons("_ "+name+" ."); !slices.Equal(plain, padded) || slices.Contains(plain, "") {
		t.Fatalf("%q looks like %q, but padded like %q", name, plain, padded)
	}
}

func TestPaddingNeverDisguisesAName(t *testing.T) {
	for seed := range 500 {
		checkSkeletons(t, rapid.String().Example(seed))
	}
}

func FuzzSkeletons(f *testing.F) {
	f.Add("Ádа")
	f.Fuzz(checkSkeletons)
}

func TestANameIsKeptUntilChangedOrDeleted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "accounts.db")
	first := open(t, path)
	for _, name := range []string{"Ada", "Lovelace"} {
		if err := reserve(t, first, 1, name); err != nil {
			t.Fatal(err)
		}
	}
	first.Close()
	b := open(t, path)
	if b.NameOf(signal.Key{1}) != "Lovelace" || b.MayUse(signal.Key{2}, "lovelace") || !b.MayUse(signal.Key{2}, "Ada") {
		t.Errorf("after a restart: %v", b.byKey)
	}
	if _, err := b.Handle(t.Context(), signal.Key{1}, signal.AccountRequest{Action: signal.AccountDelete}); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(path); !b.MayUse(signal.Key{2}, "Lovelace") || bytes.Contains(data, []byte("Lovelace")) {
		t.Error("the name outlived its account")
	}
}

func TestVersionOneStillOpensAndADamagedFileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "accounts.db")
	junk := strings.Repeat("junk", 2000)
	if err := os.WriteFile(path, []byte(junk), 0o600); err != nil {
		t.Fatal(err)
	}
	b := open(t, path)
	err := reserve(t, b, 2, "Bob")
	if kept, _ := os.ReadFile(path); err == nil || b.MayUse(signal.Key{2}, "Bob") || string(kept) != junk {
		t.Fatalf("reserving in a damaged file gave %v", err)
	}
	copySample(t, path)
	if err := reserve(t, b, 2, "Ada"); signal.ReasonOf(err) != signal.NameReserved {
		t.Errorf("once restored: %v", err)
	}
}

func TestAnEmptyFileFreesNoNameAndIsReadOnceRestored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "accounts.db")
		must(t, os.WriteFile(path, nil, 0o600))
		b := open(t, path)
		if err := reserve(t, b, 2, "Ada"); b.Loaded() || err == nil || !strings.Contains(err.Error(), "it is empty") {
			t.Errorf("reserving gave %v", err)
		}
		must(t, os.Remove(path))
		if time.Sleep(2 * retryEvery); b.MayUse(signal.Key{2}, "Ada") {
			t.Error("moving the file away for a backup freed the names")
		}
		copySample(t, path)
		if time.Sleep(2 * retryEvery); !b.Loaded() || b.MayUse(signal.Key{2}, "Ada") {
			t.Error("the restored file was not read")
		}
	})
}

func TestADeletedNameLeavesTheCarriedCopies(t *testing.T) {
	path := filepath.Join(t.TempDir(), "accounts.db")
	carried := path + ".carried-1"
	old := open(t, carried)
	must(t, errors.Join(reserve(t, old, 1, "Lovelace"), reserve(t, old, 2, "Babbage"), old.Close()))
	open(t, path).DeleteFromCopies(signal.Key{1})
	if data, _ := os.ReadFile(carried); bytes.Contains(data, []byte("Lovelace")) || !bytes.Contains(data, []byte("Babbage")) {
		t.Error("the copy has the wrong names")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func copySample(t *testing.T, path string) {
	sample, err := os.ReadFile("testdata/accounts-v1.db")
	must(t, err)
	must(t, os.WriteFile(path, sample, 0o600))
}

func TestALinkWorksOnceAndNotForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := open(t, "")
		link := func(n byte) []byte { return bytes.Repeat([]byte{n}, linkSize) }
		offer := func(owner, n byte, sealed []byte) error {
			_, err := b.Handle(t.Context(), signal.Key{owner}, signal.AccountRequest{Action: signal.AccountOffer, Link: link(n), Sealed: sealed})
			return err
		}
		works := func(n byte) bool {
			account, err := b.Handle(t.Context(), signal.Key{9}, signal.AccountRequest{Action: signal.AccountRedeem, Link: link(n)})
			return err == nil && string(account.Sealed) == "secret"
		}
		for n, owner := range []byte{1, 1, 2} {
			if err := offer(owner, byte(n), []byte("secret")); err != nil {
				t.Fatal(err)
			}
		}
		if got := [...]bool{works(0), works(1), works(1)}; got != [...]bool{false, true, false} {
			t.Errorf("a superseded link, a new one and a used one: %v", got)
		}
		if time.Sleep(signal.LinkLife + time.Second); works(2) {
			t.Error("an expired link works")
		}
		if offer(3, 1, make([]byte, maxSealed+1)) == nil {
			t.Error("an oversized secret was stored")
		}
	})
}
