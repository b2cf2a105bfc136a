//go:build !js

package paint

import (
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shunt/shunt/peer/ui/internal/lang"
)

// shaped returns the glyphs that the system's fonts give a text, from left to right, as places in the text.
func shaped(t *testing.T, text string, rightToLeft bool) (places []int, ids []uint32) {
	t.Helper()
	var s systemFonts
	for _, run := range s.runs(text, rightToLeft, "en") {
		for _, g := range run.Glyphs {
			if g.GlyphID == 0 && os.Getenv("SHUNT_TEST_ALL") == "" {
				t.Skipf("no installed font has all of %q", text)
			} else if g.GlyphID == 0 {
				t.Fatalf("no installed font has all of %q", text)
			}
			places, ids = append(places, g.TextIndex()), append(ids, uint32(g.GlyphID))
		}
	}
	return places, ids
}

func TestEveryScriptIsDrawn(t *testing.T) {
	for _, name := range []string{"李小龙", "さくら", "김민준", "محمد", "שרה", "สมชาย", "प्रिया", "Việt", "Vie\u0323\u0302t", "Ζωή", "👨\u200d🎨"} {
		t.Run(name, func(t *testing.T) {
			shaped(t, name, false)
			c := NewCanvas()
			c.Text(lang.Verbatim(name), Vec{}, Body(20, Ink))
			for _, g := range c.font.line(name, false).glyphs {
				if g.render != nil {
					g.render()
				}
				if emoji := strings.Contains(name, "🎨"); g.picture.source.Empty() == emoji || g.field.source.Empty() != emoji {
					t.Errorf("a glyph has the field %v and the picture %v", g.field.source, g.picture.source)
				}
			}
		})
	}
}

func TestLettersAreShapedByTheirNeighbours(t *testing.T) {
	if _, ids := shaped(t, "👨\u200d🎨", false); len(ids) != 1 {
		t.Errorf("a joined emoji is %d pictures", len(ids))
	}
	_, alone := shaped(t, "ه", true)
	if _, joined := shaped(t, "ههه", true); slices.Contains(joined, alone[0]) {
		t.Error("Arabic letters are not joined")
	}
	_, consonant := shaped(t, "क", false)
	if _, syllable := shaped(t, "कि", false); syllable[0] == consonant[0] {
		t.Error("the Hindi vowel i is not drawn before its consonant")
	}
}

func TestRightToLeftTextIsOrderedAndKeepsToItself(t *testing.T) {
	if places, _ := shaped(t, "אב 12 cd!", true); !slices.Equal(places, []int{8, 6, 7, 5, 3, 4, 2, 1, 0}) {
		t.Errorf("the order is %v", places)
	}
	f := newFont()
	got := f.line(lang.Verbatim("אב")+" 3", false).glyphs
	if len(got) != 3 || got[0] != f.glyph(glyphKey{text: "אב", rightToLeft: true}) || got[2] != f.glyph(glyphKey{text: "3"}) {
		t.Error("a number after a Hebrew name has joined it")
	}
}

func TestLaterLinesOfAMessageKeepItsDirection(t *testing.T) {
	lines := NewCanvas().Wrap("Ada: "+lang.Verbatim(strings.Repeat("אבג ", 12)+"!"), Body(20, Ink), 200)
	if len(lines) < 2 || !strings.HasPrefix(lines[len(lines)-1], string(rightToLeftIsolate)) {
		t.Errorf("wrapped as %+q", lines)
	}
}

func TestLinesBreakBetweenWordsAndWideCharacters(t *testing.T) {
	for _, test := range [][2]string{{"one tw|o", "one"}, {"あいう|。", "あい"}, {"ab あい|う", "ab あい"}, {"abcd|ef", "abcd"}, {"|e\u0301f", "e\u0301"}} {
		text := strings.Replace(test[0], "|", "", 1)
		if got := text[:lineBreak(text, strings.Index(test[0], "|"))]; got != test[1] {
			t.Errorf("%q breaks after %q", test[0], got)
		}
	}
}

func TestHeadlinesHaveTheLettersOfEveryAlphabetShipped(t *testing.T) {
	for _, r := range "áéíóúñü¡¿ãõâêôàçèëîïûùœäöąćęłńśźżğşıİабвгдеёжзийклмнопрстуфхцчшщъыьэюя" {
		if !Displayable(string(r)) {
			t.Errorf("%c is missing", r)
		}
	}
}

func TestAFullAtlasStartsAfresh(t *testing.T) {
	c := NewCanvas()
	for c.font.atlas.add(image.Pt(500, 90)) != nil {
	}
	c.font.atlas.cursor.Y = atlasSize
	if c.Text("a", Vec{}, Body(20, Ink)); len(c.vertices) > 0 {
		t.Fatal("a letter was drawn from outside the atlas")
	}
	c.Reset(1)
	if c.Text("a", Vec{}, Body(20, Ink)); len(c.vertices) != 4 {
		t.Fatal("the letter is still missing in the next frame")
	}
}

func FuzzText(f *testing.F) {
	f.Add("a \u2068שלום 1\u2069 👨\u200d🎨 प्रि\xff\u2067\n\u0301")
	c := NewCanvas()
	f.Fuzz(func(_ *testing.T, text string) {
		c.Reset(1)
		c.Paragraph(text, R(0, 0, 90, 90), Headline(20, Ink))
		c.Text(text, Vec{}, Body(20, Ink).Within(90))
	})
}

func TestANameThatIsCutShortStaysLegible(t *testing.T) {
	c, cut := NewCanvas(), false
	c.Reset(1)
	c.SetSmallestText(16)
	c.OnOverflow = func(string) { cut = true }
	c.OnSmall = func(text string, size float32) { t.Errorf("%q is drawn at %.1f pixels", text, size) }
	if width := c.Text(strings.Repeat("w", 24), Vec{}, Body(13, Ink).Within(80)); !cut || width > 80 {
		t.Errorf("it is %.0f wide; cut short: %v", width, cut)
	}
}

func TestChinesePunctuationIsInTheFontOfTheWords(t *testing.T) {
	shaped(t, "好", false)
	var s systemFonts
	for _, run := range s.runs("好。、「」！：", false, "zh-Hans") {
		if !has(run.Face, '好') {
			t.Errorf("character %d is from %s", run.Runes.Offset, run.Face.Describe().Family)
		}
	}
}
