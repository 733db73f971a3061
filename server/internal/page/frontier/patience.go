package frontier

import (
	"time"

	"github.com/furrow/furrow/server/internal/settings"
)

const (
	// patienceMargin is how much better a busy queue's link must be for an idle queue to wait for it.
	patienceMargin = 0.1
	// promptAnswer is how long other queues wait for a host with a request under way. A slower host holds nobody up.
	promptAnswer = 250 * time.Millisecond
)

// markDueBy notes that a queue will be free again soon, so that queues with poorer links can wait for it.
// That matters only under a page budget, where a request spent on a poor link is lost for good.
func (f *Frontier) markDueBy(q *queue, by time.Time) {
	if s := f.rules.Settings(); s.GetMaxPages() > 0 && !s.GetWatch() && !settings.IsLinkStrategy(s.GetStrategy()) {
		q.dueBy = by
		f.due.add(q)
	}
}

// worthWaitingFor returns a busy queue with a much better link, for which the idle one should wait, or nil.
func (f *Frontier) worthWaitingFor(idle *queue, now time.Time) *queue {
	for best := f.due.top(); best != nil; best = f.due.top() {
		switch {
		case !now.Before(best.dueBy):
			f.due.remove(best)
		case min(best.head.Priority, 1) > idle.head.Priority+patienceMargin:
			return best
		default:
			return nil
		}
	}
	return nil
}
