package harvest

import (
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/feed"
	"github.com/furrow/furrow/server/internal/job"
)

func readFeed(r *job.Result, j job.Job, doc feed.Document) {
	place := map[feed.Kind]furrowv1.LinkPlace{
		feed.Feed:         furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY,
		feed.Sitemap:      furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY,
		feed.SitemapIndex: furrowv1.LinkPlace_LINK_PLACE_SITEMAP,
	}[doc.Kind]
	nofollow := readRequests(r.Header, nil, j.Settings.GetUserAgent()).NoFollow
	links := make([]*furrowv1.Link, len(doc.Entries))
	r.FeedTexts = map[string]string{}
	for i, entry := range doc.Entries {
		if address, err := j.URL.Resolve(entry.URL); err == nil && doc.Kind == feed.Feed {
			address = unwrap(address)
			entry.URL = address.String()
			if len(entry.Content) >= leastFeedText {
				r.FeedTexts[address.Normalize().String()] = documentOf(entry)
			}
		}
		links[i] = &furrowv1.Link{Url: entry.URL, Anchor: entry.Title, Context: entry.Summary, Place: place, Nofollow: nofollow}
		if !entry.Date.IsZero() {
			links[i].PublishedAt = timestamppb.New(entry.Date)
		}
	}
	r.Reason = furrowv1.Reason_REASON_FEED
	r.Page = &furrowv1.Page{Url: j.URL.Normalize().String(), Kind: furrowv1.PageKind_PAGE_KIND_LISTING, Headline: doc.Title}
	r.Links = job.ResolveLinks(j.URL, "", links)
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
