package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

// maxCompounds is how many longer words are searched for with a word, the shortest first.
const maxCompounds = 2000

// Index reads what is stored.
type Index interface {
	// Lists gives the lists of the terms that start with any of the prefixes. No prefix may start with another.
	// The lists of each prefix come in the order of their segments.
	Lists(prefixes []string) ([]StoredList, error)
	// ListsIn is Lists for one prefix in some segments.
	ListsIn(segments []int64, prefix string) ([]StoredList, error)
	// Words gives the entries of the dictionary that may fit a slot, the shortest first, until yield returns false.
	Words(slot analysis.Slot, yield func(word, stem string) bool) error
}

// StoredList is a term's list in one segment.
type StoredList struct {
	Segment int64
	Term    string
	List
}

// planner looks up the patterns of one term of a query. Most of its languages ask for the same lists.
type planner struct {
	index    Index
	analyzer *analysis.Analyzer
	mark     string
	// lists caches the lists that have been read, by prefix.
	lists map[string][]StoredList
}

// plan has, for each word of a pattern, the steps that the index has lists for.
type plan [][]plannedStep

type plannedStep struct {
	slots []choice
	words int
}

// choice is the terms that fit a slot.
type choice struct {
	// joints has a bit set for each term: which joints (the two low bits of a position) may precede it.
	joints    map[string]uint8
	bySegment map[int64][]StoredList
}

// String is the same for two plans that find the same.
func (c choice) String() string { return fmt.Sprint(c.joints) }

func (p *planner) plan(pattern *analysis.Pattern) (all plan, key string, _ error) {
	for word := range pattern.Words() {
		var steps []plannedStep
		for _, step := range pattern.Steps(word) {
			slots, err := p.choices(step.Slots)
			if err != nil {
				return nil, "", err
			}
			if slots != nil {
				steps = append(steps, plannedStep{slots, step.Words})
				key += fmt.Sprint(word, step.Words, slots)
			}
		}
		all = append(all, steps)
	}
	return all, key, nil
}

// choices is nil if some slot has no term. It asks for the longer half of a word first, which is the rarer.
func (p *planner) choices(slots []analysis.Slot) ([]choice, error) {
	order := []int{0, 1}[:len(slots)]
	slices.SortFunc(order, func(a, b int) int { return len(slots[b].Word) - len(slots[a].Word) })
	all := make([]choice, len(slots))
	for _, i := range order {
		var err error
		if all[i], err = p.choice(slots[i]); err != nil || len(all[i].bySegment) == 0 {
			return nil, err
		}
	}
	return all, nil
}

func (p *planner) choice(slot analysis.Slot) (choice, error) {
	c := choice{joints: map[string]uint8{}, bySegment: map[int64][]StoredList{}}
	prefixes, err := p.prefixes(slot)
	if err != nil || len(prefixes) == 0 {
		return c, err
	}
	key := strings.Join(prefixes, "\n")
	if _, isRead := p.lists[key]; !isRead {
		p.lists[key], err = p.index.Lists(prefixes)
	}
	for _, list := range p.lists[key] {
		joints, isKnown := c.joints[list.Term]
		if !isKnown {
			joints = p.jointsOf(slot, list.Term)
			c.joints[list.Term] = joints
		}
		if joints != 0 {
			c.bySegment[list.Segment] = append(c.bySegment[list.Segment], list)
		}
	}
	maps.DeleteFunc(c.joints, func(_ string, joints uint8) bool { return joints == 0 })
	return c, err
}

// prefixes gives the beginnings of all the terms that may fit a slot.
func (p *planner) prefixes(slot analysis.Slot) ([]string, error) {
	all := map[string]bool{}
	switch {
	case slot.IsPrefix():
		all[p.mark+slot.Word] = true
	case !slot.IsPart():
		all[p.mark+slot.Stem+afterStem], all[p.mark+slot.Word+afterStem] = true, true
	}
	err := p.index.Words(slot, func(word, stem string) bool {
		isCovered := slot.IsPrefix() && strings.HasPrefix(stem, slot.Word)
		if !isCovered && (!slot.IsPart() || p.jointsOf(slot, p.mark+word) != 0) {
			all[p.mark+stem+afterStem] = true
		}
		return !slot.IsPart() || len(all) < maxCompounds
	})
	return slices.Sorted(maps.Keys(all)), err
}

