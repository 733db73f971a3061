package store

import (
	"fmt"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	articleColumns = `v.id, c.name, v.site, v.category, v.relevance, v.duplicate_of, v.published_at, v.seen_at,
		v.revision, v.details, v.sentences, p.url, p.headline, p.details, p.text`
	// articleUID joins the article's id to the random token of the epoch in which it was first delivered.
	// It is empty for an article that never was.
	articleUID = `coalesce((SELECT printf('%016x-%d', token, v.id) FROM epochs
		WHERE start < (SELECT min(seq) FROM events WHERE verdict_id = v.id) ORDER BY start DESC LIMIT 1), '')`
	labelledColumns = articleUID + `, ` + articleLabels + `, ` + articleColumns
	articleJoins    = ` CROSS JOIN crawls c ON c.id = v.crawl_id CROSS JOIN pages p ON p.id = v.page_id `
)

// scanArticle reads articleColumns, and any columns before those.
func scanArticle(row scanner, before ...any) (*furrowv1.Article, error) {
	var id, duplicateOf int64
	var published, seen time.Time
	var spans idList
	a := &furrowv1.Article{}
	err := row.Scan(append(before, &id, &a.Crawl, &a.Site, &a.Category, &a.Relevance, &duplicateOf,
		instant{&published}, instant{&seen}, &a.Revision, blob{a}, &spans,
		&a.Url, &a.Headline, blob{a}, &a.Text)...)
	a.Id, a.PublishedAt, a.FirstSeenAt = strconv.FormatInt(id, 10), timestamp(published), timestamp(seen)
	if duplicateOf != 0 {
		a.DuplicateOf = strconv.FormatInt(duplicateOf, 10)
	}
	a.MatchedSentences = append(a.MatchedSentences, sentencesAt(spans, a.GetText())...)
	a.Score = scoreOf(a)
	return a, err
}

// scanLabelled reads labelledColumns, and any columns before those.
func scanLabelled(row scanner, before ...any) (*furrowv1.Article, error) {
	var uid string
	var labels Labels
	a, err := scanArticle(row, append(before, &uid, record{&labels})...)
	a.Uid, a.Labels = uid, labels
	return a, err
}

func scoreOf(a *furrowv1.Article) (score float64) {
	for _, part := range a.GetScoreBreakdown() {
		score += part.GetPoints()
	}
	return score
}

func timestamp(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t.Truncate(time.Microsecond))
}

// Article returns an on-topic article by its id.
func (s *Store) Article(id int64) (*furrowv1.Article, error) {
	article, relevant, err := s.StoredArticle(id)
	if err == nil && !relevant {
		return nil, fmt.Errorf("article %d: %w", id, ErrNotFound)
	}
	return article, err
}

// ArticleIDAt returns the id of the on-topic article that was found at a URL, or "".
func (s *Store) ArticleIDAt(urlID int64) (string, error) {
	return first(collect(s.readers, scanValue[string],
		`SELECT id FROM verdicts WHERE url_id = ? AND relevant ORDER BY id DESC LIMIT 1`, urlID))
}
