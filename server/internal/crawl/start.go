package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Started is what the user is told of a crawl that has just been started.
type Started struct {
	Name string
	// Notices are the plugins' words on the topic of a new crawl.
	Notices []string
}

// Start starts a new crawl, or resumes the one of that name.
func (m *Manager) Start(ctx context.Context, request *furrowv1.CrawlSettings) (Started, error) {
	return m.startOrResume(ctx, request, engine.Web())
}

// Import starts a run that reads the captures given to source, in a new crawl or a stopped one of that name.
func (m *Manager) Import(ctx context.Context, request *furrowv1.CrawlSettings, source *engine.Import) (Started, error) {
	return m.startOrResume(ctx, request, source)
}

func (m *Manager) startOrResume(
	ctx context.Context, request *furrowv1.CrawlSettings, source engine.Source,
) (Started, error) {
	u, err := m.firstUpdate(ctx, request)
	if err != nil {
		return Started{}, err
	}
	defer u.Plugins.Close()
	_, u.Import = source.(*engine.Import)
	name, patch := u.To.GetName(), u.To
	h, err := m.handles.lock(name)
	if err != nil {
		return Started{}, err
	}
	defer m.handles.unlock(h)
	record, err := m.db.Crawl(name)
	if errors.Is(err, store.ErrNotFound) {
		return m.create(ctx, h, u, source)
	}
	if err == nil {
		u.From, err = m.db.Settings(record.ID)
	}
	if err != nil {
		return Started{}, err
	}
	u.To = settings.Merge(u.From, patch)
	if u.NewTopic() {
		return Started{}, problem.New(furrowv1.Cause_CAUSE_OTHER_TOPIC, "crawl %q %w", name, ErrOtherTopic)
	}
	u.Plugins.Close() // the stored settings may name others
	return Started{Name: name}, m.apply(ctx, h, record, u, source)
}

// Create is Start for a crawl that must be new. One without a name takes the topic's, numbered if that is in use.
func (m *Manager) Create(ctx context.Context, request *furrowv1.CrawlSettings) (Started, error) {
	u, err := m.firstUpdate(ctx, request)
	if err != nil {
		return Started{}, err
	}
	defer u.Plugins.Close()
	base := u.To.GetName()
	for number := 2; ; number++ {
		started, err := m.createIfFree(ctx, u)
		if request.GetName() != "" || !errors.Is(err, ErrNameInUse) {
			return started, err
		}
		u.To.Name = fmt.Sprintf("%.90s-%d", base, number) // cut to stay within the length of a name
	}
}

func (m *Manager) createIfFree(ctx context.Context, u *state.Update) (Started, error) {
	h, err := m.handles.lock(u.To.GetName())
	if err != nil {
		return Started{}, err
	}
	defer m.handles.unlock(h)
	switch _, err := m.db.Crawl(h.name); {
	case errors.Is(err, store.ErrNotFound):
		return m.create(ctx, h, u, engine.Web())
	case err == nil:
		return Started{}, fmt.Errorf("crawl %q %w", h.name, ErrNameInUse)
	default:
		return Started{}, err
	}
}

// firstUpdate is the one that would make a new crawl of a request. If that has no name it gets the topic's,
// for which the plugins are started, since only they can read a topic. The caller closes them.
func (m *Manager) firstUpdate(ctx context.Context, request *furrowv1.CrawlSettings) (u *state.Update, err error) {
	u = &state.Update{From: &furrowv1.CrawlSettings{}, Start: true}
	u.To, err = settings.Validate(request)
	if err != nil || u.To.GetName() != "" {
		return u, err
	}
	u.Plugins, err = pluginset.Open(ctx, m.Plugins, u.To, pluginset.All)
	if err != nil {
		return u, err
	}
	u.To.Name = cmp.Or(u.Plugins.Topic().GetTopicName(), settings.Topic(u.To).GetBuiltin(), "crawl")
	if err = settings.CheckName("name", u.To.GetName()); err != nil {
		u.Plugins.Close()
	}
	return u, err
}

func (m *Manager) create(ctx context.Context, h *handle, u *state.Update, source engine.Source) (Started, error) {
	record := &store.Crawl{Name: h.name}
	u.To = settings.Merge(u.From, u.To)
	err := m.check(record, u)
	if err == nil && !u.Plugins.Complete() {
		u.Plugins, err = pluginset.Open(ctx, m.Plugins, u.To, pluginset.All)
	}
	if err == nil && !u.Import && len(u.To.GetSeeds()) == 0 {
		u.To.Seeds, record.Requests, err = m.findSeeds(ctx, u.To, &u.Plugins)
	}
	if err != nil {
		return Started{}, err
	}
	started := Started{Name: h.name, Notices: u.Plugins.Topic().GetNotices()}
	h.starting.Store(true)
	defer h.starting.Store(false)
	h.state, err = state.Create(m.db, m.Plugins, record, u)
	if err != nil {
		return Started{}, err
	}
	return started, m.launch(h, source)
}

// launch hands the open state of a crawl that is stored as running to a new engine.
func (m *Manager) launch(h *handle, source engine.Source) error {
	record, isWatch := h.state.Record(), h.state.Settings().GetWatch()
	e, err := m.engines.New(h.state, source)
	if err != nil && isWatch && !record.Importing {
		m.noteOutage(h, engine.EndingAfter(err), true, h.outage.Load().count())
		return err
	}
	if err != nil {
		return errors.Join(err, m.stop(h, record, engine.Ending{State: failed, Detail: err.Error(), Cause: err}))
	}
	onFault := m.onFaultOf(h)
	h.state = nil
	h.engine.Store(e)
	h.setOutage(nil)
	if m.OnStart != nil {
		m.OnStart(record.ID)
	}
	go func() {
		e.Run(onFault)
		m.takeUpMarks(h.name) // its teacher may have been cut off
		m.handles.prune(h)
	}()
	return nil
}
