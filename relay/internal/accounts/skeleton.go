//go:build !js

package accounts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
)

// skeletons returns what a name looks like. Two names that share a skeleton could be
// taken for each other. There can be two, because a letter may look like one
// letter as a capital and like another in lower case: Greek Η is H, but η is n.
// A name with no letter or digit has none.
func skeletons(name string) []string {
	name = norm.NFKD.String(name)
	found := []string{skeleton(name), skeleton(strings.ToLower(name))}
	return slices.DeleteFunc(slices.Compact(found), func(s string) bool { return s == "" })
}

// skeleton is the skeleton of Unicode's UTS #39, without case, accents, spaces or punctuation.
func skeleton(name string) string {
	return strings.Map(func(r rune) rune {
		const accents, lastAccent = 0x300, 0x36f
		switch {
		case r == 'i': // its capital is an l
			return 'l'
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return r
		case unicode.IsMark(r) && (r < accents || r > lastAccent) && !unicode.Is(unicode.Inherited, r):
			return r // a vowel, in many scripts
		}
		return -1
	}, confusables.Skeleton(strings.ToLower(confusables.Skeleton(name))))
}
