package engine

import (
	"fmt"
	"runtime"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// readingsPerCore keeps every core busy while the oldest page is slow, and maxReadingBytes bounds what that holds.
	readingsPerCore = 8
	maxReadingBytes = 32 << 20
)

// ImportCutOff is how an import ends that is stopped early. Only its client can take it up again.
func ImportCutOff() Ending {
	return Ending{State: paused, Detail: "the import was cut off; import the same files again to go on"}
}

// Import is the source that reads the captures which it is given, and makes no request.
// They are read side by side, and decided in their order.
type Import struct {
	engine *Engine
	// captures is closed after the last one, and arrived is signalled after each.
	captures chan *furrowv1.Capture
	arrived  chan struct{}

	harvester *harvest.Harvester
	// readings are under way or wait for an older one, the oldest first. bytes is the size of their captures.
	readings []*reading
	bytes    int
	// passedOver counts the captures that were not read.
	passedOver int64
	// hasFeedTexts is true once a feed has brought the text of a story.
	hasFeedTexts bool
}

// reading is a capture's job. Its result is nil until that is done.
type reading struct {
	job    job.Job
	result *job.Result
}

// NewImport returns a source to give to an engine, and after that to Add to.
func NewImport() *Import {
	return &Import{captures: make(chan *furrowv1.Capture, 1), arrived: make(chan struct{}, 1)}
}

// Add waits until there is room for a capture. It reports false if the run has ended.
func (i *Import) Add(capture *furrowv1.Capture) bool {
	select {
	case i.captures <- capture:
		i.signal()
		return true
	case <-i.Done():
		return false
	}
}

// End says that no capture follows.
func (i *Import) End() {
	close(i.captures)
	i.signal()
}

func (i *Import) signal() {
	select {
	case i.arrived <- struct{}{}:
	default:
	}
}

// Done is closed when the run has ended.
func (i *Import) Done() <-chan struct{} { return i.engine.done }

// Stop pauses the run unless it has ended, and waits for it.
func (i *Import) Stop() { i.engine.Stop(ImportCutOff(), StopGrace) }

// Applied implements state.Run. An import follows no link, so no change concerns it.
func (*Import) Applied(*ingest.Change) error { return nil }

// Updated implements state.Run.
func (*Import) Updated(*state.Update) error { return nil }

// Leased implements state.Run.
func (*Import) Leased(int64) bool { return false }

// GroupSize implements state.Run.
func (*Import) GroupSize() int { return state.MaxGroup }

func (i *Import) open(e *Engine) error {
	i.engine = e
	err := e.wakePlugins()
	i.harvester = e.shared.Harvester(e.state.Plugins(), e.shared.db.Now)
	return err
}

// limits leaves out the budgets that are there to spare the web.
func (i *Import) limits() *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{MaxArticles: i.engine.state.Settings().MaxArticles}
}

func (i *Import) woken() <-chan struct{} { return i.arrived }

func (*Import) withdraw() {}

func (*Import) close(end Ending) Ending {
	if end.State == running {
		return ImportCutOff()
	}
	return end
}

func (i *Import) advance(time.Time) (outlook, error) {
	for i.hasRoom() {
		select {
		case capture, more := <-i.captures:
			if !more {
				ranOut, err := i.wrapUp()
				return outlook{ranOut: ranOut}, err
			}
			if err := i.take(capture); err != nil {
				return outlook{}, err
			}
		default:
			return outlook{}, nil
		}
	}
	return outlook{}, nil
}

func (i *Import) hasRoom() bool {
	return len(i.readings) < readingsPerCore*runtime.GOMAXPROCS(0) && i.bytes < maxReadingBytes && i.engine.hasRoom()
}

// wrapUp has the articles judged that wait for pages which the import did not bring.
func (i *Import) wrapUp() (ranOut string, _ error) {
	e := i.engine
	if !e.idle() {
		return "", nil
	}
	awaited, err := e.state.Session().AwaitedURLs()
	now := e.shared.db.Now()
	for n := 0; n < len(awaited) && err == nil; n++ {
		urlID := awaited[n]
		err = e.state.Add(state.Step{
			Decide: func(c ingest.Crawl) (*ingest.Change, error) { return c.NotImported(urlID, now) },
		})
	}
	if i.passedOver > 0 {
		return fmt.Sprintf("all is imported; responses passed over as known or blocked: %d", i.passedOver), err
	}
	return "all is imported", err
}

