package tunnel

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/shunt/shunt/signal"
)

const (
	// sshWithin and cloudflaredWithin bound the time to a first working link.
	// cloudflared needs about 7 s, and its new name some more to resolve.
	sshWithin         = 8 * time.Second
	cloudflaredWithin = 30 * time.Second
	// checkEvery paces the requests through a new link. They overlap, since srv.us
	// sends some to a dead tunnel of the same key for a while.
	checkEvery  = 700 * time.Millisecond
	checkWithin = 20 * time.Second
	// maxLine bounds a line of a provider's output, in bytes.
	maxLine = 64 << 10
)

// An attempt is one connection to one provider.
type attempt struct {
	cfg      Config
	provider Provider
	key      ssh.Signer
	fail     context.CancelCauseFunc
	workers  sync.WaitGroup

	offered  chan string // holds the first link that has not been checked
	client   atomic.Pointer[ssh.Client]
	lastLine atomic.Pointer[string]
}

// serve runs a tunnel until it fails or ctx ends, and says why. It calls opened
// with the first link that works, and with each later one that does.
func serve(ctx context.Context, cfg Config, p Provider, key ssh.Signer, opened func(Link)) error {
	ctx, fail := context.WithCancelCause(ctx)
	a := &attempt{cfg: cfg, provider: p, key: key, fail: fail, offered: make(chan string, 1)}
	defer a.workers.Wait()
	run, within := a.runSSH, sshWithin
	if p.program != "" {
		run, within = a.runCloudflared, cloudflaredWithin
	}
	a.workers.Go(func() { fail(shortError(run(ctx))) })

	first, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	link, err := a.awaitLink(first)
	if err != nil {
		fail(err)
		return context.Cause(ctx)
	}
	for ctx.Err() == nil {
		if err == nil {
			opened(a.describe(link))
		}
		link, err = a.awaitLink(ctx)
	}
	return context.Cause(ctx)
}

func (a *attempt) describe(url string) Link {
	link := Link{URL: url, Provider: a.provider.Name}
	if client := a.client.Load(); client != nil {
		link.RoundTrip = func(ctx context.Context) error { return ping(ctx, client) }
	}
	return link
}

// awaitLink waits for the provider to name a link, and checks it.
func (a *attempt) awaitLink(ctx context.Context) (string, error) {
	select {
	case link := <-a.offered:
		err := a.check(ctx, link)
		// What came with this link, such as its HTTPS form or a help page, is no new name.
		if len(a.offered) > 0 {
			<-a.offered
		}
		return link, err
	case <-ctx.Done():
		if last := a.lastLine.Load(); last != nil {
			return "", fmt.Errorf("it gave no link, and last said %q", signal.CleanText(*last, 120))
		}
		if a.client.Load() == nil {
			return "", errors.New("no answer in time")
		}
		return "", errors.New("it gave no link")
	}
}

// check returns nil once a request to link has reached the target.
func (a *attempt) check(ctx context.Context, link string) error {
	var requests sync.WaitGroup
	defer requests.Wait()
	ctx, cancel := context.WithTimeout(ctx, checkWithin)
	defer cancel()
	results, failure := make(chan error), errors.New("no answer in time")
	for next := time.After(0); ; {
		select {
		case <-next:
			next = time.After(checkEvery)
			requests.Go(func() {
				select {
				case results <- a.cfg.Check(ctx, link):
				case <-ctx.Done():
				}
			})
		case err := <-results:
			if err == nil {
				return nil
			} else if ctx.Err() == nil {
				failure = shortError(err)
			}
		case <-ctx.Done():
			return fmt.Errorf("its link %s does not lead here: %w", link, failure)
		}
	}
}

// readLinks looks for links in the provider's output, until that ends.
func (a *attempt) readLinks(output io.Reader) {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := lines.Text()
		if line != "" {
			a.lastLine.Store(new(colourCode.ReplaceAllString(line, "")))
		}
		if a.provider.findLink != nil {
			a.offer(a.provider.findLink(line))
		}
	}
	_, _ = io.Copy(io.Discard, output) // after a line that is too long; unread output would block the server
}

func (a *attempt) offer(link string) {
	if link == "" {
		return
	}
	select {
	case a.offered <- link:
	default:
	}
}

// shortError drops the addresses and system calls from a network's error.
func shortError(err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its name cannot be looked up")
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err
	}
	return err
}

// sleep reports whether d has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
