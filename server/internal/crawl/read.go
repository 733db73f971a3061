package crawl

import (
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
)

// Read fetches and extracts URLs for no crawl. It replies to each in order, until urls is closed.
func (m *Manager) Read(
	ctx context.Context, request *furrowv1.CrawlSettings,
	urls <-chan string, reply func(*furrowv1.ReadPagesResponse) error,
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(m.open, func() { cancel(ErrClosing) })()

	given, err := settings.Validate(request)
	if err != nil {
		return err
	}
	given.Seeds, given.Watch, given.MaxPages, given.Forms, given.KeepHtml = nil, nil, nil, nil, nil
	if !settings.HasTopic(given) {
		given.Topic = "any"
	}
	if err := m.checkPrograms(&state.Update{To: given, Start: true}); err != nil {
		return err
	}
	plugins, err := pluginset.Open(ctx, m.Plugins, given, func(r pluginset.Role) bool { return r != pluginset.Scorer })
	if err != nil {
		return err
	}
	defer plugins.Close()
	return m.engines.Read(ctx, settings.WithDefaults(given), &plugins, urls, reply)
}
