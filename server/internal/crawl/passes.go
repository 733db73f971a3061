package crawl

import (
	"context"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Review lists the articles of a crawl whose marks would teach most, or else those with some ids.
func (m *Manager) Review(ctx context.Context, name string, limit int, ids []int64) ([]*furrowv1.ReviewItem, error) {
	record, err := m.db.Crawl(name)
	if err != nil {
		return nil, err
	}
	pass, err := m.newPass(ctx, record, nil, pluginset.Only(pluginset.Classifier))
	if err != nil {
		return nil, err
	}
	defer pass.Plugins.Close()
	if len(ids) > 0 {
		return pass.Describe(ctx, ids)
	}
	return pass.Review(ctx, limit)
}

// Reclassify judges a crawl's stored pages with its present topic and plugins, and sends the differences down the
// stream. A dry run only lists them.
func (m *Manager) Reclassify(
	ctx context.Context, req *furrowv1.ReclassifyCrawlRequest,
) (*furrowv1.ReclassifyCrawlResponse, error) {
	trial, err := settings.Validate(req.GetTrialSettings())
	if err != nil {
		return nil, err
	}
	if req.GetTrialSettings() != nil && !req.GetDryRun() {
		return nil, settings.Invalid("trial_settings", "are for a dry run: change a crawl with UpdateCrawl")
	}
	record, err := m.db.Crawl(req.GetName())
	if err != nil {
		return nil, err
	}
	pass, err := m.newPass(ctx, record, trial, pluginset.All)
	if err != nil {
		return nil, err
	}
	defer pass.Plugins.Close()
	if req.GetDryRun() {
		return pass.TryReclassify(ctx)
	}
	h, err := m.handles.beginPass(record.Name)
	if err != nil {
		return nil, err
	}
	defer m.handles.endPass(h)
	return pass.Reclassify(ctx)
}

// newPass starts plugins of the pass's own, so that a running crawl goes on meanwhile, and may even end.
// The caller closes them. trial holds any settings to use in place of the stored ones.
func (m *Manager) newPass(
	ctx context.Context, record *store.Crawl, trial *furrowv1.CrawlSettings, wanted func(pluginset.Role) bool,
) (*rejudge.Pass, error) {
	stored, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	pass := m.passWithoutPlugins(record)
	pass.Settings = settings.Merge(stored, trial)
	if proto.Equal(settings.Topic(stored), settings.Topic(pass.Settings)) {
		pass.Revision, err = m.db.Revision(record.ID)
	}
	if err != nil {
		return nil, err
	}
	if err := m.checkKeptPlugins(record, pass.Settings, wanted); err != nil {
		return nil, err
	}
	pass.Plugins, err = pluginset.Open(ctx, m.Plugins, pass.Settings, wanted)
	return pass, err
}

func (m *Manager) passWithoutPlugins(record *store.Crawl) *rejudge.Pass {
	return &rejudge.Pass{
		DB: m.db, CrawlID: record.ID,
		Turn: func(ctx context.Context, work func(*state.State) error) error { return m.turnOn(ctx, record, work) },
	}
}

// checkKeptPlugins keeps a stock plugin from judging an archive in place of one that the crawl has had.
func (m *Manager) checkKeptPlugins(
	record *store.Crawl, given *furrowv1.CrawlSettings, wanted func(pluginset.Role) bool,
) error {
	before, err := m.db.OperatorSettings(record.ID)
	for role, kind := range pluginhost.Kinds() {
		if err == nil && wanted(pluginset.Role(role)) {
			err = m.Operator.CheckPlugin(before, given, pluginhost.KindName(kind))
		}
	}
	return err
}
