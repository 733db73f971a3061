package rejudge

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// reviewedArticles is how many of the newest are considered.
	reviewedArticles  = 5000
	openingCharacters = 500
	// belowBoundary shifts the choice towards the rejected articles, whose mistakes the user never sees otherwise.
	belowBoundary = 0.85
)

// Review lists the unmarked articles that lie nearest to the boundary of the topic, whose marks teach most.
func (p *Pass) Review(ctx context.Context, limit int) ([]*furrowv1.ReviewItem, error) {
	db := p.records()
	marked, err := db.MarkedURLs()
	if err != nil {
		return nil, err
	}
	var items []*furrowv1.ReviewItem
	// Only the classifier knows the threshold. It lies between these.
	highestRejected, lowestAccepted := 0.0, 1.0
	for stored, err := range db.AllJudged() {
		if err != nil || len(items) == reviewedArticles {
			return nearest(items, (highestRejected+lowestAccepted)/2, limit), err
		}
		_, isMarked := marked[stored.Page.GetUrl()]
		if isMarked || stored.DuplicateOf != 0 {
			continue
		}
		verdict, err := p.classify(ctx, stored.Page)
		switch {
		case errors.Is(err, pluginhost.ErrPage):
			continue
		case err != nil:
			return nil, err
		case verdict.GetRelevant():
			lowestAccepted = min(lowestAccepted, verdict.GetRelevance())
		default:
			highestRejected = max(highestRejected, verdict.GetRelevance())
		}
		items = append(items, itemOf(stored, verdict))
	}
	return nearest(items, (highestRejected+lowestAccepted)/2, limit), nil
}

func itemOf(stored *store.Judged, verdict *furrowv1.Verdict) *furrowv1.ReviewItem {
	return &furrowv1.ReviewItem{
		Id:          strconv.FormatInt(stored.ID, 10),
		Url:         stored.Page.GetUrl(),
		Headline:    beginning(stored.Page.GetHeadline(), openingCharacters),
		Opening:     beginning(stored.Page.GetText(), openingCharacters),
		Relevant:    stored.Verdict.GetRelevant(),
		Relevance:   verdict.GetRelevance(),
		Explanation: verdict.GetExplanation(),
	}
}

func nearest(items []*furrowv1.ReviewItem, boundary float64, limit int) []*furrowv1.ReviewItem {
	boundary *= belowBoundary
	slices.SortStableFunc(items, func(a, b *furrowv1.ReviewItem) int {
		return cmp.Compare(math.Abs(a.GetRelevance()-boundary), math.Abs(b.GetRelevance()-boundary))
	})
	return items[:min(len(items), limit)]
}
