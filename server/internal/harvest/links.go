package harvest

import (
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/feed"
	"github.com/furrow/furrow/server/internal/weburl"
)

// Link is a link whose target has been resolved and normalised.
type Link struct {
	*furrowv1.Link
	Address weburl.URL
}

// ResolveLinks resolves a page's links, and drops those that lead to no web page or back to itself.
func ResolveLinks(page weburl.URL, baseHref string, links []*furrowv1.Link) []Link {
	base, err := page.Resolve(baseHref)
	if err != nil {
		base = page
	}
	self := page.Normalize()
	resolved := make([]Link, 0, len(links))
	for _, link := range links {
		if strings.HasPrefix(link.GetUrl(), "#") {
			continue
		}
		if address, err := base.Resolve(link.GetUrl()); err == nil && address.Normalize() != self {
			resolved = append(resolved, Link{Link: link, Address: address.Normalize()})
		}
	}
	return resolved
}

func (r *Result) readFeed(job Job, doc feed.Document) {
	place := map[feed.Kind]furrowv1.LinkPlace{
		feed.Feed:         furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY,
		feed.Sitemap:      furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY,
		feed.SitemapIndex: furrowv1.LinkPlace_LINK_PLACE_SITEMAP,
	}[doc.Kind]
	nofollow := readRequests(r.Header, nil, job.Settings.GetUserAgent()).NoFollow
	links := make([]*furrowv1.Link, len(doc.Entries))
	for i, entry := range doc.Entries {
		links[i] = &furrowv1.Link{Url: entry.URL, Anchor: entry.Title, Context: entry.Summary, Place: place, Nofollow: nofollow}
		if !entry.Date.IsZero() {
			links[i].PublishedAt = timestamppb.New(entry.Date)
		}
	}
	r.Reason = furrowv1.Reason_REASON_FEED
	r.Page = &furrowv1.Page{Url: job.URL.Normalize().String(), Kind: furrowv1.PageKind_PAGE_KIND_LISTING, Headline: doc.Title}
	r.Links = ResolveLinks(job.URL, "", links)
}

// linkText joins the words of the first links in a page's content.
func linkText(links []Link) string {
	const maxBytes = 4 << 10
	var text strings.Builder
	for _, link := range links {
		if link.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_CONTENT && text.Len() < maxBytes {
			text.WriteString("\n" + link.GetAnchor() + " " + link.GetContext())
		}
	}
	return text.String()
}
