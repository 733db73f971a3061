package forms

import (
	"slices"
	"strings"
)

const (
	// The share of a term's results that is expected to be on topic, before any has been judged.
	topicPrior  = 0.8
	learntPrior = 0.3
	// minShare is the share on topic below which a query is taken no further.
	minShare = 0.2
	// minJudged is how many results of a learnt term must be judged before it gets more than one page.
	minJudged = 2
	// minCutOff is the fewest results that can be a site's limit.
	minCutOff = 5
)

// move is a possible next request. Its worth is the chance of new results times the share of them on topic.
type move struct {
	worth float64
	// play gives the index of the query to fetch, which it may first create.
	play func() int
}

// consider keeps the earlier of two equal moves.
func (m *move) consider(worth float64, play func() int) {
	if worth > m.worth {
		*m = move{worth, play}
	}
}

// plan chooses among further pages, other options and new terms. It gives a query's index, or none.
func (s *state) plan(terms []string) int {
	var best move
	for i := range s.Queries {
		s.considerFurther(&best, i)
	}
	for i, form := range s.Forms {
		if form.Wasted < patience {
			s.considerTerms(&best, i, terms)
		}
	}
	if best.play == nil {
		return none
	}
	return best.play()
}

func (s *state) considerFurther(best *move, index int) {
	q := s.Queries[index]
	form, share := s.Forms[q.Form], s.share(q)
	unproven := q.Learnt && q.OnTopic.Tries < min(minJudged, q.Brought)
	if q.Term == nonsenseTerm || q.Pages == 0 || share < minShare || unproven || form.Wasted >= patience {
		return
	}
	if q.Next != "" && q.Barren < maxBarrenPages {
		best.consider(share/float64(1+4*q.Barren), func() int { return index })
		return
	}
	cutOff := q.Next != "" || q.Results >= minCutOff && q.Results*5 >= form.Longest*4
	for i, field := range form.Fields {
		// Only later fields are varied, so that each combination comes once.
		if q.Stepped[i] == len(field.Options) || len(q.Choices) > 0 && i <= q.Choices[len(q.Choices)-1].Field {
			continue
		}
		// A form that has given nothing so far may need a choice.
		if field.Narrow || cutOff || form.Longest == 0 {
			best.consider(share*form.FreshBy[i].rate(0.5), func() int { return s.step(index, i) })
		}
	}
}

func (s *state) considerTerms(best *move, index int, terms []string) {
	form, asked := s.Forms[index], map[string]bool{}
	for _, q := range s.Queries {
		if q.Form == index {
			asked[strings.ToLower(q.Term)] = true
		}
	}
	offer := func(term string, worth float64, learnt bool) {
		if !asked[strings.ToLower(term)] {
			best.consider(worth, func() int {
				return s.ask(&query{Form: index, Term: term, Parent: none, Learnt: learnt})
			})
		}
	}
	if form.textField() == "" {
		offer("", 1, false)
		return
	}
	offer(nonsenseTerm, 2, false)
	if len(terms) == 0 {
		offer("", 1, false)
	}
	fresh := form.Fresh.rate(0.7)
	for _, term := range terms {
		offer(term, fresh*s.Words[strings.ToLower(term)].rate(topicPrior), false)
	}
	if word, ok := s.Words.best(asked); ok {
		offer(word, fresh*s.Words.expectedShare(word), true)
	}
}

// share estimates how many of a query's results are on topic.
func (s *state) share(q *query) float64 {
	switch {
	case q.Parent != none:
		return q.OnTopic.rate(s.share(s.Queries[q.Parent]))
	case q.Learnt:
		return q.OnTopic.rate(learntPrior)
	}
	return q.OnTopic.rate(topicPrior)
}

// step varies a query by the next option of a field.
func (s *state) step(parent, field int) int {
	q := s.Queries[parent]
	if q.Stepped == nil {
		q.Stepped = map[int]int{}
	}
	choices := append(slices.Clone(q.Choices), choice{field, q.Stepped[field]})
	q.Stepped[field]++
	return s.ask(&query{Form: q.Form, Term: q.Term, Choices: choices, Parent: parent, Learnt: q.Learnt})
}

func (s *state) ask(q *query) int {
	q.Next = s.Forms[q.Form].queryURL(q.Term, q.Choices).String()
	s.Queries = append(s.Queries, q)
	return len(s.Queries) - 1
}
