package revisit

import (
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// If more than fewRestamped entries change at once, and over three quarters of all,
// the feed just dates every entry with the current time.
const fewRestamped = 4

// Cue plans an early visit to a page. visits is nil if the page has no record, and it then gets only that visit.
func Cue(visits *store.Revisit, u *store.URL, now time.Time) *store.Revisit {
	if visits == nil {
		visits = New(u, now)
		visits.Stub, visits.Looks = true, stubLooks
	}
	visits.Cued = true
	return visits
}

func stampKey(url string) uint32 { return uint32(xxhash.Sum64String(url)) }

// Restamped lists the entries of a feed or sitemap whose title, date or text may have changed since its last reading.
// Those that are merely new are among them.
func Restamped(page *store.Revisit, result *job.Result) (changed []weburl.URL) {
	if len(page.Stamps) == 0 {
		return nil
	}
	before := make(map[uint32]uint32, len(page.Stamps))
	for _, stamp := range page.Stamps {
		before[uint32(stamp>>32)] = uint32(stamp)
	}
	known, restamped := 0, 0
	for _, link := range result.Links {
		url := link.Target.String()
		stamp, isWatched := result.Stamps[url]
		earlier, isKnown := before[stampKey(url)]
		switch {
		case !isWatched:
		case isKnown && stamp == earlier:
			known++
		case isKnown:
			known++
			restamped++
			changed = append(changed, link.Target)
		case link.GetPublishedAt().AsTime().After(page.Newest): // an old entry has come to the top
			changed = append(changed, link.Target)
		}
	}
	if restamped > fewRestamped && 4*restamped > 3*known {
		return nil
	}
	return changed
}

func noteStamps(page *store.Revisit, result *job.Result) {
	page.Stamps = nil
	if len(result.Stamps) == 0 {
		return
	}
	for _, link := range result.Links {
		url := link.Target.String()
		if stamp, isWatched := result.Stamps[url]; isWatched {
			page.Stamps = append(page.Stamps, uint64(stampKey(url))<<32|uint64(stamp))
		}
		if date := link.GetPublishedAt().AsTime(); date.After(page.Newest) && !date.After(page.VisitedAt) {
			page.Newest = date
		}
	}
}
