package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// change takes a crawl from one set of settings to another. Starting, resuming,
// updating and swapping are all changes. Its new plugins are started and
// checked before anything is stored, so a change that fails leaves no trace.
type change struct {
	// record has no ID if the crawl is new.
	record   *store.Crawl
	from, to *furrowv1.CrawlSettings
	// start runs the crawl if it is not running.
	start bool
	// reload names a slot whose plugin is started afresh even if its name stays, since the file may be new.
	reload func(slot int) bool
	// plugins holds those that the change brings in.
	plugins pluginSet
	// source is set if a site is given another status.
	source *sourceChoice
	// notices are the plugins' words for the user of a new crawl.
	notices []string
}

func (c *change) newTopic() bool {
	return !proto.Equal(topicOf(c.from), topicOf(c.to))
}

func (c *change) replaces(slot int) bool {
	newStrategy := slot == scorerSlot && scorerStrategy(c.from) != scorerStrategy(c.to)
	return c.newTopic() || newStrategy || pluginName(c.from, slot) != pluginName(c.to, slot) || c.reload != nil && c.reload(slot)
}

// Start starts a new crawl, or resumes the one of that name. It returns the name, and any notices for the user.
func (m *Manager) Start(ctx context.Context, request *furrowv1.CrawlSettings) (name string, notices []string, err error) {
	patch, err := validate(request)
	if err != nil {
		return "", nil, err
	}
	c := &change{from: &furrowv1.CrawlSettings{}, to: patch, start: true}
	defer func() { c.plugins.close() }()
	if patch.GetName() == "" {
		if c.plugins, err = openPlugins(ctx, m.Plugins, patch, everySlot); err != nil {
			return "", nil, err
		}
		patch.Name = cmp.Or(c.plugins.topic().GetTopicName(), topicOf(patch).GetBuiltin(), "crawl")
		if err := CheckName("name", patch.GetName()); err != nil {
			return "", nil, err
		}
	}
	h, err := m.lock(patch.GetName())
	if err != nil {
		return "", nil, err
	}
	defer h.Unlock()

	if c.record, err = m.db.Crawl(patch.GetName()); errors.Is(err, store.ErrNotFound) {
		c.record, err = &store.Crawl{Name: patch.GetName()}, nil
	} else if err == nil {
		c.from, err = m.db.Settings(c.record.ID)
	}
	if err != nil {
		return "", nil, err
	}
	c.to = merge(c.from, patch)
	if c.record.ID != 0 {
		if c.newTopic() {
			return "", nil, fmt.Errorf("crawl %q %w: change that with `furrow update` (UpdateCrawl), or give this crawl another name", c.record.Name, ErrOtherTopic)
		}
		c.plugins.close() // the stored settings may name others
		c.plugins = pluginSet{}
	}
	err = m.apply(ctx, h, c)
	return patch.GetName(), c.notices, err
}

// Resume runs a stopped crawl again. Resuming a running one changes nothing.
func (m *Manager) Resume(ctx context.Context, name string) error {
	return m.alter(ctx, name, func(c *change) error {
		c.start = true
		return nil
	})
}

// Update resets the named settings, and then takes those that are set in request.
func (m *Manager) Update(ctx context.Context, name string, request *furrowv1.CrawlSettings, resets []string) error {
	patch, err := validate(request)
	if err != nil {
		return err
	}
	if patch.GetName() != "" && patch.GetName() != name {
		return Invalid("settings.name", "a crawl cannot be renamed")
	}
	return m.alter(ctx, name, func(c *change) error {
		base, err := reset(c.from, resets)
		if err == nil {
			c.to = merge(base, patch)
		}
		return err
	})
}

// Swap gives a crawl another plugin from the plugin folder.
func (m *Manager) Swap(ctx context.Context, name string, kind furrowv1.PluginKind, plugin string) error {
	swapped := slices.Index(pluginhost.Kinds(), kind)
	if swapped < 0 {
		return Invalid("kind", "must be PLUGIN_KIND_EXTRACTOR, PLUGIN_KIND_CLASSIFIER or PLUGIN_KIND_SCORER")
	}
	if _, err := m.Plugins.Find(kind, plugin); plugin == "" || err != nil {
		return Invalid("plugin", "%v", cmp.Or(err, errors.New("name a file in the coordinator's --plugin-dir")))
	}
	return m.alter(ctx, name, func(c *change) error {
		c.to = merge(c.from, [...]*furrowv1.CrawlSettings{{Extractor: &plugin}, {Classifier: &plugin}, {Scorer: &plugin}}[swapped])
		c.reload = func(slot int) bool { return slot == swapped }
		return nil
	})
}

func (m *Manager) alter(ctx context.Context, name string, describe func(*change) error) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		settings, err := m.db.Settings(record.ID)
		if err != nil {
			return err
		}
		c := &change{record: record, from: settings, to: settings}
		defer func() { c.plugins.close() }()
		if err := describe(c); err != nil {
			return err
		}
		return m.apply(ctx, h, c)
	})
}

