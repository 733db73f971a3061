package ingest

import (
	"slices"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	placeContent      = furrowv1.LinkPlace_LINK_PLACE_CONTENT
	placeFeed         = furrowv1.LinkPlace_LINK_PLACE_FEED
	placeFeedEntry    = furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY
	placeSitemap      = furrowv1.LinkPlace_LINK_PLACE_SITEMAP
	placeSitemapEntry = furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY
)

// flagsFor gives the flags by which a link lets its target past the scope, or past a dropped group.
func (d *discovery) flagsFor(link job.Link) (flags store.Flags) {
	from, place := d.from, link.GetPlace()
	isSeedList := from.isFeed && (from.Depth() == 0 || from.Flags.Has(store.Listed) && admission.IsIndex(from.URL))
	isEntry := place == placeFeedEntry || place == placeSitemapEntry || place == placeSitemap && from.isSitemapIndex ||
		place == placeFeed
	isPartOfFeed := link.Target.IsPart() && link.Target.Site() == from.Location.Site()
	if isSeedList && isEntry || isPartOfFeed {
		flags |= store.Listed
	}
	if place == placeFeed || place == placeSitemap {
		mayAnnounce := d.Rules.InScope(from.Location) || from.isFeed && from.Flags.Has(store.Announced)
		if mayAnnounce && !d.Rules.InScope(link.Target) {
			flags |= store.Announced
		}
	}
	if place == placeFeedEntry {
		flags |= store.InFeed
	}
	if namesPost(link) {
		flags |= store.NamedAsPost
	}
	if place == placeFeedEntry || from.fresh {
		flags |= store.Probe
	}
	return flags
}

// admittedBy gives the flags that would let in a URL that is kept out.
func admittedBy(u *store.URL) store.Flags {
	switch u.Reason {
	case reason.OutOfScope:
		return store.Listed | store.Announced
	case reason.Trap:
		return store.Probe
	case reason.Unpromising:
		return store.InFeed
	case reason.UnlikePosts:
		return store.NamedAsPost &^ u.Flags
	case reason.Waiting: // it is in already, but is to have the flag when it is read
		return store.NamedAsPost &^ u.Flags
	default:
		return 0
	}
}

// keepFeedText stores what the feed says of a URL. A page that was refused or empty gets another try with its text.
func (d *discovery) keepFeedText(u *store.URL) {
	text := d.feedTexts[u.Candidate.GetUrl()]
	if text == "" || u.Flags.Has(store.HasFeedText) || !d.isPublishersFeed(u.Location) {
		return
	}
	if u.Flags.Has(store.Textless) && job.HasBody(text) {
		u.Flags &^= store.Textless
		d.admit(u)
	}
	if u.Waiting() {
		d.setFeedText(u, text)
	}
}

// isPublishersFeed keeps one site from putting its words under another's URL.
func (d *discovery) isPublishersFeed(story weburl.URL) bool {
	announces := func(s *pluginv1.Sighting) bool {
		page, err := weburl.Parse(s.GetParentUrl())
		return err == nil && s.GetPlace() == placeFeed && page.Site() == story.Site()
	}
	return d.from.Location.Site() == story.Site() || slices.ContainsFunc(d.from.Candidate.GetSightings(), announces)
}

// setFeedText removes a URL's text if it is given "".
func (b *builder) setFeedText(u *store.URL, text string) {
	if b.change.FeedTexts == nil {
		b.change.FeedTexts = map[int64]string{}
	}
	b.change.FeedTexts[u.ID] = text
	u.Flags &^= store.HasFeedText
	if text != "" {
		u.Flags |= store.HasFeedText
	}
	b.save(u)
}

// passOnFeedText lets a feed's entry follow a redirect that only respells the URL. One to a consent page does not.
func (r redirect) passOnFeedText(target *store.URL) {
	from, to := r.entry.Location, target.Location
	if from.Site() == to.Site() && strings.TrimSuffix(from.Path, "/") == strings.TrimSuffix(to.Path, "/") {
		r.copyFeedText(target)
	}
}

// copyFeedText gives the page's entry in a feed to another URL of the same story.
func (p page) copyFeedText(target *store.URL) {
	if p.entry.Flags.Has(store.HasFeedText) && target.Waiting() {
		text, err := p.Records.db.FeedText(p.entry.ID)
		p.fail(err)
		p.setFeedText(target, text)
	}
}
