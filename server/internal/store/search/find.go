package search

import (
	"maps"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

// Match is an entry of the index that matches a query.
type Match struct {
	Entry int64
	Score float64
}

// Finder runs queries on the index as it was when the Finder was made.
type Finder struct {
	index    Index
	analyzer *analysis.Analyzer
	segments map[int64]*segment
	// languages are the codes of the rules that the pages were read by.
	languages  []string
	pages      int
	meanLength float64
}

// segment holds the language and length of each page in one segment of the index.
type segment struct {
	// language is an index into Finder.languages plus one, or zero where there is no page.
	language [SegmentSize]uint8
	length   [SegmentSize]uint32
}

// entrySet has a bit for each place of each segment.
type entrySet map[int64]*[SegmentSize / 64]uint64

func (s entrySet) add(segment, place int64) {
	if s[segment] == nil {
		s[segment] = new([SegmentSize / 64]uint64)
	}
	s[segment][place/64] |= 1 << (place % 64)
}

// NewFinder reads the languages and lengths of all pages.
func NewFinder(index Index, analyzer *analysis.Analyzer) (*Finder, error) {
	f := &Finder{index: index, analyzer: analyzer, segments: map[int64]*segment{}}
	lists, err := index.Lists([]string{markOf(query.Language)})
	if err != nil {
		return nil, err
	}
	for _, list := range lists {
		_, rules, _ := strings.Cut(list.Term, afterStem)
		if !slices.Contains(f.languages, rules) {
			f.languages = append(f.languages, rules)
		}
		if f.segments[list.Segment] == nil {
			f.segments[list.Segment] = &segment{}
		}
		s, language := f.segments[list.Segment], uint8(slices.Index(f.languages, rules)+1)
		err := list.Each(0, func(p Posting) {
			s.language[p.Entry], s.length[p.Entry] = language, p.Positions[0]
			f.pages++
			f.meanLength += float64(p.Positions[0])
		})
		if err != nil {
			return nil, err
		}
	}
	f.meanLength = max(1, f.meanLength/float64(max(f.pages, 1)))
	return f, nil
}

// Pages is how many the index has.
func (f *Finder) Pages() int { return f.pages }

// run is the work of one query.
type run struct {
	*Finder
	query        *query.Query
	terms, nears []entrySet
	scores       map[int64]*[SegmentSize]float32
	// spans holds, by segment, where the terms that NEAR asks for stand.
	spans map[int]map[int64][]query.Span
}

// Find gives the entries that match a query, in order, with their BM25 scores.
func (f *Finder) Find(q *query.Query) ([]Match, error) {
	r := &run{Finder: f, query: q}
	r.scores, r.spans = map[int64]*[SegmentSize]float32{}, map[int]map[int64][]query.Span{}
	for number := range f.segments {
		r.scores[number] = new([SegmentSize]float32)
	}
	for _, near := range q.Nears {
		for _, term := range slices.Concat(near.Left, near.Right) {
			r.spans[term] = map[int64][]query.Span{}
		}
	}
	for i, term := range q.Terms {
		find := r.findWords
		if !term.Field.HasWords() {
			find = r.findValue
		}
		r.terms = append(r.terms, entrySet{})
		if err := find(i); err != nil {
			return nil, err
		}
	}
	for _, near := range q.Nears {
		r.nears = append(r.nears, r.findNear(near))
	}
	var matches []Match
	for _, number := range slices.Sorted(maps.Keys(f.segments)) {
		matches = r.appendMatches(matches, number)
	}
	return matches, nil
}

func (r *run) appendMatches(matches []Match, number int64) []Match {
	var place int64
	isIn := func(sets []entrySet) func(int) bool {
		bits := make([]*[SegmentSize / 64]uint64, len(sets))
		for i, set := range sets {
			bits[i] = set[number]
		}
		return func(i int) bool { return bits[i] != nil && bits[i][place/64]&(1<<(place%64)) != 0 }
	}
	hasTerm, hasNear, pages, scores := isIn(r.terms), isIn(r.nears), r.segments[number], r.scores[number]
	for place = 0; place < SegmentSize; place++ {
		if pages.language[place] != 0 && r.query.Eval(hasTerm, hasNear) {
			matches = append(matches, Match{number*SegmentSize + place, float64(scores[place])})
		}
	}
	return matches
}

func (r *run) findValue(i int) error {
	term := r.query.Terms[i]
	if term.Key() == "" {
		return nil
	}
	lists, err := r.index.Lists([]string{markOf(term.Field) + term.Key()})
	for _, list := range lists {
		if err := list.Each(0, func(p Posting) { r.terms[i].add(list.Segment, p.Entry) }); err != nil {
			return err
		}
	}
	return err
}

// use is how often a page has a term.
type use struct {
	segment, place     int64
	inHeadline, inText uint32
}

func (r *run) findWords(i int) error {
	term := r.query.Terms[i]
	plans, planOf, err := r.plansOf(i)
	if err != nil {
		return err
	}
	var uses []use
	for number, pages := range r.segments {
		for which, plan := range plans {
			spans, err := plan.find(number)
			if err != nil {
				return err
			}
			spans = slices.DeleteFunc(spans, func(s query.Span) bool {
				hasOtherPlan := planOf[pages.language[s.Start>>tokenBits]] != which
				return hasOtherPlan || term.Field == query.Headline && !isInHeadline(s)
			})
			uses = appendUses(uses, number, spans)
			if kept := r.spans[i]; kept != nil {
				kept[number] = merge(kept[number], spans)
			}
		}
	}
	rarity := Rarity(len(uses), r.pages)
	for _, u := range uses {
		r.terms[i].add(u.segment, u.place)
		if !term.Excluded && term.Field.IsText() {
			length := float64(r.segments[u.segment].length[u.place]) / r.meanLength
			r.scores[u.segment][u.place] += float32(BM25(rarity, Weigh(u.inHeadline, u.inText), length))
		}
	}
	return nil
}

// plansOf gives the distinct plans of a term, and the index of the plan for each value of segment.language.
func (r *run) plansOf(term int) (plans []plan, planOf []int, _ error) {
	p := &planner{r.index, r.analyzer, markOf(r.query.Terms[term].Field), map[string][]StoredList{}}
	var keys []string
	planOf = []int{-1}
	for _, language := range r.languages {
		made, key, err := p.plan(r.query.Patterns(r.analyzer, language)[term])
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(keys, key) {
			plans, keys = append(plans, made), append(keys, key)
		}
		planOf = append(planOf, slices.Index(keys, key))
	}
	return plans, planOf, nil
}

func isInHeadline(s query.Span) bool { return s.Start%(1<<tokenBits) >= headlineStart }

func appendUses(uses []use, segment int64, spans []query.Span) []use {
	for i, span := range spans {
		if place := span.Start >> tokenBits; i == 0 || place != spans[i-1].Start>>tokenBits {
			uses = append(uses, use{segment: segment, place: place})
		}
		if last := &uses[len(uses)-1]; isInHeadline(span) {
			last.inHeadline++
		} else {
			last.inText++
		}
	}
	return uses
}

func (r *run) findNear(near query.Near) entrySet {
	found := entrySet{}
	for number := range r.segments {
		side := func(terms []int) (spans []query.Span) {
			for _, term := range terms {
				spans = merge(spans, r.spans[term][number])
			}
			return spans
		}
		left, right := side(near.Left), side(near.Right)
		for len(left) > 0 {
			place := left[0].Start >> tokenBits
			var own, other []query.Span
			own, left = cutPage(left, place)
			if other, right = cutPage(right, place); query.AreNear(own, other, near.Distance) {
				found.add(number, place)
			}
		}
	}
	return found
}

// cutPage splits sorted spans into the spans of one page and the spans after it.
func cutPage(spans []query.Span, place int64) (page, rest []query.Span) {
	for len(spans) > 0 && spans[0].Start>>tokenBits < place {
		spans = spans[1:]
	}
	end := 0
	for end < len(spans) && spans[end].Start>>tokenBits == place {
		end++
	}
	return spans[:end], spans[end:]
}
