//go:build !js

package main

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"strings"
	"testing"
	"time"
)

// The Linux archive is built, unpacked and played by the browser tests.
func TestAZipHoldsItsFilesInOneFolder(t *testing.T) {
	data, err := makeZip("shunt-v1", []file{{"shunt.exe", 0o755, []byte("program")}, {"docs/relay.md", 0o644, []byte("manual")}}, time.Unix(1e9, 0))
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"shunt-v1/shunt.exe": "program", "shunt-v1/docs/relay.md": "manual"} {
		if got, err := fs.ReadFile(archive, path); string(got) != want {
			t.Errorf("%s holds %q (%v)", path, got, err)
		}
	}
}

func TestBadUsageIsStatusTwoAndNamesTheFlag(t *testing.T) {
	for _, args := range [][]string{{"--version", "../v1"}, {"--version", "v1 -X"}, {"--default-relay", "ftp://"}, {"--platforms", "plan9/386"}} {
		var stderr strings.Builder
		if status := run(args, io.Discard, &stderr); status != exitUsage || !strings.Contains(stderr.String(), args[0]) {
			t.Errorf("%q: status %d, %q", args, status, stderr.String())
		}
	}
}
