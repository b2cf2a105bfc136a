//go:build !js

package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// sources are the files whose text players read.
var sources = []string{
	"peer/ui/*.go", "peer/ui/internal/*/*.go", "peer/session/messages.go", "signal/errors.go", "cmd/shunt/main_js.go",
	"cmd/internal/internet/status.go", "cmd/internal/internet/config.go",
	"game/*.go", "game/room/*.go", "game/arenas/*.json",
	"relay/internal/page/frame.html", "relay/internal/phones/phone.html",
	"relay/internal/play/play.*", "relay/internal/play/client.go", "relay/internal/play/script/*.js",
}

// errorSources are the files from which players read only errors and warnings, which are whole
// sentences. They stay English until lang.Filled, since scripts and logs get them too.
var errorSources = []string{
	"signal/*.go", "signal/hub/*.go", "peer/session/*.go", "peer/settings/file.go", "peer/myrooms/*.go", "cmd/shunt/storage_js.go",
	"relay/internal/accounts/names.go", "relay/internal/holds/holds.go",
}

var (
	wholeSentence = regexp.MustCompile(`^[A-Z][a-z]* .*\.( %s)?$`)
	// prose starts with a capital and has a small letter or a space. A name in code, such as "ArrowUp", does not match.
	prose = regexp.MustCompile(`^(OK$|Gamepad A$|\+\d [a-z]{3}.*|[A-Z]([a-z]+|[a-z']*[ ,.:!?…].*[a-z].*|[a-z]+[-.:!?…].*)$|%s [a-z]{2})`)
	// notText matches the calls whose strings no player reads.
	notText = regexp.MustCompile(`^panic$|\.(Get|Set|Add|Values|Area|Focus|KeyOrButton|Has|HandleFunc|Error|Warn|Info|Debug|NewLazySystemDLL|NewProc)$`)
	// withoutText matches the files that have only names of keys, fonts and players, and errors for the log.
	withoutText = regexp.MustCompile(`/(paint|input|sound|clipboard)/|ui/window.go|padmap.go|nickname.go`)

	verb       = regexp.MustCompile(`%(?:\[(\d)\])?([.\d]*[a-z])`)
	inTemplate = regexp.MustCompile(`\.Text "([^"]+)"`)
	inScript   = regexp.MustCompile(`translate\("([^"]+)"\)|"([A-Z][a-z]*[ .…][^"]*|Ready)"`)
)

// message is an English text, and the first file that has it.
type message struct{ text, plural, file string }

// extraction is all that the source says to players.
type extraction struct {
	messages []message
	// glued lists the places where the window builds a text with + or Sprintf, which no catalogue can match.
	glued []string
	// onlySentences is set while errorSources are read.
	onlySentences bool
}

