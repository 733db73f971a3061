package crawl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

const (
	maxWatchedPages = 20
	maxFlagged      = 100
)

// sourceChoice is the user's word on one site.
type sourceChoice struct {
	address weburl.URL
	status  furrowv1.SourceStatus
}

// Sources lists a crawl's sites whose names come after the given one.
func (m *Manager) Sources(record *store.Crawl, after string, limit int) ([]*furrowv1.Source, error) {
	sites, err := m.db.Sites(record.ID, after, limit)
	if err != nil {
		return nil, err
	}
	return m.describe(record, sites...)
}

// UpdateSource pins, drops or blocks a site, or takes that back.
func (m *Manager) UpdateSource(ctx context.Context, name, site string, status furrowv1.SourceStatus) (*furrowv1.Source, error) {
	address, err := ParseDomain("site", site)
	choices := []furrowv1.SourceStatus{furrowv1.SourceStatus_SOURCE_STATUS_PINNED, furrowv1.SourceStatus_SOURCE_STATUS_DROPPED,
		furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED, furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE}
	if err = cmp.Or(err, check(slices.Contains(choices, status), "status", "must be one of %v", choices)); err != nil {
		return nil, err
	}
	var record *store.Crawl
	err = m.alter(ctx, name, func(c *change) error {
		record, c.source = c.record, &sourceChoice{address.Normalize(), status}
		known, err := m.db.Site(record.ID, address.Site())
		switch isURL := strings.Contains(site, "://"); {
		case err == nil && known.Home == "" && status == furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE:
			return fmt.Errorf("source %s: %w", address.Site(), store.ErrNotFound)
		case err == nil && !isURL && known.Home != "" && address.Hostname() == address.Site():
			c.source.address, err = weburl.Parse(known.Home) // with the scheme and the host that are known to work
		}
		if status == furrowv1.SourceStatus_SOURCE_STATUS_PINNED {
			c.to = merge(c.from, &furrowv1.CrawlSettings{Seeds: []string{c.source.address.String()}})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	changed, err := m.db.Site(record.ID, address.Site())
	if err != nil {
		return nil, err
	}
	sources, err := m.describe(record, changed)
	if err != nil {
		return nil, err
	}
	return sources[0], nil
}

// changedSites gives the records of the sites that a change adds seeds to or passes the user's word on.
func (c *change) changedSites(db *store.Store, seeds []*store.URL) (_ []*store.Site, err error) {
	sites := map[string]*store.Site{}
	load := func(address weburl.URL) *store.Site {
		if sites[address.Site()] == nil {
			site, readErr := db.Site(c.record.ID, address.Site())
			sites[address.Site()], site.Home, err = site, cmp.Or(site.Home, address.Origin()), cmp.Or(err, readErr)
		}
		return sites[address.Site()]
	}
	for _, seed := range seeds {
		if site := load(seed.Address); site.Status != furrowv1.SourceStatus_SOURCE_STATUS_PINNED && site.Status != furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED {
			site.Status = furrowv1.SourceStatus_SOURCE_STATUS_SEED
		}
	}
	if c.source != nil {
		site := load(c.source.address)
		if site.Status = c.source.status; site.Status == furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE {
			site.Status = earnedStatus(site, c.to.GetSeeds())
		}
	}
	return slices.Collect(maps.Values(sites)), err
}

// earnedStatus is what a site would be had the user never had a say.
func earnedStatus(site *store.Site, seeds []string) furrowv1.SourceStatus {
	for _, seed := range seeds {
		if address, err := weburl.Parse(seed); err == nil && address.Site() == site.Name {
			return furrowv1.SourceStatus_SOURCE_STATUS_SEED
		}
	}
	if site.Articles >= provenYield {
		return furrowv1.SourceStatus_SOURCE_STATUS_DISCOVERED
	}
	return furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE
}

func summarize(record *store.Crawl, site *store.Site) *furrowv1.Source {
	source := &furrowv1.Source{
		Crawl: record.Name, Site: site.Name, Url: site.Home + "/", Status: site.Status, Health: site.Health, HealthDetail: healthInWords(site),
		Pages: site.Pages, Articles: site.Articles, Yield: min(1, float64(site.Articles)/float64(max(site.Pages, 1))),
	}
	if !site.LastArticleAt.IsZero() {
		source.LastArticleAt = timestamppb.New(site.LastArticleAt)
	}
	return source
}

// describe is summarize with each site's watched pages.
func (m *Manager) describe(record *store.Crawl, sites ...*store.Site) (sources []*furrowv1.Source, _ error) {
	settings, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	schedule := scheduleOf(settings)
	for _, site := range sites {
		source := summarize(record, site)
		pages, err := m.db.WatchedPages(record.ID, site.Name)
		if err != nil {
			return nil, err
		}
		if len(pages) > 0 {
			source.NextVisitAt = timestamppb.New(slices.MinFunc(pages, func(a, b *store.Revisit) int { return a.DueAt.Compare(b.DueAt) }).DueAt)
		}
		for _, page := range pages[:min(len(pages), maxWatchedPages)] {
			entry, err := m.db.URL(page.URLID)
			if err != nil {
				return nil, err
			}
			if pace, perDay := schedule.Pace(page); entry != nil {
				source.WatchedPages = append(source.WatchedPages, &furrowv1.WatchedPage{
					Url: entry.Address.String(), Title: page.Title, Feed: page.Feed, Pace: pace, LinksPerDay: perDay,
					Interval: durationpb.New(max(page.DueAt.Sub(page.VisitedAt), 0)), NextVisitAt: timestamppb.New(page.DueAt),
				})
			}
		}
		sources = append(sources, source)
	}
	return sources, nil
}
