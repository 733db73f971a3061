// Package rejudge judges a crawl's stored articles again: after a fit of its topic, after the user's marks, or with
// other plugins. The work is done beside the crawl, and takes a turn with the crawl's state only to write.
// The package never reads a model.
package rejudge

import (
	"context"
	"errors"
	"iter"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// ErrSuperseded ends a pass whose crawl has been given another topic, classifier or model meanwhile.
var ErrSuperseded = errors.New("the crawl's topic has changed meanwhile")

// decisionsPerTurn keeps a running crawl from waiting long.
const decisionsPerTurn = 100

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

	// judged holds the ids of the URLs that have been walked past.
	judged map[int64]bool
	// drifted holds the new relevance of each article that stays rejected, by its id.
	drifted map[int64]float64
	// events counts those that the pass has sent.
	events map[furrowv1.EventKind]int64
}

// judge returns the change that a page calls for, or nil. stored is nil for a page that has never been an article.
type judge func(urlID int64, stored *store.Article) (state.Decision, error)

// walk gives the decisions on the stored pages that the pass has not judged yet, in the order in which to apply them.
// withNonArticles adds the pages that gave no article, if their HTML is kept.
func (p *Pass) walk(withNonArticles bool, judge judge) iter.Seq2[state.Decision, error] {
	return func(yield func(state.Decision, error) bool) {
		urlIDs, err := p.records().PagesToJudge(withNonArticles)
		if err != nil {
			yield(nil, err)
			return
		}
		if p.judged == nil {
			p.judged = map[int64]bool{}
		}
		for _, urlID := range urlIDs {
			if p.judged[urlID] {
				continue
			}
			p.judged[urlID] = true
			var decision state.Decision
			stored, err := p.records().ArticleAt(urlID)
			if err == nil {
				decision, err = judge(urlID, stored)
			}
			if (decision != nil || err != nil) && !yield(decision, err) {
				return
			}
		}
	}
}

// inBatches calls apply with as many decisions as make a turn.
func inBatches(decisions iter.Seq2[state.Decision, error], apply func([]state.Decision) error) error {
	var batch []state.Decision
	for decision, err := range decisions {
		if err != nil {
			return err
		}
		batch = append(batch, decision)
		if len(batch) == decisionsPerTurn {
			if err := apply(batch); err != nil {
				return err
			}
			batch = nil
		}
	}
	if batch == nil {
		return nil
	}
	return apply(batch)
}

// turnIfCurrent takes a turn if the crawl still has the pass's topic and classifier, and the given revision.
func (p *Pass) turnIfCurrent(
	ctx context.Context, revision *pluginv1.TopicRevision, work func(*state.State) error,
) error {
	return p.Turn(ctx, func(s *state.State) error {
		if !proto.Equal(settings.Topic(s.Settings()), settings.Topic(p.Settings)) ||
			s.Settings().GetClassifier() != p.Settings.GetClassifier() ||
			s.Revision().GetNumber() != revision.GetNumber() {
			return ErrSuperseded
		}
		return work(s)
	})
}

func (p *Pass) count(change *ingest.Change) {
	if p.events == nil {
		p.events = map[furrowv1.EventKind]int64{}
	}
	for _, amendment := range change.Articles {
		p.events[amendment.Event]++
	}
}

func (p *Pass) records() store.Committed { return p.DB.Committed(p.CrawlID) }

func (p *Pass) classifier() *pluginhost.Slot { return p.Plugins[pluginset.Classifier] }

func (p *Pass) classify(ctx context.Context, page *furrowv1.Page) (*furrowv1.Verdict, error) {
	harvester := &harvest.Harvester{Classifier: p.classifier()}
	j := job.Job{Settings: &job.Settings{CrawlSettings: p.Settings}, Revision: p.Revision}
	return harvester.VerdictOn(ctx, j, page)
}
