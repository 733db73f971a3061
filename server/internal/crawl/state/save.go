package state

import (
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const running = furrowv1.CrawlState_CRAWL_STATE_RUNNING

// save stores the update in one transaction.
func (u *Update) save(db *store.Store, record *store.Crawl) error {
	seeds, err := u.seedChange(db.Committed(record.ID))
	if err != nil {
		return err
	}
	outdated, err := u.outdatedMarks(db, record)
	if err != nil {
		return err
	}
	schedule := revisit.ScheduleOf(u.To)
	record.Plugins = u.Plugins.Infos(record.Plugins)
	return db.Update(func(t *store.Tx) {
		if record.ID == 0 {
			record.ID = t.AddCrawl(record.Name, db.Now())
			record.RecheckAfter = store.NoRecheck
			t.SetSpent(record.ID, record.Requests, 0)
		} else if u.needsRecheck() {
			record.RecheckAfter = 0
			t.SetRecheck(record.ID, 0)
		}
		t.SetSettings(record.ID, u.To)
		t.SetPlugins(record.ID, record.Plugins)
		seeds.save(t, record.ID, schedule)
		if schedule != revisit.ScheduleOf(u.From) {
			t.ReplanAll(record.ID, schedule.Due)
		}
		if u.NewTopic() {
			t.ForgetOutcomes(record.ID)
		}
		for _, url := range outdated {
			t.DeleteMark(record.ID, url)
		}
		if outdated != nil {
			record.Teaching = store.Teaching{}
		}
		if u.Start {
			record.Teaching.Failure = ""
		}
		t.SetTeaching(record.ID, record.Teaching)
		t.Reopen(record.ID, u.reopens(record.State))
		if u.Start {
			record.State, record.Importing = running, u.Import
			t.SetRunning(record.ID, u.Import)
			t.SetOperatorSettings(record.ID, u.Operator)
		}
	})
}

// needsRecheck is true if the URLs that have not been fetched may fare differently now.
func (u *Update) needsRecheck() bool {
	return !proto.Equal(u.From, u.To) || u.Swapped != nil || len(u.Choices) > 0
}

// reopens lists the failures that deserve another try after this update.
func (u *Update) reopens(before furrowv1.CrawlState) (reasons []reason.Reason) {
	resumes := u.Start && before != running
	if resumes {
		reasons = append(reasons, reason.ServerError, reason.NetworkError, reason.Timeout, reason.HostDown,
			reason.PrivateAddress, reason.RobotsDisallowed, reason.RenderFailed, reason.WorkerLost, reason.BotChallenge)
	}
	if u.Start && before == furrowv1.CrawlState_CRAWL_STATE_FAILED { // nothing was crawled, so these are seeds
		reasons = append(reasons, reason.HTTPError, reason.BadRedirect, reason.Unreadable)
	}
	if resumes || u.Replaces(pluginset.Extractor) || u.Replaces(pluginset.Classifier) || u.Replaces(pluginset.Scorer) {
		reasons = append(reasons, reason.PluginFailed)
	}
	if job.MayRender(u.To) && !proto.Equal(renderSettings(u.From), renderSettings(u.To)) {
		reasons = append(reasons, reason.NeedsJavaScript)
	}
	if u.To.GetPdf() && !u.From.GetPdf() {
		reasons = append(reasons, reason.Download)
	}
	if u.changesYield() {
		reasons = append(reasons, reason.Trap, reason.UnlikePosts)
	}
	if u.Replaces(pluginset.Extractor) || u.To.GetMaxPageBytes() != u.From.GetMaxPageBytes() ||
		u.To.GetMaxSitemapBytes() != u.From.GetMaxSitemapBytes() {
		reasons = append(reasons, reason.TooLarge)
	}
	return reasons
}

// changesYield is true if a pattern of URLs that gave nothing may give something now.
func (u *Update) changesYield() bool {
	goesFurtherBack := u.To.GetSince().AsTime().Before(u.From.GetSince().AsTime())
	yieldsOther := !proto.Equal(yieldSettings(u.From), yieldSettings(u.To))
	return goesFurtherBack || u.Replaces(pluginset.Extractor) || yieldsOther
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
