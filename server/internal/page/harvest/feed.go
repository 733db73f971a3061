package harvest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/feed"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxStamps is how many of the newest entries of a feed or sitemap are watched for changes.
const maxStamps = 100

// readFeed makes a link of each entry of a feed or sitemap, and of a feed's next page.
func readFeed(r *job.Result, j job.Job, doc feed.Document, now time.Time) {
	r.Reason = furrowv1.Reason_REASON_FEED
	r.Page = &furrowv1.Page{
		Url:      j.URL.Normalize().String(),
		Kind:     furrowv1.PageKind_PAGE_KIND_LISTING,
		Headline: doc.Title,
	}
	r.NoFollow = readInstructions(r.Header, nil, j.Settings.GetUserAgent()).NoFollow
	r.FeedTexts, r.Stamps = map[string]string{}, map[string]uint32{}
	place := map[feed.Kind]furrowv1.LinkPlace{
		feed.Feed:         furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY,
		feed.Sitemap:      furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY,
		feed.SitemapIndex: furrowv1.LinkPlace_LINK_PLACE_SITEMAP,
	}[doc.Kind]
	for i, target := range targetsOf(j.URL, doc) {
		entry := doc.Entries[i]
		if target == (weburl.URL{}) {
			continue
		}
		link := &furrowv1.Link{
			Url: target.String(), Anchor: entry.Title, Context: entry.Summary, Place: place, Nofollow: r.NoFollow,
		}
		if !entry.Date.IsZero() {
			link.PublishedAt = timestamppb.New(entry.Date)
		}
		r.Links = append(r.Links, job.Link{Link: link, Target: target})
		if document := documentOf(entry, target); doc.Kind == feed.Feed && document != "" {
			r.FeedTexts[link.GetUrl()] = document
		}
		if i < maxStamps && (entry.Title != "" || !entry.Date.IsZero()) {
			state := fmt.Sprintln(entry.Title, entry.Date.Unix(), entry.Updated.Unix(), entry.Content)
			r.Stamps[link.GetUrl()] = uint32(xxhash.Sum64String(state))
		}
	}
	if doc.Kind == feed.Feed && doc.Next != "" && len(r.Links) > 0 {
		// Its entries are no later than the last one here. The date also tells it from a feed that a page announces.
		until := timestamppb.New(cmp.Or(doc.Entries[len(doc.Entries)-1].Date, now))
		next := &furrowv1.Link{
			Url: doc.Next, Place: furrowv1.LinkPlace_LINK_PLACE_FEED, PublishedAt: until, Nofollow: r.NoFollow,
		}
		r.Links = append(r.Links, job.ResolveLinks(j.URL, "", []*furrowv1.Link{next})...)
	}
}

// targetsOf gives the URL of each entry's story, which is zero if there is none.
func targetsOf(feedURL weburl.URL, doc feed.Document) []weburl.URL {
	targets := make([]weburl.URL, len(doc.Entries))
	for i, entry := range doc.Entries {
		if links := job.ResolveLinks(feedURL, "", []*furrowv1.Link{{Url: entry.URL}}); len(links) > 0 {
			targets[i] = links[0].Target
		}
	}
	if doc.Kind != feed.Feed {
		return targets
	}
	firstTitles, isShared := map[weburl.URL]string{}, map[weburl.URL]bool{}
	for i, entry := range doc.Entries {
		page := unwrap(targets[i]).Normalize()
		targets[i] = page
		firstTitles[page] = cmp.Or(firstTitles[page], entry.Title)
		isShared[page] = isShared[page] || firstTitles[page] != entry.Title
	}
	for i, page := range targets {
		if page == (weburl.URL{}) || page.IsFrontPage() || page.IsMedia() || isShared[page] {
			targets[i] = cmp.Or(partFor(doc.Entries[i], page, feedURL.Normalize()), page)
		}
	}
	return targets
}

// partFor names an entry that has no page of its own, as a part of the page that it links to or else of its feed.
// It gives the zero URL for an entry with too little text to be an article, and for a reader's comment.
func partFor(entry feed.Entry, page, feedURL weburl.URL) weburl.URL {
	_, name, _ := strings.Cut(entry.URL, "#")
	if len(textOf(entry)) < leastNotes || strings.HasPrefix(name, "comment") {
		return weburl.URL{}
	}
	if page.Site() != feedURL.Site() || page.IsMedia() { // one site must not put its words under another's URL
		page, name = feedURL, ""
	}
	if name == "" || strings.Contains(name, "=") { // the latter only counts clicks
		id := cmp.Or(entry.ID, entry.Enclosure, entry.Title)
		name = "entry-" + strconv.FormatUint(xxhash.Sum64String(id), 36)
	}
	return page.WithPart(name)
}
