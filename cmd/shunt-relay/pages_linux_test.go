package main

import (
	"slices"
	"testing"
)

func TestOnlyPagesThatTheFileCanRestoreAreDropped(t *testing.T) {
	const smaps = `00400000-00e25000 r-xp 00000000 fe:00 7   /opt/my relay
Rss:                9620 kB
Anonymous:             0 kB
Swap:                  0 kB
00e25000-018b6000 r--p 00a25000 fe:00 7   /opt/my relay
Anonymous:             0 kB
Swap:                  0 kB
018b6000-018b8000 r--p 014b6000 fe:00 7   /opt/my relay
Anonymous:             8 kB
Swap:                  0 kB
018b8000-018b9000 r--p 014b8000 fe:00 7   /opt/my relay
Anonymous:             0 kB
Swap:                  4 kB
SwapPss:               0 kB
018b9000-0195b000 rw-p 014b8000 fe:00 7   /opt/my relay
Anonymous:             0 kB
Swap:                  0 kB
0195b000-039a8000 r--p 00000000 00:00 0
Anonymous:             0 kB
Swap:                  0 kB
039a8000-039b0000 r-xp 00000000 fe:00 8   /lib/opt/my relay
Anonymous:             0 kB
Swap:                  0 kB
`
	want := []span{{0x400000, 0xe25000}, {0xe25000, 0x18b6000}}
	if got := unchanged(smaps, "/opt/my relay"); !slices.Equal(got, want) {
		t.Errorf("would drop %x, want %x", got, want)
	}
}
