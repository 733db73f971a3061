package crawl

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/forms"
	"github.com/furrow/furrow/server/internal/harvest"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// maxCachedSearches bounds the sites whose searches are in memory.
const maxCachedSearches = 1000

func (r *run) searchOf(site string) (search *store.SiteSearch, err error) {
	search, cached := r.searches[site]
	if !cached {
		if r.searches == nil || len(r.searches) >= maxCachedSearches {
			r.searches = map[string]*store.SiteSearch{}
		}
		search, err = r.db.SiteSearch(r.record.ID, site)
		r.searches[site] = search
	}
	return search, err
}

// readSearch tells a site's prober what a page means to it: a new form, the answer to its query, or one of its results.
func (r *run) readSearch(s *settlement, result *job.Result) error {
	entry, site := s.entry, s.sites[0].Name
	if !r.settings.GetForms() || entry.Waiting() {
		return nil
	}
	search, err := r.searchOf(site)
	if err != nil || search == nil && len(result.Forms) == 0 {
		return err
	}
	search = cmp.Or(search, &store.SiteSearch{Prober: forms.NewProber(site), ParentID: entry.ID, Depth: entry.Depth() + 1})
	asked, changed := entry.Address, false
	if chain := entry.Candidate.GetRedirects(); len(chain) > 0 {
		asked, _ = weburl.Parse(chain[0])
	}
	if pending, _ := search.Prober.Pending(); pending == asked.String() && !s.found.goesOn(site) {
		observe(search.Prober, entry.Address, result)
		changed = true
	}
	for _, form := range result.Forms {
		changed = search.Prober.Add(form) || changed
	}
	if s.judged != nil {
		changed = search.Prober.Judge(asked, result.Page.GetHeadline(), s.judged.Verdict.GetRelevant()) || changed
	}
	if changed {
		r.searches[site], s.search = search, search
	}
	return nil
}

// goesOn is true of a redirect whose target on the same site is still to be fetched.
func (d *discovery) goesOn(site string) bool {
	return slices.ContainsFunc(d.changed, func(u *store.URL) bool { return u.Waiting() && u.Address.Site() == site })
}

// observe takes the further queries out of the page's links, since those are the prober's to make, within its budget.
func observe(prober *forms.Prober, address weburl.URL, result *job.Result) {
	if result.Page == nil && result.Status != http.StatusNotFound {
		prober.Fail()
		return
	}
	page := forms.Page{URL: address, Text: result.Page.GetHeadline() + "\n" + result.Page.GetText()}
	for _, link := range result.Links {
		page.Links = append(page.Links, forms.Link(link))
	}
	result.Links = slices.DeleteFunc(result.Links, func(link job.Link) bool { return prober.IsQuery(address, forms.Link(link)) })
	prober.Observe(page)
}

// askNext puts the prober's next query in the frontier, where it meets the same rules as any address.
func (r *run) askNext(s *settlement) error {
	if s.search == nil {
		return nil
	}
	for prober := s.search.Prober; ; prober.Fail() {
		address, ok := prober.Next(r.plugins.topic().GetSearchTerms(), int(r.settings.GetMaxFormRequests()))
		if !ok {
			return nil
		}
		u, err := r.pending(&s.found, address, s.search.Depth, s.search.ParentID)
		if err != nil {
			return err
		}
		if _, term := prober.Pending(); !wasRequested(u.Reason) && !wasSeenIn(u, furrowv1.LinkPlace_LINK_PLACE_FORM) {
			u.Candidate.Sightings = append(u.Candidate.Sightings, &pluginv1.Sighting{Anchor: term, Place: furrowv1.LinkPlace_LINK_PLACE_FORM})
			u.Candidate.HopsSinceHit = 0
			r.admit(u)
		}
		if u.Waiting() || u.Reason == furrowv1.Reason_REASON_REDIRECTED && r.awaitsTarget(u) {
			return nil
		}
	}
}

// awaitsTarget reports whether the address that a redirect leads to is still in the frontier.
func (r *run) awaitsTarget(redirected *store.URL) bool {
	address, _ := weburl.Parse(strings.TrimPrefix(redirected.Detail, harvest.RedirectPrefix))
	target, _ := r.lookUp(address) // a store that cannot be read is reported by the write that follows
	return target != nil && target.Waiting() && wasSeenIn(target, furrowv1.LinkPlace_LINK_PLACE_FORM)
}
