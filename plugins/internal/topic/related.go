package topic

import (
	"cmp"
	"errors"
	"slices"

	"github.com/furrow/furrow/plugins/internal/wordnet"
	"github.com/furrow/furrow/plugins/internal/words"
	"github.com/furrow/furrow/plugins/sdk"
)

// NoWordNet tells the user what WordNet would add.
const NoWordNet = "WordNet is not installed. With it, Furrow would add synonyms, narrower terms and parts to your keywords, " +
	"and find on-topic pages sooner: install wordnet-base, or set WNHOME."

// DescribeTopic implements sdk.TopicDescriber.
func (t *Topic) DescribeTopic() sdk.TopicInfo {
	keywords := t.Keywords()
	info := sdk.TopicInfo{Name: t.Name, Seeds: t.Seeds, SearchTerms: keywords[:min(len(keywords), 20)]}
	if t.Widen && wordnet.Folder() == "" {
		info.Notices = []string{NoWordNet}
	}
	return info
}

// Keywords lists the terms, the weightiest first.
func (t *Topic) Keywords() (keywords []string) {
	for _, term := range slices.SortedStableFunc(slices.Values(t.Terms), func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) }) {
		keywords = append(keywords, term.Label())
	}
	return keywords
}

// Relatives gives what WordNet relates to the topic's terms, and nothing if it is not installed.
func (t *Topic) Relatives(analyzer *words.Analyzer) ([]wordnet.Relative, error) {
	relatives, err := wordnet.Expand(t.Keywords(), analyzer)
	if errors.Is(err, wordnet.ErrMissing) {
		return nil, nil
	}
	return slices.DeleteFunc(relatives, func(r wordnet.Relative) bool { return !isMatchable(r.Text) }), err
}
