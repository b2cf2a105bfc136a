package signal

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestInvitesAreReadHoweverTheyArrive(t *testing.T) {
	for relay, texts := range map[string][]string{
		"": {
			"K7Q25V", "k7q25v", " k7q-25v\r\n", "K7Q 25V", "K 7 Q 2 5 V", "K7Q–25V", "k7ozsu", "K70-ZSU", `"K7Q25V".`, "#K7Q25V", "**K7Q25V**",
			"«K7Q25V»", "Ｋ７Ｑ２５Ｖ", "К7О25V", "\ufeffK7Q\u200b25V\u00a0", "K7Q25V 🎉", "Code: K7Q25V", "please join, the code is k7q-25v!",
			"Join us in K7Q25V tonight", "shunt join k7q25v",
		},
		"https://relay.example": {
			"https://relay.example/j/K7Q25V", "HTTPS://RELAY.EXAMPLE/J/k7q25v/", "relay.example/j/K7Q25V", "https://relay.example/j/K7Q-25V?name=Ada#top",
			"<https://relay.example/j/K7Q25V>", "[play](https://relay.example/j/K7Q25V)", "Come on: https://relay.example/j/K7Q25V, now!",
			"see https://other.example/x then relay.example/j/K7Q25V.", "https://relay.example/j/K7Q%2025V", "https://relay.example/j/K7Q 25V",
			"https://scan.example/?url=https%3A%2F%2Frelay.example%2Fj%2FK7Q25V&id=1", "_https://relay.example/j/K7Q25V_", "https://relay.example//j/K7Q25V",
			"link:https://relay.example/j/K7Q25V\nbring snacks", "Join me...https://relay.example/j/K7Q25V", "来玩https://relay.example/j/K7Q25V吧",
		},
		"https://example.org/games/shunt": {"https://example.org/games/shunt/j/K7Q25V", "example.org/games/shunt/j/K7Q25V"},
		"http://192.168.1.5:9293":         {"http://192.168.1.5:9293/j/K7Q25V", "(192.168.1.5:9293/j/K7Q25V)"},
		"http://[2001:db8::1]:9293":       {"http://[2001:db8::1]:9293/j/K7Q25V", "[2001:db8::1]:9293/j/K7Q25V"},
		"http://localhost:9293":           {"localhost:9293/j/K7Q25V"},
	} {
		for _, text := range texts {
			if got, err := ParseInvite(text); err != nil || got != (Invite{Relay: relay, Code: "K7Q25V"}) {
				t.Errorf("%q: got %+v, %v", text, got, err)
			}
		}
	}
}

func TestWhatIsNoInviteIsRefused(t *testing.T) {
	for _, text := range []string{
		"", " ", "!!!", "K7Q25", "K7Q25VV", "not an invite at all", "please come and play", "K7Q25V or 222333", "日本語のコード",
		"https://relay.example", "https://relay.example/j/", "https://relay.example/j/K7Q25", "https://relay.example/j/K7Q25VV", "http://ab",
		"ftp://relay.example/j/K7Q25V", "https://relay.example:99999/j/K7Q25V", "/j/K7Q25", "http:///j/K7Q25V", strings.Repeat("-", 5000) + "K7Q25V",
	} {
		if got, err := ParseInvite(text); ReasonOf(err) != BadInvite {
			t.Errorf("%.40q: got %+v, %v", text, got, err)
		}
	}
}

func TestRelayAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"relay.example": "https://relay.example", " HTTP://Relay.Example/ ": "http://relay.example", "relay.example:9293": "http://relay.example:9293",
		"relay.example:443": "https://relay.example:443", "10.0.0.2": "http://10.0.0.2:9293", "localhost": "http://localhost:9293",
		"wss://relay.example/x/ws": "https://relay.example/x", "[::1]": "http://[::1]:9293",
		"": "", "http://": "", "file:///etc": "", "http://a b": "", "http://user:pw@relay.example": "", "relay.example:0": "",
	} {
		if got, err := ParseRelay(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestNewCodesHaveNoLookAlikes(t *testing.T) {
	used := map[rune]bool{}
	for range 1000 {
		code := NewCode()
		if got, err := ParseCode(strings.ToLower(string(code))); err != nil || got != code || strings.ContainsAny(string(code), "0O1ILSZBU") {
			t.Fatalf("%q reads as %q, %v", code, got, err)
		}
		for _, r := range code {
			used[r] = true
		}
	}
	if len(used) != len(alphabet) {
		t.Errorf("only %d characters are used", len(used))
	}
}

func TestALinkSurvivesAnySentence(t *testing.T) {
	sentence := rapid.Custom(func(t *rapid.T) [3]string {
		link := rapid.StringMatching(`https?://[a-z]{1,9}(\.[a-z]{2,5})?(:[1-9][0-9]{0,3})?(/[a-i]{1,5}){0,2}/j/[`+alphabet+`]{6}`).Draw(t, "link")
		return [3]string{rapid.StringMatching(`[\pL ,.!:(<"]{0,30}`).Draw(t, "before"), link, rapid.StringMatching(`([ ,.!)>"][\pL ]{0,30})?`).Draw(t, "after")}
	})
	for seed := range 300 {
		s := sentence.Example(seed)
		if got, err := ParseInvite(s[0] + " " + s[1] + s[2]); err != nil || got.String() != s[1] {
			t.Fatalf("%q: got %v, %v", s, got, err)
		}
	}
}

func FuzzParseInvite(f *testing.F) {
	for _, seed := range []string{"k7q-25v", "https://a.example/x/j/K7Q25V?", "[::1]:1/j/222222", "code is ＡＢＣ def"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		invite, err := ParseInvite(text)
		if err != nil {
			if ReasonOf(err) != BadInvite {
				t.Fatal(err)
			}
			return
		}
		if again, err := ParseCode(string(invite.Code)); err != nil || again != invite.Code {
			t.Fatalf("%q gave the code %q", text, invite.Code)
		}
		if again, err := ParseRelay(invite.Relay); invite.Relay != "" && (err != nil || again != invite.Relay) {
			t.Fatalf("%q gave the relay %q, which reads as %q", text, invite.Relay, again)
		}
	})
}
