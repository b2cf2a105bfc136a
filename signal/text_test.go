package signal

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestCleanText(t *testing.T) {
	for text, want := range map[string]string{
		"  Ada \t\n Byron ": "Ada Byron", "<b>\"x\"</b>": "<b>\"x\"</b>", "a\u202eb\x1b[2J\x00": "ab[2J", "Зоя Ζωή 愛": "Зоя Ζωή 愛",
		"\u3164\u200b\u2800": "", "bad\xffbyte": "badbyte", "e" + strings.Repeat("\u0301", 50): "e\u0301\u0301\u0301", strings.Repeat("я", 40): strings.Repeat("я", 12),
	} {
		if got := CleanText(text, 12); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func checkClean(t *testing.T, text string) {
	got := CleanText(text, MaxName)
	unsafe := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
	if !utf8.ValidString(got) || utf8.RuneCountInString(got) > MaxName || strings.ContainsFunc(got, unsafe) || CleanText(got, MaxName) != got {
		t.Fatalf("%q became %q", text, got)
	}
}

func TestCleanTextIsSafeAndSettled(t *testing.T) {
	for seed := range 1000 {
		checkClean(t, rapid.String().Example(seed))
	}
}

func FuzzCleanText(f *testing.F) {
	f.Add(" a\u0301 \u202e\xff")
	f.Fuzz(checkClean)
}
