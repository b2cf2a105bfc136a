package signal

import (
	"crypto/rand"
	"strings"
	"unicode"
)

// Code names a room on a relay: six characters, no two of which look alike.
type Code string

const (
	codeLength = 6
	alphabet   = "23456789ACDEFGHJKMNPQRTVWXY"
)

// NewCode returns a random code.
func NewCode() Code { return Code(randomText(codeLength)) }

func randomText(n int) string {
	out := make([]byte, 0, n)
	for len(out) < n {
		var b [1]byte
		rand.Read(b[:])
		if int(b[0]) < 256-256%len(alphabet) { // keeps the choice uniform
			out = append(out, alphabet[int(b[0])%len(alphabet)])
		}
	}
	return string(out)
}

// ParseCode reads a code in any letter case, with spaces, punctuation and
// look-alike characters.
func ParseCode(s string) (Code, error) {
	if text, ok := foldCode(s); ok && len(text) == codeLength {
		return Code(text), nil
	}
	return "", BadInvite.Err()
}

// foldCode maps every letter and digit of s into the alphabet and drops the rest.
func foldCode(s string) (string, bool) {
	// Latin letters left out of the alphabet, then Cyrillic and Greek twins.
	typed := []rune("0O1ILSZBU" + "АВСЕНКМОРТХУЗІЈЅ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ")
	const meant = "QQJJJ528V" + "A8CEHKMQPTXY3JJ5" + "A8E2HJKMNQPTYX"
	var out []byte
next:
	for _, r := range s {
		r = unicode.ToUpper(narrow(r))
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) || invisible(r) {
			continue
		}
		if strings.ContainsRune(alphabet, r) {
			out = append(out, byte(r))
			continue
		}
		for i, t := range typed {
			if t == r {
				out = append(out, meant[i])
				continue next
			}
		}
		return "", false
	}
	return string(out), true
}

// narrow maps the full-width forms that East Asian keyboards type to ASCII.
func narrow(r rune) rune {
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}
