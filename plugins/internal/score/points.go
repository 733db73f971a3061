package score

import (
	"context"
	"fmt"
	"slices"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// table gives articles their points by the topic's table.
type table struct {
	*topic.Topic
	analyzer *analysis.Analyzer
	matcher  *topic.Matcher
	buffers  analysis.BufferPool
}

func newTable(t *topic.Topic, analyzer *analysis.Analyzer) *table {
	matcher := topic.NewMatcher(analyzer, analysis.Keyword, t.Points.Terms, t.Ignore)
	return &table{Topic: t, analyzer: analyzer, matcher: matcher}
}

// ScoreArticle implements sdk.Scorer.
func (t *table) ScoreArticle(_ context.Context, article sdk.Article) (parts []sdk.ScorePart, _ error) {
	add := func(earned bool, label string, points float64) {
		if earned && points != 0 {
			parts = append(parts, sdk.ScorePart{Label: label, Points: points})
		}
	}
	if points := t.Points; len(points.Terms) > 0 {
		found := make([]bool, len(points.Terms))
		language := analysis.LanguageUnlessKnown(article.Language, article.Text)
		buffer := t.buffers.Get()
		defer t.buffers.Put(buffer)
		tokens := buffer.Tokens(t.analyzer, article.Headline+"\n"+article.Summary+"\n"+article.Text, language)
		for _, match := range t.matcher.FindAll(tokens) {
			found[match.Term] = true
		}
		for i, term := range points.Terms {
			add(found[i], "term: "+term.Label(), term.Weight)
		}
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
