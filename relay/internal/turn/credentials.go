package turn

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"net"
	"strconv"
	"strings"
	"time"

	pion "github.com/pion/turn/v4"
)

// maxUsername is STUN's own limit, in bytes.
const maxUsername = 512

// Credentials makes a TURN REST username and password, which coturn accepts
// too when secret is its static-auth-secret.
func Credentials(secret, user string, expires time.Time) (username, password string) {
	username = strconv.FormatInt(expires.Unix(), 10) + ":" + user
	return username, sign(secret, username)
}

func sign(secret, username string) string {
	mac := hmac.New(sha1.New, []byte(secret))
	mac.Write([]byte(username))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// userOf returns whom a credential was made for. Quotas count by user, since a player
// can ask for a fresh credential at any time.
func userOf(username string) string {
	_, user, _ := strings.Cut(username, ":")
	return cmp.Or(user, username)
}

// unexpired reports whether username is well formed and has not expired.
func unexpired(username string, now time.Time) bool {
	stamp, _, _ := strings.Cut(username, ":")
	expires, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && len(username) <= maxUsername && now.Unix() <= expires
}

// authenticate gives pion the key for a request. Expiry matters only for a new
// allocation: a live one keeps the credential that opened it, and no other.
func (s *Server) authenticate(username, requestRealm string, from net.Addr) ([]byte, bool) {
	c := s.currentClient(from)
	if a := c.allocation(); a != nil {
		if a.username != username {
			return nil, false
		}
	} else if !unexpired(username, time.Now()) {
		return nil, false
	}
	c.listener.current.key = pion.GenerateAuthKey(username, requestRealm, sign(s.cfg.Secret, username))
	return c.listener.current.key, true
}
