package sources

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	maxWatchedPages = 20
	maxProfiles     = 10
)

// Summary describes a site without its seeds, labels and watched pages.
func Summary(crawl string, site *store.Site) *furrowv1.Source {
	source := &furrowv1.Source{
		Crawl:        crawl,
		Site:         site.Name,
		Url:          site.Home + "/",
		Status:       site.Status,
		Health:       site.Health,
		HealthDetail: healthInWords(site),
		Pages:        site.Pages,
		Articles:     site.Articles,
		Yield:        min(1, float64(site.Articles)/float64(max(site.Pages, 1))),
	}
	if site.Pages == 0 && site.Health == healthy {
		source.Health = furrowv1.SourceHealth_SOURCE_HEALTH_UNKNOWN
	}
	for _, host := range slices.Sorted(maps.Keys(site.Hosts)) {
		source.Hosts = append(source.Hosts, &furrowv1.HostStatus{Host: host, Status: site.Hosts[host]})
	}
	if !site.LastArticleAt.IsZero() {
		source.LastArticleAt = timestamppb.New(site.LastArticleAt)
	}
	return source
}

// Describe is Summary with each site's seeds, labels and watched pages.
func Describe(db *store.Store, crawl *store.Crawl, running bool, sites []*store.Site) ([]*furrowv1.Source, error) {
	given, err := db.Settings(crawl.ID)
	if err != nil {
		return nil, err
	}
	seeds, err := loadSeedIndex(db, crawl.ID)
	if err != nil {
		return nil, err
	}
	schedule := revisit.ScheduleOf(given)
	described := make([]*furrowv1.Source, len(sites))
	for i, site := range sites {
		described[i] = Summary(crawl.Name, site)
		described[i].Labels, err = db.Labels(crawl.ID, site.Name)
		if err != nil {
			return nil, err
		}
		described[i].Seeds, err = seeds.describe(site)
		if err != nil {
			return nil, err
		}
		profiles, err := db.Committed(crawl.ID).Profiles(site.Name, maxProfiles)
		if err != nil {
			return nil, err
		}
		for _, profile := range profiles {
			if learnt := DescribeProfile(profile); learnt != nil {
				described[i].Profiles = append(described[i].Profiles, learnt)
			}
		}
		pages, err := db.WatchedPages(crawl.ID, site.Name)
		if err != nil {
			return nil, err
		}
		if err := addWatchedPages(described[i], pages, db.Committed(crawl.ID), schedule); err != nil {
			return nil, err
		}
		if !running || !given.GetWatch() {
			clearNextVisits(described[i])
		}
	}
	return described, nil
}

// DescribeProfile returns nil if nothing has been learnt of the host.
func DescribeProfile(p *store.Profile) *furrowv1.SiteProfile {
	if p.Name == "" && len(p.Patterns) == 0 && len(p.Boilerplate) == 0 {
		return nil
	}
	return &furrowv1.SiteProfile{
		Host:          p.Host,
		Name:          p.Name,
		PostsKnown:    p.IsKnown(),
		PostPatterns:  p.Patterns,
		PostTemplates: int32(len(p.Templates)),
		Boilerplate:   p.Boilerplate,
	}
}

// clearNextVisits is for a crawl that will not make them by itself.
func clearNextVisits(source *furrowv1.Source) {
	source.NextVisitAt = nil
	for _, page := range source.GetWatchedPages() {
		page.NextVisitAt = nil
	}
}

func addWatchedPages(to *furrowv1.Source, pages []*store.Revisit, db store.Committed, schedule revisit.Schedule) error {
	if len(pages) == 0 {
		return nil
	}
	next := slices.MinFunc(pages, func(a, b *store.Revisit) int { return a.DueAt.Compare(b.DueAt) })
	to.NextVisitAt = timestamppb.New(next.DueAt)
	for _, page := range pages[:min(len(pages), maxWatchedPages)] {
		u, err := db.URL(page.URLID)
		if err != nil {
			return err
		}
		if u == nil || u.Reason == reason.Redirected { // removed by retention, or listed where it leads
			continue
		}
		pace, perDay := schedule.Pace(page)
		to.WatchedPages = append(to.WatchedPages, &furrowv1.WatchedPage{
			Url:         u.Location.String(),
			Title:       page.Title,
			Feed:        page.Feed,
			Pace:        pace,
			LinksPerDay: perDay,
			Interval:    durationpb.New(max(page.DueAt.Sub(page.VisitedAt), 0)),
			NextVisitAt: timestamppb.New(page.DueAt),
		})
	}
	return nil
}
