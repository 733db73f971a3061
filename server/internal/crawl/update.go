package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/pdf"
)

// Resume runs a stopped crawl again. Resuming a running one changes nothing.
func (m *Manager) Resume(ctx context.Context, name string) error {
	return m.alter(ctx, name, func(_ *store.Crawl, u *state.Update) error {
		u.Start = true
		return nil
	})
}

// Update changes a crawl's settings.
func (m *Manager) Update(ctx context.Context, request *furrowv1.UpdateCrawlRequest) error {
	return m.alter(ctx, request.GetName(), func(record *store.Crawl, u *state.Update) error {
		respelt, err := m.respell(record, u.From.GetSeeds(), request)
		if err == nil {
			u.To, err = settings.Update(u.From, respelt)
		}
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
		return settings.InvalidFor(furrowv1.Cause_CAUSE_PLUGIN_NOT_FOUND, "plugin", "%w",
			cmp.Or(err, errors.New("is required")))
	}
	patches := [...]*furrowv1.CrawlSettings{{Extractor: &plugin}, {Classifier: &plugin}, {Scorer: &plugin}}
	return m.alter(ctx, name, func(_ *store.Crawl, u *state.Update) error {
		u.To = settings.Merge(u.From, patches[role])
		u.Swapped = &role
		return nil
	})
}

// alter applies the update that describe makes of one that changes nothing.
func (m *Manager) alter(ctx context.Context, name string, describe func(*store.Crawl, *state.Update) error) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		stored, err := m.db.Settings(record.ID)
		if err != nil {
			return err
		}
		u := &state.Update{From: stored, To: stored}
		defer u.Plugins.Close()
		if err := describe(record, u); err != nil {
			return err
		}
		return m.apply(ctx, h, record, u, engine.Web())
	})
}

// apply checks an update, starts its plugins and carries it out. The plugins that it leaves in u are the caller's.
func (m *Manager) apply(
	ctx context.Context, h *handle, record *store.Crawl, u *state.Update, source engine.Source,
) (err error) {
	if err := m.check(record, u); err != nil {
		return err
	}
	isRunning := h.active() != nil
	if isRunning && (u.Import || u.Start && record.Importing) {
		return fmt.Errorf("%w; pause it first, or use another name", stateError(record, "run a second time"))
	}
	needed := func(role pluginset.Role) bool { return u.Replaces(role) || u.Start && !isRunning }
	u.Plugins, err = pluginset.Open(ctx, m.Plugins, u.To, needed)
	if err != nil {
		return err
	}
	return m.carryOut(ctx, h, u, source)
}

// carryOut also gives a stopped crawl an engine, if the update starts it and there is a source.
func (m *Manager) carryOut(ctx context.Context, h *handle, u *state.Update, source engine.Source) error {
	h.starting.Store(u.Start)
	defer h.starting.Store(false)
	err := m.turn(ctx, h, func(s *state.State) error { return s.Update(u) })
	if err != nil || !u.Start || h.state == nil || source == nil {
		return err
	}
	return m.launch(h, source)
}

func (m *Manager) check(record *store.Crawl, u *state.Update) error {
	if record.State == cancelled {
		return fmt.Errorf("%w; delete it, or use another name", stateError(record, "run or changed"))
	}
	if schedule := revisit.ScheduleOf(u.To); schedule.Min > schedule.Max {
		least, most := units.Duration(schedule.Min), units.Duration(schedule.Max)
		if proto.Equal(u.From.GetMinRevisit(), u.To.GetMinRevisit()) { // the field that was changed is at fault
			return settings.Conflict("max_revisit", "min_revisit",
				"%s is less than the least time between visits, %s", most, least)
		}
		return settings.Conflict("min_revisit", "max_revisit",
			"%s is more than the most time between visits, %s", least, most)
	}
	if err := settings.CheckChange(u.From, u.To); err != nil {
		return err
	}
	if err := m.checkKept(record, u); err != nil {
		return err
	}
	return m.checkPrograms(u)
}

// checkPrograms makes sure of the browser and the reader of PDFs, if an update brings a need for them.
func (m *Manager) checkPrograms(u *state.Update) error {
	readsHere := m.Workers == nil || u.Import
	if readsHere && u.To.GetPdf() && (u.Start || !u.From.GetPdf()) && pdf.Check() != nil {
		return pdf.ErrNoProgram
	}
	if m.Workers == nil && job.MayRender(u.To) && (u.Start || !job.MayRender(u.From)) {
		return m.Browser.Check()
	}
	return nil
}

// checkKept keeps a crawl from starting without a login or an operator's setting that it has had.
func (m *Manager) checkKept(record *store.Crawl, u *state.Update) error {
	if !u.Start {
		return nil
	}
	before, err := m.db.OperatorSettings(record.ID)
	if err != nil {
		return err
	}
	u.Operator, err = m.Operator.Remember(before, u.To, !u.Import)
	if err != nil || u.Import {
		return err
	}
	return settings.CheckLogins(u.To)
}
