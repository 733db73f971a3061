package story

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// A rising term is in at least leastReports, at leastRise times its usual rate or more.
	leastReports = 3
	leastRise    = 2
	// leastSurprise is a log-likelihood ratio that chance reaches for one term in some thousands.
	leastSurprise = 8
	// maxNameWords bounds a name, since some texts give every word a capital.
	maxNameWords = 4
)

// Rise is a term that is unusually frequent.
type Rise struct {
	term term
	// Reports are the latest ones that have it, and Expected is how many would at its usual rate.
	Reports  []*store.Report
	Expected float64
	surprise float64
}

// Rises compares the terms of the latest reports with those of earlier ones, and lists the most unusual first.
// The usual rate is the higher of that among all the earlier ones and among the comparable ones.
func Rises(latest, earlier []*store.Report, isComparable func(time.Time) bool) (rises []*Rise) {
	having := map[term][]*store.Report{}
	for _, report := range latest {
		for t := range termsIn(report.Terms) {
			having[t] = append(having[t], report)
		}
	}
	maps.DeleteFunc(having, func(_ term, reports []*store.Report) bool { return len(reports) < leastReports })
	usual := ratesAmong(earlier, having)
	comparable := slices.DeleteFunc(slices.Clone(earlier), func(r *store.Report) bool { return !isComparable(r.At) })
	usualThen := ratesAmong(comparable, having)
	for t, reports := range having {
		// Each term is given one earlier report more, so that it takes more to rise over a short past.
		rate := max(usual[t], usualThen[t]) + 1/float64(len(earlier)+1)
		seen, expected := float64(len(reports)), rate*float64(len(latest))
		surprise := seen*math.Log(seen/expected) - seen + expected
		if seen >= leastRise*expected && surprise >= leastSurprise {
			rises = append(rises, &Rise{t, reports, expected, surprise})
		}
	}
	slices.SortFunc(rises, func(a, b *Rise) int {
		return cmp.Or(
			cmp.Compare(b.surprise, a.surprise),
			cmp.Compare(b.weight(), a.weight()),
			cmp.Compare(a.term, b.term))
	})
	return rises
}

// ratesAmong gives the share of some reports that have each of the wanted terms.
func ratesAmong(reports []*store.Report, wanted map[term][]*store.Report) map[term]float64 {
	places := make(map[term]int, len(wanted))
	for t := range wanted {
		places[t] = len(places)
	}
	counts := make([]int, len(places))
	for _, report := range reports {
		for t := range termsIn(report.Terms) {
			if place, isWanted := places[t]; isWanted {
				counts[place]++
			}
		}
	}
	rates := make(map[term]float64, len(places))
	for t, place := range places {
		rates[t] = float64(counts[place]) / float64(max(1, len(reports)))
	}
	return rates
}

// weight is how prominent the term is in a report that has it.
func (r *Rise) weight() float32 {
	for t, weight := range termsIn(r.Reports[0].Terms) {
		if t == r.term {
			return weight
		}
	}
	return 0
}

// Spell gives the term as a text has it most often, with the rest of the name that it is part of.
// It is empty for a figure.
func (r *Rise) Spell(analyzer *analysis.Analyzer, text store.Text) (commonest string) {
	words, counts := &reader{analyzer: analyzer}, map[string]int{}
	for _, part := range [...]string{text.Body, text.Headline} {
		tokens := words.tokens(part, text.Language)
		for i, token := range tokens {
			if termOf(token) != r.term {
				continue
			}
			first, last := nameAround(tokens, i)
			spelling := part[tokens[first].Start:tokens[last].End]
			counts[spelling]++
			if counts[spelling] > counts[commonest] && strings.ContainsFunc(spelling, unicode.IsLetter) {
				commonest = spelling
			}
		}
	}
	return commonest
}

// nameAround widens a capitalised word to the run of them that it is in.
func nameAround(tokens []analysis.Token, at int) (first, last int) {
	continues := func(i int) bool { return !tokens[i].Break && isCapitalised(tokens[i-1]) && isCapitalised(tokens[i]) }
	first, last = at, at
	for first > 0 && continues(first) {
		first--
	}
	for last+1 < len(tokens) && continues(last+1) {
		last++
	}
	if last-first >= maxNameWords {
		return at, at
	}
	return first, last
}
