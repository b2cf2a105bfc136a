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
		{"en", 1, "%d point"}, {"en", 101, "%d points"}, {"de", 1, "%d Punkt"}, {"de", 0, "%d Punkte"}, {"fr", 0, "%d point"},
		{"ru", 1021, "%d очко"}, {"ru", 3, "%d очка"}, {"ru", 12, "%d очков"},
		{"pl", 1, "%d punkt"}, {"pl", 22, "%d punkty"}, {"pl", 1001, "%d punktów"}, {"ja", 2, "%d点"},
	} {
		if got := Load(test.tag).Plural(test.count, "%d point", "%d points"); got != test.want {
			t.Errorf("%d in %s gives %q, want %q", test.count, test.tag, got, test.want)
		}
	}
}

func TestAnUntranslatedTextStaysEnglish(t *testing.T) {
	if got := Load("ru").Text("No such text"); got != "No such text" {
		t.Errorf("got %q", got)
	}
}