func extract(root fs.FS) (*extraction, error) {
	x := &extraction{}
	for i, pattern := range slices.Concat(sources, errorSources) {
		x.onlySentences = i >= len(sources)
		files, _ := fs.Glob(root, pattern) // The patterns are valid.
		if files == nil {
			return nil, fmt.Errorf("no file matches %s: run this from the top of the repository", pattern)
		}
		for _, file := range files {
			data, err := fs.ReadFile(root, file)
			if err == nil {
				err = x.file(file, data)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return x, nil
}

// hasWords reports whether a text is more than a format's verbs and punctuation.
func hasWords(text string) bool {
	return strings.ContainsFunc(verb.ReplaceAllString(text, ""), unicode.IsLetter)
}

func (x *extraction) add(text, plural, file string) {
	known := slices.ContainsFunc(x.messages, func(m message) bool { return m.text == text })
	if !known && hasWords(text) && text != "Shunt" {
		x.messages = append(x.messages, message{text, plural, file})
	}
}

func (x *extraction) file(name string, data []byte) error {
	switch path.Ext(name) {
	case ".json":
		var arena struct{ Name, Description string }
		err := json.Unmarshal(data, &arena)
		x.add(arena.Name, "", name)
		x.add(arena.Description, "", name)
		return err
	case ".html":
		for _, match := range inTemplate.FindAllSubmatch(data, -1) {
			x.add(string(match[1]), "", name)
		}
	case ".js":
		for _, match := range inScript.FindAllSubmatch(data, -1) {
			x.add(string(match[1])+string(match[2]), "", name)
		}
	case ".go":
		if strings.HasSuffix(name, "_test.go") || withoutText.MatchString(name) {
			return nil
		}
		positions := token.NewFileSet()
		tree, err := parser.ParseFile(positions, name, data, 0)
		if err != nil {
			return err
		}
		ast.Inspect(tree, (&goFile{x, name, positions}).visit)
	}
	return nil
}

// goFile finds the text in one Go file.
type goFile struct {
	*extraction
	name      string
	positions *token.FileSet
}

func (f *goFile) inWindow() bool { return strings.HasPrefix(f.name, "peer/ui/") }

func (f *goFile) visit(node ast.Node) bool {
	if f.onlySentences {
		text, ok := constant(node)
		if ok && wholeSentence.MatchString(text) {
			f.add(text, "", f.name)
		}
		return !ok
	}
	switch n := node.(type) {
	case *ast.CallExpr:
		return f.call(n)
	case *ast.BinaryExpr, *ast.BasicLit:
		if text, ok := constant(n); ok {
			if prose.MatchString(text) && (f.inWindow() || text[0] != '%') {
				f.add(text, "", f.name)
			}
			return false
		}
		if sum, ok := n.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
			f.unmatched(sum.X, sum.Y)
			return false
		}
	}
	return true
}

func (f *goFile) call(call *ast.CallExpr) bool {
	text := func(i int) string {
		if i >= len(call.Args) {
			return ""
		}
		s, _ := constant(call.Args[i])
		return s
	}
	switch function := types.ExprString(call.Fun); {
	case function == "lang.N":
		f.add(text(1), text(2), f.name)
		for _, value := range call.Args[3:] {
			ast.Inspect(value, f.visit)
		}
		return false
	case function == "lang.T", function == "lang.F", function == "screen.Spans", function == "Spans":
		f.add(text(0), "", f.name)
	case function == "errors.New" && f.inWindow() && text(0) != "":
		f.add(sentence(text(0)), "", f.name)
		return false
	case function == "fmt.Errorf":
		// screen.Sentence translates what failed, and leaves why.
		if what, ok := strings.CutSuffix(text(0), ": %w"); ok && f.inWindow() && !strings.Contains(what, "%") {
			f.add(sentence(what), "", f.name)
		}
		return false
	case strings.HasSuffix(function, ".ColourButton"):
		ast.Inspect(call.Args[2], f.visit) // The label, and not the id before it.
		return false
	case strings.HasSuffix(function, "KeyHint"):
		ast.Inspect(call.Args[0], f.visit) // The rest are keys.
		return false
	case function == "fmt.Sprintf":
		f.unmatched(call.Args...)
		return false
	case notText.MatchString(function) && function != "u.Warn" && function != "a.Warn":
		return false
	}
	return true
}

// unmatched visits the parts of a text that is put together while the game runs.
func (f *goFile) unmatched(parts ...ast.Expr) {
	words := regexp.MustCompile(`^[A-Z][a-z]+ [a-z]|[a-z]{3,} [a-z%]| [a-z]{3,}`)
	for _, part := range parts {
		if text, ok := constant(part); !ok {
			ast.Inspect(part, f.visit)
		} else if f.inWindow() && words.MatchString(text) {
			f.glued = append(f.glued, fmt.Sprintf("%s: %q is part of a text: use lang.F", f.positions.Position(part.Pos()), text))
		}
	}
}

// sentence is an error's text as screen.Sentence shows it.
func sentence(text string) string {
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}

// constant returns the value of a string literal, or of a sum of them.
func constant(node ast.Node) (string, bool) {
	switch n := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(n.Value)
		return text, err == nil && n.Kind == token.STRING
	case *ast.BinaryExpr:
		left, leftOK := constant(n.X)
		right, rightOK := constant(n.Y)
		return left + right, leftOK && rightOK && n.Op == token.ADD
	}
	return "", false
}
