package crawl

import (
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/reclassify"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
)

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
	stored, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	given := settings.Merge(stored, trial)
	plugins, err := pluginset.Open(ctx, m.Plugins, given, pluginset.All)
	if err != nil {
		return nil, err
	}
	defer plugins.Close()
	pass, err := m.newPass(record, given, plugins)
	if err != nil {
		return nil, err
	}
	if req.GetDryRun() {
		return reclassify.Try(ctx, pass, plugins, stored)
	}
	return reclassify.Run(ctx, pass, plugins)
}
