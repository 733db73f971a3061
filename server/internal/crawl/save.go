package crawl

import (
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// save stores the update in one transaction.
func (u *update) save(db *store.Store) error {
	seeds, err := u.seedChange(db.Committed(u.record.ID))
	if err != nil {
		return err
	}
	record, schedule := u.record, revisit.ScheduleOf(u.to)
	record.Plugins = u.plugins.Infos(record.Plugins)
	return db.Update(func(t *store.Tx) {
		if record.ID == 0 {
			record.ID = t.AddCrawl(record.Name, db.Now())
			record.ReviewAfter = store.NoReview
			t.SetSpent(record.ID, record.Requests, 0)
		} else if u.needsReview() {
			record.ReviewAfter = 0
			t.SetReview(record.ID, 0)
		}
		t.SetSettings(record.ID, u.to)
		t.SetPlugins(record.ID, record.Plugins)
		seeds.save(t, record.ID, schedule)
		if schedule != revisit.ScheduleOf(u.from) {
			t.ReplanAll(record.ID, schedule.Due)
		}
		if u.newTopic() {
			t.ForgetOutcomes(record.ID)
		}
		t.Reopen(record.ID, u.reopens())
		if u.start {
			t.SetState(record.ID, running, u.runningDetail())
			t.SetOperatorSettings(record.ID, u.operator)
		}
	})
}

// needsReview is true if the URLs that have not been fetched may fare differently now.
func (u *update) needsReview() bool {
	return !proto.Equal(u.from, u.to) || u.swapped != nil || len(u.choices) > 0
}

// reopens lists the failures that deserve another try after this update.
func (u *update) reopens() (reasons []reason.Reason) {
	resumes := u.start && u.record.State != running
	if resumes {
		reasons = append(reasons, reason.ServerError, reason.NetworkError, reason.Timeout, reason.HostDown,
			reason.PrivateAddress, reason.RobotsDisallowed, reason.RenderFailed, reason.WorkerLost, reason.BotChallenge)
	}
	if u.start && u.record.State == failed { // nothing was crawled, so these are seeds
		reasons = append(reasons, reason.HTTPError, reason.BadRedirect, reason.Unreadable)
	}
	if resumes || u.replaces(pluginset.Extractor) || u.replaces(pluginset.Classifier) || u.replaces(pluginset.Scorer) {
		reasons = append(reasons, reason.PluginFailed)
	}
	if job.MayRender(u.to) && !proto.Equal(renderSettings(u.from), renderSettings(u.to)) {
		reasons = append(reasons, reason.NeedsJavaScript)
	}
	if u.to.GetPdf() && !u.from.GetPdf() {
		reasons = append(reasons, reason.Download)
	}
	if u.changesYield() {
		reasons = append(reasons, reason.Trap)
	}
	if u.replaces(pluginset.Extractor) || u.to.GetMaxPageBytes() != u.from.GetMaxPageBytes() ||
		u.to.GetMaxSitemapBytes() != u.from.GetMaxSitemapBytes() {
		reasons = append(reasons, reason.TooLarge)
	}
	return reasons
}

// changesYield is true if a family of URLs that gave nothing may give something now.
func (u *update) changesYield() bool {
	goesFurtherBack := u.to.GetSince().AsTime().Before(u.from.GetSince().AsTime())
	yieldsOther := !proto.Equal(yieldSettings(u.from), yieldSettings(u.to))
	return goesFurtherBack || u.replaces(pluginset.Extractor) || yieldsOther
}

// yieldSettings are those that decide what a page gives, and which of its links count.
func yieldSettings(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{
		Render:    s.GetRender(),
		Pdf:       s.Pdf,
		Sites:     s.GetSites(),
		Scope:     s.GetScope(),
		Include:   s.GetInclude(),
		Exclude:   s.GetExclude(),
		Focus:     s.GetFocus(),
		MaxDepth:  s.MaxDepth,
		MaxLinks:  s.MaxLinks,
		UserAgent: s.UserAgent,
	}
}

func renderSettings(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{Render: s.GetRender(), Sites: s.GetSites()}
}
