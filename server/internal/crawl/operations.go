package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Start starts a new crawl, or resumes the one of that name. It returns the name, and any notices for the user.
func (m *Manager) Start(ctx context.Context, request *furrowv1.CrawlSettings) (name string, notices []string, _ error) {
	return m.start(ctx, request, nil)
}

// start takes a nil Import for a run that crawls.
func (m *Manager) start(
	ctx context.Context, request *furrowv1.CrawlSettings, imports *Import,
) (name string, notices []string, _ error) {
	patch, err := settings.Validate(request)
	if err != nil {
		return "", nil, err
	}
	u := &update{from: &furrowv1.CrawlSettings{}, to: patch, start: true, imports: imports}
	defer u.plugins.Close()
	if patch.GetName() == "" {
		if err := m.nameAfterTopic(ctx, u); err != nil {
			return "", nil, err
		}
	}
	name = patch.GetName()
	h, err := m.handles.lock(name)
	if err != nil {
		return "", nil, err
	}
	defer m.handles.unlock(h)
	if err := m.loadOrNew(u, name); err != nil {
		return "", nil, err
	}
	u.to = settings.Merge(u.from, patch)
	if u.record.ID != 0 {
		if u.newTopic() {
			const advice = "change that with `furrow update` (UpdateCrawl), or give this crawl another name"
			return "", nil, fmt.Errorf("crawl %q %w: %s", name, ErrOtherTopic, advice)
		}
		u.plugins.Close() // the stored settings may name others
	}
	err = m.apply(ctx, h, u)
	return name, u.notices, err
}

// nameAfterTopic starts the plugins, since only they can read a topic.
func (m *Manager) nameAfterTopic(ctx context.Context, u *update) (err error) {
	u.plugins, err = pluginset.Open(ctx, m.Plugins, u.to, pluginset.All)
	if err != nil {
		return err
	}
	u.to.Name = cmp.Or(u.plugins.Topic().GetTopicName(), settings.Topic(u.to).GetBuiltin(), "crawl")
	return settings.CheckName("name", u.to.GetName())
}

func (m *Manager) loadOrNew(u *update, name string) (err error) {
	u.record, err = m.db.Crawl(name)
	if errors.Is(err, store.ErrNotFound) {
		u.record = &store.Crawl{Name: name}
		return nil
	}
	if err != nil {
		return err
	}
	u.from, err = m.db.Settings(u.record.ID)
	return err
}

// Resume runs a stopped crawl again. Resuming a running one changes nothing.
func (m *Manager) Resume(ctx context.Context, name string) error {
	return m.alter(ctx, name, func(u *update) error {
		u.start = true
		return nil
	})
}

// Update changes a crawl's settings.
func (m *Manager) Update(ctx context.Context, request *furrowv1.UpdateCrawlRequest) error {
	return m.alter(ctx, request.GetName(), func(u *update) (err error) {
		u.to, err = settings.Update(u.from, request)
		return err
	})
}

// Swap gives a crawl another plugin from the plugin folder.
func (m *Manager) Swap(ctx context.Context, name string, kind furrowv1.PluginKind, plugin string) error {
	role := pluginset.Role(slices.Index(pluginhost.Kinds(), kind))
	if role < 0 {
		return settings.Invalid("kind", "must be PLUGIN_KIND_EXTRACTOR, PLUGIN_KIND_CLASSIFIER or PLUGIN_KIND_SCORER")
	}
	_, err := m.Plugins.Find(kind, plugin)
	if plugin == "" || err != nil {
		err = cmp.Or(err, errors.New("name a file in the coordinator's --plugin-dir"))
		return settings.Invalid("plugin", "%v", err)
	}
	patches := [...]*furrowv1.CrawlSettings{{Extractor: &plugin}, {Classifier: &plugin}, {Scorer: &plugin}}
	return m.alter(ctx, name, func(u *update) error {
		u.to = settings.Merge(u.from, patches[role])
		u.swapped = &role
		return nil
	})
}

// alter applies the update that describe makes of one that changes nothing.
func (m *Manager) alter(ctx context.Context, name string, describe func(*update) error) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		stored, err := m.db.Settings(record.ID)
		if err != nil {
			return err
		}
		u := &update{record: record, from: stored, to: stored}
		defer u.plugins.Close()
		if err := describe(u); err != nil {
			return err
		}
		return m.apply(ctx, h, u)
	})
}
