package wordnet

import (
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	maxDistance     = 5
	maxKeywords     = 200
	maxRelatives    = 24_000
	leastPerKeyword = 40
)

// Relation says how a term stands to its keyword.
type Relation string

// The relations that are followed.
const (
	Synonym  Relation = "synonyms"
	Narrower Relation = "narrower terms"
	Part     Relation = "parts"
	InField  Relation = "terms of its field"
)

// Relative is a term that WordNet relates to a keyword.
type Relative struct {
	Text     string
	Keyword  string
	Relation Relation
	// Branch names the meaning just under the keyword from which this one descends.
	Branch string
	// Distance counts the steps from the keyword's meaning.
	Distance int
}

// Expand finds the relatives of the keywords, each in the senses that fit the others. The nearest come first.
func Expand(keywords []string, analyzer *analysis.Analyzer) ([]Relative, error) {
	d, err := open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = d.data.Close() }()
	keywords = keywords[:min(len(keywords), maxKeywords)]
	taken, unknown := map[string]bool{}, 0
	for _, keyword := range keywords {
		taken[strings.ToLower(keyword)] = true
		if !strings.Contains(keyword, " ") && d.sensesOfAnyForm(keyword) == nil {
			unknown++
		}
	}
	if 2*unknown > len(keywords) {
		return nil, nil // they are in another language, and the few that look English mean something else
	}
	var all []Relative
	for i, senses := range d.chooseSenses(keywords, analyzer) {
		all = append(all, d.descend(keywords[i], senses, taken, max(maxRelatives/len(keywords), leastPerKeyword))...)
	}
	slices.SortStableFunc(all, func(a, b Relative) int { return a.Distance - b.Distance })
	return all, nil
}

// descend goes breadth first through what lies under a keyword's senses.
func (d *dictionary) descend(keyword string, senses []int64, taken map[string]bool, limit int) (found []Relative) {
	type step struct {
		offset int64
		Relative
	}
	var queue []step
	for _, sense := range senses {
		queue = append(queue, step{sense, Relative{Keyword: keyword, Relation: Synonym, Branch: keyword}})
	}
	for seen := map[int64]bool{}; len(queue) > 0 && len(found) < limit; queue = queue[1:] {
		at := queue[0]
		s := d.synset(at.offset)
		if seen[at.offset] || len(s.words) == 0 {
			continue
		}
		seen[at.offset] = true
		if at.Distance == 1 {
			at.Branch = s.words[0]
		}
		for _, word := range s.words {
			if len(word) > 2 && !taken[strings.ToLower(word)] && d.usuallyMeans(word, at.offset) {
				at.Text, taken[strings.ToLower(word)] = word, true
				found = append(found, at.Relative)
			}
		}
		follow := func(relation Relation, symbols ...string) {
			for _, offset := range s.related(symbols...) {
				next := step{offset, at.Relative}
				next.Distance++
				if at.Distance == 0 {
					next.Relation = relation
				}
				queue = append(queue, next)
			}
		}
		if at.Distance < maxDistance && (at.Relation == Synonym || at.Relation == Narrower) {
			follow(Narrower, "~", "~i")
		}
		if at.Distance == 0 {
			follow(Part, "%p", "%m", "%s")
			follow(InField, "-c")
		}
	}
	return found
}

// usuallyMeans reports whether a meaning is a word's usual sense, so that the word brings in no other subject.
// For a word with few senses the second counts too, as a plant and its fruit often share a name.
func (d *dictionary) usuallyMeans(word string, sense int64) bool {
	senses := d.senses(word)
	rank := slices.Index(senses, sense)
	return rank == 0 || rank == 1 && len(senses) <= 3
}

// chooseSenses picks for each keyword the senses whose surroundings in WordNet
// share most with the other keywords and with theirs, after Lesk.
func (d *dictionary) chooseSenses(keywords []string, analyzer *analysis.Analyzer) [][]int64 {
	stemsOf := func(text string) map[string]bool {
		stems := map[string]bool{}
		for _, token := range analysis.ContentWords(analyzer.Tokens(text, "en")) {
			stems[token.Stem] = true
		}
		return stems
	}
	senses, surroundings := make([][]int64, len(keywords)), map[int64]map[string]bool{}
	// named and near hold, for each stem, the keywords that it is part of or stands near.
	named, near := map[string][]int{}, map[string][]int{}
	for i, keyword := range keywords {
		for stem := range stemsOf(keyword) {
			named[stem] = append(named[stem], i)
		}
		senses[i] = d.sensesOfAnyForm(keyword)
		for _, sense := range senses[i] {
			surroundings[sense] = stemsOf(d.surroundings(sense))
			for stem := range stemsOf(d.synset(sense).definition()) {
				near[stem] = append(near[stem], i)
			}
		}
	}
	chosen := make([][]int64, len(keywords))
	for i := range keywords {
		other := func(j int) bool { return j != i }
		scores := make([]float64, len(senses[i]))
		for rank, sense := range senses[i] {
			direct, indirect := 0, 0
			for stem := range surroundings[sense] {
				if slices.ContainsFunc(named[stem], other) {
					direct++
				} else if slices.ContainsFunc(near[stem], other) {
					indirect++
				}
			}
			nearby := 3 * float64(indirect) / float64(len(surroundings[sense])+20)
			scores[rank] = float64(direct) + nearby + 0.9/float64(rank+1)
		}
		for rank, sense := range senses[i] {
			// The common senses of a word that has few are mostly shades of one, and get the benefit of the doubt.
			isCommon := rank < 2 && len(senses[i]) <= 3
			best := slices.Max(scores)
			if scores[rank] >= 0.75*best || isCommon && scores[rank] >= 0.2*best {
				chosen[i] = append(chosen[i], sense)
			}
		}
	}
	return chosen
}

// definition is a meaning's words and its gloss without the examples.
func (s *synset) definition() string {
	gloss, _, _ := strings.Cut(s.gloss, `"`)
	return strings.Join(s.words, " ") + " " + gloss
}

// surroundings joins the definitions of a meaning and of its nearest neighbours.
func (d *dictionary) surroundings(offset int64) string {
	const maxNeighbours = 30
	s := d.synset(offset)
	text, neighbours := s.definition(), s.related("@", "@i", ";c", "#p", "#m", "%p", "%m", "~", "~i")
	for _, neighbour := range neighbours[:min(len(neighbours), maxNeighbours)] {
		text += " " + d.synset(neighbour).definition()
	}
	return text
}
