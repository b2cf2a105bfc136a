//go:build !js

// Translations brings the catalogues in signal/locale up to date with the source,
// and lists what is not translated yet. Run it from the top of the repository:
//
//	go run ./cmd/internal/translations
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/shunt/shunt/signal/locale"
)

func main() {
	log.SetFlags(0)
	found, err := extract(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	for _, l := range locale.Languages()[1:] {
		if err := update(l.Tag, found.messages); err != nil {
			log.Fatal(err)
		}
	}
	for _, line := range found.problems() {
		fmt.Println(line)
	}
}

// problems lists the texts that a catalogue lacks, and those that none could hold.
func (x *extraction) problems() (lines []string) {
	for _, m := range x.messages {
		var lacking []string
		for _, l := range locale.Languages()[1:] {
			if locale.Load(l.Tag).Messages[m.text] == nil {
				lacking = append(lacking, l.Tag)
			}
		}
		if lacking != nil {
			lines = append(lines, fmt.Sprintf("%s: %q is not translated into %s", m.file, m.text, strings.Join(lacking, ", ")))
		}
	}
	return append(lines, x.glued...)
}

// update rewrites a catalogue with the source's messages, in the source's order. It
// keeps the header and the translations, and drops what the source no longer has.
func update(tag string, messages []message) error {
	path := "signal/locale/catalogues/" + tag + ".po"
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	header, _, _ := strings.Cut(strings.ReplaceAll(string(old), "\r\n", "\n"), "\n\n")
	out, c := []byte(strings.TrimSpace(header)+"\n"), locale.Load(tag)
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	for _, m := range messages {
		forms := make([]string, formCount(c))
		copy(forms, c.Messages[m.text])
		out = fmt.Appendf(out, "\n#: %s\nmsgid \"%s\"\n", m.file, quote(m.text))
		if m.plural == "" {
			out = fmt.Appendf(out, "msgstr \"%s\"\n", quote(forms[0]))
			continue
		}
		out = fmt.Appendf(out, "msgid_plural \"%s\"\n", quote(m.plural))
		for i, form := range forms {
			out = fmt.Appendf(out, "msgstr[%d] \"%s\"\n", i, quote(form))
		}
	}
	return os.WriteFile(path, out, 0o644)
}

func formCount(c *locale.Catalogue) int { return int(slices.Max(c.Forms[:])) + 1 }
