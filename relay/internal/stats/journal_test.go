//go:build !js

package stats

import (
	"encoding/json"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// checkEntries applies entries in order. One that could not be stored would hold up
// every relay's statistics for as long as the journal keeps it.
func checkEntries(t *testing.T, entries ...[]byte) {
	s := Open(Config{})
	defer s.Close()
	for i, data := range entries {
		if err := s.onWriter(t.Context(), func() error { s.receive(Entry{Sequence: uint64(i + 1), Data: data}); return s.applyNext() }); err != nil {
			t.Fatalf("%s: %v", data, err)
		}
	}
	s.flushedSummary(t)
}

func TestNoRecordHoldsUpTheJournal(t *testing.T) {
	const who = `\{("key":"0[01](00){31}",)?"name":"[a-z']{0,3}"\}`
	const event = `\{"kind":(1?[0-9]),"room":[0-2],("(visit|tick|in|out|epoch)":[1-9][0-9]{0,8},|"(who|by)":` + who + `,|"results":\[(` + who + `,){0,3}null\],){0,4}"path":"x?"\}`
	generated := rapid.StringMatching(`\{("forget":"01(00){31}",|"counts":\{"x?":-?[1-9]\},)?"events":\[(` + event + `,)*null\]\}?`)
	var entries [][]byte
	for seed := range 200 {
		entries = append(entries, []byte(generated.Example(seed)))
	}
	checkEntries(t, entries...)
}

func FuzzRecord(f *testing.F) {
	sample, err := json.Marshal(record{Events: sampleRoom(time.Unix(1_700_000_000, 0)), Counts: map[string]int64{totalDropped: 1}, Players: 2, Relayed: 3})
	must(f, err)
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) { checkEntries(t, data) })
}
