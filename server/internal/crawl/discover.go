package crawl

import (
	"cmp"
	"slices"
	"strings"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// The evidence kept for one address is bounded, so a link in every menu soon costs nothing.
const (
	maxSightings    = 4
	maxInlinks      = 16
	maxAnchorBytes  = 200
	maxContextBytes = 300
	// A page gives evidence to this many waiting addresses from its main part, and from around that.
	maxMainEvidence   = 100
	maxMarginEvidence = 8
)

// maxFreshAge keeps the old entries that turn up in a feed or sitemap from counting as news.
const maxFreshAge = 7 * 24 * time.Hour

// discovery is what a page's links change in the frontier.
type discovery struct {
	// changed holds the addresses that are new or have new evidence.
	changed []*store.URL
	// shortened holds the known addresses to which the page is a shorter way.
	shortened []*store.URL
	// linked and linkedIDs together are all that the page links to.
	linked    []*store.URL
	linkedIDs []int64
	// leadsOut is true if a new address was admitted that is not of the page's own family.
	leadsOut    bool
	widensScope bool
}

// hasFresh reports whether a link has appeared that is worth a request.
func (d *discovery) hasFresh() bool {
	return slices.ContainsFunc(d.changed, func(u *store.URL) bool { return u.Fresh && u.Waiting() })
}

func (d *discovery) write(t *store.Tx, crawlID int64, page *store.URL) {
	t.SaveURL(crawlID, d.changed...)
	ids := d.linkedIDs
	for _, u := range d.linked {
		ids = append(ids, u.ID)
	}
	if slices.Sort(ids); len(ids) > 0 {
		t.SetLinks(page.ID, ids)
	}
}

// source is a fetched page as the origin of links.
type source struct {
	*store.URL
	// sighting has the fields that all its links share.
	sighting *pluginv1.Sighting
	// depth and hops are those of the addresses that it links to.
	depth, hops int32
	// isListing is true if it gets credit for the articles that it is the first to show.
	isListing bool
	// fresh is true if its new links have only just appeared. had holds the ids of the others, in order.
	fresh bool
	had   []int64
}

func sourceOf(page *store.URL, result *job.Result) source {
	from := source{URL: page, depth: page.Depth() + 1, hops: page.Candidate.GetHopsSinceHit() + 1, sighting: &pluginv1.Sighting{
		ParentUrl:       page.Candidate.GetUrl(),
		ParentHeadline:  clip(result.Page.GetHeadline(), maxAnchorBytes),
		ParentKind:      result.Page.GetKind(),
		ParentRelevance: result.Verdict.GetRelevance(),
	}}
	from.isListing = result.Story == nil || isFrontPage(page.Address)
	if result.Verdict.GetRelevant() || page.Depth() == 0 {
		from.hops = 0
	}
	if result.Reason == furrowv1.Reason_REASON_FEED { // a feed stands for the links of the page that announced it
		from.depth, from.hops = max(page.Depth(), 1), page.Candidate.GetHopsSinceHit()
		from.fresh = page.Fresh
	}
	return from
}

// discover works out what a page's links, and the sitemaps of its robots.txt, add to the frontier.
func (r *run) discover(s *settlement, from source, result *job.Result, sitemaps []string) error {
	links, redirect := result.Links, result.Redirect.Normalize()
	for _, raw := range sitemaps {
		links = append(links, job.ResolveLinks(s.entry.Address, "/", []*furrowv1.Link{{Url: raw, Place: furrowv1.LinkPlace_LINK_PLACE_SITEMAP}})...)
	}
	if r.settings.GetStrategy() == frontier.PathAscending && result.Page != nil {
		links = append(frontier.Ancestors(s.entry.Address), links...)
	}
	links = r.worthLookingUp(&s.found, from, bestOfEach(links), redirect)
	addresses := make([]weburl.URL, len(links))
	for i, link := range links {
		addresses[i] = link.Address
	}
	known, err := r.db.FindURLs(r.record.ID, addresses)
	for i := 0; i < len(links) && err == nil; i++ {
		err = r.sight(&s.found, from, links[i], r.current(known[links[i].Address]))
	}
	if err != nil {
		return err
	}
	if r.settings.MaxDepth != nil {
		return r.shortenBeyond(&s.found)
	}
	return nil
}

// worthLookingUp leaves out the links that can change nothing, or next to nothing: those to waiting
// addresses from menus, and all but the first few from the margins of a page.
func (r *run) worthLookingUp(found *discovery, from source, links []job.Link, redirect weburl.URL) []job.Link {
	byGraph, inMain, inMargin := frontier.ByGraph(r.settings.GetStrategy()), 0, 0
	tells := func(place furrowv1.LinkPlace) bool {
		switch {
		case byGraph:
			return true
		case isFurniture(place):
			return false
		case place == furrowv1.LinkPlace_LINK_PLACE_BODY || from.isListing && place != furrowv1.LinkPlace_LINK_PLACE_ASIDE:
			inMain++
			return inMain <= maxMainEvidence
		default:
			inMargin++
			return inMargin <= maxMarginEvidence
		}
	}
	return slices.DeleteFunc(links, func(link job.Link) bool {
		// Over-long addresses are not even stored. ExplainUrl finds the reason from the rules.
		if link.Address.Len() > int(r.settings.GetMaxUrlLength()) || link.Address == redirect {
			return true
		}
		known, ok := r.seen.get(link.Address)
		// Depth decides nothing unless it is limited or is the order.
		if isShorter := from.depth < known.depth && (byGraph || r.settings.MaxDepth != nil); !ok || isShorter || known.open && tells(link.GetPlace()) {
			return false
		}
		if !link.GetNofollow() {
			found.linkedIDs = append(found.linkedIDs, known.id)
		}
		return true
	})
}

// bestOfEach keeps one link to each address: one that may be followed, with the most text.
func bestOfEach(links []job.Link) []job.Link {
	best, places := make([]job.Link, 0, len(links)), make(map[weburl.URL]int, len(links))
	for _, link := range links {
		i, seen := places[link.Address]
		if !seen {
			places[link.Address], best = len(best), append(best, link)
		} else if old := best[i]; !link.GetNofollow() && (old.GetNofollow() || len(link.GetAnchor()) > len(old.GetAnchor())) {
			best[i] = link
		}
	}
	return best
}

// sight takes in one link, with the record of its address if there is one.
func (r *run) sight(found *discovery, from source, link job.Link, u *store.URL) error {
	isNew := u == nil
	if isNew {
		u = store.NewURL(link.Address, from.depth, from.ID)
		u.Reason, u.Candidate.HopsSinceHit = furrowv1.Reason_REASON_NOFOLLOW, from.hops
		if expired, err := r.isExpired(link.Address); err != nil {
			return err
		} else if expired {
			u.Reason, found.changed = furrowv1.Reason_REASON_EXPIRED, append(found.changed, u)
			return nil
		}
	}
	if link.GetNofollow() {
		if isNew {
			found.changed = append(found.changed, u)
		}
		return nil
	}
	found.linked = append(found.linked, u)
	shorter := from.depth < u.Depth()
	if _, hadIt := slices.BinarySearch(from.had, u.ID); hadIt && !shorter {
		r.remember(u)
		return nil
	}
	if shorter || u.Reason == furrowv1.Reason_REASON_NOFOLLOW {
		u.Candidate.Depth, u.ParentID = from.depth, from.ID
	}
	switch {
	case r.takesEvidence(u):
		addEvidence(u, from, link)
		r.noteLead(u, from, link)
		r.admit(u)
	case shorter && u.Reason == furrowv1.Reason_REASON_TOO_DEEP:
		r.admit(u)
	case !shorter:
		r.remember(u)
		return nil
	}
	// A copy that links below its own address is a site that answers every path alike.
	if isNew && u.Waiting() && from.Reason == furrowv1.Reason_REASON_DUPLICATE && extends(u.Address, from.Address) {
		u.Reason, u.Detail = furrowv1.Reason_REASON_TRAP, "it extends the address of a duplicate page"
	}
	found.leadsOut = found.leadsOut || isNew && u.Waiting() && frontier.Family(u.Address) != frontier.Family(from.Address)
	found.changed = append(found.changed, u)
	if shorter {
		found.shortened = append(found.shortened, u)
	}
	return nil
}

func (r *run) isExpired(address weburl.URL) (bool, error) {
	if !r.hasExpired {
		return false, nil
	}
	return r.db.Expired(r.record.ID, address)
}

// noteLead remembers which listing was the first to show an address, and whether it is news.
func (r *run) noteLead(u *store.URL, from source, link job.Link) {
	if u.LeadID == 0 && from.isListing {
		isOld := link.GetPublishedAt() != nil && r.db.Now().Sub(link.GetPublishedAt().AsTime()) > maxFreshAge
		u.LeadID, u.Fresh = from.ID, from.fresh && !isOld
	}
}

func extends(address, page weburl.URL) bool {
	return address.Host == page.Host && page.Path != "/" && strings.HasPrefix(address.Path, strings.TrimSuffix(page.Path, "/")+"/")
}

// lookUp returns the crawl's record of an address, or nil. For one on its first visit, it is the lease's own copy.
func (r *run) lookUp(address weburl.URL) (*store.URL, error) {
	u, err := r.db.FindURL(r.record.ID, address)
	return r.current(u), err
}

// pending returns the record of an address that is to be saved with a page's links, creating it if need be.
func (r *run) pending(found *discovery, address weburl.URL, depth int32, parentID int64) (*store.URL, error) {
	if i := slices.IndexFunc(found.changed, func(u *store.URL) bool { return u.Address == address }); i >= 0 {
		return found.changed[i], nil
	}
	u, err := r.lookUp(address)
	if u = cmp.Or(u, store.NewURL(address, depth, parentID)); !wasRequested(u.Reason) {
		found.changed = append(found.changed, u)
	}
	return u, err
}

func (r *run) current(u *store.URL) *store.URL {
	if u != nil && r.inFlight[u.ID] != nil && u.Waiting() {
		return r.inFlight[u.ID]
	}
	return u
}

// takesEvidence is true while another link could change whether or when an address is fetched.
func (r *run) takesEvidence(u *store.URL) bool {
	onlyOldEntries := u.Reason == furrowv1.Reason_REASON_TOO_OLD && u.Published.IsZero()
	if u.Reason == furrowv1.Reason_REASON_NOFOLLOW || u.Reason == furrowv1.Reason_REASON_OUT_OF_FOCUS || onlyOldEntries {
		return true
	}
	return u.Waiting() && (u.Candidate.GetInlinks() < maxInlinks || frontier.ByGraph(r.settings.GetStrategy()))
}

func addEvidence(u *store.URL, from source, link job.Link) {
	c := u.Candidate
	if c.GetInlinks() < maxInlinks {
		c.Inlinks++
		c.InlinkRelevance += from.sighting.GetParentRelevance()
	}
	c.HopsSinceHit = min(c.GetHopsSinceHit(), from.hops)
	sighting := &pluginv1.Sighting{
		Anchor: clip(link.GetAnchor(), maxAnchorBytes), Context: clip(link.GetContext(), maxContextBytes),
		Heading: clip(link.GetHeading(), maxAnchorBytes), Place: link.GetPlace(), PublishedAt: link.GetPublishedAt(),
		ParentUrl: from.sighting.GetParentUrl(), ParentHeadline: from.sighting.GetParentHeadline(),
		ParentKind: from.sighting.GetParentKind(), ParentRelevance: from.sighting.GetParentRelevance(),
	}
	repeats := slices.ContainsFunc(c.GetSightings(), func(s *pluginv1.Sighting) bool {
		return s.GetAnchor() == sighting.GetAnchor() && s.GetContext() == sighting.GetContext() &&
			s.GetHeading() == sighting.GetHeading() && s.GetPlace() == sighting.GetPlace()
	})
	if !repeats && len(c.GetSightings()) < maxSightings {
		c.Sightings = append(c.Sightings, sighting)
	}
}

// admit puts an address in the frontier, or records the rule that keeps it out.
func (r *run) admit(u *store.URL) {
	if refusal := r.rules.Admit(u); refusal.Refused() {
		u.Reason, u.Detail = refusal.Reason, refusal.Detail
	} else if !u.Waiting() {
		u.Reason, u.Detail = furrowv1.Reason_REASON_WAITING, ""
	}
}

// clip cuts a string to at most limit bytes, between characters.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "")
}
