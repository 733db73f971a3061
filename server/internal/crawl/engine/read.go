package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// Replies go out in order, so those behind a slow URL wait in memory. These bound how far a read gets ahead.
	readAheadURLs  = 10_000
	readAheadBytes = 64 << 20
	// readConcurrency is high from the start, since a list from elsewhere has many hosts that never answer.
	readConcurrency = 128
	// workerPatience is how long a read waits for workers that are known to be in trouble.
	workerPatience = 15 * time.Second
)

// ErrNoWorkers ends a read for which the workers do no work.
var ErrNoWorkers = errors.New("pages are fetched by workers")

// Read fetches URLs as a crawl would, and stores nothing. It replies to each in order, until urls is closed.
// The settings have their defaults.
func (shared *Shared) Read(
	ctx context.Context, given *furrowv1.CrawlSettings, plugins *pluginset.Set,
	urls <-chan string, reply func(*furrowv1.ReadPagesResponse) error,
) error {
	const noCrawl = 0
	rules, err := admission.Load(shared.db, noCrawl, given, &admission.Traps{})
	if err != nil {
		return err
	}
	unrecorded := *shared
	unrecorded.WARC = nil
	r := &reader{
		dispatcher: dispatcher{shared: &unrecorded, state: crawlless{rules, plugins}},
		rules:      rules,
		list:       frontier.NewList(shared.limiter, rules),
		reply:      reply,
		finished:   make(chan visit),
	}
	ctx, cancel := context.WithCancel(ctx)
	err = r.run(ctx, urls)
	cancel()
	r.withdraw()
	for range r.underWay {
		<-r.finished
	}
	r.list.Close()
	return err
}

// crawlless stands in for a crawl's state.
type crawlless struct {
	rules   *admission.Rules
	plugins *pluginset.Set
}

func (c crawlless) Rules() *admission.Rules           { return c.rules }
func (c crawlless) Plugins() *pluginset.Set           { return c.plugins }
func (c crawlless) Revision() *pluginv1.TopicRevision { return nil }

func (c crawlless) Record() *store.Crawl {
	return &store.Crawl{Name: "(read)", Plugins: c.plugins.Infos(nil)[:pluginset.Scorer]}
}

// reader is the loop of one read.
type reader struct {
	dispatcher
	rules *admission.Rules
	list  *frontier.List
	reply func(*furrowv1.ReadPagesResponse) error

	// window holds the URLs that have had no reply. The id of each is its place among all, of which sent are gone.
	window []*asked
	sent   int64
	// heldBytes is the size of the articles in the window.
	heldBytes int

	underWay int
	finished chan visit
}

// asked is one of the caller's URLs.
type asked struct {
	given string
	url   weburl.URL
	// reading is nil once the reply is ready.
	reading *ingest.Reading
	reply   *furrowv1.ReadPagesResponse
	bytes   int
}

func (r *reader) run(ctx context.Context, urls <-chan string) error {
	timer := time.NewTimer(0)
	stalled := time.NewTicker(workerPatience)
	defer stalled.Stop()
	for {
		wake, err := r.advance(ctx)
		if err != nil || urls == nil && len(r.window) == 0 {
			return err
		}
		timer.Stop()
		if !wake.IsZero() {
			timer.Reset(wake.Sub(r.shared.db.Now()))
		}
		next := urls
		if len(r.window) >= readAheadURLs || r.heldBytes > readAheadBytes {
			next = nil
		}
		select {
		case url, more := <-next:
			if more {
				r.add(url)
			} else {
				urls = nil
			}
		case v := <-r.finished:
			r.underWay--
			stalled.Reset(workerPatience)
			err = r.receive(v)
		case <-stalled.C:
			err = r.workerTrouble()
		case <-r.list.Woken():
		case <-timer.C:
		case <-ctx.Done():
		}
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
	}
}

func (r *reader) add(given string) {
	a := &asked{given: given}
	var err error
	a.url, err = settings.ParseURL("url", given)
	if err != nil {
		a.reply = &furrowv1.ReadPagesResponse{Url: given, Error: errors.Unwrap(err).Error()}
	} else {
		a.reading = ingest.NewReading(r.sent+int64(len(r.window)), a.url, r.rules)
		r.list.Add(a.reading.Entry)
	}
	r.window = append(r.window, a)
	r.hold(a, len(given))
}

// hold counts the memory of a URL in the window.
func (r *reader) hold(a *asked, bytes int) {
	r.heldBytes += bytes - a.bytes
	a.bytes = bytes
}

