package ingest

import (
	"slices"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// The evidence kept for one URL is bounded, so a link in every menu soon costs nothing.
const (
	maxSightings = 4
	maxInlinks   = 16
	// A page gives evidence to this many waiting URLs from its main part, and from around that.
	maxMainEvidence   = 100
	maxMarginEvidence = 8
)

// parent is a fetched page as the origin of links.
type parent struct {
	*store.URL
	headline  string
	kind      furrowv1.PageKind
	relevance float64
	// depth and hops are those of the URLs that it links to.
	depth, hops int32
	// isListing is true if it gets credit for the articles that it is the first to show.
	isListing bool
	// fresh is true if its new links have only just appeared.
	fresh bool
	// isFeed is true of any feed or sitemap.
	isFeed, isSitemapIndex bool
}

func parentOf(page *store.URL, result *job.Result) parent {
	p := parent{
		URL:       page,
		headline:  job.ClipTitle(result.Page.GetHeadline()),
		kind:      result.Page.GetKind(),
		relevance: result.Verdict.GetRelevance(),
		depth:     page.Depth() + 1,
		hops:      page.Candidate.GetHopsSinceHit() + 1,
		isListing: result.Story == nil || page.Location.IsFrontPage(),
	}
	switch {
	case result.Reason == reason.Feed: // a feed stands for the links of the page that announced it
		p.depth = max(page.Depth(), 1)
		p.hops = page.Candidate.GetHopsSinceHit()
		p.fresh = page.Fresh
		p.isFeed = true
		p.isSitemapIndex = len(result.Links) > 0 && result.Links[0].GetPlace() == placeSitemap
	case result.Verdict.GetRelevant() || page.Depth() == 0:
		p.hops = 0
	}
	return p
}

func (p parent) addEvidence(u *store.URL, link job.Link) {
	c := u.Candidate
	if c.GetInlinks() < maxInlinks {
		c.Inlinks++
		c.InlinkRelevance += p.relevance
	}
	c.HopsSinceHit = min(c.GetHopsSinceHit(), p.hops)
	// Once the evidence is full, its last sighting gives way to a listing that is more on topic, or to a first link.
	isFull := len(c.GetSightings()) >= maxSightings
	saysMore := isFull && p.isListing && p.relevance > c.GetSightings()[maxSightings-1].GetParentRelevance()
	if isFull && !saysMore && !admission.OnlyEntries(u) {
		return
	}
	sighting := &pluginv1.Sighting{
		Anchor:          job.ClipTitle(link.GetAnchor()),
		Context:         job.ClipNote(link.GetContext()),
		Heading:         job.ClipTitle(link.GetHeading()),
		Place:           link.GetPlace(),
		PublishedAt:     link.GetPublishedAt(),
		ParentUrl:       p.Candidate.GetUrl(),
		ParentHeadline:  p.headline,
		ParentKind:      p.kind,
		ParentRelevance: p.relevance,
	}
	repeats := slices.ContainsFunc(c.GetSightings(), func(s *pluginv1.Sighting) bool {
		return s.GetAnchor() == sighting.GetAnchor() && s.GetContext() == sighting.GetContext() &&
			s.GetHeading() == sighting.GetHeading() && s.GetPlace() == sighting.GetPlace()
	})
	if !repeats {
		// Clipping makes append copy: a change that is still to be written may share the slice.
		c.Sightings = slices.Clip(c.Sightings[:min(len(c.Sightings), maxSightings-1)])
		c.Sightings = append(c.Sightings, sighting)
	}
}

// evidenceQuota picks the links of a page that are worth adding to the evidence
// of a waiting URL: none from menus, and only the first few from the margins.
type evidenceQuota struct {
	isListing        bool
	inMain, inMargin int
}

func (q *evidenceQuota) take(place furrowv1.LinkPlace) bool {
	switch {
	case isMenu(place):
		return false
	case place == furrowv1.LinkPlace_LINK_PLACE_BODY || q.isListing && place != furrowv1.LinkPlace_LINK_PLACE_ASIDE:
		q.inMain++
		return q.inMain <= maxMainEvidence
	default:
		q.inMargin++
		return q.inMargin <= maxMarginEvidence
	}
}

func isMenu(place furrowv1.LinkPlace) bool {
	return place == furrowv1.LinkPlace_LINK_PLACE_NAVIGATION || place == furrowv1.LinkPlace_LINK_PLACE_FOOTER
}

// redate gives a URL's sightings the date of a link in the same place, and reports whether that is later than theirs.
func redate(u *store.URL, link job.Link) (later bool) {
	sightings := slices.Clone(u.Candidate.GetSightings())
	for i, s := range sightings {
		if s.GetPlace() == link.GetPlace() && link.GetPublishedAt().AsTime().After(s.GetPublishedAt().AsTime()) {
			sightings[i] = proto.CloneOf(s)
			sightings[i].PublishedAt, later = link.GetPublishedAt(), true
		}
	}
	u.Candidate.Sightings = sightings
	return later
}
