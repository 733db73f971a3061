package engine

import (
	"slices"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/remote"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// visit is a lease with what came of it.
type visit struct {
	lease *frontier.Lease
	// result counts only if err is nil.
	result *job.Result
	err    error
}

// jobContext is the part of a crawl's state that its jobs are made from.
type jobContext interface {
	Record() *store.Crawl
	Rules() *admission.Rules
	Plugins() *pluginset.Set
	Revision() *pluginv1.TopicRevision
}

// dispatcher turns leases into jobs, and says who runs them: this machine, or workers.
type dispatcher struct {
	shared *Shared
	state  jobContext
	// current is made for the first job after each update. queue is set with it if there are workers.
	current job.Runner
	queue   *remote.Queue
	losses  remote.Losses
	cookies cookieJars
	latency latency
}

// runner needs the plugins awake.
func (d *dispatcher) runner() job.Runner {
	if d.current != nil {
		return d.current
	}
	d.current = d.shared.Harvester(d.state.Plugins(), d.shared.db.Now)
	if d.shared.Workers != nil {
		record, given := d.state.Record(), d.state.Rules().Settings().CrawlSettings
		crawl := &furrowv1.Crawl{Name: record.Name, Settings: given, Plugins: record.Plugins}
		d.queue = d.shared.Workers.OpenQueue(crawl, settings.Topic(given))
		d.current = d.losses.Watch(d.queue)
	}
	d.current = harvest.Recorded(d.current, d.shared.WARC)
	return d.current
}

// withdraw takes back the jobs that were offered to the workers.
func (d *dispatcher) withdraw() {
	if d.queue != nil {
		d.queue.Close()
	}
	d.current, d.queue = nil, nil
}

// update forgets what was made under the old settings.
func (d *dispatcher) update(u *state.Update) {
	d.withdraw()
	sameRule := func(a, b *furrowv1.SiteRule) bool { return proto.Equal(a, b) }
	if !slices.EqualFunc(u.From.GetSites(), u.To.GetSites(), sameRule) {
		d.cookies = nil // the user's own may have changed
	}
}

func (d *dispatcher) jobFor(lease *frontier.Lease) job.Job {
	rules := d.state.Rules()
	j := job.Job{
		URL:         lease.Target,
		Settings:    rules.Settings(),
		Cookies:     d.cookies.get(lease.Target, rules.Settings()),
		Revision:    d.state.Revision(),
		Render:      rules.Render(lease.Target),
		Reservation: d.shared.Fetcher.Memory().Reserve(),
	}
	switch {
	case lease.Robots:
		j.Purpose = job.Robots
		return j
	case lease.Entry.SeenIn(furrowv1.LinkPlace_LINK_PLACE_SITEMAP):
		j.Purpose = job.Sitemap
	case lease.Entry.SeenIn(furrowv1.LinkPlace_LINK_PLACE_FORM) && lease.Target.Query != "":
		j.Purpose = job.Results // without a query it is a lone result that the form redirected to
	}
	j.FeedText = lease.FeedText
	rules.AddHints(&j, lease.Entry)
	if lease.Revisit != nil {
		j.Header = revisit.Validators(lease.Revisit)
		j.Again = reason.WasRead(lease.Entry.Reason)
	}
	return j
}

// note takes in what a visit means for later jobs.
func (d *dispatcher) note(v visit) {
	if v.err == nil {
		d.latency.note(v.result.Took)
		d.cookies.set(v.lease.Target, v.result.Cookies(), d.state.Rules().Settings())
	}
}
