//go:build !js

package bundle

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/andybalholm/brotli"
)

// Effort is how hard Brotli works on the program.
type Effort int

const (
	// Quick takes seconds, for a visitor who waits.
	Quick Effort = 6
	// Thorough takes a minute or two, and saves a further sixth.
	Thorough Effort = brotli.BestCompression
)

// brotliWindow is the most that browsers accept, as a power of two.
const brotliWindow = 24

// compress writes the program into dir in both encodings.
func compress(ctx context.Context, program []byte, dir string, effort Effort) error {
	var gz, br bytes.Buffer
	gzipper, _ := gzip.NewWriterLevel(&gz, gzip.BestCompression) // the level is valid
	brotlier := brotli.NewWriterOptions(&br, brotli.WriterOptions{Quality: int(effort), LGWin: brotliWindow})
	for rest := bytes.NewBuffer(program); rest.Len() > 0; {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		_, _ = io.MultiWriter(gzipper, brotlier).Write(rest.Next(1 << 18)) // a buffer takes any write
	}
	return errors.Join(gzipper.Close(), brotlier.Close(),
		os.WriteFile(filepath.Join(dir, gzipFile), gz.Bytes(), 0o644), os.WriteFile(filepath.Join(dir, brotliFile), br.Bytes(), 0o644))
}

// verify checks that both encodings hold one whole program. Only gzip has a checksum.
func verify(b *Bundle) error {
	z, err := gzip.NewReader(bytes.NewReader(b.Gzip))
	if err != nil {
		return err
	}
	fromGzip, fromBrotli := crc32.NewIEEE(), crc32.NewIEEE()
	_, gzipErr := io.Copy(fromGzip, z)
	_, brotliErr := io.Copy(fromBrotli, brotli.NewReader(bytes.NewReader(b.Brotli)))
	if err := errors.Join(gzipErr, brotliErr); err != nil {
		return err
	}
	if fromGzip.Sum32() != fromBrotli.Sum32() {
		return errors.New("the two encodings of the client differ")
	}
	return nil
}
