package signal

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base32"
	"slices"
	"strings"
	"unicode"
)

// A recovery code is the secret and then the first bytes of the key, which
// reveal a typing mistake, in base32.
const (
	recoveryCheck  = 3 // bytes
	recoveryLength = (ed25519.SeedSize + recoveryCheck) * 8 / 5
	recoveryGroup  = 4 // characters between dashes
)

// RecoveryCode returns the account as text to write down. RedeemLink takes it
// in place of a link code, at any time. Whoever holds it is the player.
func (id Identity) RecoveryCode() string {
	key := id.Player().Key
	text := base32.StdEncoding.AppendEncode(nil, append(id.private.Seed(), key[:recoveryCheck]...))
	return string(bytes.Join(slices.Collect(slices.Chunk(text, recoveryGroup)), []byte("-")))
}

// parseRecoveryCode reads a code in any letter case, with any punctuation, and
// with the digits that base32 leaves out in place of the letters that they resemble.
func parseRecoveryCode(typed string) (Identity, bool) {
	text := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(toHalfWidth(r))
	}, typed)
	raw, err := base32.StdEncoding.DecodeString(strings.NewReplacer("0", "O", "1", "I", "8", "B").Replace(text))
	if err != nil || len(text) != recoveryLength {
		return Identity{}, false
	}
	id := IdentityFromSeed([ed25519.SeedSize]byte(raw))
	key := id.Player().Key
	return id, bytes.Equal(raw[ed25519.SeedSize:], key[:recoveryCheck])
}
