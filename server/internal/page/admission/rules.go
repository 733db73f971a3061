// Package admission decides which URLs a crawl may fetch.
package admission

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Refusal says why a URL is not fetched. The zero Refusal lets it through.
type Refusal struct {
	Reason furrowv1.Reason
	Detail string
}

// Refused reports whether there is a reason.
func (r Refusal) Refused() bool { return r.Reason != reason.None }

// Rules decide which URLs a crawl may fetch. They are asked when a link is
// found and again when it is leased, so that a change takes hold at once.
type Rules struct {
	settings *job.Settings
	general  siteRule
	sites    map[string]siteRule
	scope    map[string]int  // counts the seeds on each site
	seeds    map[int64]bool  // the ids of the seeds, and of the URLs that they redirect to
	full     map[string]bool // the sites that have delivered all that they may
	scripted map[string]bool // the sites that need rendering

	profiles map[string]*store.Profile // a cache of those in db, by host

	db  store.Committed
	now func() time.Time

	// Traps is what the crawl has learnt of endless groups of URLs.
	Traps *Traps
	Kinds Kinds
}

type siteRule struct {
	delay            time.Duration
	include, exclude []*regexp.Regexp
}

// Load builds a crawl's rules from settings that have been validated.
func Load(db *store.Store, crawlID int64, settings *furrowv1.CrawlSettings, traps *Traps) (*Rules, error) {
	r := &Rules{
		Traps: traps, db: db.Committed(crawlID), now: db.Now,
		sites: map[string]siteRule{}, scripted: map[string]bool{}, full: map[string]bool{},
		scope: map[string]int{}, seeds: map[int64]bool{},
		general: siteRule{
			settings.GetDelay().AsDuration(), compile(settings.GetInclude()), compile(settings.GetExclude()),
		},
	}
	for _, site := range settings.GetSites() {
		rule := r.general
		rule.exclude = slices.Concat(rule.exclude, compile(site.GetExclude()))
		if site.GetDelay() != nil {
			rule.delay = site.GetDelay().AsDuration()
		}
		if len(site.GetInclude()) > 0 {
			rule.include = compile(site.GetInclude())
		}
		r.sites[site.GetDomain()] = rule
	}
	sites, err := db.SitesOfNote(crawlID, cmp.Or(settings.GetMaxArticlesPerSite(), -1))
	if err != nil {
		return nil, err
	}
	settings = proto.CloneOf(settings)
	for _, site := range sites {
		settings.BlockedDomains = append(settings.BlockedDomains, site.BlockedDomains()...)
	}
	r.settings = job.NewSettings(settings)
	for _, site := range sites {
		r.NoteSite(site)
	}
	seeds, err := db.Seeds(crawlID)
	for _, seed := range seeds {
		r.NoteDepth(seed)
	}
	return r, err
}

// Settings is the crawl's settings, with the blocked sources among its blocked domains.
func (r *Rules) Settings() *job.Settings { return r.settings }

// Render says whether a URL is rendered.
func (r *Rules) Render(url weburl.URL) furrowv1.Render {
	render := r.settings.RenderOf(url)
	if render == furrowv1.Render_RENDER_AUTO && r.scripted[url.Site()] {
		return furrowv1.Render_RENDER_ALWAYS
	}
	return render
}

// RendersOnDemand is true if a URL is rendered only once it has proved to be an empty shell.
func (r *Rules) RendersOnDemand(url weburl.URL) bool {
	return r.Render(url) == furrowv1.Render_RENDER_AUTO
}

func compile(patterns []string) []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = regexp.MustCompile(pattern)
	}
	return compiled
}

// NoteDepth keeps the scope in step with a URL that may have become a seed, or ceased to be one, by a redirect.
func (r *Rules) NoteDepth(u *store.URL) {
	switch isSeed := u.Depth() == 0; {
	case isSeed && !r.seeds[u.ID]:
		r.seeds[u.ID] = true
		r.scope[u.Location.Site()]++
	case !isSeed && r.seeds[u.ID]:
		delete(r.seeds, u.ID)
		r.scope[u.Location.Site()]--
	}
}

// AddToScope lets the crawl go to a URL's site, as if that had a seed.
func (r *Rules) AddToScope(url weburl.URL) {
	site := url.Site()
	r.scope[site] = max(r.scope[site], 1)
}

// SeedsOn counts a site's seeds, with the URLs there that seeds redirect to.
func (r *Rules) SeedsOn(site string) int { return r.scope[site] }

// InScope reports whether the crawl may go to a URL's site.
func (r *Rules) InScope(url weburl.URL) bool {
	return r.settings.GetScope() == furrowv1.Scope_SCOPE_WEB || r.scope[url.Site()] > 0
}

// NoteSite takes in a site's latest record.
func (r *Rules) NoteSite(site *store.Site) {
	if r.SiteBudget(site).Refused() {
		r.full[site.Name] = true
	} else {
		delete(r.full, site.Name)
	}
	if site.NeedsRendering {
		r.scripted[site.Name] = true
	}
}

// SiteBudget refuses a site that has delivered all that it may.
func (r *Rules) SiteBudget(site *store.Site) Refusal {
	if limit := r.settings.GetMaxArticlesPerSite(); limit > 0 && site.Articles >= limit {
		return r.spent(site.Name)
	}
	return Refusal{}
}

