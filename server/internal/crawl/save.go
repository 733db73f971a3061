package crawl

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/ingest"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginset"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/revisit"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/sources"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// save stores the update in one transaction.
func (u *update) save(db *store.Store) error {
	seeds, err := u.newSeeds(db.Committed(u.record.ID))
	if err != nil {
		return err
	}
	sites, err := u.changedSites(db.Committed(u.record.ID), seeds)
	if err != nil {
		return err
	}
	record, schedule := u.record, revisit.ScheduleOf(u.to)
	record.Plugins = u.plugins.Infos(record.Plugins)
	return db.Update(func(t *store.Tx) {
		if record.ID == 0 {
			record.ID = t.AddCrawl(record.Name, db.Now())
			record.ReviewAfter = store.NoReview
			t.SetSpent(record.ID, record.Requests, 0)
		} else if u.needsReview() {
			record.ReviewAfter = 0
			t.SetReview(record.ID, 0)
		}
		t.SetSettings(record.ID, u.to)
		t.SetPlugins(record.ID, record.Plugins)
		for _, seed := range seeds {
			t.SaveURL(record.ID, seed)
			if reason.WasRequested(seed.Reason) {
				t.Anchor(seed.ID)
			}
		}
		for _, site := range sites {
			t.SaveSite(record.ID, site)
			t.ReplanSite(record.ID, site.Name, schedule.On(site))
		}
		if schedule != revisit.ScheduleOf(u.from) {
			t.ReplanAll(record.ID, schedule.Due)
		}
		if u.newTopic() {
			t.ForgetOutcomes(record.ID)
		}
		t.Reopen(record.ID, u.reopens())
		if u.start {
			t.SetState(record.ID, running, "")
		}
	})
}

// needsReview is true if the URLs that have not been fetched may fare differently now.
func (u *update) needsReview() bool {
	return !proto.Equal(u.from, u.to) || u.swapped != nil || u.source != nil
}

// reopens lists the failures that deserve another try after this update.
func (u *update) reopens() (reasons []reason.Reason) {
	resumes := u.start && u.record.State != running
	if resumes {
		reasons = append(reasons, reason.ServerError, reason.NetworkError, reason.Timeout, reason.HostDown,
			reason.PrivateAddress, reason.RobotsDisallowed, reason.RenderFailed, reason.WorkerLost)
	}
	if u.start && u.record.State == failed { // nothing was crawled, so these are seeds
		reasons = append(reasons, reason.HTTPError, reason.BadRedirect, reason.Unreadable)
	}
	if resumes || u.replaces(pluginset.Extractor) || u.replaces(pluginset.Classifier) || u.replaces(pluginset.Scorer) {
		reasons = append(reasons, reason.PluginFailed)
	}
	if job.MayRender(u.to) && !proto.Equal(renderSettings(u.from), renderSettings(u.to)) {
		reasons = append(reasons, reason.NeedsJavaScript)
	}
	if u.changesYield() {
		reasons = append(reasons, reason.Trap)
	}
	if u.replaces(pluginset.Extractor) || u.to.GetMaxPageBytes() != u.from.GetMaxPageBytes() ||
		u.to.GetMaxSitemapBytes() != u.from.GetMaxSitemapBytes() {
		reasons = append(reasons, reason.TooLarge)
	}
	return reasons
}

// changesYield is true if a family of URLs that gave nothing may give something now.
func (u *update) changesYield() bool {
	goesFurtherBack := u.to.GetSince().AsTime().Before(u.from.GetSince().AsTime())
	return goesFurtherBack || u.replaces(pluginset.Extractor) || !proto.Equal(yieldSettings(u.from), yieldSettings(u.to))
}

// yieldSettings are those that decide what a page gives, and which of its links count.
func yieldSettings(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{
		Render:    s.GetRender(),
		Sites:     s.GetSites(),
		Scope:     s.GetScope(),
		Include:   s.GetInclude(),
		Exclude:   s.GetExclude(),
		Focus:     s.GetFocus(),
		MaxDepth:  s.MaxDepth,
		MaxLinks:  s.MaxLinks,
		UserAgent: s.UserAgent,
	}
}

func renderSettings(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{Render: s.GetRender(), Sites: s.GetSites()}
}

// newSeeds gives the records of the seeds that the update adds.
func (u *update) newSeeds(db store.Committed) (seeds []*store.URL, _ error) {
	for _, raw := range settings.Union(u.to.GetSeeds())[len(u.from.GetSeeds()):] {
		address, err := weburl.Parse(raw)
		if err != nil {
			return nil, fmt.Errorf("read a seed: %w", err)
		}
		seed, err := db.FindURL(address)
		if err != nil {
			return nil, err
		}
		if seed == nil {
			seed = store.NewURL(address, 0, 0)
		}
		ingest.MakeSeed(seed, len(u.to.GetSeeds()))
		seeds = append(seeds, seed)
	}
	return seeds, nil
}

// changedSites gives the records of the sites that the update adds seeds to or passes the user's word on.
func (u *update) changedSites(db store.Committed, seeds []*store.URL) (map[string]*store.Site, error) {
	sites := map[string]*store.Site{}
	load := func(address weburl.URL) (_ *store.Site, err error) {
		name := address.Site()
		if sites[name] == nil {
			sites[name], err = db.Site(name)
		}
		return sites[name], err
	}
	for _, seed := range seeds {
		site, err := load(seed.Address)
		if err != nil {
			return nil, err
		}
		sources.AddSeed(site, seed.Address)
	}
	if u.source != nil {
		site, err := load(u.source.Address)
		if err != nil {
			return nil, err
		}
		u.source.Apply(site, u.to.GetSeeds())
	}
	return sites, nil
}
