package paint

import (
	"math"
	"strings"
)

// displayStrokes is the game's own headline alphabet. A letter is strokes of a
// broad, square pen, parted by spaces. A stroke is points, each two digits: x,
// then y from 0 at the top to 8 on the baseline.
func displayStrokes(r rune) string {
	const letters = `A:080110405158 0555|B:0008 004051534404 4455574808|C:51401001071848 4857|D:00083856523000|` +
		`E:50000858 0444|F:500008 0444|G:50100107185854 5434|H:0008 5058 0454|I:0008|J:20505748180706|` +
		`K:0008 502404 2458|L:000848|M:0800346068|N:08005850|O:104051574818070110|P:08004051544505|` +
		`Q:104051574818070110 3669|R:08004051534404 3458|S:501001031444555748 4808|T:0060 3038|` +
		`U:000718485750|V:003860|W:0008346860|X:0058 5008|Y:003460 3438|Z:00500858|` +
		`0:103041473818070110|1:012028|2:0110405153060858|3:004051534424 4455574808|4:100555 4248|` +
		`5:5000044455574808|6:401001071848575544 4404|7:005028|8:104051534414030110 1405071848575544|` +
		`9:184857514010010314 1454|!:0004 0808|?:011040515324 2828|.:0808|,:1809|-:0434|+:0444 2226|` +
		`::0202 0707|/:0830|':0002|%:0850 0101 5757`
	for letter := range strings.SplitSeq(letters, "|") {
		if rune(letter[0]) == r {
			return letter[2:]
		}
	}
	return ""
}

func (f *font) displayGlyph(strokes string) *glyph {
	const (
		pen   = 0.122 * capHeight // half the pen's width
		stepY = (capHeight - 2*pen) / 8
		stepX = 1.06 * stepY
		gap   = 0.085 * em
	)
	var segments []segment
	var width float32
	for stroke := range strings.FieldsSeq(strokes) {
		var last Vec
		for i := 0; i+1 < len(stroke); i += 2 {
			p := V(gap/2+pen+float32(stroke[i]-'0')*stepX, pen-capHeight+float32(stroke[i+1]-'0')*stepY)
			if i > 0 {
				segments = append(segments, segment{last, p})
			}
			last, width = p, max(width, p.X)
		}
	}
	g := f.store(segments, pen, func(p Vec) float32 {
		least := math.MaxFloat64
		for _, s := range segments {
			// Cubes instead of squares make the pen squarish, and diagonals a little bolder.
			d := s.offset(p)
			x, y := float64(Abs(d.X)), float64(Abs(d.Y))
			least = min(least, x*x*x+y*y*y)
		}
		return pen - float32(math.Cbrt(least))
	})
	g.advance = width + pen + gap/2
	return g
}

// Displayable reports whether the headline alphabet has every letter of text.
func Displayable(text string) bool {
	return !strings.ContainsFunc(strings.ToUpper(text), func(r rune) bool { return r != ' ' && displayStrokes(r) == "" })
}
