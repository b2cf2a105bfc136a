package paint

import (
	"math"
	"slices"
	"strings"
)

// The game's own headline alphabet. A letter is strokes of a broad, square pen,
// parted by spaces. A stroke is points, each two digits: x, then y from 0 at the
// top to 8 on the baseline. ASCII's order goes on beyond the digits, so ",-./"
// are -4 to -1, and ":;" are 10 and 11.
const (
	latinStrokes = `A:080110405158 0555|B:0008 004051534404 4455574808|C:51401001071848 4857|D:00083856523000|` +
		`E:50000858 0444|F:500008 0444|G:50100107185854 5434|H:0008 5058 0454|I:0008|J:20505748180706|` +
		`K:0008 502404 2458|L:000848|M:0800346068|N:08005850|O:104051574818070110|P:08004051544505|` +
		`Q:104051574818070110 3669|R:08004051534404 3458|S:501001031444555748 4808|T:0060 3038|` +
		`U:000718485750|V:003860|W:0008346860|X:0058 5008|Y:003460 3438|Z:00500858|` +
		`0:103041473818070110|1:012028|2:0110405153060858|3:004051534424 4455574808|4:100555 4248|` +
		`5:5000044455574808|6:401001071848575544 4404|7:005028|8:104051534414030110 1405071848575544|` +
		`9:184857514010010314 1454|!:0004 0808|?:011040515324 2828|.:0808|,:1809|-:0434|+:0444 2226|` +
		`::0202 0707|/:0830|':0002|%:0850 0101 5757|Ł:101858 0532|İ:0008 0-0-|Í:0008 0-1,|Î:1018 0-1,2-|Ï:2028 0-0- 4-4-|` +
		`Œ:801001071888 4048 4474|¡:0408 0000|¿:574818070534 3030|’:0002`
	cyrillicStrokes = `Б:50000848575444 0444|Г:500008|Д:09086869 18205058|Ж:4048 0024 2408 2464 8064 6488|` +
		`З:004051534424 4455574808|И:00085058|Л:08172050 5058|П:08005058|У:00031454 50574808|Ф:4048 117182857616050211|` +
		`Ц:000868 5058 6869|Ч:00041555 5058|Ш:00088880 4048|Щ:00089899 4048 8088|Ъ:00202858676453 5323|Ы:00083847443303 7078|` +
		`Ь:00084857544303|Э:004051574808 2454|Ю:0008 0434 4060717768483731 3140|Я:585010010314 1454 2408`
	// These Cyrillic letters look like the Latin ones below them.
	cyrillicTwins, latinTwins = "АВЕКМНОРСТХ", "ABEKMHOPCTX"
)

// accents lists letters that are a plain letter and the strokes of an accent.
var accents = [...]struct{ letters, plain, strokes string }{
	{"ÁĆÉŃÓŚÚÝŹ", "ACENOSUYZ", "2-4,"},
	{"ÀÈÒÙ", "AEOU", "1,3-"},
	{"ÂÊÔÛ", "AEOU", "1-2, 2,3, 3,4-"},
	{"ÄËÖÜЁ", "AEOUE", "1-1- 4-4-"},
	{"ÃÑÕ", "ANO", "0-1,4-5,"},
	{"ĞЙ", "GИ", "1,2-3-4,"},
	{"Ż", "Z", "2-3-"},
	{"ÇŞ", "CS", "383:2;"},
	{"ĄĘ", "AE", "584:5;"},
}

// displayStrokes returns a capital letter's strokes, or "" if the alphabet lacks it.
func displayStrokes(letter string) string {
	runes := []rune(letter)
	if len(runes) != 1 {
		return ""
	}
	for entry := range strings.SplitSeq(latinStrokes+"|"+cyrillicStrokes, "|") {
		if strokes, found := strings.CutPrefix(entry, letter+":"); found {
			return strokes
		}
	}
	if i := slices.Index([]rune(cyrillicTwins), runes[0]); i >= 0 {
		return displayStrokes(latinTwins[i : i+1])
	}
	for _, accent := range accents {
		if i := slices.Index([]rune(accent.letters), runes[0]); i >= 0 {
			return displayStrokes(string([]rune(accent.plain)[i])) + " " + accent.strokes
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
			p := V(gap/2+pen+(float32(stroke[i])-'0')*stepX, pen-capHeight+(float32(stroke[i+1])-'0')*stepY)
			if i > 0 {
				segments = append(segments, segment{last, p})
			}
			last, width = p, max(width, p.X)
		}
	}
	depth := func(p Vec) float32 {
		least := math.MaxFloat64
		for _, s := range segments {
			// Cubes instead of squares make the pen squarish, and diagonals a little bolder.
			d := s.offset(p)
			x, y := float64(Abs(d.X)), float64(Abs(d.Y))
			if cubes := x*x*x + y*y*y; cubes < least {
				least = cubes
			}
		}
		return pen - float32(math.Cbrt(least))
	}
	g := &glyph{advance: width + pen + gap/2}
	g.render = func() { g.field = f.atlas.addField(around(segments, pen+reach), depth) }
	return g
}

// Displayable reports whether the headline alphabet has every letter of text.
func Displayable(text string) bool {
	return !strings.ContainsFunc(strings.ToUpper(text), func(r rune) bool { return r != ' ' && displayStrokes(string(r)) == "" })
}
