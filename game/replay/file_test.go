package replay

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

func sample(t testing.TB, mode string) []byte {
	t.Helper()
	file, err := os.ReadFile("testdata/v1-" + mode + extension)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// rawBlock is a sample's second block, unpacked.
func rawBlock(t testing.TB, mode string) []byte {
	t.Helper()
	r, err := Parse(sample(t, mode))
	if err != nil {
		t.Fatal(err)
	}
	raw, err := new(decompressor).decompress(r.blocks[1].chunk)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

// fileOf packs blocks of version 1 with true checksums, whatever is in them.
func fileOf(p *compressor, blocks ...[]byte) []byte { return fileOfVersion(1, p, blocks...) }

func fileOfVersion(v byte, p *compressor, blocks ...[]byte) []byte {
	file := append([]byte(magic), 0, v)
	for _, block := range blocks {
		file = p.appendBlock(file, block)
	}
	return appendChunk(file, nil)
}

func TestAFileCutAnywherePlaysAsFarAsItGoes(t *testing.T) {
	file, chance := sample(t, "sumo"), rand.New(rand.NewPCG(1, 1))
	whole := parse(t, file)
	var want, got room.State
	for range 60 {
		n := 1 + chance.IntN(len(file)-1)
		cut := slices.Clone(file[:n])
		if n > headerSize && chance.IntN(2) == 0 {
			cut = append(cut, make([]byte, 4096)...) // as after a power cut
		}
		complete, end := 0, headerSize
		for _, b := range whole.blocks {
			if end += len(appendChunk(nil, b.chunk)); end <= n {
				complete++
			}
		}
		r, err := Parse(cut)
		if complete == 0 && errors.Is(err, errEmpty) {
			continue
		}
		if err != nil || !r.Cut || len(r.blocks) != complete {
			t.Fatalf("cut at %d of %d, after %d blocks: %v", n, len(file), complete, err)
		}
		r.At(r.Length, &got)
		if whole.At(r.Length, &want); !reflect.DeepEqual(got.World, want.World) {
			t.Fatalf("cut at %d, it ends on another world", n)
		}
	}
}

func TestAnyFlippedBitIsNoticed(t *testing.T) {
	file, chance := sample(t, "sumo"), rand.New(rand.NewPCG(2, 2))
	for i := range 150 {
		// The last eight bytes and more are the end mark, where damage loses no play.
		at := chance.IntN(len(file) - 12)
		if i < 2*headerSize {
			at = i
		}
		bad := slices.Clone(file)
		bad[at] ^= 1 << chance.IntN(8)
		_, err := Parse(bad)
		want := errDamaged
		if at < len(magic) {
			want = errNotReplay
		}
		if !errors.Is(err, want) && (at >= headerSize || !errors.Is(err, errNewer)) {
			t.Fatalf("byte %d: %v", at, err)
		}
	}
}

func TestBadFilesGetClearErrorsInBoundedMemory(t *testing.T) {
	var p compressor
	good, raw := sample(t, "sumo"), rawBlock(t, "sumo")
	newer := slices.Clone(good)
	newer[headerSize-1] = version + 1
	var e encoder
	e.add(seated(game.DefaultRules(game.Sumo), 0))
	endless := append(header(), bytes.Repeat(p.appendBlock(nil, e.open()), maxBlocks+1)...)
	for name, c := range map[string]struct {
		file []byte
		size int64
		want error
	}{
		"empty":                {want: errNotReplay},
		"a picture":            {[]byte("\x89PNG\r\n\x1a\n"), 1 << 30, errNotReplay},
		"sent as text":         {file: bytes.ReplaceAll(good, []byte("\r\n"), []byte("\n")), want: errNotReplay},
		"only a header":        {file: header(), want: errEmpty},
		"a newer version":      {file: newer, want: errNewer},
		"a newer mode":         {file: fileOf(&p, bytes.Replace(raw, []byte("sumo"), []byte("golf"), 1)), want: errNewer},
		"too many bytes":       {good, 1 << 30, errTooLarge},
		"too many blocks":      {file: endless, want: errTooLarge},
		"a bomb":               {file: fileOf(&p, make([]byte, 20<<20)), want: errDamaged},
		"two files run on":     {file: slices.Concat(good, good), want: errDamaged},
		"a block of two parts": {file: fileOf(&p, slices.Concat(raw, raw)), want: errDamaged},
	} {
		path := filepath.Join(t.TempDir(), "replay")
		if err := errors.Join(os.WriteFile(path, c.file, 0o600), os.Truncate(path, max(c.size, int64(len(c.file))))); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Open(path)
		runtime.ReadMemStats(&after)
		// Each block that is checked leaves a little garbage.
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, c.want) || used > 4<<20+200*uint64(len(c.file)) {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, used)
		}
	}
}

