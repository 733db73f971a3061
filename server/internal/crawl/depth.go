package crawl

import (
	"cmp"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

// shortenBeyond carries a shorter way on through the stored links. A crawl that
// goes by priority may reach a page the long way first, and what lies behind
// it would otherwise stay beyond max_depth.
func (r *run) shortenBeyond(found *discovery) error {
	if len(found.shortened) == 0 {
		return nil
	}
	pending := map[int64]*store.URL{}
	for _, u := range found.changed {
		pending[u.ID] = u
	}
	for queue := found.shortened; len(queue) > 0; queue = queue[1:] {
		page := queue[0]
		ids, err := r.db.Links(page.ID)
		if err != nil {
			return err
		}
		targets, err := r.db.URLs(ids...)
		if err != nil {
			return err
		}
		depth := page.Depth() + 1
		if page.Reason == furrowv1.Reason_REASON_REDIRECTED || page.Reason == furrowv1.Reason_REASON_FEED {
			depth = page.Depth()
		}
		for _, u := range targets {
			if u = cmp.Or(pending[u.ID], r.current(u)); u.Depth() <= depth {
				continue
			}
			if u.Candidate.Depth, u.ParentID = depth, page.ID; u.Reason == furrowv1.Reason_REASON_TOO_DEEP {
				r.admit(u)
			}
			if pending[u.ID] == nil {
				pending[u.ID], found.changed = u, append(found.changed, u)
			}
			queue = append(queue, u)
		}
	}
	return nil
}
