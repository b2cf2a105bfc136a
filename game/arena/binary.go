package arena

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/shunt/shunt/game/internal/codec"
)

// MarshalBinary checks d and returns its compact form, which hosts send and
// replays and links hold. Documents that play and look the same have the same bytes.
func (d *Document) MarshalBinary() ([]byte, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	c := binaryCoder{codec.Writer([]byte{version})}
	d.visit(&c)
	return c.Bytes(), nil
}

// UnmarshalBinary reads and checks the compact form, which may come from anyone.
// After an error, which is a *Problem, d is unchanged.
func (d *Document) UnmarshalBinary(data []byte) error {
	switch {
	case len(data) > MaxBinary:
		return &Problem{Message: fmt.Sprintf("the arena is larger than %d kB", MaxBinary>>10)}
	case len(data) == 0 || data[0] == 0:
		return &Problem{Message: "this is not an arena"}
	case data[0] > version:
		return &Problem{Message: "the arena is from a newer Shunt; update to play it"}
	}
	read, c := new(Document), binaryCoder{codec.Reader(data[1:])}
	read.visit(&c)
	if err := c.Close(); err != nil {
		return &Problem{Message: "the arena is damaged: " + err.Error()}
	}
	if err := read.Check(); err != nil {
		return err
	}
	*d = *read
	return nil
}

// A binaryCoder is the visitor that writes or reads the fields' values alone, as varints.
type binaryCoder struct{ codec.Codec }

func (c *binaryCoder) number(_ string, v *float64, _ limit, _ presence) {
	n := int32(thousandths(*v))
	if codec.Int(&c.Codec, &n); c.Reading() {
		*v = float64(n) / 1000
	}
}

func (c *binaryCoder) point(key string, v *Point, l limit, p presence) {
	c.number(key, &v.X, l, p)
	c.number(key, &v.Y, l, p)
}

func (c *binaryCoder) text(_ string, v *string, most int, _ presence) {
	text := strings.TrimSpace(*v)
	if c.String(&text, uint32(most*utf8.UTFMax)); c.Reading() {
		*v = strings.TrimSpace(text)
	}
}

func (c *binaryCoder) colour(_ string, v *Colour) { codec.Uint(&c.Codec, v) }

func (c *binaryCoder) choice(_ string, i int, names []string, _ presence) int {
	n := uint8(i)
	codec.Max(&c.Codec, &n, uint8(len(names)-1))
	return int(n)
}

func (c *binaryCoder) object(key string, set bool, fields func()) {
	if key != "" { // the item of a list is always there
		c.Bool(&set)
	}
	if set {
		fields()
	}
}

func (c *binaryCoder) list(_ string, n, least, most int, resize func(int), item func(int)) {
	count := uint32(n)
	codec.Max(&c.Codec, &count, uint32(most))
	if c.Check(int(count) >= least); int(count) != n {
		resize(int(count))
	}
	for i := range int(count) {
		item(i)
	}
}
