package admission

import (
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// A family has a kind once leastKindPages of its pages, and nine in ten of them, were plainly of that kind.
const leastKindPages = 5

// Kinds counts what the pages of each family of URLs turned out to be. The zero Kinds is ready for use.
type Kinds struct {
	families map[string]kindCount
}

type kindCount struct{ articles, others int }

// Record counts a page of whose kind the extractor was sure.
func (k *Kinds) Record(url weburl.URL, kind furrowv1.PageKind) {
	family := kindFamily(url)
	if family == "" {
		return
	}
	if k.families == nil || len(k.families) >= maxRemembered {
		k.families = map[string]kindCount{}
	}
	count := k.families[family]
	if kind == furrowv1.PageKind_PAGE_KIND_ARTICLE {
		count.articles++
	} else {
		count.others++
	}
	k.families[family] = count
}

// Likely says what a URL's page probably is, to settle it if the extractor is not sure. It may be unspecified.
func (k *Kinds) Likely(u *store.URL) furrowv1.PageKind {
	count := k.families[kindFamily(u.Address)]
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

func kindFamily(url weburl.URL) string {
	if narrow := familiesByShape(url).narrow; narrow != "" {
		return twinless(url.Host) + narrow
	}
	return ""
}
