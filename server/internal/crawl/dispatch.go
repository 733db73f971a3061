package crawl

import (
	"context"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/remote"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/warc"
)

// visit is a lease with what came of it.
type visit struct {
	lease *frontier.Lease
	// result counts only if err is nil.
	result *job.Result
	err    error
}

// dispatcher turns leases into jobs, and has those run here or by workers.
type dispatcher struct {
	limiter *frontier.HostLimiter
	now     func() time.Time
	runner  job.Runner
	// workers is nil if pages are harvested on this machine. Otherwise queue is the runner.
	workers *remote.Dispatcher
	queue   *remote.Queue
	losses  remote.Losses
	warc    *warc.Writer

	rules    *admission.Rules
	revision *pluginv1.TopicRevision
	cookies  cookieJars
	latency  latency
	memory   *fetch.Memory

	// underWay counts the jobs whose visits are still to be taken.
	underWay int
	visits   chan visit
}

// configure takes new rules. Work that was offered to the workers under the old ones is withdrawn.
func (d *dispatcher) configure(name string, rules *admission.Rules, plugins []*furrowv1.PluginInfo) {
	d.rules = rules
	if d.workers == nil {
		return
	}
	d.withdraw()
	crawl := &furrowv1.Crawl{Name: name, Settings: rules.Settings().CrawlSettings, Plugins: plugins}
	d.queue = d.workers.OpenQueue(crawl, settings.Topic(crawl.GetSettings()))
	d.runner = d.losses.Watch(d.queue)
}

func (d *dispatcher) withdraw() {
	if d.queue != nil {
		d.queue.Close()
	}
}

// start runs a lease's job on a goroutine of its own.
func (d *dispatcher) start(ctx context.Context, lease *frontier.Lease) {
	j, runner := d.jobFor(lease), d.warc.Record(d.runner)
	release := func(answer *job.Answer) { d.limiter.Release(lease, answer, d.now()) }
	d.underWay++
	go func() {
		defer j.Reservation.Release()
		result, err := runner.Do(ctx, j, release)
		d.visits <- visit{lease, result, err}
	}()
}

// giveBack frees the host of a lease whose job will not be run.
func (d *dispatcher) giveBack(lease *frontier.Lease) {
	if !lease.Refusal.Refused() {
		d.limiter.Release(lease, job.Unanswered(), d.now())
	}
}

func (d *dispatcher) jobFor(lease *frontier.Lease) job.Job {
	j := job.Job{
		URL:         lease.Target,
		Settings:    d.rules.Settings(),
		Cookies:     d.cookies.get(lease.Target, d.rules.Settings()),
		Revision:    d.revision,
		Render:      d.rules.Render(lease.Target),
		Reservation: d.memory.Reserve(),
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
	j.LikelyKind = d.rules.Kinds.Likely(lease.Entry)
	if lease.Revisit != nil {
		j.Header = revisit.Validators(lease.Revisit)
		j.Again = reason.WasRead(lease.Entry.Reason)
	}
	return j
}

// take notes what a visit means for later jobs.
func (d *dispatcher) take(v visit) {
	d.underWay--
	if v.err == nil {
		d.latency.note(v.result.Took)
		d.cookies.set(v.lease.Target, v.result.Cookies(), d.rules.Settings())
	}
}
