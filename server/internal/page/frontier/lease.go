package frontier

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/robots"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// MaxAttempts is how often a request is made while it fails in a way that is worth a retry.
	MaxAttempts = 3
	// firstRetry doubles with each further failure.
	firstRetry = time.Second
	// maxGivenUp is how many URLs in a row a host may fail before it counts as down.
	maxGivenUp = 3
	// A host that is down is tried again after firstOutage, which doubles up to longestWait.
	firstOutage = time.Minute
	// longestWait is how long a crawl that has nothing else to do will wait for one host.
	longestWait = time.Hour
)

// Lease is permission to make one request, or else a refusal to make any for a URL.
type Lease struct {
	// Entry is the URL that the lease serves. It is waiting, unless Revisit is set.
	Entry   *store.URL
	Revisit *store.Revisit
	// Target is what to ask for: the URL itself, or its robots.txt.
	Target weburl.URL
	Robots bool
	// Refusal is set if no request may be made. The caller records it for Entry.
	Refusal admission.Refusal
	// Sitemaps are the sitemaps that the origin's robots.txt names. Only the first lease after it is read has them.
	Sitemaps []string
	// NoSitemap is true if that file names none.
	NoSitemap bool
	// FeedText is the story as its publisher's feed has it, if it does.
	FeedText string

	queue *queue
	// failures counts the earlier failures, which lengthen the host's next rest.
	failures int
}

// lease gives out a queue's best URL, or else puts the queue to rest and returns nil.
func (f *Frontier) lease(q *queue, entry *store.URL, now time.Time) *Lease {
	lease := &Lease{Entry: entry, Target: targetOf(entry), queue: q, failures: entry.Attempts}
	lease.Refusal = cmp.Or(f.rules.Admit(entry), q.down)
	if lease.Refusal.Refused() {
		return lease
	}
	file := f.limiter.robotsOf(q.origin, now)
	if file == nil {
		lease.Robots, lease.failures = true, q.robotsFailures
		robotsURL := weburl.URL{Scheme: entry.Location.Scheme, Host: entry.Location.Host, Path: "/robots.txt"}
		lease.Target = cmp.Or(q.robotsHop, robotsURL)
	} else {
		if file != q.file {
			q.file, q.sitemaps = file, file.Sitemaps
			q.rules = file.For(f.rules.Settings().GetUserAgent())
		}
		if pattern, forbidden := q.rules.Forbids(lease.Target.Path + lease.Target.Query); forbidden {
			detail := "robots.txt says Disallow: " + pattern
			lease.Refusal = admission.Refusal{Reason: reason.RobotsDisallowed, Detail: detail}
			return lease
		}
	}

	delay := f.rules.Delay(lease.Target)
	if refused := f.limiter.acquire(lease.Target.Host, f.inbox, max(delay, q.rules.Delay), now); refused != nil {
		if refused.inLine && !slices.Contains(f.inLine[lease.Target.Host], q) {
			f.inLine[lease.Target.Host] = append(f.inLine[lease.Target.Host], q)
		}
		f.rest(q, refused, delay, now)
		return nil
	}
	if !lease.Robots {
		lease.Sitemaps, q.sitemaps = q.sitemaps, nil
		lease.NoSitemap = len(file.Sitemaps) == 0
	}
	return lease
}

// targetOf is the URL as a redirect gave it, tracking parameters and all,
// since a site that insists on them would otherwise redirect for ever.
func targetOf(entry *store.URL) weburl.URL {
	if chain := entry.Candidate.GetRedirects(); len(chain) > 0 {
		if target, err := weburl.Parse(chain[len(chain)-1]); err == nil {
			return target
		}
	}
	return entry.Location
}

func (f *Frontier) rest(q *queue, refused *wait, delay time.Duration, now time.Time) {
	q.wakeAt = refused.until
	if left := refused.until.Sub(now); left > max(delay, longestWait) || refused.held && left > max(delay, f.patience) {
		q.down = hostDown(fmt.Sprintf("the host asks to be left alone for another %v", left.Round(time.Minute)))
		f.move(q, f.parked)
		f.blockingArticles = append(f.blockingArticles, q)
		return
	}
	f.move(q, f.resting)
	if !refused.held && !refused.inLine && refused.until.Sub(now) <= delay {
		f.markDueBy(q, refused.until)
	}
}

// Release opens the lease's host to the next request of any crawl. It is called
// as soon as the answer is in, from any goroutine, and Done follows.
func (l *HostLimiter) Release(lease *Lease, answer *job.Answer, now time.Time) {
	rest := answer.RetryAfter
	if answer.Retryable() {
		rest = max(rest, firstRetry<<min(lease.failures, 5))
	} else if answer.Took > slowAnswer {
		rest = min(answer.Took, maxSlowRest)
	}
	if lease.Robots {
		if file := answer.RobotsFile(); file != nil {
			l.setRobots(lease.Entry.Location.Origin(), file, now)
		}
	}
	l.release(lease.Target.Host, rest, now)
}

// Done ends a lease once its change is applied, and says why if its host now counts as down.
// The lease's Entry must be as that change left it. The answer is nil if no request was completed.
func (f *Frontier) Done(lease *Lease, answer *job.Answer, now time.Time) (down admission.Refusal) {
	q := lease.queue
	f.leased--
	switch {
	case answer == nil:
	case lease.Robots:
		f.robotsAnswered(q, answer, now)
	case !answer.Retryable() || answer.Status == http.StatusInternalServerError: // a 500 is one page's fault
		q.givenUp, q.outages = 0, 0
	case !lease.Entry.Waiting():
		q.givenUp++
		if q.givenUp >= maxGivenUp {
			f.goDown(q, hostDown("its host keeps failing: "+answer.Detail), now)
		}
	}
	f.move(q, f.heapFor(q))
	f.Offer(lease.Entry)
	return q.down
}

func hostDown(detail string) admission.Refusal {
	return admission.Refusal{Reason: reason.HostDown, Detail: detail}
}

func (f *Frontier) robotsAnswered(q *queue, answer *job.Answer, now time.Time) {
	redirected := answer.Reason == reason.Redirected
	switch {
	case f.limiter.robotsOf(q.origin, now) != nil:
	case redirected && q.robotsHops == robots.MaxHops: // RFC 9309 then lets it count as absent
		f.limiter.setRobots(q.origin, &robots.File{}, now)
	case redirected && f.rules.Settings().Blocks(answer.Redirect):
		f.goDown(q, hostDown("its robots.txt redirects to a blocked domain"), now)
	case redirected:
		q.robotsHop, q.robotsHops = answer.Redirect, q.robotsHops+1
		return
	case answer.Reason == reason.PrivateAddress:
		f.goDown(q, admission.Refusal{Reason: answer.Reason, Detail: answer.Detail}, now)
	case answer.Retryable() && q.robotsFailures+1 < MaxAttempts:
		q.robotsFailures++
		return
	default:
		f.goDown(q, hostDown("its robots.txt could not be read: "+answer.Detail), now)
	}
	q.robotsHop, q.robotsHops, q.robotsFailures = weburl.URL{}, 0, 0
}

func (f *Frontier) goDown(q *queue, why admission.Refusal, now time.Time) {
	outage := min(firstOutage<<min(q.outages, 10), longestWait)
	if f.rules.Settings().GetWatch() {
		outage = min(outage, f.rules.Settings().GetMaxRevisit().AsDuration())
	}
	q.down, q.wakeAt = why, now.Add(outage)
	q.outages++
}
