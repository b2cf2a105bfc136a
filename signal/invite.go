package signal

import (
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxInviteText = 4096 // bytes: a whole forwarded chat message
	defaultPort   = "9293"
)

// Invite is where a room is. Relay is empty for a bare code.
type Invite struct {
	Relay string // http(s)://host[:port][/prefix], with no final slash
	Code  Code
}

// String returns the link, or the bare code when the relay is unknown.
func (i Invite) String() string {
	if i.Relay == "" {
		return string(i.Code)
	}
	return i.Relay + "/j/" + string(i.Code)
}

// ParseInvite finds a link or a code in whatever a player typed or pasted.
func ParseInvite(text string) (Invite, error) {
	if len(text) > maxInviteText {
		return Invite{}, BadInvite.Err()
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case invisible(r):
			return -1
		}
		return toHalfWidth(r)
	}, text)
	if invite, ok := findLink(text); ok {
		return invite, nil
	}
	// Mail scanners and chat programs wrap a link inside one of their own.
	if plain, err := url.PathUnescape(text); err == nil && plain != text {
		if invite, ok := findLink(plain); ok {
			return invite, nil
		}
	}
	if strings.Contains(text, "://") || strings.Contains(strings.ToLower(text), "/j/") {
		return Invite{}, &Error{Reason: BadInvite, Message: "That link is not a whole invite. It should end in /j/ and a 6-character code."}
	}
	if code, err := ParseCode(text); err == nil {
		return Invite{Code: code}, nil
	}
	if code, ok := findCode(text); ok {
		return Invite{Code: code}, nil
	}
	return Invite{}, BadInvite.Err()
}

func findLink(text string) (Invite, bool) {
	link := regexp.MustCompile(`(?i)([a-z][a-z0-9+]*://)?(\[[0-9a-f:.]+\]|[\pL\pN][\pL\pN._-]*)(:\d+)?((?:/[\w.~%+@-]+)*?)/+j/([\p{Latin}\p{Cyrillic}\p{Greek}\d\p{Pd}%]+)( [\pL\pN]+)?`)
	for _, m := range link.FindAllStringSubmatch(text, -1) {
		typed, err := url.PathUnescape(m[5])
		if err != nil {
			continue
		}
		code, err := ParseCode(typed)
		if err != nil && len(typed) == codeLength/2 {
			code, err = ParseCode(typed + m[6])
		}
		if err != nil {
			continue
		}
		if relay, ok := relayURL(m[1]+m[2]+m[3]+m[4], ""); ok {
			return Invite{Relay: relay, Code: code}, true
		}
	}
	return Invite{}, false
}

// findCode picks a code out of a sentence. Many words have six letters, so it
// takes only what follows "code" or "join" or else stands out in capitals or
// digits, and only when there is one candidate.
func findCode(text string) (Code, bool) {
	const edge, end = `(?:^|[^\pL\pN])`, `(?:$|[^\pL\pN])`
	for _, pattern := range []string{
		edge + `([\p{Lu}\pN]{3}[ \p{Pd}]?[\p{Lu}\pN]{3})` + end,
		`(?i)\b(?:code(?: is)?|shunt join)[^\pL\pN]+([\pL\pN]{3}[ \p{Pd}]?[\pL\pN]{3})` + end,
	} {
		found := regexp.MustCompile(pattern).FindAllStringSubmatch(text, 2)
		if len(found) == 1 {
			code, err := ParseCode(found[0][1])
			return code, err == nil
		}
	}
	return "", false
}

// ParseRelay reads a relay's address as a player gives it and returns its base
// URL. Without a scheme, a name means HTTPS, while an IP address, a local name
// or a port other than 443 means plain HTTP.
func ParseRelay(text string) (string, error) {
	if relay, ok := relayURL(strings.TrimSpace(text), defaultPort); ok {
		return relay, nil
	}
	return "", &Error{Reason: BadInvite, Message: "That is not a relay's address. It looks like https://relay.example or http://192.168.1.5:9293."}
}

func relayURL(text, localPort string) (string, bool) {
	bare := !strings.Contains(text, "://")
	if bare {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || len(text) > maxInviteText || u.User != nil || !validHost(u) {
		return "", false
	}
	u.Host = strings.ToLower(u.Host)
	switch u.Scheme {
	case "http", "ws":
		u.Scheme = "http"
	case "https", "wss":
		u.Scheme = "https"
	default:
		return "", false
	}
	if bare {
		name := u.Hostname()
		_, notIP := netip.ParseAddr(name)
		local := notIP == nil || !strings.Contains(name, ".") || strings.HasSuffix(name, ".local")
		switch {
		case u.Port() == "443", u.Port() == "" && !local:
			u.Scheme = "https"
		case u.Port() == "" && localPort != "":
			u.Host += ":" + localPort
		}
	}
	path := strings.TrimRight(u.EscapedPath(), "/")
	if strings.HasPrefix(strings.ToLower(text), "ws") {
		path = strings.TrimRight(strings.TrimSuffix(path, "/ws"), "/")
	}
	return u.Scheme + "://" + u.Host + path, true
}

func validHost(u *url.URL) bool {
	if port := u.Port(); port != "" || strings.HasSuffix(u.Host, ":") {
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return false
		}
	}
	if strings.HasPrefix(u.Host, "[") {
		addr, err := netip.ParseAddr(u.Hostname())
		return err == nil && addr.Zone() == ""
	}
	return u.Hostname() != "" && !strings.ContainsFunc(u.Hostname(), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_", r)
	})
}
