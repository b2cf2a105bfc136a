package signal

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// sampleRecoveryCode is that of the secret 1, 0, 0... Codes that players wrote down must keep working.
const sampleRecoveryCode = "AEAA-AAAA-AAAA-AAAA-AAAA-AAAA-AAAA-AAAA-AAAA-AAAA-AAAA-AAAA-AAAM-5TAV"

func TestARecoveryCodeKeepsItsMeaning(t *testing.T) {
	if id, ok := parseRecoveryCode(sampleRecoveryCode); !ok || id.Player() != IdentityFromSeed([32]byte{1}).Player() {
		t.Error("the sample no longer gives its account")
	}
}

func TestARecoveryCodeSurvivesRetypingButNoMistake(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := IdentityFromSeed([32]byte(rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "seed")))
		code := want.RecoveryCode()
		gap := rapid.SampledFrom([]string{"", " ", "\r\n", "–"}).Draw(t, "gap")
		typed := strings.ToLower(strings.NewReplacer("-", gap, "O", "0", "I", "1").Replace(code))
		if got, ok := parseRecoveryCode(" " + typed + "\n"); !ok || got.Player() != want.Player() {
			t.Fatalf("%q was not read", typed)
		}
		wrong := []byte(strings.ReplaceAll(code, "-", ""))
		at := rapid.IntRange(0, len(wrong)-1).Draw(t, "at")
		wrong[at] = 'A' + (wrong[at]+1)%26
		if _, ok := parseRecoveryCode(string(wrong)); ok && string(wrong) != strings.ReplaceAll(code, "-", "") {
			t.Fatalf("%s was taken for %s", wrong, code)
		}
	})
}

func FuzzRecoveryCode(f *testing.F) {
	f.Add(sampleRecoveryCode)
	f.Fuzz(func(t *testing.T, typed string) {
		if id, ok := parseRecoveryCode(typed); ok {
			if again, ok := parseRecoveryCode(id.RecoveryCode()); !ok || again.Player() != id.Player() {
				t.Fatalf("%q does not survive being written out", typed)
			}
		}
	})
}