// take starts to read a capture, unless the crawl has it.
func (i *Import) take(capture *furrowv1.Capture) error {
	crawl, now := i.engine.state, i.engine.shared.db.Now()
	given := crawl.Rules().Settings()
	url, err := weburl.Parse(capture.GetUrl())
	if err == nil && url.Path == "/robots.txt" {
		return nil
	}
	if err != nil || given.Blocks(url) || url.Len() > int(given.GetMaxUrlLength()) {
		i.passedOver++
		return nil
	}
	read := &reading{job: job.Job{
		URL: url, Settings: given, Revision: crawl.Revision(), Render: furrowv1.Render_RENDER_NEVER,
		Capture:     &job.Capture{Response: capture.GetHttpResponse(), At: now},
		Reservation: i.engine.shared.Fetcher.Memory().Reserve(),
	}}
	if at := capture.GetFetchedAt(); at.IsValid() && at.GetSeconds() > 0 && at.AsTime().Before(now) {
		read.job.Capture.At = at.AsTime()
	}
	wanted, err := i.prepare(&read.job)
	if err != nil || !wanted {
		i.passedOver++
		return err
	}
	i.readings = append(i.readings, read)
	i.bytes += len(capture.GetHttpResponse())
	i.start(read)
	return nil
}

// prepare adds to a job what the crawl knows of its URL, and reports whether it could bring anything new.
func (i *Import) prepare(j *job.Job) (wanted bool, err error) {
	session, rules := i.engine.state.Session(), i.engine.state.Rules()
	entry, err := session.FindURL(j.URL.Normalize())
	if err != nil {
		return false, err
	}
	if entry == nil {
		rules.AddHints(j, store.NewURL(j.URL.Normalize(), 1, 0))
		return true, nil
	}
	history, err := session.Revisit(entry.ID)
	if err != nil || !ingest.WantsCapture(entry, history, j.Capture.At) {
		return false, err
	}
	rules.AddHints(j, entry)
	if entry.Flags.Has(store.HasFeedText) {
		j.FeedText, err = session.FeedText(entry.ID)
	}
	return true, err
}

func (i *Import) start(read *reading) {
	read.result = nil
	i.engine.start(i.harvester, read.job, func(*job.Answer) {}, func(result *job.Result, err error) error {
		if err != nil || i.engine.state.Err() != nil {
			return err
		}
		read.result = result
		return i.addDone()
	})
}

// addDone hands on the readings that are done, as far as they are in order.
func (i *Import) addDone() error {
	for len(i.readings) > 0 && i.readings[0].result != nil {
		read := i.readings[0]
		if again, err := i.readAgainWithFeedText(read); again || err != nil {
			return err
		}
		i.readings[0] = nil
		i.readings = i.readings[1:]
		i.bytes -= len(read.job.Capture.Response)
		if err := i.add(read.job, read.result); err != nil {
			return err
		}
	}
	return nil
}

// readAgainWithFeedText is for a page without text, whose feed was still on its way when the job was made.
func (i *Import) readAgainWithFeedText(read *reading) (again bool, _ error) {
	if !read.result.Textless || read.job.FeedText != "" || !i.hasFeedTexts {
		return false, nil
	}
	if err := i.engine.state.Drain(); err != nil {
		return false, err
	}
	if _, err := i.prepare(&read.job); err != nil || read.job.FeedText == "" {
		return false, err
	}
	i.start(read)
	return true, nil
}

func (i *Import) add(j job.Job, result *job.Result) error {
	e := i.engine
	i.hasFeedTexts = i.hasFeedTexts || len(result.FeedTexts) > 0
	if result.Reason == reason.Feed { // as a seed's would be, or its entries lose their texts
		e.state.Rules().AddToScope(j.URL)
	}
	e.budget.requests++
	visit := ingest.Visit{Imported: true, Target: j.URL, Result: ingest.AsImported(result), At: j.Capture.At}
	visit.Cost = e.costOf(&job.Result{Answer: &job.Answer{}, Elapsed: result.Elapsed})
	return e.addVisit(visit, func(c *ingest.Change) error {
		if c.Page == nil {
			i.passedOver++
			e.budget.requests--
		}
		return nil
	}, nil)
}
