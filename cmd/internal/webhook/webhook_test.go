package webhook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const secretURL = "https://chat.invalid/api/webhooks/1/SECRET"

// An answer is what the service does with one request. Status 0 is a broken connection, and -1 silence.
type answer struct {
	status  int
	headers map[string]string
	body    string
}

// service is a transport that gives its answers in turn, and then 204.
type service struct {
	began   time.Time
	answers []answer
	got     []string
}

func (s *service) RoundTrip(r *http.Request) (*http.Response, error) {
	var m message
	if err := json.NewDecoder(r.Body).Decode(&m); err != nil {
		return nil, err
	}
	s.got = append(s.got, fmt.Sprint(m.Text, "@", time.Since(s.began)))
	a := answer{status: http.StatusNoContent}
	if len(s.answers) > 0 {
		a, s.answers = s.answers[0], s.answers[1:]
	}
	if a.status < 0 {
		<-r.Context().Done()
	}
	if a.status <= 0 {
		return nil, errors.New("connection reset")
	}
	w := httptest.NewRecorder()
	for name, value := range a.headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(a.status)
	_, _ = io.WriteString(w, a.body)
	return w.Result(), nil
}

func TestItKeepsToTheServicesLimitsAndNeverShowsTheURL(t *testing.T) {
	for _, c := range []struct {
		name     string
		answers  []answer
		want     string
		warnings int
	}{
		{"steady", nil, "a@0s b@2s", 0},
		{"Slack's limit", []answer{{status: 429, headers: map[string]string{"Retry-After": "30"}}}, "a@0s a@30s b@32s", 0},
		{"Discord's limit", []answer{{status: 429, body: `{"retry_after":6.5}`}}, "a@0s a@6.5s b@8.5s", 0},
		{"an empty bucket", []answer{{status: 204, headers: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "9"}}}, "a@0s b@9s", 0},
		{"an outage", []answer{{}, {status: 502}, {}, {}, {}}, "a@0s a@2s a@6s a@14s a@30s b@1m2s", 1},
		{"silence", []answer{{status: -1}}, "a@0s a@12s b@14s", 0},
		{"a redirect", []answer{{status: 302, headers: map[string]string{"Location": "/x"}}}, "a@0s b@2s", 1},
		{"deleted", []answer{{status: 404, body: secretURL}}, "a@0s", 1},
		{"a pause past the end", []answer{{status: 429, headers: map[string]string{"Retry-After": "1e30"}}}, "a@0s", 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, warnings := &service{began: time.Now(), answers: c.answers}, []string{}
			p, err := start(secretURL, s, func(problem string) { warnings = append(warnings, problem) })
			if err != nil {
				t.Fatal(err)
			}
			p.Post("a")
			p.Post("b")
			time.Sleep(5 * time.Minute)
			p.Close()
			if got := strings.Join(s.got, " "); got != c.want || len(warnings) != c.warnings || strings.Contains(fmt.Sprint(warnings), "SECRET") {
				t.Errorf("%s: sent %s, want %s; warned %q", c.name, got, c.want, warnings)
			}
		})
	}
}

func TestANameStaysText(t *testing.T) {
	got := string(encode("@everyone <!channel> <@1> **b** [a](http://x) &"))
	var m map[string]json.RawMessage
	if err := json.Unmarshal([]byte(got), &m); err != nil {
		t.Fatal(err)
	}
	var texts message
	_ = json.Unmarshal([]byte(got), &texts)
	if have, want := []string{texts.Content, texts.Text, string(m["allowed_mentions"]), string(m["mrkdwn"])}, []string{
		`@everyone \<!channel\> \<@1\> \*\*b\*\* \[a\](http:\/\/x) &`,
		"@everyone &lt;!channel&gt; &lt;@1&gt; **b** [a](http://x) &amp;",
		`{"parse":[]}`, "false",
	}; !slices.Equal(have, want) {
		t.Errorf("got %q, want %q", have, want)
	}
}

func TestABadURLIsRefusedWithoutBeingRepeated(t *testing.T) {
	for _, url := range []string{"chat.invalid/SECRET", "ftp://chat.invalid/SECRET", "https://chat.invalid/%SECRET"} {
		if _, err := Start(url, nil); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
