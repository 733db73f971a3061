package harvest

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/feed"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxStamps is how many of the newest entries of a feed or sitemap are watched for changes.
const maxStamps = 100

func readFeed(r *job.Result, j job.Job, doc feed.Document) {
	place := map[feed.Kind]furrowv1.LinkPlace{
		feed.Feed:         furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY,
		feed.Sitemap:      furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY,
		feed.SitemapIndex: furrowv1.LinkPlace_LINK_PLACE_SITEMAP,
	}[doc.Kind]
	nofollow := readRequests(r.Header, nil, j.Settings.GetUserAgent()).NoFollow
	links := make([]*furrowv1.Link, len(doc.Entries))
	r.FeedTexts, r.Stamps = map[string]string{}, map[string]uint32{}
	for i, entry := range doc.Entries {
		if doc.Kind == feed.Feed || i < maxStamps {
			entry.URL = noteEntry(r, j.URL, entry, doc.Kind, i < maxStamps)
		}
		links[i] = &furrowv1.Link{
			Url:      entry.URL,
			Anchor:   entry.Title,
			Context:  entry.Summary,
			Place:    place,
			Nofollow: nofollow,
		}
		if !entry.Date.IsZero() {
			links[i].PublishedAt = timestamppb.New(entry.Date)
		}
	}
	r.Reason = furrowv1.Reason_REASON_FEED
	r.Page = &furrowv1.Page{
		Url:      j.URL.Normalize().String(),
		Kind:     furrowv1.PageKind_PAGE_KIND_LISTING,
		Headline: doc.Title,
	}
	r.Links = job.ResolveLinks(j.URL, "", links)
}

// noteEntry keeps an entry's full text and stamp, and returns its URL without any wrapper.
func noteEntry(r *job.Result, base weburl.URL, entry feed.Entry, kind feed.Kind, stamped bool) string {
	resolved := job.ResolveLinks(base, "", []*furrowv1.Link{{Url: entry.URL}})
	if len(resolved) == 0 {
		return ""
	}
	url := resolved[0].Address
	if kind == feed.Feed {
		url = unwrap(url).Normalize()
	}
	if len(entry.Content) >= leastFeedText {
		r.FeedTexts[url.String()] = documentOf(entry)
	}
	if stamped && (entry.Title != "" || !entry.Date.IsZero()) {
		state := fmt.Sprintln(entry.Title, entry.Date.Unix(), entry.Updated.Unix(), entry.Content)
		r.Stamps[url.String()] = uint32(xxhash.Sum64String(state))
	}
	return url.String()
}

// linkText joins the words of the first links in a page's content.
func linkText(links []job.Link) string {
	const maxBytes = 4 << 10
	var text strings.Builder
	for _, link := range links {
		if link.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_CONTENT && text.Len() < maxBytes {
			text.WriteString("\n" + link.GetAnchor() + " " + link.GetContext())
		}
	}
	return text.String()
}
