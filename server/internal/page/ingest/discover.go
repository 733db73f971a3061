package ingest

import (
	"slices"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/linkgraph"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxFreshAge keeps the old entries that turn up in a feed or sitemap from counting as news.
const maxFreshAge = 7 * 24 * time.Hour

// earlierLinks are the ids, in order, of the URLs that a page linked to on its last visit.
type earlierLinks struct{ ids []int64 }

func (e *earlierLinks) has(id int64) bool {
	if e == nil {
		return false
	}
	_, found := slices.BinarySearch(e.ids, id)
	return found
}

// discovery takes in the links of one page.
type discovery struct {
	*builder
	from    parent
	earlier *earlierLinks
	byGraph bool
	// shortened holds the known URLs to which the page is a shorter way.
	shortened []*store.URL
	// leads holds the new URLs that were admitted, other than feeds and a listing's further pages.
	leads     []weburl.URL
	feedTexts map[string]string
}

// discover works out what a page's links, and the sitemaps of its robots.txt, add to the frontier.
// earlier is nil on a first visit.
func (p page) discover(links []job.Link, earlier *earlierLinks) *discovery {
	crawl := p.Rules.Settings()
	d := &discovery{
		builder:   p.builder,
		from:      parentOf(p.entry, p.Result),
		earlier:   earlier,
		feedTexts: p.Result.FeedTexts,
		byGraph:   settings.IsLinkStrategy(crawl.GetStrategy()),
	}
	d.from.fresh = d.from.fresh || earlier != nil
	if !p.Rules.Since().IsZero() {
		links = withDatedPagers(links)
	}
	links = p.withoutHints(slices.Concat(p.ancestors(), links, p.sitemapLinks()))
	links = d.worthLookingUp(links, p.Result.Redirect.Normalize())
	urls := make([]weburl.URL, len(links))
	for i, link := range links {
		urls[i] = link.Target
	}
	known, err := p.Records.FindURLs(urls)
	p.fail(err)
	for i, link := range links {
		if u := p.latest(known[i]); u != nil {
			d.takeKnown(link, u)
		} else if p.savedAt(link.Target) == nil {
			d.takeNew(link)
		}
	}
	if p.NoSitemap && p.Result.Page != nil {
		d.guessSitemap(p.site)
	}
	if crawl.MaxDepth != nil {
		shortenBeyond(p.builder, d.shortened)
	}
	return d
}

func (p page) ancestors() []job.Link {
	if p.Rules.Settings().GetStrategy() != settings.PathAscending || p.Result.Page == nil {
		return nil
	}
	return linkgraph.Ancestors(p.entry.Location)
}

func (p page) sitemapLinks() []job.Link {
	if len(p.Sitemaps) == 0 {
		return nil
	}
	links := make([]*furrowv1.Link, len(p.Sitemaps))
	for i, sitemap := range p.Sitemaps {
		links[i] = &furrowv1.Link{Url: sitemap, Place: placeSitemap}
	}
	return job.ResolveLinks(p.entry.Location, "/", links)
}

// worthLookingUp leaves out the links that can change nothing, or next to nothing.
func (d *discovery) worthLookingUp(links []job.Link, redirect weburl.URL) []job.Link {
	settings := d.Rules.Settings()
	// Depth decides nothing unless it is limited or is the order.
	depthCounts := d.byGraph || settings.MaxDepth != nil
	quota := evidenceQuota{isListing: d.from.isListing}
	links, keys := d.bestOfEach(links)
	// In a loop of their own, the look-ups wait for memory side by side.
	seen := make([]seenURL, len(keys))
	for i, key := range keys {
		seen[i] = d.Records.seen.get(key)
	}
	isNeedless := func(link job.Link, known seenURL) bool {
		// Over-long URLs are not even stored. ExplainUrl finds the reason from the rules.
		if link.Target.Len() > int(settings.GetMaxUrlLength()) || link.Target == redirect {
			return true
		}
		switch {
		case known.id == 0, depthCounts && d.from.depth < int32(known.depth):
			return false
		case known.admittedBy != 0 && known.admittedBy.Has(d.flagsFor(link)) && !d.earlier.has(known.id):
			return false
		case (known.waiting || known.textless) && link.GetPlace() == placeFeedEntry:
			return false
		case known.waiting && (d.byGraph || !known.full && quota.take(link.GetPlace())):
			return false
		}
		if !link.GetNofollow() {
			d.link(known.id)
		}
		return true
	}
	worthwhile := links[:0]
	for i, link := range links {
		if !isNeedless(link, seen[i]) {
			worthwhile = append(worthwhile, link)
		}
	}
	return worthwhile
}

// bestOfEach keeps one link to each URL: one that may be followed, and that announces a feed or else has the most text.
// It works in place, and gives their keys too.
func (d *discovery) bestOfEach(links []job.Link) (best []job.Link, keys []urlKey) {
	best, keys = links[:0], make([]urlKey, 0, len(links))
	places := make(map[urlKey]int, len(links))
	for _, link := range links {
		key := d.Records.keyOf(link.Target)
		i, seen := places[key]
		switch {
		case !seen:
			places[key] = len(best)
			best, keys = append(best, link), append(keys, key)
		case link.GetNofollow():
		case best[i].GetNofollow() || link.GetPlace() == placeFeed:
			best[i] = link
		case best[i].GetPlace() != placeFeed && len(link.GetAnchor()) > len(best[i].GetAnchor()):
			best[i] = link
		}
	}
	return best, keys
}

func (d *discovery) takeNew(link job.Link) {
	// Some feeds name their next page by a cursor that moves with each post, so it would never be known.
	if d.from.isFeed && d.from.fresh && link.GetPlace() == placeFeed && len(d.leads) == 0 {
		return
	}
	u := d.newURL(link.Target, d.from.depth, d.from.ID)
	u.Candidate.HopsSinceHit = d.from.hops
	d.save(u)
	switch {
	case d.hasExpired(link.Target):
		setReason(u, reason.Expired, "")
		return
	case link.GetNofollow():
		setReason(u, reason.NoFollow, "")
		return
	}
	d.link(u.ID)
	u.Flags = d.flagsFor(link) &^ store.Probe
	d.sight(u, link)
	d.keepFeedText(u)
	isLead := u.Waiting() && d.from.isListing && link.GetPlace() != placeFeed
	if isLead && !admission.LooksLikeFeed(u.Location) && !admission.IsPager(u.Location) {
		d.leads = append(d.leads, u.Location)
	}
}

func (d *discovery) takeKnown(link job.Link, u *store.URL) {
	if link.GetNofollow() {
		return
	}
	d.link(u.ID)
	shorter := d.from.depth < u.Depth()
	redated := hasOnlyOldEntries(u) && redate(u, link)
	if redated {
		u.LeadID = 0 // so that this listing gets the credit for it
	}
	if d.earlier.has(u.ID) && !shorter && !redated {
		return
	}
	if shorter || u.Reason == reason.NoFollow {
		u.Candidate.Depth, u.ParentID = d.from.depth, d.from.ID
	}
	gained := d.flagsFor(link) & admittedBy(u)
	u.Flags |= gained | d.flagsFor(link)&(store.InFeed|store.NamedAsPost)
	switch {
	case gained != 0, linkCanAdmit(u), u.Waiting() && (d.byGraph || u.Candidate.GetInlinks() < maxInlinks):
		d.sight(u, link)
	case shorter && u.Reason == reason.TooDeep:
		d.admit(u)
	}
	d.keepFeedText(u)
	if shorter {
		d.save(u)
		d.shortened = append(d.shortened, u)
	}
}

// sight adds a link to a URL's evidence, and remembers which listing was the first to show it, and whether as news.
func (d *discovery) sight(u *store.URL, link job.Link) {
	d.from.addEvidence(u, link)
	// A listing's next page does not count as one more off-topic page in a row.
	hops, isSoft := d.from.Candidate.GetHopsSinceHit(), d.Rules.Settings().GetFocus() != furrowv1.Focus_FOCUS_HARD
	if isSoft && d.from.isListing && hops < u.Candidate.GetHopsSinceHit() && admission.IsPager(u.Location) {
		u.Candidate.HopsSinceHit = hops
	}
	if u.LeadID == 0 && d.from.isListing {
		isOld := link.GetPublishedAt() != nil && d.now.Sub(link.GetPublishedAt().AsTime()) > maxFreshAge
		u.LeadID, u.Fresh = d.from.ID, d.from.fresh && !isOld
	}
	d.admit(u)
}

// linkCanAdmit is true of a URL that is kept out, or put last, for a reason that another link could lift.
func linkCanAdmit(u *store.URL) bool {
	return u.Reason == reason.NoFollow || u.Reason == reason.OutOfFocus || hasOnlyOldEntries(u)
}

func hasOnlyOldEntries(u *store.URL) bool {
	return u.Reason == reason.TooOld && u.Published.IsZero() || u.Waiting() && u.Flags.Has(store.BackCatalogue)
}