func (p *planner) jointsOf(slot analysis.Slot, term string) (joints uint8) {
	token, isWord := tokenOf(p.analyzer, strings.TrimPrefix(term, p.mark), slot.Language())
	for _, joint := range []uint8{0, afterBreak, tiedToLast} {
		token.Break, token.Tied = joint == afterBreak, joint == tiedToLast
		if isWord && slot.Accepts(token) {
			joints |= 1 << joint
		}
	}
	return joints
}

// A place is the Start of a query.Span: an entry's place in its segment, and in its low bits the number of a token.
const tokenBits = 32

// places gives the tokens of a segment that fit, in order.
func (c choice) places(segment int64) ([]int64, error) {
	lists := c.bySegment[segment]
	slices.SortFunc(lists, func(a, b StoredList) int { return len(a.Bytes) - len(b.Bytes) })
	var places, rest []int64
	for i, list := range lists {
		if i == len(lists)-1 { // the longest is in order already, and mostly far longer than all the rest
			slices.Sort(places)
			places, rest = make([]int64, 0, len(list.Bytes)), places
		}
		joints := c.joints[list.Term]
		err := list.Each(0, func(p Posting) {
			for _, position := range p.Positions {
				if joints&(1<<(position%(1<<jointBits))) == 0 {
					continue
				}
				place := p.Entry<<tokenBits | int64(position>>jointBits)
				for ; len(rest) > 0 && rest[0] < place; rest = rest[1:] {
					places = append(places, rest[0])
				}
				places = append(places, place)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return append(places, rest...), nil
}

// find gives the places at which the pattern stands in a segment, in order.
func (p plan) find(segment int64) ([]query.Span, error) {
	// reached holds, for each word, the spans that the words before it take.
	reached := make([][]query.Span, len(p)+1)
	for word, steps := range p {
		for _, step := range steps {
			spans, err := step.follow(segment, reached[word], word == 0)
			if err != nil {
				return nil, err
			}
			reached[word+step.words] = merge(reached[word+step.words], spans)
		}
	}
	return reached[len(p)], nil
}

// follow extends each span that is directly followed by the step. For a pattern's first step it creates the spans.
func (s plannedStep) follow(segment int64, spans []query.Span, isFirst bool) ([]query.Span, error) {
	lacksLists := func(c choice) bool { return c.bySegment[segment] == nil }
	if !isFirst && len(spans) == 0 || slices.ContainsFunc(s.slots, lacksLists) {
		return nil, nil
	}
	for i, slot := range s.slots {
		places, err := slot.places(segment)
		if err != nil {
			return nil, err
		}
		if isFirst && i == 0 {
			spans = make([]query.Span, len(places))
			for j, place := range places {
				spans[j] = query.Span{Start: place, End: place + 1}
			}
			continue
		}
		var longer []query.Span
		for _, span := range spans {
			for len(places) > 0 && places[0] < span.Start {
				places = places[1:]
			}
			// A span is a few tokens long, so the place after it is among the next few.
			if slices.Contains(places[:min(int64(len(places)), span.End-span.Start+1)], span.End) {
				longer = append(longer, query.Span{Start: span.Start, End: span.End + 1})
			}
		}
		spans = longer
	}
	return spans, nil
}

// merge joins two lists that are in order, without repeats.
func merge(a, b []query.Span) []query.Span {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	all := make([]query.Span, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if cmp.Or(cmp.Compare(a[0].Start, b[0].Start), cmp.Compare(a[0].End, b[0].End)) > 0 {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	return slices.Compact(append(append(all, a...), b...))
}
