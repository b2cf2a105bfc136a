package arena

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func validator(t *testing.T) func(file []byte) error {
	if testing.Short() {
		t.Skip("validates thousands of files")
	}
	t.Parallel()
	schema, err := jsonschema.NewCompiler().Compile("../../docs/arena.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(file []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
}

func TestTheSchemaHasTheParsersLimits(t *testing.T) {
	validate := validator(t)
	paths, _ := filepath.Glob("../arenas/*.json")
	for _, path := range append(paths, "testdata/v1.json") {
		if err := validate(read(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}

	// Each number of the sample is set to each limit that there is, and to just beyond it.
	file := []byte(sample(t))
	var values []string
	for _, x := range []float64{-360, -200, -100, 0, 0.1, 0.2, 1, 4, 8, 20, 40, 60, 100, 200, 360, 600} {
		values = append(values, formatNumber(x-0.001), formatNumber(x), formatNumber(x+0.001))
	}
	for _, at := range regexp.MustCompile(`"\w+": \[*(-?[\d.]+)`).FindAllSubmatchIndex(file, -1) {
		for _, value := range values {
			changed := slices.Concat(file[:at[2]], []byte(value), file[at[3]:])
			_, err := Parse(changed)
			// A schema cannot say how fields must fit together.
			alone := err == nil || strings.Contains(err.Error(), "out of range") || strings.Contains(err.Error(), "version")
			if alone && (err == nil) != (validate(changed) == nil) {
				t.Errorf("%s as %s: the parser says %v, and the schema does not", file[at[0]:at[1]], value, err)
			}
		}
	}
}

func TestTheSchemaHasTheParsersFieldsAndNames(t *testing.T) {
	validate := validator(t)
	var names []string
	for _, name := range slices.Concat(gameNames, rulesetNames["sumo"], rulesetNames[ships], teamNames, kindNames, shapeNames, []string{" "}) {
		names = append(names, `"`+name+`"`)
	}
	fields := []string{
		`"radius": 1`, `"size": [1, 1]`, `"round": 0`, `"corners": [[0, 0], [1, 0], [0, 1]]`, `"sweep": 9`, `"thickness": 0.5`, `"angle": 1`, `"speed": 1`, `"spin": 1`,
		`"path": {"stops": [[1, 1]], "speed": 1}`, `"crumble": {"after": 1, "back": 1}`, `"rules": []`, `"rules": ["fleets"]`, `"rules": ["points"]`,
		`"wait": 1`, `"team": "blue"`, `"spawns": []`, `"spawns": [{"at": [0, 0]}]`, `"spawn_ring": [9, 9]`, `"goals": []`, `"other": 1`,
	}
	for i := range fields {
		fields[i] = "{" + fields[i] + ", "
	}
	const value = `("[^"]*"|[-\d.]+|\[[^][{]*\])`
	for _, file := range []string{sample(t), string(read(t, "../arenas/maelstrom.json"))} {
		for pattern, replacements := range map[string][]string{
			`(?:: |\[)("[^"]*")`:         names,
			`(\{)`:                       fields,
			`("\w+": ` + value + `,)`:    {""},
			`(, "\w+": ` + value + `)\}`: {""},
			`: ` + value:                 {"null", "true", "[]", "{}", "[[]]"},
		} {
			for _, at := range regexp.MustCompile(pattern).FindAllStringSubmatchIndex(file, -1) {
				for _, with := range replacements {
					changed := []byte(file[:at[2]] + with + file[at[3]:])
					_, err := Parse(changed)
					if (err == nil || !strings.Contains(err.Error(), "twice")) && (err == nil) != (validate(changed) == nil) {
						t.Errorf("%.60q as %s: the parser says %v, and the schema does not", file[at[2]:], with, err)
					}
				}
			}
		}
	}
}

func TestTheManualsExampleCanBePlayed(t *testing.T) {
	_, page, _ := strings.Cut(strings.ReplaceAll(string(read(t, "../../docs/arenas.md")), "\r", ""), "```json\n")
	example, _, _ := strings.Cut(page, "```")
	if d := parse(t, example); !json.Valid([]byte(example)) || len(d.Pieces) < 2 {
		t.Errorf("the example is %s", example)
	}
}
