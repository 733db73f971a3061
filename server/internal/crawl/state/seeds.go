package state

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// seedChange is what an update does to a crawl's seeds, their labels and their sites.
// The URLs that a seed redirects to count as seeds, and come and go with it.
type seedChange struct {
	db    store.Committed
	added []*store.URL
	// removed holds the seeds that go, by site.
	removed map[string][]*store.URL
	// kept holds every seed that the crawl has afterwards, and keptOn the same by site.
	kept   map[weburl.URL]store.Labels
	keptOn map[string][]weburl.URL
	sites  map[string]*store.Site
	// former holds the labels of removed seeds, which their articles keep.
	former map[weburl.URL]store.Labels
	// relabels is true if the stored labels are to be replaced.
	relabels bool
}

func (u *Update) seedChange(db store.Committed) (*seedChange, error) {
	c := &seedChange{
		db: db, kept: map[weburl.URL]store.Labels{}, keptOn: map[string][]weburl.URL{}, sites: map[string]*store.Site{},
		removed: map[string][]*store.URL{},
	}
	sameSeeds := proto.Equal(seedSettings(u.From), seedSettings(u.To))
	if sameSeeds && len(u.Choices) == 0 {
		return c, nil
	}
	c.relabels = !sameSeeds && len(u.From.GetSeedLabels())+len(u.To.GetSeedLabels()) > 0
	if err := c.compare(u.From, u.To); err != nil {
		return nil, err
	}
	if len(u.To.GetSeedLabels()) == 0 {
		clear(c.kept)
	}
	if err := c.findFormer(u.To); err != nil {
		return nil, err
	}
	return c, c.changeSites(u.Choices)
}

func (c *seedChange) findFormer(to *furrowv1.CrawlSettings) error {
	c.former = map[weburl.URL]store.Labels{}
	for _, entry := range to.GetSeedLabels() {
		url, _ := weburl.Parse(entry.GetSeed()) // it was checked when it was added
		if _, kept := c.kept[url]; kept {
			continue
		}
		chain, err := c.withRedirects(entry.GetSeed())
		if err != nil {
			return err
		}
		for _, seed := range chain {
			c.former[seed.Location] = entry.GetLabels()
		}
	}
	return nil
}

func seedSettings(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{Seeds: s.GetSeeds(), SeedLabels: s.GetSeedLabels()}
}

func (c *seedChange) compare(from, to *furrowv1.CrawlSettings) error {
	labels, old := map[string]store.Labels{}, map[string]bool{}
	for _, entry := range to.GetSeedLabels() {
		labels[entry.GetSeed()] = entry.GetLabels()
	}
	for _, seed := range from.GetSeeds() {
		old[seed] = true
	}
	for _, raw := range settings.Union(to.GetSeeds()) {
		chain, err := c.withRedirects(raw)
		if err != nil {
			return err
		}
		for i, seed := range chain {
			_, known := c.kept[seed.Location]
			if !known {
				c.keptOn[seed.Location.Site()] = append(c.keptOn[seed.Location.Site()], seed.Location)
			}
			if !known || i == 0 && labels[raw] != nil {
				c.kept[seed.Location] = labels[raw]
			}
			if !old[raw] && (i == 0 || seed.Depth() > 0) {
				ingest.MakeSeed(seed, len(to.GetSeeds()))
				c.added = append(c.added, seed)
			}
		}
		delete(old, raw)
	}
	for _, raw := range from.GetSeeds() {
		if !old[raw] {
			continue
		}
		chain, err := c.withRedirects(raw)
		if err != nil {
			return err
		}
		for _, seed := range chain {
			if _, kept := c.kept[seed.Location]; !kept && seed.Stored {
				c.removed[seed.Location.Site()] = append(c.removed[seed.Location.Site()], seed)
			}
		}
	}
	return nil
}

// withRedirects gives a seed's record, which may be new, and those of the URLs that it is known to lead to.
func (c *seedChange) withRedirects(raw string) (chain []*store.URL, _ error) {
	url, err := weburl.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("read a seed: %w", err)
	}
	for !slices.ContainsFunc(chain, func(u *store.URL) bool { return u.Location == url }) {
		u, err := c.db.FindURL(url)
		switch {
		case err != nil || u == nil && chain != nil:
			return chain, err
		case u == nil:
			u = store.NewURL(url, 0, 0)
		}
		chain = append(chain, u)
		if u.RedirectsTo != (weburl.URL{}) {
			url = u.RedirectsTo.Normalize()
		}
	}
	return chain, nil
}

func (c *seedChange) changeSites(choices []sources.Choice) (err error) {
	change := func(url weburl.URL, apply func(*store.Site)) {
		name := url.Site()
		if c.sites[name] == nil && err == nil {
			c.sites[name], err = c.db.Site(name)
		}
		if err == nil {
			apply(c.sites[name])
		}
	}
	for name, gone := range c.removed {
		change(gone[0].Location, func(site *store.Site) { sources.RemoveSeeds(site, gone, c.keptOn[name]) })
	}
	for _, seed := range c.added {
		change(seed.Location, func(site *store.Site) {
			// The seed that comes with pinning one host does not take back a drop of all the others.
			if len(choices) == 0 || site.Status != furrowv1.SourceStatus_SOURCE_STATUS_DROPPED {
				sources.AddSeed(site, seed.Location)
			}
		})
	}
	for _, choice := range choices {
		change(choice.URL, func(site *store.Site) { choice.Apply(site, len(c.keptOn[site.Name]) > 0) })
	}
	return err
}

func (c *seedChange) save(t *store.Tx, crawlID int64, schedule revisit.Schedule) {
	for _, gone := range c.removed {
		for _, seed := range gone {
			seed.Candidate.Depth = 1 // like any link, it now has to pass the crawl's rules
			t.SaveURL(crawlID, seed)
			t.Unanchor(seed.ID)
		}
	}
	for _, seed := range c.added {
		t.SaveURL(crawlID, seed)
		if reason.WasRequested(seed.Reason) {
			t.Anchor(seed.ID)
		}
	}
	for _, site := range c.sites {
		t.SaveSite(crawlID, site)
		t.ReplanSite(crawlID, site.Name, schedule.On(site))
	}
	for name := range c.removed {
		t.ForgetUnvisitedSite(crawlID, name)
	}
	if c.relabels {
		t.SetLabels(crawlID, c.kept, c.former)
	}
}
