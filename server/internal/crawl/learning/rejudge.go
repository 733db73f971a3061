package learning

import (
	"context"
	"errors"
	"slices"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// A model is sure of a verdict at these relevances.
	sureOnTopic, sureOffTopic = 0.8, 0.4
	// reversalsPerTurn keeps a running crawl from waiting long.
	reversalsPerTurn = 100
)

// reverses reports whether a verdict that differs from the stored one is to take its place.
func (o Occasion) reverses(verdict *furrowv1.Verdict, isSettled bool) bool {
	switch {
	case o == Request:
		return true
	case isSettled:
		return false
	case verdict.GetRelevant():
		return o == End || verdict.GetRelevance() >= sureOnTopic
	default:
		return verdict.GetRelevance() <= sureOffTopic
	}
}

// rejudge changes only the articles that come on or go off topic. A new relevance alone is worth no event.
func (p *Pass) rejudge(ctx context.Context, occasion Occasion) (tally Tally, _ error) {
	db := p.DB.Committed(p.CrawlID)
	marked, err := db.MarkedURLs()
	if err != nil {
		return tally, err
	}
	// Copies are newer than their originals, and so are retracted first, rather than sent in their place.
	var reversals, deliveries []ingest.Reversal
	for stored, err := range db.AllJudged() {
		if err != nil {
			return tally, err
		}
		reversal, err := p.judge(ctx, stored, marked, occasion)
		switch {
		case err != nil:
			return tally, err
		case reversal == nil:
		case reversal.Verdict.GetRelevant():
			deliveries = append(deliveries, *reversal)
		default:
			reversals = append(reversals, *reversal)
		}
	}
	slices.Reverse(deliveries)
	for batch := range slices.Chunk(append(reversals, deliveries...), reversalsPerTurn) {
		if err := p.write(ctx, func(w Writer) error { return p.reverse(w, batch, &tally) }); err != nil {
			return tally, err
		}
	}
	return tally, nil
}

// judge returns nil if the stored verdict stands.
func (p *Pass) judge(
	ctx context.Context, stored *store.Judged, marked map[string]bool, occasion Occasion,
) (*ingest.Reversal, error) {
	db := p.DB.Committed(p.CrawlID)
	verdict, err := classify(ctx, p.Classifier, p.Settings, p.revision, stored.Page)
	if errors.Is(err, pluginhost.ErrPage) { // only a mark can change it, then
		verdict, err = stored.Verdict, nil
	}
	if err != nil {
		return nil, err
	}
	relevant, isMarked := marked[stored.Page.GetUrl()]
	if !isMarked && stored.DuplicateOf != 0 && len(marked) > 0 { // a copy follows its original's mark
		original, err := db.JudgedByID(stored.DuplicateOf)
		if err != nil {
			return nil, err
		}
		if original != nil {
			relevant, isMarked = marked[original.Page.GetUrl()]
		}
	}
	if isMarked {
		verdict = ingest.AsMarked(verdict, relevant)
	}
	if verdict.GetRelevant() == stored.Verdict.GetRelevant() {
		return nil, nil
	}
	isSettled, err := db.IsSettled(stored.ID)
	if err != nil || !isMarked && !occasion.reverses(verdict, isSettled) {
		return nil, err
	}
	return &ingest.Reversal{
		URLID:    stored.URLID,
		Verdict:  verdict,
		Revision: p.revision.GetNumber(),
		Marked:   isMarked,
	}, nil
}

func classify(
	ctx context.Context, classifier *pluginhost.Slot, given *furrowv1.CrawlSettings, revision *pluginv1.TopicRevision,
	page *furrowv1.Page,
) (*furrowv1.Verdict, error) {
	harvester := &harvest.Harvester{Classifier: classifier}
	return harvester.VerdictOn(ctx, job.Job{Settings: &job.Settings{CrawlSettings: given}, Revision: revision}, page)
}

func (p *Pass) reverse(w Writer, reversals []ingest.Reversal, tally *Tally) error {
	decisions := make([]Decision, len(reversals))
	for i, reversal := range reversals {
		decisions[i] = func(c ingest.Crawl) (*ingest.Change, error) { return c.Reverse(reversal, p.DB.Now()) }
	}
	changes, err := w.Apply(decisions...)
	if err != nil {
		return err
	}
	return p.DB.Update(func(t *store.Tx) {
		for _, change := range changes {
			for _, amendment := range change.Articles {
				tally.count(amendment.Event)
				if !amendment.Relinked {
					t.Settle(amendment.To.ID)
				}
			}
		}
	})
}

func (t *Tally) count(event furrowv1.EventKind) {
	switch event {
	case furrowv1.EventKind_EVENT_KIND_NEW:
		t.Added++
	case furrowv1.EventKind_EVENT_KIND_RETRACTED:
		t.Retracted++
	}
}
