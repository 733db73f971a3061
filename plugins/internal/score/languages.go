package score

import (
	"cmp"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// languages remembers what each host writes in. The zero value is ready for use.
type languages struct {
	byHost map[uint32]string
	// latest stands in for a host that has not been read yet.
	latest string
}

func (l *languages) note(o *sdk.Outcome) {
	host := hash(splitURL(o.Candidate.URL).host)
	// A language guessed from a listing's titles does not replace the language already known for the host.
	if o.Language == "" && (o.Text == "" || o.Kind != sdk.KindArticle && l.byHost[host] != "") {
		return
	}
	if l.byHost == nil || len(l.byHost) > maxRemembered {
		l.byHost = map[uint32]string{}
	}
	l.latest = analysis.LanguageUnlessKnown(o.Language, o.Text)
	l.byHost[host] = l.latest
}

func (l *languages) ofHost(url string) string {
	return cmp.Or(l.byHost[hash(splitURL(url).host)], l.latest)
}

// ofLinksTo gives the language of a candidate's anchors: the language of the host that first linked to it.
func (l *languages) ofLinksTo(c *sdk.Candidate) string {
	if len(c.Sightings) > 0 {
		return l.ofHost(c.Sightings[0].ParentURL)
	}
	return l.ofHost(c.URL)
}

// inEnglish gives no tokens of another language, in which WordNet's words would mean something else.
func inEnglish(tokens []analysis.Token) []analysis.Token {
	if len(tokens) > 0 && tokens[0].Language() != "en" {
		return nil
	}
	return tokens
}
