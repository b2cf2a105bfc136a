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
		"👨\u200d🎨 می\u200cروم": "👨\u200d🎨 می\u200cروم", "A\u200dda": "Ada", "👨\u200d\u200d🎨": "👨\u200d🎨",
		"🏴\U000e0067\U000e007f a\U000e0067": "🏴\U000e0067\U000e007f a",
		strings.Repeat("e\u0301", 13):       strings.Repeat("e\u0301", 12), strings.Repeat("👨\u200d🎨", 5): strings.Repeat("👨\u200d🎨", 4),
	} {
		if got := CleanText(text, 12); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func checkClean(t *testing.T, text string) {
	got := CleanText(text, MaxName)
	unsafe := func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\u200b'
	}
	if !utf8.ValidString(got) || len(got) > MaxName*utf8.UTFMax || firstCharacters(got, MaxName) != got || strings.ContainsFunc(got, unsafe) || CleanText(got, MaxName) != got {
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
