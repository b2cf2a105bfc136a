//go:build !js

package locale

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/leonelquinteros/gotext"
	"github.com/leonelquinteros/gotext/plurals"
)

//go:embed catalogues
var files embed.FS

var catalogues = func() map[string]func() *Catalogue {
	all := map[string]func() *Catalogue{}
	for _, l := range Languages() {
		all[l.Tag] = sync.OnceValue(func() *Catalogue { return parse(l.Tag) })
	}
	return all
}()

// Load returns the catalogue that matches a language, or else the English one. It is
// shared, and must not be changed. A browser has no Load, and fetches the one that it needs.
func Load(wanted ...string) *Catalogue {
	if tag := Match(wanted...); tag != "" {
		return catalogues[tag]()
	}
	return catalogues[English]()
}

func parse(tag string) *Catalogue {
	c := &Catalogue{Tag: tag, Messages: map[string][]string{}}
	data, _ := files.ReadFile("catalogues/" + tag + ".po") // English has none.
	po := gotext.NewPo()
	po.Parse(data)
	_, rule, _ := strings.Cut(po.GetDomain().PluralForms, "plural=")
	if form, err := plurals.Compile(strings.TrimSuffix(rule, ";")); rule != "" && err == nil {
		for n := range c.Forms {
			c.Forms[n] = uint8(form.Eval(uint32(n)))
		}
	}
	for english, translation := range po.GetDomain().GetTranslations() {
		forms := make([]string, len(translation.Trs))
		for i := range forms {
			forms[i] = translation.Trs[i]
		}
		if english != "" && len(forms) > 0 && !slices.Contains(forms, "") {
			c.Messages[english] = forms
		}
	}
	return c
}