// siteBudgetOf is SiteBudget by what NoteSite has been told.
func (r *Rules) siteBudgetOf(url weburl.URL) Refusal {
	if len(r.full) > 0 && r.full[url.Site()] {
		return r.spent(url.Site())
	}
	return Refusal{}
}

func (r *Rules) spent(site string) Refusal {
	most := r.settings.GetMaxArticlesPerSite()
	detail := fmt.Sprintf("%s has given its %d %s", site, most, units.Noun(most, "article"))
	return Refusal{reason.SiteBudget, detail}
}

// Delay is the crawl's delay for a URL's host.
func (r *Rules) Delay(url weburl.URL) time.Duration {
	return r.ruleFor(url).delay
}

func (r *Rules) ruleFor(url weburl.URL) siteRule {
	if len(r.sites) > 0 {
		for domain := range url.Domains {
			if rule, ok := r.sites[domain]; ok {
				return rule
			}
		}
	}
	return r.general
}

// Admit says why a URL may not be fetched, if there is a reason.
func (r *Rules) Admit(u *store.URL) Refusal {
	s := r.settings
	switch {
	case len(u.Candidate.GetUrl()) > int(s.GetMaxUrlLength()):
		return Refusal{reason.URLTooLong, fmt.Sprintf("longer than %d bytes (max_url_length)", s.GetMaxUrlLength())}
	case r.settings.Blocks(u.Location):
		return Refusal{Reason: reason.Blocked}
	case u.Flags.Has(store.Held): // it has been read, and is only to be judged
		return Refusal{Reason: reason.Pending}
	case u.Depth() == 0: // the user asked for this very URL
		return cmp.Or(r.Age(u.Published), r.siteBudgetOf(u.Location))
	case u.Flags.Has(store.Awaited): // it is part of an article that was admitted
		return r.excluded(u)
	case !r.InScope(u.Location) && !u.Flags.Has(store.Listed|store.Announced|store.PassedThrough):
		return Refusal{Reason: reason.OutOfScope}
	case s.MaxDepth != nil && u.Depth() > s.GetMaxDepth():
		depth := int64(u.Depth())
		return Refusal{reason.TooDeep, fmt.Sprintf("%d %s from a seed", depth, units.Noun(depth, "link"))}
	case r.strays(u.Candidate.GetHopsSinceHit()):
		hops := u.Candidate.GetHopsSinceHit()
		return Refusal{reason.OutOfFocus, fmt.Sprintf("off-topic pages in a row on the way to it: %d", hops)}
	}
	if reason.WasRead(u.Reason) { // its page is known, so no guess from its URL or its links applies
		return cmp.Or(r.excluded(u), r.wanted(u), r.Age(u.Published), r.siteBudgetOf(u.Location))
	}
	return cmp.Or(
		r.excluded(u),
		r.wanted(u),
		r.Age(u.Published),
		r.entryAge(u.Candidate.GetSightings()),
		r.urlAge(u),
		r.siteBudgetOf(u.Location),
		r.trapped(u),
	)
}

// trapped never refuses a link that has just appeared, or an entry of a feed.
func (r *Rules) trapped(u *store.URL) Refusal {
	if u.Fresh || u.Flags.Has(store.Probe) || u.SeenIn(furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY) {
		return Refusal{}
	}
	return cmp.Or(checkGrowth(u.Location.Path), r.Traps.check(u.Location))
}

// maxTunnel is how many off-topic pages in a row a soft focus goes through.
const maxTunnel = 5

func (r *Rules) strays(hops int32) bool {
	if r.settings.GetFocus() == furrowv1.Focus_FOCUS_HARD {
		return hops > 0
	}
	return hops > maxTunnel && !settings.IsLinkStrategy(r.settings.GetStrategy())
}

func (r *Rules) excluded(u *store.URL) Refusal {
	if pattern := firstMatch(r.ruleFor(u.Location).exclude, u); pattern != nil {
		return Refusal{reason.Excluded, "matches the exclude pattern " + pattern.String()}
	}
	return Refusal{}
}

// wanted applies the include patterns if there are any, and otherwise refuses only unpromising URLs.
func (r *Rules) wanted(u *store.URL) Refusal {
	include := r.ruleFor(u.Location).include
	switch {
	case firstMatch(include, u) != nil:
		return Refusal{}
	case len(include) > 0 && !IsIndex(u): // patterns describe pages, so the feeds that list those would never match
		return Refusal{reason.Excluded, "matches no include pattern"}
	default:
		return unpromising(u)
	}
}

func firstMatch(patterns []*regexp.Regexp, u *store.URL) *regexp.Regexp {
	for _, pattern := range patterns {
		if pattern.MatchString(u.Candidate.GetUrl()) {
			return pattern
		}
	}
	return nil
}

// IsIndex reports whether a URL was announced as a feed or a sitemap, or is a query to a search form.
func IsIndex(u *store.URL) bool {
	return u.SeenIn(
		furrowv1.LinkPlace_LINK_PLACE_FEED, furrowv1.LinkPlace_LINK_PLACE_SITEMAP, furrowv1.LinkPlace_LINK_PLACE_FORM,
	)
}
