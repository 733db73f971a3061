package story

import (
	"math"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/furrow/furrow/server/internal/store"
)

const (
	day = 24 * time.Hour
	// halfLife is the time between two reports that halves their likeness. Beyond reach they are not compared.
	halfLife = 20 * day
	reach    = 14 * day

	// unseenReports are counted as having no term, so that in a small archive a large story's words still seem rare.
	unseenReports = 50
	// setPhraseWeight is what is left of the rarity of a term that every report has.
	setPhraseWeight = 0.15
	raritySlots     = 1 << 19
)

// rarities says how rare each term is among some reports. Each language is counted apart, or the commonest words of
// one that few reports are in would pass for rare.
type rarities struct {
	// having counts the reports by a hash of term and language. The few collisions do no harm.
	having    []uint16
	languages map[string]*language
}

type language struct {
	salt    term
	reports int
	// idf goes by the number of reports that have a term.
	idf []float32
}

// newRarities takes fewer than 65,536 reports.
func newRarities(reports []*store.Report) *rarities {
	r := &rarities{having: make([]uint16, raritySlots), languages: map[string]*language{}}
	for _, report := range reports {
		l := r.language(report.Language)
		l.reports++
		for t := range termsIn(report.Terms) {
			r.having[l.slot(t)]++
		}
	}
	return r
}

func (r *rarities) language(code string) *language {
	if r.languages[code] == nil {
		r.languages[code] = &language{salt: term(xxhash.Sum64String(code))}
	}
	return r.languages[code]
}

func (l *language) slot(t term) term { return (t ^ l.salt) % raritySlots }

// rarity is small for a term that nearly every report has, however few they are. So the first few articles of an
// archive tend to stay apart, which is safer than one story made of a site's set phrases.
func (l *language) rarity(having int) float32 {
	for n := len(l.idf); n <= having; n++ {
		share := float64(n) / float64(max(l.reports, 1))
		idf := max(0, math.Log(float64(l.reports+unseenReports)/float64(max(n, 1))))
		l.idf = append(l.idf, float32(idf*max(setPhraseWeight, 1-share*share*share)))
	}
	return l.idf[having]
}

// vector is a report with its terms weighed by TF-IDF, to a length of 1.
type vector struct {
	*store.Report
	parts []part
}

type part struct {
	term   term
	weight float32
}

func (r *rarities) vector(report *store.Report) *vector {
	parts, l := make([]part, 0, len(report.Terms)/termBytes), r.language(report.Language)
	var squares float32
	for t, weight := range termsIn(report.Terms) {
		weight *= l.rarity(int(r.having[l.slot(t)]))
		parts = append(parts, part{t, weight})
		squares += weight * weight
	}
	scale := float32(1 / math.Sqrt(max(float64(squares), 1)))
	for i := range parts {
		parts[i].weight *= scale
	}
	return &vector{report, parts}
}

func cosine(a, b *vector) float64 {
	var sum float32
	for x, y := a.parts, b.parts; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0].term < y[0].term:
			x = x[1:]
		case x[0].term > y[0].term:
			y = y[1:]
		default:
			sum += x[0].weight * y[0].weight
			x, y = x[1:], y[1:]
		}
	}
	return float64(sum)
}

// apart is the time between two reports. An undated one may be as old as anything that was fetched along with it.
func apart(a, b *store.Report) time.Duration {
	gap := a.At.Sub(b.At).Abs()
	if a.At.Equal(a.SeenAt) || b.At.Equal(b.SeenAt) {
		return min(gap, a.SeenAt.Sub(b.SeenAt).Abs())
	}
	return gap
}

// likeness is the cosine of two reports, faded by the time between them.
func likeness(a, b *vector) float64 {
	return cosine(a, b) / (1 + float64(apart(a.Report, b.Report))/float64(halfLife))
}
