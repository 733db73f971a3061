package score

import (
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/wordnet"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// anchorShare is how much of a link's priority comes from its own words. The rest is from its page's metadata.
const anchorShare = 0.7

// semantic ranks a link by how near the senses of its words, and of its page's
// metadata, lie to the topic's senses in WordNet, by the length of the path between them.
type semantic struct {
	*reader
	relatives []wordnet.Relative
	matcher   *topic.Matcher
	// pages holds the nearness of each fetched page's metadata.
	pages map[uint32]float64
}

func newSemantic(r *reader, t *topic.Topic) (*semantic, error) {
	relatives, err := t.Relatives(r.analyzer)
	return &semantic{
		reader:    r,
		relatives: relatives,
		matcher:   matcherOf(r, relatives),
		pages:     map[uint32]float64{},
	}, err
}

func (s *semantic) memory() any { return &s.pages }

// nearness is from 0 to 1. A term of the topic counts in full, and a relative by 1/(2+steps).
func (s *semantic) nearness(text []analysis.Token) float64 {
	sum := 0.0
	for _, match := range s.terms.Find(text) {
		sum += min(s.Terms[match.Term].Weight/topic.Strong, 1)
	}
	for _, match := range s.matcher.Find(inEnglish(text)) {
		sum += 1 / float64(2+s.relatives[match.Term].Distance)
	}
	return sum / (sum + 1)
}

func (s *semantic) priorities(candidates []sdk.Candidate) []float64 {
	return s.each(candidates, func(c *sdk.Candidate) float64 {
		parent := 0.0
		for _, seen := range c.Sightings {
			parent = max(parent, s.pages[hash(seen.ParentURL)])
		}
		return anchorShare*s.nearness(s.wordingOf(c, urlPartsOf(c)).title) + (1-anchorShare)*parent
	})
}

func (s *semantic) learn(o sdk.Outcome) {
	if len(s.pages) > maxRemembered {
		clear(s.pages)
	}
	s.pages[hash(o.Candidate.URL)] = s.nearness(s.Tokens(o.Headline + "\n" + o.Metadata))
}
