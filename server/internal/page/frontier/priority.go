package frontier

import (
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/store"
)

// Strategies give priorities from 0 to 1. The order of fetching is: the targets of redirects, the seeds,
// links that have just appeared, the links that the strategy ranks, and last the back catalogue.
const (
	backCataloguePriority = -2
	FreshPriority         = 1.5
	SeedPriority          = 2
	RedirectPriority      = 3
)

// IsOpen is true of a waiting URL whose priority is set by the strategy, and not fixed.
func IsOpen(u *store.URL) bool {
	return u.Waiting() && u.Priority <= 1 && !u.Flags.Has(store.Guessed)
}

// OnlyOpen returns the URLs of which IsOpen is true.
func OnlyOpen(urls []*store.URL) (open []*store.URL) {
	for _, u := range urls {
		if IsOpen(u) {
			open = append(open, u)
		}
	}
	return open
}

// OrderByNovelty lifts the links that have just appeared above all others, and puts the back catalogue below them.
// Each group keeps the order that the strategy gave it.
func OrderByNovelty(urls []*store.URL) {
	for _, u := range urls {
		switch {
		case !IsOpen(u):
		case u.Flags.Has(store.BackCatalogue):
			if u.Priority >= 0 {
				u.Priority += backCataloguePriority
			}
		case u.Fresh:
			u.Priority = FreshPriority + max(u.Priority, 0)/4
		}
	}
}

// PutRecentFirst takes priorities that the scorer has just given. It lifts the links that seem
// to be younger than since, and lowers the older ones. It does nothing if since is zero.
func PutRecentFirst(urls []*store.URL, since time.Time) {
	if since.IsZero() {
		return
	}
	for _, u := range urls {
		switch date := admission.LikelyDate(u); {
		case date.IsZero():
			u.Priority = 0.2 + 0.6*u.Priority
		case date.Before(since.AddDate(0, 0, -1)): // a listing may give only the day
			u.Priority *= 0.2
		default:
			u.Priority = 0.6 + 0.4*u.Priority
		}
	}
}
