package rejudge

import (
	"cmp"
	"context"
	"errors"
	"iter"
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
	return p.review(ctx, limit, func(string, *furrowv1.Verdict) bool { return true })
}

// Describe gives some articles as Review would, marked or not. It leaves out those that are gone.
func (p *Pass) Describe(ctx context.Context, ids []int64) (items []*furrowv1.ReviewItem, _ error) {
	for _, id := range ids {
		stored, err := p.records().ArticleByID(id)
		if err != nil {
			return nil, err
		}
		if stored == nil {
			continue
		}
		verdict, err := p.classify(ctx, stored.Page)
		if errors.Is(err, pluginhost.ErrPage) {
			verdict = stored.Verdict
		} else if err != nil {
			return nil, err
		}
		items = append(items, itemOf(stored, verdict))
	}
	return items, nil
}

// candidate is an article that could be reviewed.
type candidate struct {
	item     *furrowv1.ReviewItem
	language string
	// turn places it in the list, the lowest first.
	turn float64
}

func (p *Pass) review(
	ctx context.Context, limit int, wanted func(url string, verdict *furrowv1.Verdict) bool,
) ([]*furrowv1.ReviewItem, error) {
	var items []candidate
	// Only the classifier knows the threshold. It lies between these.
	highestRejected, lowestAccepted := 0.0, 1.0
	for judged, err := range p.judgeUnmarked(ctx) {
		if err != nil {
			return nil, err
		}
		if relevance := judged.verdict.GetRelevance(); judged.verdict.GetRelevant() {
			lowestAccepted = min(lowestAccepted, relevance)
		} else {
			highestRejected = max(highestRejected, relevance)
		}
		if page := judged.Page; wanted(page.GetUrl(), judged.verdict) {
			items = append(items, candidate{item: itemOf(judged.Article, judged.verdict), language: page.GetLanguage()})
		}
		if len(items) == reviewedArticles {
			break
		}
	}
	return nearest(items, (highestRejected+lowestAccepted)/2, limit), nil
}

// judgedArticle is a stored article with the verdict that it would get now.
type judgedArticle struct {
	*store.Article
	verdict *furrowv1.Verdict
}

// judgeUnmarked yields the unmarked originals that the classifier can read, the newest first. An error ends it.
func (p *Pass) judgeUnmarked(ctx context.Context) iter.Seq2[judgedArticle, error] {
	return func(yield func(judgedArticle, error) bool) {
		marked, err := p.records().MarkedURLs()
		for before := int64(math.MaxInt64); err == nil; {
			var articles []*store.Article
			if articles, err = p.records().ArticlesBefore(before); len(articles) == 0 {
				break
			}
			before = articles[len(articles)-1].ID
			verdicts := make([]*furrowv1.Verdict, len(articles))
			err = concurrently(len(articles), func(i int) (err error) {
				if _, isMarked := marked[articles[i].Page.GetUrl()]; !isMarked && articles[i].DuplicateOf == 0 {
					verdicts[i], err = p.classify(ctx, articles[i].Page)
				}
				if errors.Is(err, pluginhost.ErrPage) {
					return nil
				}
				return err
			})
			for i, verdict := range verdicts {
				if verdict != nil && !yield(judgedArticle{articles[i], verdict}, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(judgedArticle{}, err)
		}
	}
}

func itemOf(stored *store.Article, verdict *furrowv1.Verdict) *furrowv1.ReviewItem {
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

// nearest takes from every language, since each is learnt by itself: from a rare one less, but more than its share.
func nearest(candidates []candidate, boundary float64, limit int) (items []*furrowv1.ReviewItem) {
	distance := func(c candidate) float64 { return math.Abs(c.item.GetRelevance() - boundary*belowBoundary) }
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(distance(a), distance(b)) })
	all, placed := map[string]float64{}, map[string]float64{}
	for _, c := range candidates {
		all[c.language]++
	}
	for i, c := range candidates {
		placed[c.language]++
		candidates[i].turn = placed[c.language] / math.Sqrt(all[c.language])
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.turn, b.turn) })
	for _, c := range candidates[:min(len(candidates), limit)] {
		items = append(items, c.item)
	}
	return items
}
