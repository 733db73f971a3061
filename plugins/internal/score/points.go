package score

import (
	"context"
	"fmt"
	"slices"

	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// table gives articles their points by the topic's table.
type table struct {
	*topic.Topic
	classifier *classify.Classifier
}

// ScoreArticle implements sdk.Scorer.
func (t *table) ScoreArticle(_ context.Context, article sdk.Article) (parts []sdk.ScorePart, _ error) {
	add := func(earned bool, label string, points float64) {
		if earned && points != 0 {
			parts = append(parts, sdk.ScorePart{Label: label, Points: points})
		}
	}
	for _, term := range t.classifier.PointTerms(article.Document, article.Notes) {
		add(true, "term: "+term.Label(), term.Weight)
	}
	host := topic.Hostname(article.URL)
	isCredible := slices.ContainsFunc(t.Points.CredibleSites, func(site string) bool {
		return topic.Within(host, site)
	})
	add(isCredible, "credible source", t.Points.CredibleSource)
	// A date up to a day ahead is a matter of time zones. One further ahead is wrong.
	days := article.Now.Sub(article.Published).Hours() / 24
	isRecent := days >= -1 && days <= t.Points.RecentDays
	add(isRecent, fmt.Sprintf("published in the last %v days", t.Points.RecentDays), t.Points.Recent)
	return parts, nil
}
