package ingest

import (
	"net/http"
	"slices"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/forms"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const placeForm = furrowv1.LinkPlace_LINK_PLACE_FORM

// searchForms moves on the work on a site's search forms.
type searchForms struct{ page }

// read tells the site's prober what the page means to it: a new form, the answer to its query, or one of its results.
// It returns the page's links without further queries, since those are the prober's to make, within its budget.
func (s searchForms) read() []job.Link {
	links := s.Result.Links
	search := s.current()
	if search == nil {
		return links
	}
	asked := s.firstAsked()
	pending, _ := search.Prober.Pending()
	isAnswer := pending == asked.String() && !s.redirectGoesOn()
	article := s.change.ArticleAt(s.entry.ID)
	isResult := article != nil && search.Prober.Awaits(asked)
	if !isAnswer && !isResult && !slices.ContainsFunc(s.Result.Forms, search.Prober.Wants) {
		return links
	}
	search, err := search.Clone()
	if err != nil {
		s.fail(err)
		return links
	}
	s.change.Search = search
	if isAnswer {
		links = s.observe(search.Prober)
	}
	for _, form := range s.Result.Forms {
		search.Prober.Add(form)
	}
	if article != nil {
		search.Prober.Judge(asked, article.Page.GetHeadline(), article.Verdict.GetRelevant())
	}
	return links
}

// current returns nil if there is no work on the site's forms, and the page begins none.
func (s searchForms) current() *store.SiteSearch {
	if !s.Rules.Settings().GetForms() || s.entry.Waiting() {
		return nil
	}
	site := s.site.Name
	search, err := s.Records.Search(site)
	s.fail(err)
	if search != nil || len(s.Result.Forms) == 0 {
		return search
	}
	return &store.SiteSearch{
		Site:     site,
		Prober:   forms.NewProber(site),
		ParentID: s.entry.ID,
		Depth:    s.entry.Depth() + 1,
	}
}

// firstAsked is the URL from which redirects led to the page, or else its own.
func (s searchForms) firstAsked() weburl.URL {
	if chain := s.entry.Candidate.GetRedirects(); len(chain) > 0 {
		if first, err := weburl.Parse(chain[0]); err == nil {
			return first
		}
	}
	return s.entry.Location
}

// redirectGoesOn is true of a redirect whose target on the same site is still to be fetched.
func (s searchForms) redirectGoesOn() bool {
	return slices.ContainsFunc(s.change.URLs, func(u *store.URL) bool {
		return u.Waiting() && u.Location.Site() == s.site.Name
	})
}

func (s searchForms) observe(prober *forms.Prober) (others []job.Link) {
	url, result := s.entry.Location, s.Result
	if result.Page == nil && result.Status != http.StatusNotFound {
		prober.Fail()
		return nil
	}
	answer := forms.Page{URL: url, Text: result.Page.GetHeadline() + "\n" + result.Page.GetText()}
	for _, link := range result.Links {
		answer.Links = append(answer.Links, forms.Link(link))
		if !prober.IsQuery(url, forms.Link(link)) {
			others = append(others, link)
		}
	}
	prober.Observe(answer)
	return others
}

// askNext puts the prober's next query in the frontier, where it meets the same rules as any URL.
func (s searchForms) askNext() {
	search := s.change.Search
	if search == nil {
		return
	}
	for {
		url, ok := search.Prober.Next(s.SearchTerms, int(s.Rules.Settings().GetMaxFormRequests()))
		if !ok {
			return
		}
		query := s.urlOrNew(url, search.Depth, search.ParentID)
		if !reason.WasRequested(query.Reason) && !query.SeenIn(placeForm) {
			_, term := search.Prober.Pending()
			sighting := &pluginv1.Sighting{Anchor: term, Place: placeForm}
			query.Candidate.Sightings = append(query.Candidate.Sightings, sighting)
			query.Candidate.HopsSinceHit = 0
			s.admit(query)
		}
		if s.willBeAnswered(query) {
			return
		}
		search.Prober.Fail()
	}
}

// willBeAnswered reports whether a query, or the URL that it redirects to, is in the frontier.
func (s searchForms) willBeAnswered(query *store.URL) bool {
	if query.Reason != reason.Redirected {
		return query.Waiting()
	}
	target := s.urlAt(query.RedirectsTo)
	return target != nil && target.Waiting() && target.SeenIn(placeForm)
}
