package crawl

import (
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/store/usage"
)

// feeder puts a run's work into the pipeline as steps, and tells the frontier of each change that comes out.
type feeder struct {
	now      func() time.Time
	meter    *usage.Meter
	budget   *budget
	frontier *frontier.Frontier
	pipeline *pipeline.Pipeline
	// crawl lacks the records, which the pipeline gives to each step.
	crawl ingest.Crawl

	// leased holds the ids of the URLs whose leases have not ended.
	leased    map[int64]bool
	review    review
	countdown scoring.Countdown
	rescoring bool
}

// review is how far the URLs have been held against changed rules, and how many of its steps are on their way.
type review struct {
	after   int64
	pending int
}

func (f *feeder) configure(rules *admission.Rules, searchTerms []string) {
	f.crawl = ingest.Crawl{
		Rules:       rules,
		Schedule:    revisit.ScheduleOf(rules.Settings().CrawlSettings),
		SearchTerms: searchTerms,
		Started:     f.frontier.Started(),
	}
}

func (f *feeder) over(records *ingest.Overlay) ingest.Crawl {
	crawl := f.crawl
	crawl.Records = records
	return crawl
}

func (f *feeder) addRefusal(lease *frontier.Lease) error {
	refusal := &job.Answer{Reason: lease.Refusal.Reason, Detail: lease.Refusal.Detail}
	return f.addVisit(lease, &job.Result{Answer: refusal}, nil)
}

func (f *feeder) addResult(lease *frontier.Lease, result *job.Result) error {
	cpu, memory := f.meter.Read()
	return f.addVisit(lease, result, &usage.Cost{
		Elapsed:  result.Elapsed,
		CPU:      cpu + result.CPU,
		Memory:   memory + result.Memory,
		Sent:     result.Sent,
		Received: result.Received,
	})
}

func (f *feeder) addVisit(lease *frontier.Lease, result *job.Result, cost *usage.Cost) error {
	now := f.now()
	visit := ingest.Visit{
		URLID:     lease.Entry.ID,
		Target:    lease.Target,
		Planned:   lease.Revisit != nil,
		Sitemaps:  lease.Sitemaps,
		NoSitemap: lease.NoSitemap,
		Result:    result,
		Cost:      cost,
		Spent:     f.budget.spent(now),
		At:        now,
	}
	return f.pipeline.Add(pipeline.Step{
		Bytes: result.Bytes(),
		Decide: func(records *ingest.Overlay) (*ingest.Change, error) {
			return f.over(records).Page(visit)
		},
		Reject: func(records *ingest.Overlay, cause error) (*ingest.Change, error) {
			return f.over(records).Rejected(visit, cause)
		},
		Applied:   func(c *ingest.Change) error { return f.visitApplied(lease, visit, c) },
		Discarded: func() { _ = f.endLease(lease, nil) }, // without an answer it cannot fail
	})
}

func (f *feeder) visitApplied(lease *frontier.Lease, visit ingest.Visit, c *ingest.Change) error {
	if err := f.applied(c); err != nil {
		return err
	}
	lease.Entry = c.Page.URL
	if visit.Cost == nil {
		return f.endLease(lease, nil)
	}
	if err := f.endLease(lease, visit.Result.Answer); err != nil {
		return err
	}
	return f.addRoundIfDue(lease.Entry.Reason == reason.Delivered || visit.Planned)
}

// endLease takes a nil answer if no request was completed.
func (f *feeder) endLease(lease *frontier.Lease, answer *job.Answer) error {
	delete(f.leased, lease.Entry.ID)
	down := f.frontier.Done(lease, answer, f.now())
	if answer == nil || !down.Refused() {
		return nil
	}
	return f.pipeline.Add(pipeline.Step{
		Decide: func(records *ingest.Overlay) (*ingest.Change, error) {
			return f.over(records).HostDown(lease.Entry, down.Detail)
		},
		Applied: f.applied,
	})
}

func (f *feeder) addRoundIfDue(hit bool) error {
	strategy := f.crawl.Rules.Settings().GetStrategy()
	if f.rescoring || !f.countdown.Due(strategy, hit, f.budget.requests) {
		return nil
	}
	f.rescoring = true
	return f.pipeline.Add(pipeline.Step{
		Round: &scoring.Round{
			Strategy: strategy,
			Origins:  f.frontier.Leading(scoring.LeadingQueues),
			Since:    f.crawl.Rules.Since(),
		},
		Applied: func(c *ingest.Change) error {
			f.rescoring = false
			return f.applied(c)
		},
	})
}

// addReview moves the review on, if there is one.
func (f *feeder) addReview() error {
	after := f.review.after
	if after == store.NoReview || f.review.pending > 0 {
		return nil
	}
	return f.addReviewStep(func(records *ingest.Overlay) (*ingest.Change, error) {
		return f.over(records).Review(after)
	})
}

// restartReview goes behind the steps that were decided under the old rules, so that the review meets their URLs.
func (f *feeder) restartReview() error {
	return f.addReviewStep(func(*ingest.Overlay) (*ingest.Change, error) {
		return &ingest.Change{Change: store.Change{ReviewAfter: new(int64(0))}}, nil
	})
}

func (f *feeder) addReviewStep(decide func(*ingest.Overlay) (*ingest.Change, error)) error {
	f.review.pending++
	return f.pipeline.Add(pipeline.Step{
		Decide: decide,
		Applied: func(c *ingest.Change) error {
			f.review.pending--
			f.review.after = *c.ReviewAfter
			return f.applied(c)
		},
	})
}

// applied passes a change that has been written on to the rules and the frontier.
func (f *feeder) applied(c *ingest.Change) error {
	c.UpdateRules(f.crawl.Rules)
	if err := f.frontier.Apply(&c.Change); err != nil {
		return err
	}
	if c.NewScope != nil {
		return f.restartReview()
	}
	return nil
}
