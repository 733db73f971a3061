package forms

import (
	"slices"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// DefaultBudget is how many requests the forms of one site get.
const DefaultBudget = 200

const (
	maxProbes = 4
	// maxSeen bounds the state. Probing ends there.
	maxSeen        = 50_000
	maxBoilerplate = 1000
	// nonsenseTerm is in no archive, and so shows what "nothing found" looks like.
	nonsenseTerm = "qzxvkjwq"

	// Each request without a new result has a cost. A form is given up when the costs in a row add up to patience.
	patience    = 24
	costEmpty   = 1
	costRepeat  = 3
	costFailure = 8
	// maxFruitlessPages is how many pages of one query in a row may show only known results.
	maxBarrenPages = 3
)

// Prober works the search forms of one site, a request at a time: Next names
// one, and Observe or Fail ends it. It is not safe for concurrent use.
type Prober struct {
	state state
}

// NewProber returns a prober for a site, as weburl.URL.Site names it.
func NewProber(site string) *Prober {
	return &Prober{state{Site: site, Pending: none, Seen: map[uint32]int{}, Words: vocabulary{}}}
}

// Wants reports whether a form is a new search form that uses GET and stays on the site.
func (p *Prober) Wants(form Form) bool {
	s := &p.state
	return form.Kind == Search && len(form.Fields) > 0 && form.Action.Site() == s.Site && len(s.Forms) < maxProbes &&
		!slices.ContainsFunc(s.Forms, func(known *probe) bool { return known.covers(&form) })
}

// Add adds a form if Wants accepts it.
func (p *Prober) Add(form Form) bool {
	if !p.Wants(form) {
		return false
	}
	s := &p.state
	form.Fields = slices.Clone(form.Fields)
	s.Forms = append(s.Forms, &probe{Form: form, FreshBy: make([]tally, len(form.Fields))})
	return true
}

// Next names the URL to fetch, and the same one until it is told the outcome. terms are the
// topic's, the best first. If there is no URL now, there may be one after Add or Judge.
func (p *Prober) Next(terms []string, budget int) (weburl.URL, bool) {
	s := &p.state
	if s.Pending == none {
		if s.Requests >= budget || len(s.Seen) >= maxSeen {
			return weburl.URL{}, false
		}
		if s.Pending = s.plan(terms); s.Pending == none {
			return weburl.URL{}, false
		}
		s.Requests++
	}
	url, err := weburl.Parse(s.Queries[s.Pending].Next)
	return url, err == nil
}

// Observe takes the answer to the URL that Next gave, and says how many results
// it has. Some sites say "nothing found" with a 404, which is a Page without links.
func (p *Prober) Observe(page Page) int {
	s := &p.state
	index, q, form := s.finish()
	if q == nil {
		return 0
	}
	if q.Pages++; q.Term == nonsenseTerm {
		for _, link := range page.Links[:min(len(page.Links), maxBoilerplate)] {
			form.Boilerplate = append(form.Boilerplate, idOf(link.Target))
		}
		slices.Sort(form.Boilerplate)
		return 0
	}
	r := resultPage{page, form, q}
	results := r.results()
	known, digest := len(s.Seen), uint32(0)
	for _, id := range results {
		if _, seen := s.Seen[id]; !seen && len(s.Seen) < maxSeen {
			s.Seen[id] = index
		}
		digest += id
	}
	for q := range s.lineage(index) {
		q.Brought += len(s.Seen) - known
	}
	s.record(q, len(results), len(s.Seen) > known)
	// A site that has run out of pages may show the last one again.
	if digest != q.Digest {
		q.Digest, q.Results = digest, q.Results+len(results)
		form.Longest = max(form.Longest, q.Results)
		if next, ok := r.nextPage(); ok && len(results) > 0 {
			q.Next = next.String()
		}
	}
	return len(results)
}

// Pending gives the URL that Next gave and its term, until it is told the outcome.
func (p *Prober) Pending() (url, term string) {
	if p.state.Pending == none {
		return "", ""
	}
	q := p.state.Queries[p.state.Pending]
	return q.Next, q.Term
}

// IsQuery reports whether a link on the answer to the pending query is one more query, such as a pager or a sort order.
func (p *Prober) IsQuery(page weburl.URL, link Link) bool {
	if p.state.Pending == none {
		return false
	}
	q := p.state.Queries[p.state.Pending]
	return resultPage{Page{URL: page}, p.state.Forms[q.Form], q}.isAnotherQuery(link)
}

// Fail says that the URL that Next gave was refused, or could not be fetched.
func (p *Prober) Fail() {
	if _, q, form := p.state.finish(); q != nil {
		form.Wasted += costFailure
	}
}

// Awaits reports whether a URL is a result that has not been judged.
func (p *Prober) Awaits(url weburl.URL) bool {
	index, seen := p.state.Seen[idOf(url)]
	return seen && index != none
}

// Judge records whether a URL turned out to be an article on the topic.
// It reports false unless the URL is a result that had not been judged before.
func (p *Prober) Judge(url weburl.URL, headline string, onTopic bool) bool {
	if !p.Awaits(url) {
		return false
	}
	s, id := &p.state, idOf(url)
	index := s.Seen[id]
	s.Seen[id] = none
	for q := range s.lineage(index) {
		q.OnTopic.count(onTopic)
	}
	s.Words.learn(headline, onTopic)
	return true
}
