package tunnel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	// keepaliveEvery is below the 5 s after which sish closes an idle connection.
	keepaliveEvery  = 2 * time.Second
	keepaliveWithin = 5 * time.Second
	// maxChannels bounds the connections through one tunnel. A browser opens about six.
	maxChannels = 512
	// pollEvery is the pause between questions to a provider's API.
	pollEvery = 300 * time.Millisecond
)

// runSSH forwards visitors until the connection or the attempt ends.
func (a *attempt) runSSH(ctx context.Context) error {
	client, err := a.logIn(ctx)
	if err != nil {
		return err
	}
	a.client.Store(client)
	// Client.Listen cannot be used. It wants an IP address as a visitor's origin,
	// where srv.us sends its name, and the port asked for, where srv.us answers 443.
	visitors := client.HandleChannelOpen("forwarded-tcpip")
	a.workers.Go(func() { a.forwardAll(ctx, visitors) })

	// srv.us answers the request below only once a session is open.
	session, requests, err := client.OpenChannel("session", nil)
	if err != nil {
		return fmt.Errorf("it opens no session: %w", err)
	}
	a.workers.Go(func() { ssh.DiscardRequests(requests) })
	a.workers.Go(func() { a.readLinks(session) })
	a.workers.Go(func() { a.readLinks(session.Stderr()) })
	granted, _, err := client.SendRequest("tcpip-forward", true, ssh.Marshal(struct {
		Host string
		Port uint32
	}{"localhost", uint32(a.provider.remotePort)}))
	if err != nil || !granted {
		return cmp.Or(err, fmt.Errorf("it will not forward port %d, which may be in use", a.provider.remotePort))
	}
	if command := a.provider.command; command != "" {
		_, err = session.SendRequest("exec", false, ssh.Marshal(struct{ Command string }{command}))
	} else {
		_, err = session.SendRequest("shell", false, nil)
	}
	if err != nil {
		return err
	}
	if a.provider.linkAPI != "" {
		a.workers.Go(func() { a.askForLink(ctx, client) })
	}
	a.workers.Go(func() { a.keepAlive(ctx, client) })
	_ = client.Wait() // it names only the way in which the socket closed
	return errors.New("it closed the connection")
}

func (a *attempt) logIn(ctx context.Context) (*ssh.Client, error) {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "tcp", a.provider.address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	asked := false
	auth := []ssh.AuthMethod{ssh.PublicKeysCallback(func() ([]ssh.Signer, error) { asked = true; return []ssh.Signer{a.key}, nil })}
	if a.provider.emptyPassword {
		auth = append(auth, ssh.Password(""))
	}
	sshConn, channels, requests, err := ssh.NewClientConn(conn, a.provider.address, &ssh.ClientConfig{
		User:            a.provider.user,
		Auth:            auth,
		HostKeyCallback: rememberHostKey(a.cfg.Dir),
		BannerCallback:  func(text string) error { a.readLinks(strings.NewReader(text)); return nil },
	})
	if hostKey, ok := errors.AsType[hostKeyError](err); ok {
		return nil, hostKey
	} else if err != nil && asked {
		return nil, fmt.Errorf("it does not let %s in with the key in %s", a.provider.user, filepath.Join(a.cfg.Dir, publicKeyFile))
	} else if err != nil {
		return nil, err
	}
	return ssh.NewClient(sshConn, channels, requests), nil
}

// ping makes one round trip. It waits behind all that the tunnel has queued.
func ping(ctx context.Context, client *ssh.Client) error {
	answered := make(chan error, 1)
	go func() {
		_, _, err := client.SendRequest("keepalive@openssh.com", true, nil)
		answered <- err
	}()
	select {
	case err := <-answered:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *attempt) keepAlive(ctx context.Context, client *ssh.Client) {
	for sleep(ctx, keepaliveEvery) {
		waiting, cancel := context.WithTimeout(ctx, keepaliveWithin)
		err := ping(waiting, client)
		if cancel(); err != nil {
			a.fail(errors.New("it stopped answering"))
		}
	}
}

func (a *attempt) forwardAll(ctx context.Context, visitors <-chan ssh.NewChannel) {
	slots := make(chan struct{}, maxChannels)
	for visitor := range visitors {
		select {
		case slots <- struct{}{}:
			a.workers.Go(func() {
				a.forward(ctx, visitor)
				<-slots
			})
		default:
			_ = visitor.Reject(ssh.ResourceShortage, "too many visitors") // fails only if the tunnel has ended
		}
	}
}

// forward copies between a visitor and the target. The target has a real
// socket, since an HTTP server needs deadlines and a channel has none.
func (a *attempt) forward(ctx context.Context, visitor ssh.NewChannel) {
	target, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(a.cfg.Target))
	if err != nil {
		_ = visitor.Reject(ssh.ConnectionFailed, "the game has ended") // fails only if the tunnel has ended
		return
	}
	defer target.Close()
	defer context.AfterFunc(ctx, func() { _ = target.Close() })()
	channel, requests, err := visitor.Accept()
	if err != nil {
		return
	}
	defer channel.Close()
	a.workers.Go(func() { ssh.DiscardRequests(requests) })
	// An error in either copy is a visitor or a game that has gone.
	a.workers.Go(func() {
		_, _ = io.Copy(target, channel)
		_ = target.CloseWrite()
	})
	_, _ = io.Copy(channel, target)
}

// askForLink reads the list of URLs that Pinggy serves inside the connection.
func (a *attempt) askForLink(ctx context.Context, client *ssh.Client) {
	web := http.Client{Transport: &http.Transport{DialContext: client.DialContext, DisableKeepAlives: true}}
	for more := true; more; more = sleep(ctx, pollEvery) {
		response, err := web.Get("http://" + a.provider.linkAPI + "/urls")
		if err != nil {
			continue
		}
		var list struct{ URLs []string }
		_ = json.NewDecoder(io.LimitReader(response.Body, maxLine)).Decode(&list) // a bad answer lists nothing
		_ = response.Body.Close()
		for _, text := range list.URLs {
			if link := firstLink(text); strings.HasPrefix(link, "https:") {
				a.offer(link)
				return
			}
		}
	}
}
