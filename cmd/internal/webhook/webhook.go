// Package webhook posts lines of text to an incoming webhook of Discord or Slack.
// Whoever has the URL can post too, so no error or warning here holds it.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	maxQueued = 64 // beyond it, the newest is dropped
	// gap keeps to Slack's one message a second and Discord's 30 a minute.
	gap = 2 * time.Second
	// A message is tried maxTries times. The pause doubles from gap, unless the service asks for a longer one.
	maxTries     = 5
	longestPause = time.Hour
	postTimeout  = 10 * time.Second
	closeTimeout = 3 * time.Second
)

// A Poster sends messages in order, from a goroutine of its own.
type Poster struct {
	url    string
	client *http.Client
	warn   func(problem string)
	stop   context.CancelFunc
	done   chan struct{}

	mu     sync.Mutex
	queue  chan string
	closed bool
}

// Start checks the URL and starts a Poster. warn is told of each message that is lost, and must not block.
func Start(address string, warn func(problem string)) (*Poster, error) {
	return start(address, http.DefaultTransport, warn)
}

func start(address string, transport http.RoundTripper, warn func(string)) (*Poster, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("it must be the whole URL that Discord or Slack gives, starting with https://")
	}
	// Discord's endpoint for Slack's form does not promise to heed allowed_mentions.
	if strings.Contains(u.Path, "/api/webhooks/") {
		u.Path = strings.TrimSuffix(u.Path, "/slack")
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Poster{url: u.String(), warn: warn, queue: make(chan string, maxQueued), stop: stop, done: make(chan struct{})}
	p.client = &http.Client{
		Transport: transport, Timeout: postTimeout,
		// A redirect would turn the POST into a GET, and pass the URL on as its referrer.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	go p.run(ctx)
	return p, nil
}

// Post queues a message of plain text. It never waits.
func (p *Poster) Post(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	select {
	case p.queue <- text:
	default:
		p.warn(fmt.Sprintf("a message is dropped, since %d are waiting", maxQueued))
	}
}

// Close gives the queued messages a moment to go out.
func (p *Poster) Close() {
	p.refuseMore()
	defer time.AfterFunc(closeTimeout, p.stop).Stop()
	<-p.done
	p.stop()
}

func (p *Poster) refuseMore() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.closed = true
		close(p.queue)
	}
}

func (p *Poster) run(ctx context.Context) {
	defer close(p.done)
	defer p.client.CloseIdleConnections()
	var notBefore time.Time
	for text := range p.queue {
		for try := range maxTries {
			select {
			case <-time.After(time.Until(notBefore)):
			case <-ctx.Done():
				p.warn(fmt.Sprintf("the program ends with %d messages unsent", 1+len(p.queue)))
				return
			}
			status, pause, err := p.post(ctx, text)
			retry := status == 0 || status == http.StatusTooManyRequests || status >= 500
			if retry {
				pause = max(pause, gap<<try)
			}
			notBefore = time.Now().Add(max(pause, gap))
			if status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound || status == http.StatusGone {
				// Discord bans addresses that keep using a dead webhook.
				p.warn(fmt.Sprintf("%v, so the URL is wrong or deleted, and nothing more is posted", err))
				p.refuseMore()
				return
			}
			if err != nil && (!retry || try == maxTries-1) {
				p.warn(fmt.Sprintf("a message is dropped: %v", err))
			}
			if !retry {
				break
			}
		}
	}
}

// post sends one message. status is 0 if there was no answer, and pause is the wait that the service asks for.
func (p *Poster) post(ctx context.Context, text string) (status int, pause time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url, bytes.NewReader(encode(text)))
	if err != nil {
		return 0, 0, errors.New("the URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := p.client.Do(request)
	if err != nil {
		return 0, 0, errors.Unwrap(err) // the outer error holds the URL
	}
	defer response.Body.Close()
	if status = response.StatusCode; status >= 300 {
		err = fmt.Errorf("the service answered %d %s", status, http.StatusText(status))
	}
	return status, pauseAskedBy(response), err
}

func pauseAskedBy(response *http.Response) time.Duration {
	var body struct {
		RetryAfter float64 `json:"retry_after"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&body) // only Discord's refusals have one
	headers, seconds := []string{"Retry-After"}, body.RetryAfter
	if response.Header.Get("X-RateLimit-Remaining") == "0" {
		headers = append(headers, "X-RateLimit-Reset-After")
	}
	for _, name := range headers {
		if asked, err := strconv.ParseFloat(response.Header.Get(name), 64); err == nil && asked > seconds {
			seconds = asked
		}
	}
	return time.Duration(min(max(seconds, 0), longestPause.Seconds()) * float64(time.Second))
}

// A message has the fields of both services, each of which ignores the other's.
type message struct {
	// Discord.
	Content         string `json:"content"`
	AllowedMentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
	Flags int `json:"flags"`

	// Slack.
	Text        string `json:"text"`
	Markdown    bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

// suppressEmbeds is Discord's flag against previews of links.
const suppressEmbeds = 1 << 2

var (
	// discordMarkup matches what starts Discord's formatting, links and tags within a line.
	discordMarkup = regexp.MustCompile("[\\\\*_~`|<>\\[\\]/]")
	slackMarkup   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

func encode(text string) []byte {
	data, _ := json.Marshal(message{ // no field can fail to encode
		Content: discordMarkup.ReplaceAllString(text, `\$0`), Flags: suppressEmbeds, Text: slackMarkup.Replace(text),
	})
	return data
}
