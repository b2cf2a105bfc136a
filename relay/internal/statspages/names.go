//go:build !js

package statspages

import (
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
)

const anonymous = "Anonymous"

// chooseName gives a person the name that a page may show. Unless the stored name
// is public, that is their reserved name or the last one that they used in a public
// room. A person with neither also loses their key, which would identify them.
func (p *pages) chooseName(who *stats.Who, nameIsPublic bool) {
	if reserved := p.Accounts.NameOf(who.Key); reserved != "" {
		who.Name, who.Reserved = reserved, true
		return
	}
	if who.Key != (signal.Key{}) && !nameIsPublic {
		if who.Name = who.PublicName; who.Name == "" {
			who.Key = signal.Key{}
		}
	}
	// Another player may have reserved the name since.
	if !who.Bot && (who.Name == "" || !p.Accounts.MayUse(who.Key, who.Name)) {
		who.Name = anonymous
	}
}

func (p *pages) chooseNames(rounds []stats.Round, everyone bool) {
	for _, round := range rounds {
		for i := range round.Results {
			p.chooseName(&round.Results[i].Who, everyone || round.Room != "")
		}
	}
}
