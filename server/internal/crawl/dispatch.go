package crawl

import (
	"errors"
	"slices"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/remote"
	"github.com/furrow/furrow/server/internal/store"
)

// maxRefusalsAtOnce keeps a long run of refused addresses from holding up results and changes.
const maxRefusalsAtOnce = 100

// visit is a lease with what came of it.
type visit struct {
	lease *frontier.Lease
	// result counts only if err is nil.
	result *job.Result
	err    error
}

// dispatch leases addresses while the budgets allow, and says when the frontier may have more.
func (r *run) dispatch(now time.Time) (wake time.Time, err error) {
	for refusals := 0; len(r.inFlight) < r.width() && r.spentBudget() == ""; {
		lease, wake, err := r.frontier.Next(now)
		if lease == nil {
			return wake, err
		}
		if lease.Refusal.Refused() {
			refusal := &job.Answer{Reason: lease.Refusal.Reason, Detail: lease.Refusal.Detail}
			err := r.settle(lease, &job.Result{Answer: refusal})
			r.frontier.Done(lease, nil, now)
			if refusals++; err != nil || refusals == maxRefusalsAtOnce {
				return now, err
			}
			continue
		}
		r.inFlight[lease.Entry.ID] = lease.Entry
		if !lease.Robots {
			r.pagesInFlight++
		}
		go r.work(lease, r.jobFor(lease), r.posting)
	}
	return time.Time{}, nil
}

func (r *run) jobFor(lease *frontier.Lease) job.Job {
	brief := r.rules.Brief()
	j := job.Job{URL: lease.Target, Settings: brief, Cookies: r.cookies.get(lease.Target, brief), Revision: r.revision, Render: r.rules.Render(lease.Target)}
	switch {
	case lease.Robots:
		j.Purpose = job.Robots
		return j
	case wasSeenIn(lease.Entry, furrowv1.LinkPlace_LINK_PLACE_SITEMAP):
		j.Purpose = job.Sitemap
	case wasSeenIn(lease.Entry, furrowv1.LinkPlace_LINK_PLACE_FORM) && lease.Target.Query != "": // a lone result may be redirected to
		j.Purpose = job.Results
	}
	if lease.Revisit != nil {
		j.Header, j.Again = validators(lease.Revisit), wasRead(lease.Entry.Reason)
	}
	return j
}

func wasSeenIn(entry *store.URL, place furrowv1.LinkPlace) bool {
	return slices.ContainsFunc(entry.Candidate.GetSightings(), func(s *pluginv1.Sighting) bool { return s.GetPlace() == place })
}

// work runs on a goroutine of its own. The posting is nil unless workers do the job.
func (r *run) work(lease *frontier.Lease, j job.Job, posting *remote.Queue) {
	v, release := visit{lease: lease}, func(answer *job.Answer) { r.gates.Release(lease, answer, r.db.Now()) }
	if posting == nil {
		v.result, v.err = r.harvester.Do(r.ctx, j, release)
	} else {
		v.result, v.err = posting.Do(r.ctx, j, release)
	}
	r.results <- v
}

// post offers the run's work to the workers, if there are any, in place of what was offered under earlier settings.
func (r *run) post() {
	if r.withdraw(); r.workers != nil {
		r.posting = r.workers.OpenQueue(&furrowv1.Crawl{Name: r.record.Name, Settings: r.rules.Brief().CrawlSettings, Plugins: r.plugins.infos(nil)}, topicOf(r.settings))
	}
}

func (r *run) withdraw() {
	if r.posting != nil {
		r.posting.Close()
	}
}

// receiveReady also takes the visits that wait behind one. Their places are then filled
// at once, and each process gets several pages for the cost of waking it.
func (r *run) receiveReady(v visit) error {
	for more := maxGroup / 2; ; more-- {
		if err := r.receive(v); err != nil || more <= 1 {
			return err
		}
		select {
		case v = <-r.results:
		default:
			return nil
		}
	}
}

// receive commits a visit and ends its lease.
func (r *run) receive(v visit) error {
	lease := v.lease
	delete(r.inFlight, lease.Entry.ID)
	if !lease.Robots {
		if r.pagesInFlight--; !errors.Is(v.err, job.ErrUnclaimed) {
			r.record.Requests++
		}
	}
	if v.err != nil || r.ctx.Err() != nil {
		if r.frontier.Done(lease, nil, r.db.Now()); errors.Is(v.err, job.ErrUnclaimed) || errors.Is(v.err, job.ErrLost) {
			return nil
		}
		return v.err
	}
	r.latency.note(v.result.Took)
	r.cookies.set(lease.Target, v.result.Cookies(), r.rules.Brief())
	var err error
	if !lease.Robots {
		err = r.settle(lease, v.result)
	}
	if down := r.frontier.Done(lease, v.result.Answer, r.db.Now()); err == nil && down.Refused() {
		err = r.noteHostDown(lease.Entry, down.Detail)
	}
	if err != nil || lease.Robots {
		return err
	}
	if err := r.rescore(lease.Entry.Reason == furrowv1.Reason_REASON_DELIVERED || lease.Revisit != nil); err != nil {
		return err
	}
	return r.scorer.saveIfDue(r.ctx)
}
