package layout

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const apiFile = "testdata/api.txt"

var record = flag.Bool("record", false, "add newly exported names to "+apiFile)

func TestTheExportedAPIOnlyGrows(t *testing.T) {
	text, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	now := exported(t)
	for _, line := range recorded {
		if !slices.Contains(now, line) {
			t.Errorf("programs may rely on this, and it has gone or changed: %s", line)
		}
	}
	for _, line := range now {
		if !*record && !slices.Contains(recorded, line) {
			t.Errorf("this is new; unexport it, or promise it with -record: %s", line)
		}
	}
	if *record && !t.Failed() {
		if err := os.WriteFile(apiFile, []byte(strings.Join(now, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// exported describes all that another module can import, one name to a line.
func exported(t *testing.T) (lines []string) {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}|{{.Export}}",
		module+"game/...", module+"host/...", module+"peer/...", module+"relay/...", module+"signal/...")
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	compiled := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "|")
		compiled[path] = file
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for path := range compiled {
		if !strings.HasPrefix(path, module) || strings.Contains(path, "/internal/") {
			continue
		}
		// Reading the folder tells go test that a cached result depends on it.
		_, _ = os.ReadDir("../../../" + strings.TrimPrefix(path, module))
		pkg, err := reader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if o := pkg.Scope().Lookup(name); o.Exported() {
				lines = append(lines, describe(strings.TrimPrefix(path, module)+"."+name, o)...)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(name string, o types.Object) []string {
	if _, isType := o.(*types.TypeName); !isType {
		return []string{name + " " + typeString(o.Type())}
	}
	var lines []string
	switch shape := o.Type().Underlying().(type) {
	case *types.Struct:
		lines = append(lines, name+" type struct")
		for field := range shape.Fields() {
			if field.Exported() {
				lines = append(lines, describe(name+"."+field.Name(), field)...)
			}
		}
	case *types.Interface:
		// One line, since a new method breaks those who implement it.
		line := name + " type interface"
		for method := range shape.Methods() {
			if method.Exported() {
				line += "; " + method.Name() + " " + typeString(method.Type())
			}
		}
		lines = append(lines, line)
	default:
		lines = append(lines, name+" type "+typeString(shape))
	}
	for method := range types.NewMethodSet(types.NewPointer(o.Type())).Methods() {
		if m := method.Obj(); m.Exported() {
			lines = append(lines, describe(name+"."+m.Name(), m)...)
		}
	}
	return lines
}

// typeString writes a type, and a function's without the names of its parameters.
func typeString(t types.Type) string {
	f, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(vars *types.Tuple, variadic bool) string {
		var words []string
		for v := range vars.Variables() {
			words = append(words, typeString(v.Type()))
		}
		if last := len(words) - 1; variadic {
			words[last] = "..." + strings.TrimPrefix(words[last], "[]")
		}
		return strings.Join(words, ", ")
	}
	return strings.TrimSuffix(fmt.Sprintf("func(%s) (%s)", list(f.Params(), f.Variadic()), list(f.Results(), false)), " ()")
}
