package admission

import (
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// A group has a kind once leastKindPages of its pages, and nine in ten of them, were plainly of that kind.
const leastKindPages = 5

// Kinds counts what the pages of each group of URLs turned out to be. The zero Kinds is ready for use.
type Kinds struct {
	groups map[string]kindCount
}

type kindCount struct{ articles, others int }

// Record counts a page of whose kind the extractor was sure.
func (k *Kinds) Record(url weburl.URL, kind furrowv1.PageKind) {
	group := kindGroup(url)
	if group == "" {
		return
	}
	if k.groups == nil || len(k.groups) >= maxRemembered {
		k.groups = map[string]kindCount{}
	}
	count := k.groups[group]
	if kind == furrowv1.PageKind_PAGE_KIND_ARTICLE {
		count.articles++
	} else {
		count.others++
	}
	k.groups[group] = count
}

// likely says what a URL's page probably is, to settle it if the extractor is not sure. It may be unspecified.
func (k *Kinds) likely(u *store.URL) furrowv1.PageKind {
	count := k.groups[kindGroup(u.Location)]
	switch {
	case u.SeenIn(furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY):
		return furrowv1.PageKind_PAGE_KIND_ARTICLE
	case count.others >= leastKindPages && count.others >= 9*count.articles:
		return furrowv1.PageKind_PAGE_KIND_LISTING
	case count.articles >= leastKindPages && count.articles >= 9*count.others:
		return furrowv1.PageKind_PAGE_KIND_ARTICLE
	default:
		return furrowv1.PageKind_PAGE_KIND_UNSPECIFIED
	}
}

func kindGroup(url weburl.URL) string {
	if narrow := groupsByShape(url).narrow; narrow != "" {
		return withoutDevicePrefix(url.Host) + narrow
	}
	return ""
}

// OftenLists is true if a quarter of the pages in a URL's group were plainly no articles, as among those of tags.
func (k *Kinds) OftenLists(url weburl.URL) bool {
	count := k.groups[kindGroup(url)]
	return count.others > 0 && 3*count.others >= count.articles
}
