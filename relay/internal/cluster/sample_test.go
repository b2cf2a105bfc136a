//go:build !js

package cluster_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/cluster"
	"github.com/shunt/shunt/relay/internal/holds"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// fillFromSample makes the cluster's stores, and publishes each of a sample's values to its subject.
func fillFromSample(t *testing.T, url, path string) {
	first, err := cluster.Join(url, "", nil)
	must(t, err)
	first.Close()
	data, err := os.ReadFile(path)
	must(t, err)
	var sample map[string]json.RawMessage
	must(t, json.Unmarshal(data, &sample))
	nc, err := nats.Connect(url)
	must(t, err)
	defer nc.Close()
	js, err := jetstream.New(nc)
	must(t, err)
	for subject, value := range sample {
		_, err := js.Publish(t.Context(), subject, value)
		must(t, err)
	}
}

func TestVersionOneOfTheStoresIsStillRead(t *testing.T) {
	t.Parallel()
	ctx, url, ada := t.Context(), oneNATS(t).ClientURL(), signal.Key{1}
	fillFromSample(t, url, "testdata/stores-v1.json")
	node, err := cluster.Join(url, "", nil)
	must(t, err)
	defer node.Close()
	if got := node.Secret(); got != "the sample's secret" {
		t.Errorf("the secret is %q", got)
	}
	want := hub.Lease{Code: "K7Q25V", Room: 42, Epoch: 3, Host: signal.Player{Key: ada}}
	if got, err := node.Claim(ctx, hub.Lease{Code: want.Code, Room: want.Room, Epoch: 1}); err != nil || got != want {
		t.Errorf("the lease is %+v, %v", got, err)
	}
	if err := node.Reserve(ctx, accounts.Reservation{Key: signal.Key{2}, Name: "ADA", Skeletons: []string{"ada"}}); signal.ReasonOf(err) != signal.NameReserved {
		t.Errorf("taking a reserved skeleton gave %v", err)
	}
	if got, err := node.Redeem(ctx, []byte("sixteen byte key")); err != nil || got.Owner != ada || string(got.Sealed) != "sealed" {
		t.Errorf("the offer is %+v, %v", got, err)
	}
	held := map[signal.Code]*holds.Hold{}
	must(t, node.LoadHolds(ctx, func(code signal.Code, h *holds.Hold) { held[code] = h }))
	if h := held["AAAAAA"]; h == nil || h.Key != ada || h.Used.Unix() != 1_798_000_000 {
		t.Errorf("the hold is %+v", h)
	}
	must(t, node.ShareBans(nil, func(bans map[signal.Key]*store.Ban) {
		if !reflect.DeepEqual(bans, map[signal.Key]*store.Ban{{3}: {}, {4}: nil}) {
			t.Errorf("the bans are %v", bans)
		}
	}))

	s := startRelay(t, relay.Config{NATS: url})
	eventually(t, "the journal is applied", func() bool {
		return summary(t, s).Totals == stats.Totals{Rooms: 1, Joins: 1, Knockouts: 1, Rounds: 1, BytesIn: 100, BytesOut: 300, Relayed: 500}
	})
	if _, _, page := fetch(t, s.URL()+"/players/"+ada.String()); !strings.Contains(page, "This name is reserved") || !strings.Contains(page, `id="wins">1<`) {
		t.Errorf("the profile is %s", page)
	}
}
