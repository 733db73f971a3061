package crawl

import (
	"fmt"
	"runtime"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/store/usage"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// readingsPerCore keeps every core busy while the oldest page is slow, and maxReadingBytes bounds what that holds.
	readingsPerCore = 8
	maxReadingBytes = 32 << 20
)

// importer takes the frontier's place in a run. Captures are read side by side, and decided in their order.
// It belongs to the loop. A run that crawls has none.
type importer struct {
	// captures is nil once the last has been taken.
	captures  <-chan *furrowv1.Capture
	harvester *harvest.Harvester
	// readings are under way, the oldest first.
	readings []*reading
	bytes    int
	// passedOver counts the captures that were not read.
	passedOver int64
	// hasFeedTexts is true once a feed has brought the text of a story.
	hasFeedTexts bool
}

// reading is a capture's job. Its result and error may be read once done is closed.
type reading struct {
	job    job.Job
	done   chan struct{}
	result *job.Result
	err    error
}

func (i *importer) idle() bool { return i == nil || len(i.readings) == 0 }

// nextCapture is nil while no further capture is to be taken.
func (r *run) nextCapture() <-chan *furrowv1.Capture {
	i := r.importer
	if i == nil || len(i.readings) >= readingsPerCore*runtime.GOMAXPROCS(0) || i.bytes >= maxReadingBytes ||
		isClosed(r.stopper.stopping) || r.hasEnoughArticles() {
		return nil
	}
	return i.captures
}

// nextReading is closed when the oldest reading can be taken in.
func (r *run) nextReading() <-chan struct{} {
	if r.importer.idle() || r.pipeline.Full() {
		return nil
	}
	return r.importer.readings[0].done
}

func (r *run) hasEnoughArticles() bool {
	limit := r.budget.limits.GetMaxArticles()
	return limit > 0 && r.pipeline.Delivered() >= limit
}

// advanceImport is advance for an import.
func (r *run) advanceImport() error {
	i := r.importer
	if r.hasEnoughArticles() {
		r.finishIfIdle(budgetSpent(r.budget.limits.GetMaxArticles(), "article"))
		return nil
	}
	if i.captures != nil || !r.idle() {
		return r.learnIfDue()
	}
	awaited, err := r.session.AwaitedURLs()
	if err != nil || len(awaited) > 0 {
		return r.giveUpOn(awaited, err)
	}
	why := "all is imported"
	if i.passedOver > 0 {
		why += fmt.Sprintf("; responses passed over as known or blocked: %d", i.passedOver)
	}
	r.finishIfIdle(why)
	return nil
}

// giveUpOn has the articles judged that wait for pages which the import did not bring.
func (r *run) giveUpOn(awaited []int64, err error) error {
	for ; err == nil && len(awaited) > 0; awaited = awaited[1:] {
		urlID, now := awaited[0], r.db.Now()
		err = r.pipeline.Add(pipeline.Step{
			Decide: func(records *ingest.Overlay) (*ingest.Change, error) {
				return r.feeder.over(records).NotImported(urlID, now)
			},
			Applied: r.feeder.applied,
		})
	}
	return err
}

// takeCapture starts to read one, unless the crawl has it. Nil means that there are no more.
func (r *run) takeCapture(capture *furrowv1.Capture) error {
	i, rules := r.importer, r.dispatcher.rules
	if capture == nil {
		i.captures = nil
		return nil
	}
	url, err := weburl.Parse(capture.GetUrl())
	if err == nil && url.Path == "/robots.txt" {
		return nil
	}
	if err != nil || rules.Settings().Blocks(url) || url.Len() > int(rules.Settings().GetMaxUrlLength()) {
		i.passedOver++
		return nil
	}
	j := job.Job{
		URL: url, Settings: rules.Settings(), Revision: r.dispatcher.revision, Render: furrowv1.Render_RENDER_NEVER,
		Capture: &job.Capture{Response: capture.GetHttpResponse(), At: r.db.Now()},
	}
	if at := capture.GetFetchedAt(); at.IsValid() && at.GetSeconds() > 0 && at.AsTime().Before(j.Capture.At) {
		j.Capture.At = at.AsTime()
	}
	wanted, err := r.prepare(&j)
	if err != nil || !wanted {
		i.passedOver++
		return err
	}
	i.readings = append(i.readings, r.startReading(j))
	i.bytes += len(j.Capture.Response)
	return nil
}

// prepare adds to a job what the crawl knows of its URL, and reports whether it could bring anything new.
func (r *run) prepare(j *job.Job) (wanted bool, err error) {
	entry, err := r.session.FindURL(j.URL.Normalize())
	if err != nil {
		return false, err
	}
	if entry == nil {
		j.LikelyKind = r.dispatcher.rules.Kinds.Likely(store.NewURL(j.URL.Normalize(), 1, 0))
		return true, nil
	}
	history, err := r.session.Revisit(entry.ID)
	if err != nil || !ingest.WantsCapture(entry, history, j.Capture.At) {
		return false, err
	}
	j.LikelyKind = r.dispatcher.rules.Kinds.Likely(entry)
	if entry.Flags.Has(store.HasFeedText) {
		j.FeedText, err = r.session.FeedText(entry.ID)
	}
	return true, err
}

func (r *run) startReading(j job.Job) *reading {
	read := &reading{job: j, done: make(chan struct{})}
	go func() {
		defer close(read.done)
		read.result, read.err = r.importer.harvester.Do(r.stopper.ctx, j, func(*job.Answer) {})
	}()
	return read
}

// takeReading puts the oldest reading's result into the pipeline.
func (r *run) takeReading() error {
	i := r.importer
	read := i.readings[0]
	if read.err == nil && read.result.Textless && read.job.FeedText == "" && i.hasFeedTexts {
		// Its feed may have been on its way when the job was made.
		j := read.job
		read.err = r.pipeline.Drain()
		if read.err == nil {
			_, read.err = r.prepare(&j)
		}
		if j.FeedText != "" {
			i.readings[0] = r.startReading(j)
			return nil
		}
	}
	i.readings[0] = nil
	i.readings = i.readings[1:]
	i.bytes -= len(read.job.Capture.Response)
	if read.err != nil || r.stopper.ctx.Err() != nil {
		return read.err
	}
	i.hasFeedTexts = i.hasFeedTexts || len(read.result.FeedTexts) > 0
	return r.addImported(read.job, read.result)
}

func (r *run) addImported(j job.Job, result *job.Result) error {
	f := r.feeder
	if result.Reason == reason.Feed { // as a seed's would be, or its entries lose their texts
		r.dispatcher.rules.AddToScope(j.URL)
	}
	r.budget.requests++
	cpu, memory := f.meter.Read()
	visit := ingest.Visit{
		Imported: true,
		Target:   j.URL,
		Result:   ingest.AsImported(result),
		Cost:     &usage.Cost{Elapsed: result.Elapsed, CPU: cpu, Memory: memory},
		Spent:    r.budget.spent(r.db.Now()),
		At:       j.Capture.At,
	}
	return r.pipeline.Add(pipeline.Step{
		Bytes:  result.Bytes(),
		Decide: func(records *ingest.Overlay) (*ingest.Change, error) { return f.over(records).Page(visit) },
		Reject: func(records *ingest.Overlay, cause error) (*ingest.Change, error) {
			return f.over(records).Rejected(visit, cause)
		},
		Applied: func(c *ingest.Change) error {
			if c.Page == nil {
				r.importer.passedOver++
				r.budget.requests--
			}
			return f.applied(c)
		},
	})
}
