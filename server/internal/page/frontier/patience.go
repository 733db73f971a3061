package frontier

import (
	"time"

	"github.com/furrow/furrow/server/internal/settings"
)

const (
	// A link is poor beside another if its priority is lower by this much.
	patienceMargin = 0.1
	// promptAnswer is how long a host with a request under way is waited for. A slower one holds nobody up.
	promptAnswer = 250 * time.Millisecond
)

// expect notes that a queue will soon be free again. Under a page budget that
// makes it worth waiting for: a request spent on a poor link is lost for good.
func (f *Frontier) expect(q *queue, by time.Time) {
	if s := f.rules.Settings(); s.GetMaxPages() > 0 && !s.GetWatch() && !settings.IsLinkStrategy(s.GetStrategy()) {
		q.dueBy = by
		f.due.add(q)
	}
}

// awaited returns a busy queue with a much better link, for which the idle one should wait, or nil.
func (f *Frontier) awaited(idle *queue, now time.Time) *queue {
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
