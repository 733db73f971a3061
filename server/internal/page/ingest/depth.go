package ingest

import (
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// shortenBeyond carries a shorter way to some pages on through their links. A crawl that goes by priority
// may reach a page the long way first, and what lies behind it would otherwise stay beyond max_depth.
func shortenBeyond(b *builder, queue []*store.URL) {
	for ; len(queue) > 0; queue = queue[1:] {
		page := queue[0]
		depth := page.Depth() + 1
		if page.Reason == reason.Redirected || page.Reason == reason.Feed {
			depth = page.Depth()
		}
		for _, u := range linkedFrom(b, page) {
			if u.Depth() <= depth {
				continue
			}
			u.Candidate.Depth, u.ParentID = depth, page.ID
			if u.Reason == reason.TooDeep {
				b.admit(u)
			}
			b.save(u)
			queue = append(queue, u)
		}
	}
}

func linkedFrom(b *builder, page *store.URL) []*store.URL {
	ids, err := b.Records.Links(page.ID)
	b.fail(err)
	urls, err := b.Records.URLs(ids)
	b.fail(err)
	for i, u := range urls {
		urls[i] = b.latest(u)
	}
	return urls
}
