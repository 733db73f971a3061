// Package learning has a crawl's classifier fit its topic to the crawl's own articles and to the user's marks,
// stores the result as a revision, and judges the archive again by it. It never reads a model.
package learning

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// ErrSuperseded ends a pass whose crawl has been given another topic, classifier or model meanwhile.
var ErrSuperseded = errors.New("the crawl's topic has changed meanwhile")

// Decision works out a change from outside a crawl's loop.
type Decision = func(ingest.Crawl) (*ingest.Change, error)

// Writer changes a crawl, running or not, while nothing else does.
type Writer interface {
	// SetRevision stores a revision, and has later pages judged by it.
	SetRevision(*pluginv1.TopicRevision) error
	// Apply decides changes one on top of the other, and commits them.
	Apply(...Decision) ([]*ingest.Change, error)
}

// Occasion says why a topic is fitted, and so how readily verdicts are reversed.
type Occasion int

const (
	// Growth is a fit in mid-crawl, which reverses only what it is sure of: a better one will follow.
	Growth Occasion = iota
	// End is the fit at the end of a run, which also delivers the doubtful.
	End
	// Request is the user's own, and reverses whatever the new model disagrees with.
	Request
)

// Pass is one fit of one crawl. It runs beside the crawl, and takes turns with it only to write.
type Pass struct {
	DB      *store.Store
	CrawlID int64
	// Settings are the stored ones that Classifier was started with.
	Settings   *furrowv1.CrawlSettings
	Classifier *pluginhost.Slot
	InTurn     func(context.Context, func(Writer) error) error

	// revision is the latest that the pass knows of.
	revision *pluginv1.TopicRevision
}

// Tally counts the events that a pass has sent.
type Tally struct {
	Added, Retracted int64
}

// Run fits the topic, and judges the archive again.
func (p *Pass) Run(ctx context.Context, occasion Occasion) (Tally, error) {
	before, err := p.refit(ctx, false)
	if err != nil {
		return Tally{}, err
	}
	nothingLearnt := before.GetModel().GetDigest() == 0 && p.revision.GetModel().GetDigest() == 0
	var tally Tally
	if !nothingLearnt || occasion == Request {
		tally, err = p.rejudge(ctx, occasion)
	}
	if err != nil || occasion == Growth {
		return tally, err
	}
	return tally, p.write(ctx, p.markFinal)
}

// markFinal comes last, so that the next run makes up for a pass that is cut off before its verdicts are written.
func (p *Pass) markFinal(w Writer) error {
	p.revision = proto.CloneOf(p.revision)
	p.revision.Number++
	p.revision.Model.Final = true
	return w.SetRevision(p.revision)
}

// Refit stores a new model, for a caller that judges the archive again itself.
func (p *Pass) Refit(ctx context.Context) error {
	_, err := p.refit(ctx, true)
	return err
}

// refit stores a new model, and returns the revision that was the latest until then.
func (p *Pass) refit(ctx context.Context, final bool) (before *pluginv1.TopicRevision, err error) {
	before, err = p.DB.Revision(p.CrawlID)
	if err != nil {
		return nil, err
	}
	p.revision = before
	model, err := Fit(ctx, p.DB.Committed(p.CrawlID), p.Classifier)
	if err != nil {
		return nil, err
	}
	model.Final = final
	return before, p.write(ctx, func(w Writer) error {
		p.revision = WithModel(p.revision, model)
		return w.SetRevision(p.revision)
	})
}

// WithModel gives the revision that follows one, which may be nil.
func WithModel(revision *pluginv1.TopicRevision, model *pluginv1.Model) *pluginv1.TopicRevision {
	model.Revision = revision.GetNumber() + 1
	return &pluginv1.TopicRevision{Number: model.GetRevision(), Model: model}
}

// write takes a turn, if the crawl is still as the pass knows it.
func (p *Pass) write(ctx context.Context, work func(Writer) error) error {
	return p.InTurn(ctx, func(w Writer) error {
		now, err := p.DB.Settings(p.CrawlID)
		if err != nil {
			return err
		}
		latest, err := p.DB.Revision(p.CrawlID)
		if err != nil {
			return err
		}
		if !proto.Equal(settings.Topic(now), settings.Topic(p.Settings)) ||
			now.GetClassifier() != p.Settings.GetClassifier() ||
			latest.GetModel().GetRevision() != p.revision.GetModel().GetRevision() {
			return ErrSuperseded
		}
		p.revision = latest
		return work(w)
	})
}
