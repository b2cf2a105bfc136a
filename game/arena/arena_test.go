package arena

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func read(t testing.TB, path string) []byte {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	// Git may have changed the line ends.
	if filepath.Ext(path) == ".json" {
		return bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n"))
	}
	return file
}

func sample(t testing.TB) string { return string(read(t, "testdata/v1.json")) }

func parse(t testing.TB, file string) *Document {
	t.Helper()
	d, err := Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestVersion1SamplesOpenWhole(t *testing.T) {
	want := &Document{
		Name: "Fairground", Author: "Shunt", Description: "One of everything.", Game: "sumo", Rules: []string{"football", "points"},
		Colours: Colours{0x102030, 0xff4f8b, 0xffe9b8, 0x00304a},
		Spawns:  []Spawn{{Point{-12, 0}, Orange}, {Point{12, 0}, Blue}, {Point{0.5, -4.25}, AnyTeam}},
		Pitch:   Pitch{Point{44, 26}, 6},
		Goals:   []Goal{{Orange, Point{-22, 0}, 180, 8}, {Blue, Point{22, 0}, 0, 10}},
		Pieces: []Piece{
			{Kind: Floor, Shape: Box, Size: Point{48, 30}, Round: 5},
			{Kind: Ice, Shape: Polygon, At: Point{-14, 8}, Corners: []Point{{-4, -3}, {4, -3}, {4, 3}, {0, 0}, {-4, 3}}},
			{Kind: Shoal, At: Point{14, 8}, Radius: 3},
			{Kind: Whirlpool, At: Point{14, -8}, Radius: 4},
			{Kind: Hole, At: Point{14, -8}, Radius: 1.125},
			{Kind: Wall, Shape: Arc, At: Point{-14, -7}, Radius: 4, Sweep: 120, Thickness: 1, Angle: -90, Spin: 30},
			{Kind: Bumper, At: Point{-6, -11}, Radius: 1, Path: Path{[]Point{{12, 0}, {6, 2}}, 4, 0.5}},
			{Kind: Boost, Shape: Box, At: Point{0, 7}, Size: Point{4, 2}, Angle: 180, Speed: 25},
			{Kind: Conveyor, Shape: Box, At: Point{0, 12}, Size: Point{14, 3}, Speed: 6},
			{Kind: Floor, Shape: Box, At: Point{0, 17}, Size: Point{6, 6}, Crumble: Crumble{1.5, 5}, Rules: []string{"points"}},
		},
	}
	if got := parse(t, sample(t)); !reflect.DeepEqual(got, want) {
		t.Errorf("the file reads as %+v", got)
	}
	var got Document
	if err := got.UnmarshalBinary(read(t, "testdata/v1.bin")); err != nil || !reflect.DeepEqual(&got, want) {
		t.Errorf("the compact form reads as %+v: %v", got, err)
	}
	if got := string(want.Encode()); got != sample(t) {
		t.Errorf("it is written as\n%s", got)
	}
}

func TestAFileAsPeopleSaveItGivesTheSameArena(t *testing.T) {
	file := sample(t)
	utf16, _ := textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM).NewEncoder().String(file)
	for name, changed := range map[string]string{
		"a byte order mark": "\ufeff" + file,
		"UTF-16":            utf16,
		"CRLF":              strings.ReplaceAll(file, "\n", "\r\n"),
		"comments":          "// mine\n" + strings.ReplaceAll(file, ",\n", ", /* so */ // and so\n") + "// the end",
		"trailing commas":   strings.NewReplacer("}\n  ]", "},\n  ],", "],\n  \"", "],\n  \"").Replace(strings.ReplaceAll(file, "}\n  ],", "},],")),
		"letter case":       strings.NewReplacer(`"wall"`, `"WALL"`, `"kind"`, `"Kind"`, `"sumo"`, `" Sumo"`, "ff4f8b", "FF4F8B").Replace(file),
		"other numbers":     strings.NewReplacer("[48, 30]", "[4.8e1, 30.0000001]", `"version": 1`, `"version": 1.0`, "[0, 0]", "[-0.0, -0.0001]").Replace(file),
		"a schema":          strings.Replace(file, "{", `{"$schema": "arena.schema.json",`, 1),
	} {
		if got, err := Parse([]byte(changed)); err != nil || string(got.Encode()) != file {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAWrongFileIsToldWhereAndWhatIsAllowed(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"ice"`, `"lava"`, `line 21: pieces[1].kind: "lava" is not allowed; it must be one of: floor, ice, shoal, whirlpool, hole, wall, bumper, boost, conveyor`},
		{`"radius": 3`, `"radius": 300`, "line 22: pieces[2].radius: 300 is out of range; it must be from 0.1 to 100 metres"},
		{`"radius": 3`, `"radius": "3,5"`, `line 22: pieces[2].radius: "3,5" is not allowed; it must be a number from 0.1 to 100 metres`},
		{`"radius": 3`, `"radius": null`, "line 22: pieces[2].radius: null is not allowed"},
		{`"radius": 3`, `"radius": 1e999`, "line 22: pieces[2].radius: 1e999 is not allowed"},
		{`"radius": 3`, `"raduis": 3`, `line 22: pieces[2].radius: it is missing; it must be a number from 0.1 to 100 metres; is "raduis" misspelt?`},
		{`"pieces"`, `"piece"`, "line 19: pieces: it is missing"},
		{`"radius": 3`, `"radius": 3, "Radius": 4`, "line 22: pieces[2].radius: it is given twice"},
		{`"spin"`, `"spinn"`, "line 25: pieces[5].spinn: there is no such field here; the fields are: kind, shape, at, radius, sweep, thickness, angle, spin, path, crumble, rules"},
		{`"radius": 3`, `"radius": 3, "speed": 4`, "pieces[2].speed: there is no such field here"},
		{`"radius": 3`, `"radius": 3 "spin": 4`, "line 22: this is not valid JSON at column 67: invalid character '\"' after object value (expecting ',' or '}'); is a comma"},
		{`"Fairground"`, "“Fairground”", `line 3: this is not valid JSON at column 11: invalid character '“' at start of value; keys and text go in plain double quotes`},
		{`  "name"`, "\u00a0\"name\"", `invalid character '\u00a0'`},
		{"\n  ]\n}", "", "the file ends before every {, [, quote and comment is closed"},
		{`"name"`, strings.Repeat(`"":0,`, 100_000) + `"name"`, "over 16000 commas"},
		{`"spin": 30`, `"spin": 361`, "from -360 to 360 degrees a second"},
		{`"round": 5`, `"round": 5, "spin": 90`, "pieces[0].spin: a piece of this size may spin at up to 80 degrees a second"},
		{`"round": 5`, `"round": 16`, "line 20: pieces[0].round: 16 is more than half the shorter side, which is 30"},
		{`[4, -3], [4, 3]`, `[4, 3], [4, -3]`, "pieces[1].corners: the sides cross"},
		{`[4, 3], [0, 0]`, `[4, 3], [4, 3]`, "pieces[1].corners: the sides cross"},
		{`[12, 0], [6, 2]`, `[200, 200]`, "pieces[6].at: the piece reaches more than 200 metres"},
		{`[14, 8]`, `[14, 8, 1]`, "pieces[2].at: the list has 3 values"},
		{`"speed": 4,`, `"speed": 0,`, "line 26: pieces[6].path.speed: 0 is out of range"},
		{`"after": 1.5, "back": 5`, `"after": 0, "back": 0`, "pieces[9].crumble.after: 0 is out of range"},
		{`"size": [44, 26], "round": 6`, `"size": [0, 0]`, "pitch.size: 0 is out of range"},
		{`"whirlpool", "shape": "disc", "at": [14, -8], "radius": 4`, `"whirlpool", "shape": "box", "at": [1, 1], "size": [4, 4]`, "a whirlpool must be a disc"},
		{`"football", "points"`, `"fleets"`, `line 7: rules[0]: "fleets" is not allowed; it must be one of: points, last-car, football`},
		{`"#102030"`, `"blue"`, `line 8: colours.sky: "blue" is not allowed; it must be a colour such as`},
		{`"pitch"`, `"spawn_ring": [9, 9], "pitch"`, `give either "spawns" or "spawn_ring"`},
		{`"version": 1`, `"version": 2, "gravity": 1`, "line 2: version: 2 is from a newer Shunt"},
		{"Fairground", `\u001b[2J`, "line 3: name: it holds the character U+001B"},
		{"Fairground", `a\u202eb`, "name: it holds the character U+202E"},
		{"Fairground", "Caf\xe9", "name: it is not UTF-8"},
		{"Fairground", strings.Repeat("é", 41), "name: it has 41 characters; the most is 40"},
		{"Fairground", " ", "name: it is empty"},
		{"Fairground", `\u200b`, "name: it is empty"},
		{`"pieces": [`, `"pieces": [` + strings.Repeat("{},", MaxPieces), "pieces: there are 266; there must be from 1 to 256"},
		{`"pieces": [`, `"pieces": ` + strings.Repeat("[", 100_000), "over 5000 lists and objects"},
		{sample(t), "\r\n", "the file is empty"},
		{"{", strings.Repeat(" ", MaxFile) + "{", "larger than 512 kB"},
	} {
		_, err := Parse([]byte(strings.Replace(sample(t), c.from, c.to, 1)))
		if _, ok := errors.AsType[*Problem](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40s: %v", c.to, err)
		}
	}
}

func TestCheckRefusesWhatOnlyAProgramCanMake(t *testing.T) {
	for name, change := range map[string]func(*Document){
		"not a number":     func(d *Document) { d.Pieces[0].At.X = math.NaN() },
		"infinity":         func(d *Document) { d.Pieces[0].Spin = math.Inf(1) },
		"an unknown kind":  func(d *Document) { d.Pieces[0].Kind = 99 },
		"an unknown game":  func(d *Document) { d.Game = "golf" },
		"a goal for none":  func(d *Document) { d.Goals[0].Team = AnyTeam },
		"a sea that spins": func(d *Document) { d.Game, d.Rules, d.Pieces, d.Pieces[0].Spin = ships, nil, d.Pieces[:1], 1 },
		"nothing":          func(d *Document) { *d = Document{} },
	} {
		d := parse(t, sample(t))
		change(d)
		if _, err := d.MarshalBinary(); err == nil || len(d.Encode()) == 0 {
			t.Errorf("%s was accepted", name)
		}
	}
}

// The document here has every field at its longest, which is more than Check allows at once.
func TestTheLongestArenaFitsItsLimits(t *testing.T) {
	far, text := Point{-99.999, -99.999}, strings.Repeat("𝄞", MaxName)
	rules := rulesetNames["sumo"]
	d := Document{Name: text, Author: text, Description: text + text + text, Game: "sumo", Rules: rules, Pitch: Pitch{far, 99}, Colours: DefaultColours("")}
	for i := range MaxPieces {
		d.Pieces = append(d.Pieces, Piece{
			Kind: Conveyor, Shape: Arc, At: far, Angle: -359.999, Radius: 99.999, Sweep: 359.999, Thickness: 99.999, Speed: 39.999, Spin: -359.999,
			Path: Path{[]Point{far, far}, 19.999, 59.999}, Crumble: Crumble{59.999, 599.999}, Rules: rules,
		})
		if i < MaxSpawns {
			d.Spawns = append(d.Spawns, Spawn{far, Orange})
		}
		if i < MaxGoals {
			d.Goals = append(d.Goals, Goal{Blue, far, -359, 39})
		}
	}
	var c binaryCoder
	d.visit(&c)
	file := d.Encode()
	if len(c.Bytes()) >= MaxBinary || len(file) > MaxFile/4 || bytes.Count(file, []byte("["))+bytes.Count(file, []byte("{")) > maxBrackets*2/3 ||
		bytes.Count(file, []byte(",")) > maxCommas*2/3 {
		t.Errorf("it takes %d bytes, and %d as a file", len(c.Bytes()), len(file))
	}
}

// checkParsed holds whatever Parse says of a file to its promises.
func checkParsed(t interface{ Fatalf(string, ...any) }, file []byte) {
	d, err := Parse(file)
	if err != nil {
		if text := err.Error(); len(text) > 1000 || strings.ContainsFunc(text, unicode.IsControl) {
			t.Fatalf("the message is not safe to print: %q", text)
		}
		return
	}
	checkRoundTrips(t, d)
}

func checkRoundTrips(t interface{ Fatalf(string, ...any) }, d *Document) {
	again, err := Parse(d.Encode())
	if err != nil || !reflect.DeepEqual(again, d) {
		t.Fatalf("%s does not read back: %v", d.Encode(), err)
	}
	data, err := d.MarshalBinary()
	if err = errors.Join(err, again.UnmarshalBinary(data)); err != nil || !reflect.DeepEqual(again, d) {
		t.Fatalf("%s does not survive its compact form: %v", d.Encode(), err)
	}
}

func TestAnEditedFileIsRefusedOrReadsBackTheSame(t *testing.T) {
	words := strings.SplitAfter(sample(t), " ")
	rapid.Check(t, func(t *rapid.T) {
		edited, anyWord := append([]string(nil), words...), rapid.IntRange(0, len(words)-1)
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			edited[anyWord.Draw(t, "at")] = rapid.OneOf(rapid.SampledFrom(words), rapid.String(), rapid.StringMatching(`-?\d{1,3}\.\d{1,5}, `)).Draw(t, "word")
		}
		checkParsed(t, []byte(strings.Join(edited, "")))
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample(f)))
	f.Add(read(f, "../arenas/maelstrom.json"))
	f.Fuzz(func(t *testing.T, file []byte) { checkParsed(t, file) })
}

func FuzzUnmarshalBinary(f *testing.F) {
	f.Add(read(f, "testdata/v1.bin"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if d := new(Document); d.UnmarshalBinary(data) == nil {
			checkRoundTrips(t, d)
		}
	})
}

// BenchmarkRefusal is the slowest kind of wrong file: as many fields as are let through to the JSON parser.
func BenchmarkRefusal(b *testing.B) {
	file := []byte(strings.Replace(sample(b), `"kind"`, strings.Repeat(`"\u0061\u0061\u0061\u0061":0,`, maxCommas-500)+`"kind"`, 1))
	for b.Loop() {
		if _, err := Parse(file); err == nil || !strings.Contains(err.Error(), "no such field") {
			b.Fatal(err)
		}
	}
}