// apply carries out a change. The plugins that it leaves in c.plugins are the caller's to close.
func (m *Manager) apply(ctx context.Context, h *handle, c *change) (err error) {
	if c.record.State == cancelled {
		return fmt.Errorf("%w; delete it, or use another name", stateError(c.record, "run or changed"))
	}
	if schedule := scheduleOf(c.to); schedule.Min > schedule.Max {
		return Invalid("min_revisit", "%v is more than max_revisit, %v", schedule.Min, schedule.Max)
	}
	if m.Workers == nil && job.MayRender(c.to) && (c.start || !job.MayRender(c.from)) {
		if err := m.Browser.Check(); err != nil {
			return err
		}
	}
	if r := h.active(); r != nil {
		if c.plugins, err = openPlugins(ctx, m.Plugins, c.to, c.replaces); err != nil {
			return err
		}
		if taken, err := r.submit(ctx, func(r *run) error { return r.take(c) }); taken {
			return err
		}
		c.plugins.close() // it ended meanwhile
		c.plugins = pluginSet{}
		if c.record, err = m.db.Crawl(c.record.Name); err != nil {
			return err
		}
	}
	if c.plugins == (pluginSet{}) {
		if c.plugins, err = openPlugins(ctx, m.Plugins, c.to, func(slot int) bool { return c.start || c.replaces(slot) }); err != nil {
			return err
		}
	}
	if c.record.ID == 0 {
		c.notices = c.plugins.topic().GetNotices()
		if err := m.findSeeds(ctx, c); err != nil {
			return err
		}
	}
	if err := c.save(m.db); err != nil || !c.start {
		return err
	}
	r, err := m.newRun(c.record, c.to, c.plugins)
	if err != nil {
		return errors.Join(err, m.db.Update(func(t *store.Tx) { t.SetState(c.record.ID, failed, err.Error()) }))
	}
	c.plugins = pluginSet{}
	h.run.Store(r)
	go r.loop()
	return nil
}

// save stores the change in one transaction.
func (c *change) save(db *store.Store) error {
	seeds, err := c.newSeeds(db)
	if err != nil {
		return err
	}
	sites, err := c.changedSites(db, seeds)
	if err != nil {
		return err
	}
	record, isNew, schedule := c.record, c.record.ID == 0, scheduleOf(c.to)
	record.Plugins = c.plugins.infos(record.Plugins)
	return db.Update(func(t *store.Tx) {
		if isNew {
			record.ID, record.ReviewAfter = t.AddCrawl(record.Name, db.Now()), store.NoReview
			t.SetSpent(record.ID, record.Requests, 0)
		} else if !proto.Equal(c.from, c.to) || c.reload != nil || c.source != nil {
			record.ReviewAfter = 0
			t.SetReview(record.ID, 0)
		}
		t.SetSettings(record.ID, c.to)
		t.SetPlugins(record.ID, record.Plugins)
		for _, seed := range seeds {
			t.SaveURL(record.ID, seed)
			if wasRequested(seed.Reason) {
				t.Anchor(seed.ID)
			}
		}
		for _, site := range sites {
			t.SaveSite(record.ID, site)
			t.ReplanSite(record.ID, site.Name, planFor(site, schedule))
		}
		if schedule != scheduleOf(c.from) {
			t.ReplanAll(record.ID, schedule.Due)
		}
		if c.newTopic() {
			t.ForgetLessons(record.ID)
		}
		t.Reopen(record.ID, c.reopens())
		if c.start {
			t.SetState(record.ID, running, "")
		}
	})
}

// reopens lists the failures that deserve another try after this change.
func (c *change) reopens() (reasons []furrowv1.Reason) {
	if c.start && c.record.State != running {
		reasons = append(reasons, furrowv1.Reason_REASON_SERVER_ERROR, furrowv1.Reason_REASON_NETWORK_ERROR, furrowv1.Reason_REASON_TIMEOUT,
			furrowv1.Reason_REASON_HOST_DOWN, furrowv1.Reason_REASON_PRIVATE_ADDRESS, furrowv1.Reason_REASON_ROBOTS_DISALLOWED, furrowv1.Reason_REASON_RENDER_FAILED)
	}
	if c.start && c.record.State == failed { // nothing was crawled, so these are seeds
		reasons = append(reasons, furrowv1.Reason_REASON_HTTP_ERROR, furrowv1.Reason_REASON_BAD_REDIRECT, furrowv1.Reason_REASON_UNREADABLE)
	}
	if c.start && c.record.State != running || c.replaces(extractorSlot) || c.replaces(classifierSlot) || c.replaces(scorerSlot) {
		reasons = append(reasons, furrowv1.Reason_REASON_PLUGIN_FAILED)
	}
	if job.MayRender(c.to) && !proto.Equal(renderSettings(c.from), renderSettings(c.to)) {
		reasons = append(reasons, furrowv1.Reason_REASON_NEEDS_JAVASCRIPT)
	}
	if c.to.GetMaxPageBytes() != c.from.GetMaxPageBytes() || c.to.GetMaxSitemapBytes() != c.from.GetMaxSitemapBytes() {
		reasons = append(reasons, furrowv1.Reason_REASON_TOO_LARGE)
	}
	return reasons
}

func renderSettings(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{Render: s.GetRender(), Sites: s.GetSites()}
}

// newSeeds gives the records of the seeds that the change adds.
func (c *change) newSeeds(db *store.Store) ([]*store.URL, error) {
	var seeds []*store.URL
	for _, raw := range union(c.to.GetSeeds())[len(c.from.GetSeeds()):] {
		address, err := weburl.Parse(raw)
		if err != nil {
			return nil, fmt.Errorf("read a seed: %w", err)
		}
		seed, err := db.FindURL(c.record.ID, address)
		if err != nil {
			return nil, err
		}
		if seed == nil {
			seed = store.NewURL(address, 0, 0)
		}
		if !wasRequested(seed.Reason) {
			seed.Reason, seed.Detail = furrowv1.Reason_REASON_WAITING, ""
		}
		seed.Candidate.Depth, seed.Candidate.HopsSinceHit, seed.ParentID = 0, 0, 0
		seed.Priority, seed.Credit = seedPriority, 1/float64(len(c.to.GetSeeds()))
		seeds = append(seeds, seed)
	}
	return seeds, nil
}
