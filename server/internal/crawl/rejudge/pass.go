// Package rejudge judges a crawl's stored articles again: after a fit of its topic, after the user's marks, or with
// other plugins. The work is done beside the crawl, and takes a turn with the crawl's state only to write.
// The package never reads a model.
package rejudge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// ErrSuperseded ends a pass whose crawl has been given another topic, classifier or model meanwhile.
var ErrSuperseded = errors.New("the crawl's topic has changed meanwhile")

// errOutdated is the ErrSuperseded of a crawl that has only learnt more, so that the pass's plugins still serve.
var errOutdated = fmt.Errorf("%w", ErrSuperseded)

const (
	// A walk takes a turn once it has so many decisions, which keeps a running crawl from waiting long.
	decisionsPerTurn = 100
	// It also takes one this often, to learn that it is outdated and to tell how far it has come.
	turnEvery = time.Second
	// judgedAtOnce pages are with the plugins together, so that they share calls and use every core.
	judgedAtOnce = 32
)

// Pass is one walk through one crawl's archive.
type Pass struct {
	DB      *store.Store
	CrawlID int64
	// Settings are the stored ones that Plugins were started with. Only reclassifying needs more than the classifier.
	Settings *furrowv1.CrawlSettings
	Plugins  pluginset.Set
	// Revision is the crawl's when the pass begins, and the pass's own once that has fitted the topic.
	Revision *pluginv1.TopicRevision
	// Turn does some work on the crawl's state, running or stopped, while nothing else does.
	Turn func(context.Context, func(*state.State) error) error
	// Sent counts the pass's events.
	Sent Tally
}

// judge returns the change that a page calls for, or nil. stored is nil for a page that has never been an article.
// It is called concurrently.
type judge func(ctx context.Context, urlID int64, stored *store.Article) (state.Decision, error)

// walk judges some stored pages, and calls apply with the decisions in the pages' order and with the number of pages
// that are done. Its last call is for all of them, even if there are none.
func (p *Pass) walk(
	ctx context.Context, urlIDs []int64, judge judge, apply func(batch []state.Decision, done int) error,
) error {
	var batch []state.Decision
	done, appliedAt := 0, time.Now()
	for some := range slices.Chunk(urlIDs, decisionsPerTurn) {
		decisions, err := p.judgeAll(ctx, some, judge)
		if err != nil {
			return err
		}
		batch, done = append(batch, decisions...), done+len(some)
		if done < len(urlIDs) && (len(batch) >= decisionsPerTurn || time.Since(appliedAt) >= turnEvery) {
			if err := apply(batch, done); err != nil {
				return err
			}
			batch, appliedAt = nil, time.Now()
		}
	}
	return apply(batch, done)
}

func (p *Pass) judgeAll(ctx context.Context, urlIDs []int64, judge judge) ([]state.Decision, error) {
	stored, err := p.records().ArticlesAt(urlIDs)
	if err != nil {
		return nil, err
	}
	decisions := make([]state.Decision, len(urlIDs))
	err = concurrently(len(urlIDs), func(i int) (err error) {
		decisions[i], err = judge(ctx, urlIDs[i], stored[urlIDs[i]])
		return err
	})
	return slices.DeleteFunc(decisions, func(d state.Decision) bool { return d == nil }), cmp.Or(ctx.Err(), err)
}

// concurrently does some work for each index below count, and begins no more after a failure.
// The first goes alone, or each would send the classifier its model.
func concurrently(count int, work func(i int) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(judgedAtOnce)
	for i := 0; i < count && failed.Err() == nil; i++ {
		if i > 0 {
			group.Go(func() error { return work(i) })
		} else if err := work(i); err != nil {
			return err
		}
	}
	return group.Wait()
}

// turnIfSameTopic takes a turn if the crawl still has the pass's topic and classifier.
func (p *Pass) turnIfSameTopic(ctx context.Context, work func(*state.State) error) error {
	return p.Turn(ctx, func(s *state.State) error {
		if !proto.Equal(settings.Topic(s.Settings()), settings.Topic(p.Settings)) ||
			s.Settings().GetClassifier() != p.Settings.GetClassifier() {
			return ErrSuperseded
		}
		return work(s)
	})
}

// turnIfCurrent takes a turn if the crawl still has the pass's revision too.
func (p *Pass) turnIfCurrent(ctx context.Context, work func(*state.State) error) error {
	return p.turnIfSameTopic(ctx, func(s *state.State) error {
		if s.Revision().GetNumber() != p.Revision.GetNumber() {
			return errOutdated
		}
		return work(s)
	})
}

func (p *Pass) records() store.Committed { return p.DB.Committed(p.CrawlID) }

func (p *Pass) classifier() *pluginhost.Slot { return p.Plugins[pluginset.Classifier] }

func (p *Pass) harvester() *harvest.Harvester {
	return &harvest.Harvester{Extractor: p.Plugins[pluginset.Extractor], Classifier: p.classifier()}
}

func (p *Pass) classify(ctx context.Context, page *furrowv1.Page) (*furrowv1.Verdict, error) {
	j := job.Job{Settings: &job.Settings{CrawlSettings: p.Settings}, Revision: p.Revision}
	return p.harvester().VerdictOn(ctx, j, page)
}
