// Package archive answers questions about the stored articles:
// which match a query, which are alike, and how they group.
package archive

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/cluster"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/store/search"
)

// Results are one page of a search.
type Results struct {
	Found []*furrowv1.SearchResult
	// Next is the offset of the next page, or zero if there is none. Total counts the matches of all pages.
	Next, Total int
}

// Search lists the best matches from an offset on.
func Search(db *store.Store, q *query.Query, filter *furrowv1.ArticleFilter, offset, limit int) (Results, error) {
	hits, err := db.Search(q, filter, math.MaxInt)
	if err == nil && filter.GetCrawl() == "" && !filter.GetIncludeDuplicates() {
		hits, err = db.DistinctURLs(hits)
	}
	results := Results{Total: len(hits)}
	if err != nil {
		return results, err
	}
	for i, size := offset, 0; i < len(hits); i++ {
		article, err := db.Article(hits[i].ArticleID)
		if errors.Is(err, store.ErrNotFound) { // it was removed meanwhile
			continue
		} else if err != nil {
			return results, err
		}
		size += proto.Size(article)
		if i >= offset+limit || len(results.Found) > 0 && size > store.MaxBatchBytes {
			results.Next = i
			break
		}
		result := &furrowv1.SearchResult{Article: article, Bm25: hits[i].Score}
		shown := cmp.Or(analysis.WithStandfirst(article.GetSummary(), article.GetText()), article.GetHeadline())
		language := analysis.LanguageUnlessKnown(article.GetLanguage(), article.GetText())
		result.Snippet, result.Highlights = search.Snippet(db.Analyzer(), shown, language, q)
		results.Found = append(results.Found, result)
	}
	return results, nil
}

// shortlist is how many of the index's best matches are compared, for each neighbour that is wanted.
const shortlist = 5

// Similar lists an article's nearest neighbours.
func Similar(
	db *store.Store, id int64, filter *furrowv1.ArticleFilter, measure furrowv1.SimilarityMeasure, limit int,
) ([]*furrowv1.SimilarArticle, error) {
	article, err := db.Article(id)
	if err != nil {
		return nil, err
	}
	probe, err := cluster.NewProbe(db.Analyzer(), article, db.TermFrequencies)
	if err != nil {
		return nil, err
	}
	hits, err := db.Search(probe.Query(), filter, shortlist*max(limit, 10))
	var neighbours []*furrowv1.SimilarArticle
	for _, hit := range hits {
		other, err := db.Article(hit.ArticleID)
		if hit.ArticleID == id || errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		jaccard, shared := probe.Compare(other)
		neighbours = append(neighbours, &furrowv1.SimilarArticle{
			Article:     other,
			Similarity:  inMeasure(measure, jaccard),
			SharedTerms: shared,
		})
	}
	slices.SortStableFunc(neighbours, func(a, b *furrowv1.SimilarArticle) int {
		return cmp.Compare(b.GetSimilarity(), a.GetSimilarity())
	})
	return neighbours[:min(len(neighbours), limit)], err
}

func inMeasure(measure furrowv1.SimilarityMeasure, jaccard float64) float64 {
	if measure == furrowv1.SimilarityMeasure_SIMILARITY_MEASURE_DICE {
		return cluster.Dice(jaccard)
	}
	return jaccard
}
