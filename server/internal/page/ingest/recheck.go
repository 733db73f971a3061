package ingest

import (
	"cmp"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/linkgraph"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const recheckBatch = 500

// Recheck applies the changed rules to the next few unfetched URLs after an id, and has them ranked again.
// It goes in steps so that the crawl carries on meanwhile. It sees only URLs that have been written.
func (c Crawl) Recheck(after int64) (*Change, error) {
	b := c.newBuilder(time.Time{})
	unfetched := append(reason.RuledOut(), reason.Waiting)
	batch, err := c.Records.db.URLsAfter(after, unfetched, recheckBatch)
	b.fail(err)
	for _, u := range batch {
		u = cmp.Or(c.Records.pendingURL(u.ID), u)
		if slices.Contains(unfetched, u.Reason) {
			b.admit(u)
		}
	}
	b.change.RecheckAfter = new(int64(store.NoRecheck))
	if len(batch) == recheckBatch {
		b.change.RecheckAfter = new(batch[recheckBatch-1].ID)
	}

	open := frontier.OnlyOpen(b.change.URLs)
	strategy := c.Rules.Settings().GetStrategy()
	if !settings.IsLinkStrategy(strategy) {
		b.change.Unranked = open
		return b.finish()
	}
	for _, u := range open {
		linkgraph.Reorder(strategy, u)
	}
	return b.finish()
}
