//go:build !js

package locale

import "testing"

func TestMatchTakesTheFirstLanguageThatIsSpoken(t *testing.T) {
	for want, wanted := range map[string][]string{
		"pt": {"nl", "pt_BR.UTF-8", "de"}, "zh-Hans": {"zh-CN"}, "de": {" DE@euro"}, "en": {"en-GB", "fr"}, "": {"", "C", "den"},
	} {
		if got := Match(wanted...); got != want {
			t.Errorf("%q gives %q, want %q", wanted, got, want)
		}
	}
}

func TestPluralsFollowEachLanguage(t *testing.T) {
	for _, test := range []struct {
		tag   string
		count int
		want  string
	}{
		{"en", 1, "%d round"}, {"en", 101, "%d rounds"}, {"de", 1, "%d Runde"}, {"de", 0, "%d Runden"}, {"fr", 0, "%d manche"},
		{"ru", 1021, "%d раунд"}, {"ru", 3, "%d раунда"}, {"ru", 12, "%d раундов"},
		{"pl", 1, "%d runda"}, {"pl", 22, "%d rundy"}, {"pl", 1001, "%d rund"}, {"ja", 2, "%dラウンド"},
	} {
		if got := Load(test.tag).Plural(test.count, "%d round", "%d rounds"); got != test.want {
			t.Errorf("%d in %s gives %q, want %q", test.count, test.tag, got, test.want)
		}
	}
}

func TestAnUntranslatedTextStaysEnglish(t *testing.T) {
	if got := Load("ru").Text("No such text"); got != "No such text" {
		t.Errorf("got %q", got)
	}
}
