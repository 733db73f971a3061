package archive

import (
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

const maxPeriods = 40

// Timeline counts a crawl's requests and articles over its life, and the articles of some sites apart.
func Timeline(db *store.Store, crawl *store.Crawl, sites []string) (*furrowv1.GetTimelineResponse, error) {
	last, err := db.LastRequestAt(crawl.ID)
	if err != nil {
		return nil, err
	}
	periods := periodsBetween(crawl.CreatedAt, last)
	timeline := &furrowv1.GetTimelineResponse{
		Start: timestamppb.New(periods.Start), Period: durationpb.New(periods.Length),
	}
	timeline.Pages, err = db.RequestsPerPeriod(crawl.ID, periods)
	if err != nil {
		return nil, err
	}
	for _, site := range sites {
		counts, err := db.ArticlesPerPeriod(crawl.ID, site, periods)
		if err != nil {
			return nil, err
		}
		timeline.Sites = append(timeline.Sites, &furrowv1.SiteTimeline{Site: site, Articles: counts})
	}
	timeline.Articles, err = db.ArticlesPerPeriod(crawl.ID, "", periods)
	return timeline, err
}

// periodsBetween divides a span into periods of the shortest round length that covers it.
// An end before the start counts as the start.
func periodsBetween(first, last time.Time) store.Periods {
	const day = 24 * time.Hour
	if last.Before(first) {
		last = first
	}
	lengths := []time.Duration{
		time.Second, 2 * time.Second, 5 * time.Second, 15 * time.Second, 30 * time.Second,
		time.Minute, 2 * time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute,
		time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 7 * day,
	}
	for i := 0; ; i++ {
		if i == len(lengths) {
			lengths = append(lengths, 2*lengths[i-1])
		}
		start := first.Truncate(lengths[i])
		count := int(last.Sub(start)/lengths[i]) + 1
		if count <= maxPeriods {
			return store.Periods{Start: start, Length: lengths[i], Count: count}
		}
	}
}
