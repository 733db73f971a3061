package crawl

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/pdf"
)

// update takes a crawl from one set of settings to another. Starting, resuming and swapping are updates too.
// Its new plugins are started and checked before anything is stored, so one that fails leaves no trace.
type update struct {
	// record has no ID if the crawl is new.
	record   *store.Crawl
	from, to *furrowv1.CrawlSettings
	// start runs the crawl if it is not running.
	start bool
	// dormant leaves it to that run to start its plugins.
	dormant bool
	// imports is set if that run is an import.
	imports *Import
	// swapped is a plugin that is started afresh even if its name stays, since the file may be new.
	swapped *pluginset.Role
	// plugins holds those that the update brings in.
	plugins pluginset.Set
	// choices give sites and hosts another status.
	choices []sources.Choice
	// operator holds the operator's settings that a crawl which starts is to remember.
	operator map[string]string
	// notices are the plugins' words for the user of a new crawl.
	notices []string
}

func (u *update) newTopic() bool {
	return !proto.Equal(settings.Topic(u.from), settings.Topic(u.to))
}

func (u *update) replaces(role pluginset.Role) bool {
	newStrategy := role == pluginset.Scorer && pluginset.ScorerStrategy(u.from) != pluginset.ScorerStrategy(u.to)
	newName := pluginset.Name(u.from, role) != pluginset.Name(u.to, role)
	return u.newTopic() || newStrategy || newName || u.swapped != nil && *u.swapped == role
}

// apply carries out an update. The plugins that it leaves in u are the caller's to close.
func (m *Manager) apply(ctx context.Context, h *handle, u *update) (err error) {
	if err := m.check(u); err != nil {
		return err
	}
	r := h.active()
	if err := checkImport(r, u); err != nil {
		return err
	}
	if r == nil {
		return m.applyToStopped(ctx, h, u)
	}
	u.plugins, err = pluginset.Open(ctx, m.Plugins, u.to, u.replaces)
	if err != nil {
		return err
	}
	taken, err := r.takeTurn(ctx, func(r *run) error { return r.update(u) })
	if taken {
		return err
	}
	u.plugins.Close() // it ended meanwhile
	u.record, err = m.db.Crawl(u.record.Name)
	if err != nil {
		return err
	}
	return m.applyToStopped(ctx, h, u)
}

func (m *Manager) check(u *update) error {
	if u.record.State == cancelled {
		return fmt.Errorf("%w; delete it, or use another name", stateError(u.record, "run or changed"))
	}
	if schedule := revisit.ScheduleOf(u.to); schedule.Min > schedule.Max {
		least, most := units.Duration(schedule.Min), units.Duration(schedule.Max)
		if proto.Equal(u.from.GetMinRevisit(), u.to.GetMinRevisit()) { // the field that was changed is at fault
			return settings.Invalid("max_revisit", "%s is less than --min-revisit, %s", most, least)
		}
		return settings.Invalid("min_revisit", "%s is more than --max-revisit, %s", least, most)
	}
	if err := settings.CheckChange(u.from, u.to); err != nil {
		return err
	}
	if err := m.checkKept(u); err != nil {
		return err
	}
	readsHere := m.Workers == nil || u.imports != nil
	if readsHere && u.to.GetPdf() && (u.start || !u.from.GetPdf()) && pdf.Check() != nil {
		return pdf.ErrNoProgram
	}
	if m.Workers == nil && job.MayRender(u.to) && (u.start || !job.MayRender(u.from)) {
		return m.Browser.Check()
	}
	return nil
}

// checkKept keeps a crawl from starting without a login or an operator's setting that it has had.
func (m *Manager) checkKept(u *update) error {
	if !u.start {
		return nil
	}
	before, err := m.db.OperatorSettings(u.record.ID)
	if err != nil {
		return err
	}
	fetches := u.imports == nil
	u.operator, err = m.Operator.Remember(before, u.to, fetches)
	if err != nil || !fetches {
		return err
	}
	return settings.CheckLogins(u.to)
}

func (m *Manager) applyToStopped(ctx context.Context, h *handle, u *update) (err error) {
	switch {
	case u.dormant:
		u.plugins, err = pluginset.OpenAsleep(m.Plugins, u.to, u.record.Plugins)
	case u.plugins == pluginset.Set{}:
		wanted := func(role pluginset.Role) bool { return u.start || u.replaces(role) }
		u.plugins, err = pluginset.Open(ctx, m.Plugins, u.to, wanted)
	}
	if err != nil {
		return err
	}
	if u.record.ID == 0 {
		u.notices = u.plugins.Topic().GetNotices()
		if err := m.findSeeds(ctx, u); err != nil {
			return err
		}
	}
	h.starting.Store(u.start)
	defer h.starting.Store(false)
	if err := u.save(m.db); err != nil || !u.start {
		return err
	}
	r, err := m.newRun(u.record, u.to, u.plugins)
	if err != nil && u.to.GetWatch() && u.imports == nil {
		m.noteOutage(h, endingAfter(err), true, h.outage.Load().count())
		return err
	}
	if err != nil {
		return errors.Join(err, m.db.Update(func(t *store.Tx) { t.SetState(u.record.ID, failed, err.Error()) }))
	}
	u.plugins = pluginset.Set{}
	if u.imports != nil {
		u.imports.attach(r, m)
	}
	r.onFault = m.onFaultOf(h)
	h.run.Store(r)
	h.setOutage(nil)
	if m.OnStart != nil {
		m.OnStart(u.record.ID)
	}
	go func() {
		r.loop(m.until)
		m.handles.prune(h)
	}()
	return nil
}