func TestAnUnknownArenaStillPlaysAndNamesStayText(t *testing.T) {
	raw := bytes.Replace(rawBlock(t, "sumo"), []byte("sweeper"), []byte("volcano"), 1)
	raw = bytes.Replace(raw, []byte("Бот 0"), []byte("\x1b[2J\nabc"), 1)
	var state room.State
	parse(t, fileOf(new(compressor), raw)).At(0, &state)
	if pieces := state.World.Layout.Pieces(); len(pieces) != 2 || state.Drivers[0].Name != "[2J abc" {
		t.Errorf("%d pieces, and a driver called %q", len(pieces), state.Drivers[0].Name)
	}
}

// playAll fails if a file that was accepted gives anything unsafe to draw.
func playAll(t *testing.T, file []byte) (accepted bool) {
	r, err := Parse(file)
	if err != nil {
		return false
	}
	var state room.State
	for at := Time(-1); at < r.Length+2; at += r.Length/7 + 1.3 {
		r.At(at, &state)
		for _, v := range state.World.Vehicles {
			if !v.Input.Valid() || v.Team > 1 || v.State > game.Ghost || v.Pos.Len().Float() > 1000 {
				t.Fatalf("at %v: %+v", at, v)
			}
		}
	}
	for _, ev := range r.Events(nil, -1, r.Length) {
		if ev.Seat > game.NoSeat || ev.Other > game.NoSeat || ev.Kind == game.Out && ev.Seat == game.NoSeat {
			t.Fatalf("event %+v", ev)
		}
	}
	r.Decider()
	return true
}

func TestScrambledBlocksAreRefusedOrSafe(t *testing.T) {
	var p compressor
	chance, accepted := rand.New(rand.NewPCG(3, 3)), 0
	const tries = 200
	for _, mode := range []string{"sumo", "ships"} {
		good := rawBlock(t, mode)
		for range tries {
			raw := slices.Clone(good)
			for range 1 + chance.IntN(3) {
				raw[chance.IntN(len(raw))] = byte(chance.Uint32())
			}
			if playAll(t, fileOf(&p, raw)) {
				accepted++
			}
		}
	}
	if accepted == 0 || accepted == 2*tries {
		t.Errorf("%d were accepted, so one of the two ways was not tried", accepted)
	}
}

// FuzzParse takes its bytes both as a file and, to get past the checksums, as a block.
func FuzzParse(f *testing.F) {
	f.Add(sample(f, "sumo")[:3000])
	f.Add(rawBlock(f, "sumo"))
	f.Add(rawBlock(f, "ships"))
	var p compressor
	f.Fuzz(func(t *testing.T, data []byte) {
		playAll(t, data)
		playAll(t, fileOf(&p, data))
	})
}

// disk is a file whose writes wait for a signal, and then may fail.
type disk struct {
	bytes.Buffer
	ready <-chan struct{}
	err   error
}

func (d *disk) Write(p []byte) (int, error) {
	if <-d.ready; d.err != nil {
		return 0, d.err
	}
	return d.Buffer.Write(p)
}

func (*disk) Close() error { return nil }

func TestTheRecorderNeverWaitsForTheDiskAndSaysWhatItLost(t *testing.T) {
	errFull := errors.New("no space left")
	for _, c := range []struct {
		blocks game.Tick
		err    error
		want   string
	}{{2, nil, ""}, {maxQueued + 3, nil, "12 seconds were left out"}, {2, errFull, errFull.Error()}} {
		ready := make(chan struct{})
		d := &disk{ready: ready, err: c.err}
		r := NewRecorder(func() (io.WriteCloser, error) { return d, nil })
		state := seated(game.DefaultRules(game.Sumo), 1)
		for range c.blocks*blockTicks + 11 {
			r.Add(state)
		}
		close(ready)
		if err := r.Close(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("closing gave %v, not %q", err, c.want)
		}
		if c.err == nil {
			if got := parse(t, d.Bytes()); got.Cut || got.Length != Time(min(c.blocks, maxQueued)*blockTicks+10) {
				t.Errorf("%d blocks play for %v ticks", c.blocks, got.Length)
			}
		}
	}
}
