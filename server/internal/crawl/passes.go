package crawl

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Mark has the topic fitted to the user's marks and the archive judged again, and stores both. That goes on
// if the caller leaves, so only the coordinator's end keeps marks from being applied, and then they are absent.
func (m *Manager) Mark(ctx context.Context, req *furrowv1.MarkArticlesRequest) (*furrowv1.MarkArticlesResponse, error) {
	record, err := m.db.Crawl(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	marks, err := rejudge.ReadMarks(m.db.Committed(record.ID), req, m.db.Now())
	if err != nil {
		return nil, err
	}
	h, err := m.handles.beginPass(record.Name)
	if err != nil {
		return nil, err
	}
	var reply *furrowv1.MarkArticlesResponse
	outcome := make(chan error, 1)
	go func() {
		var err error
		reply, err = m.teach(h, record, marks)
		m.handles.endPass(h)
		outcome <- err
	}()
	select {
	case err := <-outcome:
		return reply, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (m *Manager) teach(h *handle, record *store.Crawl, marks rejudge.Marks) (*furrowv1.MarkArticlesResponse, error) {
	h.teaching.Lock()
	defer h.teaching.Unlock()
	for {
		pass, err := m.newPass(m.open, record, nil, pluginset.Only(pluginset.Classifier))
		if err != nil {
			return nil, err
		}
		reply, err := pass.Teach(m.open, marks, rejudge.Final)
		pass.Plugins.Close()
		if !errors.Is(err, rejudge.ErrSuperseded) {
			return reply, err
		}
	}
}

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
	pass := &rejudge.Pass{
		DB: m.db, CrawlID: record.ID, Settings: settings.Merge(stored, trial),
		Turn: func(ctx context.Context, work func(*state.State) error) error { return m.turnOn(ctx, record, work) },
	}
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
