package score

import (
	"cmp"
	"math"
	"net/url"
	"strings"

	"github.com/furrow/furrow/plugins/internal/telling"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// reader holds what every strategy needs to make sense of a link.
type reader struct {
	*topic.Topic
	analyzer *analysis.Analyzer
	terms    *topic.Matcher
	// language is the one that Tokens reads in. Links do not say theirs, so it goes by the pages of their hosts.
	language  string
	languages languages
}

func newReader(t *topic.Topic, analyzer *analysis.Analyzer) *reader {
	forLinks := *t
	forLinks.Terms = t.LinkTerms()
	return &reader{Topic: &forLinks, analyzer: analyzer, terms: topic.NewMatcher(analyzer, forLinks.Terms, t.Ignore)}
}

// Tokens gives the telling words of a text.
func (r *reader) Tokens(text string) []analysis.Token {
	return telling.Words(r.analyzer.Tokens(text, r.language))
}

// each scores candidates one at a time.
func (r *reader) each(candidates []sdk.Candidate, priority func(*sdk.Candidate) float64) []float64 {
	priorities := make([]float64, len(candidates))
	for i := range candidates {
		r.language = r.languages.ofLinksTo(&candidates[i])
		priorities[i] = priority(&candidates[i])
	}
	return priorities
}

// turnTo readies the reader for an outcome.
func (r *reader) turnTo(o *sdk.Outcome) {
	r.languages.note(r.analyzer, o)
	r.language = r.languages.ofHost(o.Candidate.URL)
}

// affinity says how strongly a short text names the topic, from 0 to 1. One strong term gives a half.
func (r *reader) affinity(tokens []analysis.Token) float64 {
	weight := 0.0
	for _, match := range r.terms.Find(tokens) {
		weight += r.Terms[match.Term].Weight * match.Share
	}
	return weight / (weight + topic.Strong)
}

// address is a URL in the parts that say something of its page.
type address struct {
	host, path, query string
}

func addressOf(c *sdk.Candidate) address {
	return parseAddress(cmp.Or(c.RedirectedFrom, c.URL))
}

func parseAddress(raw string) (a address) {
	_, rest, _ := strings.Cut(raw, "://")
	rest, a.query, _ = strings.Cut(rest, "?")
	a.host, a.path, _ = strings.Cut(rest, "/")
	return a
}

// text gives the words of the path and the query, with nothing between them that would break a phrase.
func (a address) text() string {
	text := a.path + " " + a.query
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.ReplaceAll(text, ".", " ")
}

// section is the first folder of the path, or the first two if the first says nothing.
func (a address) section() string {
	first, rest, nested := strings.Cut(a.path, "/")
	if second, _, deeper := strings.Cut(rest, "/"); deeper && (len(first) <= 2 || first == "news") {
		return first + "/" + second
	}
	if !nested && strings.Count(first, "-") > 1 {
		return ""
	}
	return first
}

// shape reduces an address to the kinds of its segments and the names of its parameters, such as "w/s?page".
func (a address) shape() string {
	var shape strings.Builder
	for segment := range strings.SplitSeq(a.path, "/") {
		switch {
		case segment == "":
		case strings.Trim(segment, "0123456789") == "":
			shape.WriteByte('n')
		case isSlug(segment):
			shape.WriteByte('s')
		default:
			shape.WriteByte('w')
		}
		shape.WriteByte('/')
	}
	for pair := range strings.FieldsFuncSeq(a.query, func(r rune) bool { return r == '&' }) {
		name, _, _ := strings.Cut(pair, "=")
		shape.WriteString("?" + name)
	}
	return shape.String()
}

// isSlug is true of a headline turned into a path segment.
func isSlug(segment string) bool {
	return strings.Count(segment, "-")+strings.Count(segment, "_") >= 3
}

func logistic(x float64) float64 {
	return 1 / (1 + math.Exp(-x))
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