// advance sends the replies that are due and starts the jobs that there is room for. It says when there may be more.
func (r *reader) advance(ctx context.Context) (time.Time, error) {
	for {
		if err := r.flush(); err != nil {
			return time.Time{}, err
		}
		if r.underWay >= cmp.Or(int(r.rules.Settings().GetConcurrency()), readConcurrency) {
			return time.Time{}, nil
		}
		if r.heldBytes > readAheadBytes { // only the first URL can make room
			r.list.LeaseUpTo(r.sent)
		} else {
			r.list.LeaseUpTo(math.MaxInt64)
		}
		lease, wake, err := r.list.Next(r.shared.db.Now())
		switch {
		case lease == nil:
			return wake, err
		case lease.Refusal.Refused():
			refusal := &job.Answer{Reason: lease.Refusal.Reason, Detail: lease.Refusal.Detail}
			r.take(lease, &job.Result{Answer: refusal}, nil)
		default:
			r.start(ctx, lease)
		}
	}
}

func (r *reader) flush() error {
	for len(r.window) > 0 && r.window[0].reply != nil {
		first := r.window[0]
		if err := r.reply(first.reply); err != nil {
			return err
		}
		r.hold(first, 0)
		r.window[0] = nil
		r.window = r.window[1:]
		r.sent++
	}
	return nil
}

func (r *reader) start(ctx context.Context, lease *frontier.Lease) {
	runner, j := r.runner(), r.jobFor(lease)
	// A site's header fields go over plain http if the user has asked for that, as they do for an http seed.
	if given := r.window[lease.Entry.ID-r.sent].url; given.Scheme == "http" && given.Site() == j.URL.Site() {
		secure := j.URL
		secure.Scheme = "https"
		j.Header = j.Settings.WithAccount(secure, j.Header)
	}
	r.underWay++
	go func() {
		freeHost := func(answer *job.Answer) { r.shared.limiter.Release(lease, answer, r.shared.db.Now()) }
		result, err := runner.Do(ctx, j, freeHost)
		j.Reservation.Release() // at once, so that a caller who is slow to receive holds up no crawl
		r.finished <- visit{lease, result, err}
	}()
}

func (r *reader) receive(v visit) error {
	r.note(v)
	switch {
	case errors.Is(v.err, job.ErrUnclaimed) || errors.Is(v.err, job.ErrLost):
		r.list.Done(v.lease, nil, r.shared.db.Now())
	case v.err != nil:
		return v.err
	case v.lease.Robots:
		r.list.Done(v.lease, v.result.Answer, r.shared.db.Now())
	default:
		r.take(v.lease, v.result, v.result.Answer)
	}
	return nil
}

// take ends the lease for a page. The answer is nil if no request was made.
func (r *reader) take(lease *frontier.Lease, result *job.Result, answer *job.Answer) {
	a, now := r.window[lease.Entry.ID-r.sent], r.shared.db.Now()
	reading := a.reading
	reading.Take(lease.Target, result, now)
	r.list.Done(lease, answer, now)
	switch entry := reading.Entry; {
	case !entry.Waiting():
		a.reading, a.reply = nil, replyTo(a.given, reading)
		r.hold(a, proto.Size(a.reply))
	case entry != lease.Entry:
		r.list.Add(entry)
		if reading.Article != nil {
			r.hold(a, proto.Size(reading.Article.Page))
		}
	}
}

func replyTo(given string, reading *ingest.Reading) *furrowv1.ReadPagesResponse {
	if a := reading.Article; a != nil {
		return &furrowv1.ReadPagesResponse{Url: given, Article: a.Unstored(), Relevant: a.Verdict.GetRelevant()}
	}
	entry := reading.Entry
	why := reason.InWords(entry.Reason, entry.Detail)
	if len(entry.Candidate.GetRedirects()) > 0 && entry.Reason != reason.BadRedirect {
		why = fmt.Sprintf("it leads to %s: %s", entry.Location, why)
	}
	return &furrowv1.ReadPagesResponse{Url: given, Error: job.ClipNote(why), Reason: entry.Reason}
}

// workerTrouble says why no job has come back, if that is known.
func (r *reader) workerTrouble() error {
	if r.shared.Workers == nil || r.underWay == 0 {
		return nil
	}
	problems := r.shared.Workers.Problems(r.state.Record().Name)
	if len(problems) == 0 {
		return nil
	}
	return problem.New(problems[0].GetCause(), "%w, and %s", ErrNoWorkers, problems[0].GetMessage())
}
