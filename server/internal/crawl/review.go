package crawl

import (
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

const reviewBatch = 500

// review holds the next few unfetched addresses against changed settings, and
// has them scored afresh. It goes in steps so that the crawl carries on meanwhile.
func (r *run) review() error {
	if r.record.ReviewAfter == store.NoReview {
		return nil
	}
	batch, err := r.db.URLsAfter(r.record.ID, r.record.ReviewAfter, append(ruledOut(), furrowv1.Reason_REASON_WAITING), reviewBatch)
	if err != nil {
		return err
	}
	for i := range batch {
		batch[i] = r.current(batch[i])
		r.admit(batch[i])
	}
	if err := r.scoreAgain(batch); err != nil {
		return err
	}
	reached := int64(store.NoReview)
	if len(batch) == reviewBatch {
		reached = batch[reviewBatch-1].ID
	}
	err = r.stage(func(t *store.Tx) {
		t.SaveURL(r.record.ID, batch...)
		t.SetReview(r.record.ID, reached)
	})
	if err != nil {
		return err
	}
	r.record.ReviewAfter = reached
	for _, u := range batch {
		r.frontier.Offer(u)
		r.remember(u)
	}
	return nil
}
