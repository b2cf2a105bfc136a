package signal

import (
	"crypto/rand"
	"math/big"
	"slices"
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
	out := make([]byte, n)
	for i := range out {
		pick, _ := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet)))) // the system's source never fails
		out[i] = alphabet[pick.Int64()]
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
	// Latin letters left out of the alphabet, then Cyrillic and Greek look-alikes.
	typed := []rune("0O1ILSZBU" + "АВСЕНКМОРТХУЗІЈЅ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ")
	const meant = "QQJJJ528V" + "A8CEHKMQPTXY3JJ5" + "A8E2HJKMNQPTYX"
	var out []byte
	for _, r := range s {
		r = unicode.ToUpper(toHalfWidth(r))
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) || invisible(r) {
			continue
		}
		if i := slices.Index(typed, r); i >= 0 {
			r = rune(meant[i])
		}
		if !strings.ContainsRune(alphabet, r) {
			return "", false
		}
		out = append(out, byte(r))
	}
	return string(out), true
}

// toHalfWidth maps the full-width forms that East Asian keyboards type to ASCII.
func toHalfWidth(r rune) rune {
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}
