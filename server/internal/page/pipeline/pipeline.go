// Package pipeline takes the changes of one crawl from ingest through scoring to the store, in order.
// Decisions are made on the caller's goroutine. Scoring and writing each have their own.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"sync"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// queueLength is how many steps the two stages hold between them.
	queueLength = 256
	// maxBytes is how much memory the pending steps may hold before the pipeline counts as full.
	maxBytes = 64 << 20
)

// Step is one thing that a crawl has to take in. Its functions are called on the pipeline's owner's goroutine.
type Step struct {
	// Decide makes the step's change, and is called again if an earlier step is undone.
	// If it is nil, the change starts empty.
	Decide func(*ingest.Overlay) (*ingest.Change, error)
	// Reject takes the place of Decide once the scorer has failed on the step's page.
	Reject func(records *ingest.Overlay, cause error) (*ingest.Change, error)
	// Round is set if waiting links are to be scored again.
	Round *scoring.Round
	// Model is that of the crawl's topic, for the scorer. It may be nil.
	Model *pluginv1.Model
	// Bytes is about what the step holds in memory.
	Bytes int64
	// Applied is called once the change has been written, or else Discarded, which may be nil.
	Applied   func(*ingest.Change) error
	Discarded func()
}

// item is a step on its way.
type item struct {
	Step
	change *ingest.Change
	// attempt is shared by steps that were each decided on the result of the steps before, and so fail together.
	attempt *attempt
	// groupSize is how many changes may wait for a commit.
	groupSize int
	err       error
}

// Pipeline is not safe for concurrent use.
type Pipeline struct {
	db        *store.Session
	groupSize func() int
	records   *ingest.Overlay
	scoring   *scoringStage
	writing   *writingStage
	stages    sync.WaitGroup

	// pending holds the unfinished steps, the oldest first. sent is how many of them have entered the stages.
	pending []*item
	sent    int
	bytes   int64
	attempt *attempt
	// err is the failure after which no step is taken.
	err error
}

// Start starts the stages. Cancelling ctx fails the steps that still need the scorer.
// groupSize says how many changes may wait for a commit, which is how many a crash may lose.
func Start(ctx context.Context, db *store.Session, groupSize func() int) (*Pipeline, error) {
	records, err := ingest.NewOverlay(db)
	if err != nil {
		return nil, err
	}
	p := &Pipeline{db: db, groupSize: groupSize, records: records, attempt: &attempt{}}
	p.writing = newWritingStage(db)
	p.scoring = &scoringStage{in: make(chan *item, queueLength)}
	p.stages.Go(func() { p.scoring.run(ctx, p.writing) })
	p.stages.Go(p.writing.run)
	return p, nil
}

// Add decides a step, and sends it on its way. SetScorer must have been called.
func (p *Pipeline) Add(step Step) error {
	change, err := p.decide(step)
	if err != nil {
		step.discard()
		return err
	}
	p.records.Add(change)
	p.pending = append(p.pending, &item{Step: step, change: change, attempt: p.attempt, groupSize: p.groupSize()})
	p.bytes += step.Bytes
	p.send()
	return nil
}

func (p *Pipeline) decide(step Step) (*ingest.Change, error) {
	if p.err != nil || step.Decide == nil {
		return &ingest.Change{}, p.err
	}
	return step.Decide(p.records)
}

func (s Step) discard() {
	if s.Discarded != nil {
		s.Discarded()
	}
}

// send never blocks, since each queue has room for all that is in the stages.
func (p *Pipeline) send() {
	for p.sent < min(len(p.pending), queueLength) {
		p.scoring.in <- p.pending[p.sent]
		p.sent++
	}
}

// Ready is signalled when Collect has something to do.
func (p *Pipeline) Ready() <-chan struct{} { return p.writing.ready }

// Collect ends the steps that have come through.
func (p *Pipeline) Collect() (err error) {
	for len(p.writing.out) > 0 {
		err = cmp.Or(err, p.end(<-p.writing.out))
	}
	return err
}

// Drain waits for every step to end, and commits.
func (p *Pipeline) Drain() (err error) {
	for !p.Empty() {
		err = cmp.Or(err, p.end(<-p.writing.out))
	}
	return cmp.Or(err, p.db.Commit())
}

func (p *Pipeline) end(it *item) error {
	if it.err != nil {
		return p.takeBack(it.err)
	}
	p.pending[0] = nil
	p.pending = p.pending[1:]
	p.sent--
	p.bytes -= it.Bytes
	p.records.Release(it.change)
	p.send()
	return it.Applied(it.change)
}

// takeBack undoes the oldest step, which has failed, and the later steps that depend on it.
// If only its page is at fault, they are all decided again.
func (p *Pipeline) takeBack(cause error) (err error) {
	for range p.sent - 1 {
		<-p.writing.out
	}
	undone := p.pending
	p.pending, p.sent, p.bytes, p.attempt = nil, 0, 0, &attempt{}
	if first := undone[0]; errors.Is(cause, pluginhost.ErrPage) && first.Reject != nil {
		reject := first.Reject
		first.Decide = func(records *ingest.Overlay) (*ingest.Change, error) { return reject(records, cause) }
		first.Reject = nil
		p.err = p.Reload()
	} else {
		p.err = cause
	}
	for _, it := range undone {
		err = cmp.Or(err, p.Add(it.Step))
	}
	return err
}

// Reload forgets what the pipeline remembers of the store, which something else has changed. It must be empty.
func (p *Pipeline) Reload() error {
	records, err := ingest.NewOverlay(p.db)
	if err == nil {
		p.records = records
	}
	return err
}

// Empty reports whether no step is on its way.
func (p *Pipeline) Empty() bool { return len(p.pending) == 0 }

// Full reports whether no more work should be started for now.
func (p *Pipeline) Full() bool { return len(p.pending) >= queueLength || p.bytes >= maxBytes }

// Delivered counts the crawl's articles, with those on their way.
func (p *Pipeline) Delivered() int64 { return p.records.Delivered() }

// Close ends the stages. The pipeline must be empty.
func (p *Pipeline) Close() {
	close(p.scoring.in)
	p.stages.Wait()
}
