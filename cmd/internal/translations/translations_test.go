//go:build !js

package main

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/shunt/shunt/signal/locale"
)

func extractProject(t *testing.T) *extraction {
	t.Helper()
	found, err := extract(os.DirFS("../../.."))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestEveryTextIsTranslated(t *testing.T) {
	for _, problem := range extractProject(t).problems() {
		t.Error(problem)
	}
}

// verbs gives the verb with which a format prints each of its values.
func verbs(format string) map[int]string {
	all, next := map[int]string{}, 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if index, err := strconv.Atoi(match[1]); err == nil {
			next = index
		}
		all[next], next = match[2], next+1
	}
	return all
}

func TestTranslationsKeepTheirValuesAndForms(t *testing.T) {
	messages := extractProject(t).messages
	for _, l := range locale.Languages()[1:] {
		c := locale.Load(l.Tag)
		for _, m := range messages {
			forms := c.Messages[m.text]
			if m.plural != "" && forms != nil && len(forms) != formCount(c) {
				t.Errorf("%s: %q has %d plural forms", l.Tag, m.text, len(forms))
			}
			for _, form := range forms {
				if !maps.Equal(verbs(form), verbs(m.text)) {
					t.Errorf("%s: %q does not have the values of %q", l.Tag, form, m.text)
				}
				// The canvas translates all that it is given, even what is translated already.
				if again := c.Text(form); again != form {
					t.Errorf("%s: %q is also an English text, and would become %q", l.Tag, form, again)
				}
			}
		}
	}
}

func TestTextIsToldFromCode(t *testing.T) {
	x := &extraction{}
	if err := x.file("peer/ui/a.go", []byte(`package a
		func f() {
			u.Button(r, "Two "+"words"); u.Area("Not shown", r); key("ArrowUp"); lang.T("left")
			lang.N(n, "%d win", "%d wins"); errors.New("it broke"); u.Toast(name + " has left")
		}`)); err != nil {
		t.Fatal(err)
	}
	want := []message{{"Two words", "", "peer/ui/a.go"}, {"left", "", "peer/ui/a.go"}, {"%d win", "%d wins", "peer/ui/a.go"}, {"It broke.", "", "peer/ui/a.go"}}
	if !slices.Equal(x.messages, want) || len(x.glued) != 1 {
		t.Errorf("found %q, and glued together %q", x.messages, x.glued)
	}
	if _, err := extract(fstest.MapFS{}); err == nil {
		t.Error("a folder with no source passes for one with nothing to translate")
	}
}
