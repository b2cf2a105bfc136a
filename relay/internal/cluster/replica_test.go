//go:build !js

package cluster_test

import (
	"errors"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/cluster"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// lagReplica makes every Get of a bucket come from a replica that has fallen
// behind: it has the given keys as they are now, and never learns of any other.
func lagReplica(t *testing.T, url, bucket string, keys ...string) {
	js, prefix := connect(t, url), "$JS.API.DIRECT.GET.KV_"+bucket+".$KV."+bucket+"."
	answers := map[string]*nats.Msg{}
	for _, key := range keys {
		answer, err := js.Conn().RequestWithContext(t.Context(), prefix+key, nil)
		must(t, err)
		answers[prefix+key] = answer
	}
	stream, err := js.Stream(t.Context(), "KV_"+bucket)
	must(t, err)
	cfg := stream.CachedInfo().Config
	cfg.AllowDirect = false // the server stops answering, and the relays still ask
	_, err = js.UpdateStream(t.Context(), cfg)
	must(t, err)
	_, err = js.Conn().Subscribe(prefix+">", func(m *nats.Msg) {
		answer := &nats.Msg{Header: nats.Header{"Status": {"404"}}}
		if old := answers[m.Subject]; old != nil {
			answer.Header, answer.Data = old.Header, old.Data
		}
		_ = m.RespondMsg(answer)
	})
	must(t, errors.Join(err, js.Conn().Flush()))
}

func twoNodes(t *testing.T) (url string, a, b *cluster.Node) {
	url = oneNATS(t).ClientURL()
	join := func() *cluster.Node {
		node, err := cluster.Join(url, "", nil)
		must(t, err)
		h := hub.New(hub.Config{})
		t.Cleanup(func() { h.Close(); node.Close() })
		must(t, node.Serve(h, "http://relay.test"))
		return node
	}
	return url, join(), join()
}

func TestALaggingReplicaCostsNoRoom(t *testing.T) {
	t.Parallel()
	url, a, b := twoNodes(t)
	ctx, old, fresh := t.Context(), hub.Lease{Code: "K7Q25V", Room: 1, Epoch: 1}, hub.Lease{Code: "222222", Room: 2, Epoch: 1}
	_, err := a.Claim(ctx, old)
	must(t, err)
	lagReplica(t, url, "shunt-v1-rooms", string(old.Code))
	_, err = a.Claim(ctx, fresh)
	must(t, err)

	for _, l := range []hub.Lease{old, fresh} {
		if exists, err := b.Elsewhere(ctx, l.Code); !exists || err != nil {
			t.Errorf("%s is unknown at the other relay: %v", l.Code, err)
		}
		for l.Epoch = 2; l.Epoch <= 3; l.Epoch++ {
			if err := a.Advance(ctx, l.Epoch-1, l); err != nil {
				t.Errorf("%s cannot go on to epoch %d: %v", l.Code, l.Epoch, err)
			}
		}
		if err := a.Advance(ctx, 1, l); !errors.Is(err, hub.ErrConflict) {
			t.Errorf("going on from a past epoch gave %v", err)
		}
	}
	if exists, err := b.Elsewhere(ctx, "333333"); exists || err != nil {
		t.Errorf("a free code gave %v, %v", exists, err)
	}
}

func TestALaggingReplicaCostsNoLinkCodeAndKeepsNoName(t *testing.T) {
	t.Parallel()
	url, a, b := twoNodes(t)
	lagReplica(t, url, "shunt-v1-links")
	lagReplica(t, url, "shunt-v1-names")
	ctx, ada, link := t.Context(), signal.Key{1}, []byte("sixteen byte key")

	must(t, a.Offer(ctx, link, accounts.Offer{Owner: ada}))
	if got, err := b.Redeem(ctx, link); err != nil || got.Owner != ada {
		t.Errorf("a new link code gave %+v, %v", got, err)
	}
	must(t, a.Offer(ctx, link, accounts.Offer{Owner: ada}))
	must(t, b.Withdraw(ctx, ada))
	if _, err := b.Redeem(ctx, link); signal.ReasonOf(err) != signal.BadLinkCode {
		t.Errorf("a withdrawn link code gave %v", err)
	}

	must(t, a.Reserve(ctx, accounts.Reservation{Key: ada, Name: "Ada", Skeletons: []string{"ada"}}))
	must(t, a.Reserve(ctx, accounts.Reservation{Key: ada}))
	must(t, b.Reserve(ctx, accounts.Reservation{Key: signal.Key{2}, Name: "Ada", Skeletons: []string{"ada"}}))
}
