package widget

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/boombuler/barcode/qr"
	"pgregory.net/rapid"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func (f *Field) sound() bool {
	text := f.Text()
	return len(text) <= f.Limit*utf8.UTFMax && len(characters(text)) <= f.Limit &&
		utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func TestAFieldStaysSoundThroughAnyEditing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := Field{Limit: 8}
		t.Repeat(map[string]func(*rapid.T){
			"type":      func(t *rapid.T) { f.Insert(rapid.String().Draw(t, "text")) },
			"backspace": func(*rapid.T) { f.erase(-1) },
			"delete":    func(*rapid.T) { f.erase(1) },
			"move":      func(t *rapid.T) { f.move(rapid.IntRange(-10, 10).Draw(t, "by")) },
			"select":    func(*rapid.T) { f.selected = true },
			"": func(t *rapid.T) {
				if !f.sound() {
					t.Fatalf("%+v", f)
				}
			},
		})
	})
}

func TestAFieldCountsAndErasesWhatAPersonSees(t *testing.T) {
	f := Field{Limit: 5}
	if f.Set("abe\u0301c👨\u200d🎨d"); f.Text() != "abe\u0301c👨\u200d🎨" {
		t.Fatalf("it holds %+q", f.Text())
	}
	f.erase(-1)
	f.move(-2)
	if f.erase(1); f.Text() != "abc" {
		t.Fatalf("it holds %+q", f.Text())
	}
}

func FuzzPaste(f *testing.F) {
	f.Add("join me:\r\nhttps://relay.example/j/K7M2XQ\x00\xff")
	f.Fuzz(func(t *testing.T, text string) {
		field := Field{Limit: 24}
		if field.Insert(text); !field.sound() {
			t.Fatalf("%+v", field)
		}
	})
}

func TestTheQRCodeIsDrawnModuleForModule(t *testing.T) {
	const link = "https://relay.example/j/K7M2XQ"
	want, err := qr.Encode(link, qr.L, qr.Auto)
	if err != nil {
		t.Fatal(err)
	}
	var q QR
	q.encode(link)
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			dark := false
			for _, run := range q.runs {
				dark = dark || run.Has(paint.V(float32(x)+0.5, float32(y)+0.5))
			}
			if light, _, _, _ := want.At(x, y).RGBA(); dark != (light == 0) {
				t.Fatalf("module %d, %d is wrong", x, y)
			}
		}
	}
}
