package story

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/store"
)

const (
	// batchSize is how many articles are grouped at a time. As many of the latest show how rare each term is.
	batchSize = 2000
	// Up to youngArchive reports, all are looked at again with each new one, as it becomes clear which terms are rare.
	youngArchive = 100
	// keepUpEvery lets many articles share the cost of reading the reports within their reach.
	keepUpEvery = time.Minute
)

// KeepUp groups articles some time after they arrive, so that no call has many to wait for.
func KeepUp(ctx context.Context, db *store.Store, log *slog.Logger) {
	for {
		if _, err := CatchUp(ctx, db); err != nil { // the next call for stories tries again, and says why it cannot
			log.Debug("stories are behind", "cause", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(keepUpEvery):
		}
	}
}

// CatchUp puts every article of the stream into a story, and returns the position up to which that holds.
// It follows the stream, so a crawl does none of this work.
func CatchUp(ctx context.Context, db *store.Store) (through int64, _ error) {
	through, err := db.Head()
	for more := true; more && err == nil; {
		more, err = db.GroupNext(through, batchSize, func(batch []*store.Ungrouped) ([]store.Link, error) {
			return place(db, batch)
		})
		err = cmp.Or(err, ctx.Err())
	}
	if err != nil {
		return 0, fmt.Errorf("group articles into stories: %w", err)
	}
	return through, nil
}

// place fills in the terms of some articles, and says which reports they belong with.
func place(db *store.Store, batch []*store.Ungrouped) (links []store.Link, _ error) {
	words := &reader{analyzer: db.Analyzer()}
	var originals []*store.Report
	for _, article := range batch {
		before := article.Terms
		article.Terms = words.terms(article.Text)
		if isRewritten(before, article.Terms) {
			if err := db.Update(func(t *store.Tx) { t.LeaveStory(article.ID) }); err != nil {
				return nil, err
			}
			article.Story = article.ID
		}
		switch {
		case !article.Relevant:
		case article.DuplicateOf != 0:
			links = append(links, store.Link{A: article.ID, B: article.DuplicateOf, SameText: true})
		default:
			originals = append(originals, &article.Report)
		}
	}
	found, err := findLinks(db, originals)
	return append(links, found...), err
}

// findLinks takes new reports in order of time.
func findLinks(db *store.Store, reports []*store.Report) ([]store.Link, error) {
	latest, err := db.LatestReports(batchSize)
	if err != nil {
		return nil, err
	}
	weights, all := newRarities(slices.Concat(latest, reports)), groups{}
	var vectors []*vector
	met := map[int64]*vector{}
	for _, report := range slices.Concat(reports, latest) {
		met[report.ID] = weights.vector(report)
		vectors = append(vectors, met[report.ID])
	}
	placed := len(reports)
	if len(latest) < youngArchive {
		placed = len(vectors)
	}
	near, isPlaced := newNeighbours(vectors[:placed]), map[int64]bool{}
	for _, v := range vectors[:placed] {
		all.add(v)
		isPlaced[v.ID] = true
	}
	for _, v := range vectors[placed:] { // an undated report can be like the latest, whatever their dates
		near.meet(v)
	}
	for from, to := range withinReach(reports) {
		err := db.EachReport(from, to, func(report *store.Report) {
			if met[report.ID] == nil {
				near.meet(weights.vector(report))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	pairs := near.pairs()
	for id := range storiesOf(pairs) {
		sample, err := db.SampleOfStory(id, spread)
		if err != nil {
			return nil, err
		}
		for _, report := range sample {
			if !isPlaced[report.ID] {
				all.add(weights.vector(report))
			}
		}
	}
	return all.link(pairs), nil
}

// withinReach yields the stretches of time around some reports, which are in order.
func withinReach(reports []*store.Report) iter.Seq2[time.Time, time.Time] {
	return func(yield func(from, to time.Time) bool) {
		first := 0
		for i, report := range reports {
			if i+1 < len(reports) && reports[i+1].At.Sub(report.At) <= 2*reach {
				continue
			}
			if !yield(reports[first].At.Add(-reach), report.At.Add(reach)) {
				return
			}
			first = i + 1
		}
	}
}

func storiesOf(pairs []pair) map[int64]bool {
	ids := map[int64]bool{}
	for _, p := range pairs {
		ids[p.a.Story], ids[p.b.Story] = true, true
	}
	return ids
}
