package signal

import (
	"bytes"
	"os"
	"testing"
)

func TestVersionOneOfTheProtocolIsStillSpoken(t *testing.T) {
	sample, err := os.ReadFile("testdata/protocol-v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var nonce []byte
	for line := range bytes.Lines(sample) {
		line = bytes.TrimSpace(line)
		m, err := DecodeMessage(line)
		if again := m.Encode(); err != nil || !bytes.Equal(again, line) {
			t.Errorf("%s\nbecame\n%s (%v)", line, again, err)
		}
		if m.Challenge != nil {
			nonce = m.Challenge.Nonce
		}
		if m.Hello != nil && !m.Hello.Verify(nonce) {
			t.Errorf("the proof no longer holds in %s", line)
		}
	}
}
