package store

import (
	"math"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	// articleDate is when the article v was published, or else fetched.
	articleDate = `coalesce(v.published_at, v.seen_at)`
	// publishedBy is the time by which the article v had surely appeared. A date without a time is stored as midnight,
	// and counts as the end of its day, or it would come before every report of that day that gives its time.
	publishedBy = `min(v.seen_at,
		coalesce(v.published_at + iif(v.published_at % 86400000000, 0, 86399999999), v.seen_at))`
	withCrawl = ` CROSS JOIN crawls c ON c.id = v.crawl_id `
)

// Member is an article of a story.
type Member struct {
	ID, CrawlID int64
	// Wording is the same for a story's copies of one text.
	Story, Wording                int64
	URL, Site, Headline, Language string
	Relevance                     float64
	// PublishedBy is the time by which it had surely appeared.
	PublishedBy time.Time
}

// Span is a stretch of time that leaves out its end. The zero Span is all time.
type Span struct{ Since, Until time.Time }

// Members lists the latest articles that pass a filter and were delivered in a span.
// One that has not been grouped yet is a story of its own.
func (s *Store) Members(filter *furrowv1.ArticleFilter, delivered Span, limit int) ([]*Member, error) {
	where, args, err := s.indexedConditions(filter)
	if err != nil {
		return nil, err
	}
	if delivered != (Span{}) {
		where += ` AND v.id IN (SELECT verdict_id FROM events e WHERE kind = 1 AND at >= ? AND at < ? AND NOT EXISTS (
			SELECT 1 FROM events later WHERE later.verdict_id = e.verdict_id AND later.seq > e.seq AND later.kind = 1))`
		args = append(args, delivered.Since.UnixMicro(), delivered.Until.UnixMicro())
	}
	return s.members(where+` ORDER BY v.id DESC LIMIT ?`, append(args, limit))
}

// FirstReport gives the earliest article of a story, of one crawl or of all. It is nil if none is left.
func (s *Store) FirstReport(story int64, crawl string) (*Member, error) {
	return first(s.members(` AND v.id IN (SELECT id FROM reports WHERE story = ?1 UNION ALL SELECT ?1)
		AND ?2 IN ('', c.name) ORDER BY `+publishedBy+`, v.id LIMIT 1`, []any{story, crawl}))
}

func (s *Store) members(rest string, args []any) ([]*Member, error) {
	return collect(s.readers, func(row scanner) (*Member, error) {
		m := &Member{}
		return m, row.Scan(&m.ID, &m.CrawlID, &m.Story, &m.Wording, &m.URL, &m.Site, &m.Headline, &m.Language,
			&m.Relevance, instant{&m.PublishedBy})
	}, `SELECT v.id, v.crawl_id, coalesce(r.story, nullif(v.duplicate_of, 0), v.id),
			coalesce(r.wording, nullif(v.duplicate_of, 0), v.id), p.url, v.site, p.headline, coalesce(r.language, ''),
			v.relevance, `+publishedBy+`
		FROM verdicts v`+articleJoins+`LEFT JOIN reports r ON r.id = v.id WHERE v.relevant`+rest, args...)
}

// DayCount is how many articles were published on a day, in UTC.
type DayCount struct {
	Articles int
	// Latest is the time of the last of them.
	Latest time.Time
}

// ArticlesPerDay lists the days that have articles which pass a filter, the earliest first.
func (s *Store) ArticlesPerDay(filter *furrowv1.ArticleFilter) ([]DayCount, error) {
	where, args, err := s.indexedConditions(filter)
	if err != nil {
		return nil, err
	}
	return collect(s.readers, func(row scanner) (d DayCount, err error) {
		err = row.Scan(&d.Articles, instant{&d.Latest})
		return d, err
	}, `SELECT count(*), max(`+articleDate+`) FROM verdicts v`+withCrawl+`WHERE v.relevant`+where+`
		GROUP BY `+articleDate+` / 86400000000 ORDER BY 2`, args...)
}

// Reports lists those of a span of publication that pass a filter. Of more than limit, it takes an even sample.
func (s *Store) Reports(filter *furrowv1.ArticleFilter, published Span, limit int) ([]*Report, error) {
	where, args, err := s.indexedConditions(filter)
	if err != nil {
		return nil, err
	}
	ids, err := collect(s.readers, scanValue[int64], `SELECT r.id FROM reports r CROSS JOIN verdicts v ON v.id = r.id`+
		withCrawl+`WHERE r.state IN (1, 2) AND r.at >= ? AND r.at < ? AND v.relevant`+where,
		append([]any{published.Since.UnixMicro(), published.Until.UnixMicro()}, args...)...)
	if len(ids) == 0 {
		return nil, err
	}
	sample := make([]int64, min(len(ids), limit))
	for i := range sample {
		sample[i] = ids[i*len(ids)/len(sample)]
	}
	return s.reportsOf(sample)
}

// indexedConditions is conditions for many articles at once. It has the search index answer the filter's queries.
func (s *Store) indexedConditions(filter *furrowv1.ArticleFilter) (where string, args []any, _ error) {
	queries := queriesOf(filter)
	if len(queries) == 0 {
		return s.bulkConditions(filter)
	}
	q, err := query.Parse(queries[0])
	if err != nil {
		return "", nil, err
	}
	rest := proto.CloneOf(filter)
	if rest.GetLanguage() == "" && !rest.GetFirstReports() { // q is the match, which need not be looked up twice
		rest.Match = ""
	}
	hits, err := s.Search(q, rest, math.MaxInt)
	ids := make([]int64, len(hits))
	for i, hit := range hits {
		ids[i] = hit.ArticleID
	}
	return ` AND v.id` + amongIDs, []any{jsonList(ids)}, err
}
