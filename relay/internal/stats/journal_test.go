//go:build !js

package stats

import (
	"encoding/json"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// checkPages applies pages in order. One that could not be stored would hold up
// every relay's statistics for as long as the journal keeps it.
func checkPages(t *testing.T, pages ...[]byte) {
	s := Open(Config{})
	defer s.Close()
	for i, data := range pages {
		if err := s.onWriter(t.Context(), func() error { s.receive(Entry{Place: uint64(i + 1), Page: data}); return s.applyNext() }); err != nil {
			t.Fatalf("%s: %v", data, err)
		}
	}
	s.flushedSummary(t)
}

func TestNoPageHoldsUpTheJournal(t *testing.T) {
	const who = `\{("key":"0[01](00){31}",)?"name":"[a-z']{0,3}"\}`
	const event = `\{"kind":(1?[0-9]),"room":[0-2],("(visit|tick|in|out|epoch)":[1-9][0-9]{0,8},|"(who|by)":` + who + `,|"results":\[(` + who + `,){0,3}null\],){0,4}"path":"x?"\}`
	generated := rapid.StringMatching(`\{("forget":"01(00){31}",|"counts":\{"x?":-?[1-9]\},)?"events":\[(` + event + `,)*null\]\}?`)
	var pages [][]byte
	for seed := range 200 {
		pages = append(pages, []byte(generated.Example(seed)))
	}
	checkPages(t, pages...)
}

func FuzzPage(f *testing.F) {
	sample, err := json.Marshal(record{Events: sampleRoom(time.Unix(1_700_000_000, 0)), Counts: map[string]int64{totalDropped: 1}, Players: 2, Relayed: 3})
	must(f, err)
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) { checkPages(t, data) })
}
