package topic

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/wordnet"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// NoWordNet tells the user what WordNet would add.
const NoWordNet = "WordNet is not installed. " +
	"With it, Furrow would add synonyms, narrower terms and parts to your keywords, " +
	"and find on-topic pages sooner: install wordnet-base, or set WNHOME."

// DescribeTopic implements sdk.TopicDescriber.
func (t *Topic) DescribeTopic() sdk.TopicInfo {
	keywords := t.Keywords()
	info := sdk.TopicInfo{Name: t.Name, Seeds: t.Seeds, SearchTerms: keywords[:min(len(keywords), 20)]}
	info.Description = cmp.Or(t.About, strings.Join(info.SearchTerms, ", "))
	if t.IsSketch() && len(t.Terms) > 0 && wordnet.Folder() == "" {
		info.Notices = []string{NoWordNet}
	}
	return info
}

// IsSketch is true of a topic that is learnt from a few words, which a long list of terms is not.
func (t *Topic) IsSketch() bool {
	const fewTerms = 200
	return t.Learns && len(t.Terms) <= fewTerms
}

// Keywords lists the terms, the weightiest first.
func (t *Topic) Keywords() (keywords []string) {
	terms := t.LinkTerms()
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, term := range terms {
		keywords = append(keywords, term.Label())
	}
	return keywords
}

// Relatives gives what WordNet relates to the topic's terms, and nothing if it is not installed.
func (t *Topic) Relatives(analyzer *analysis.Analyzer) ([]wordnet.Relative, error) {
	own := Topic{Terms: t.Terms} // the words of a condition get no relatives
	relatives, err := wordnet.Expand(own.Keywords(), analyzer)
	if errors.Is(err, wordnet.ErrMissing) {
		return nil, nil
	}
	isUseless := func(r wordnet.Relative) bool {
		return analysis.Length(analyzer.Tokens(strings.ToLower(r.Text), "en")) == 0
	}
	return slices.DeleteFunc(relatives, isUseless), err
}
