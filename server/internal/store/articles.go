package store

import (
	"fmt"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// MaxBatchBytes keeps a page of articles under gRPC's default limit of 4 MiB.
const MaxBatchBytes = 3 << 20

// Entry is an event of the stream, with its article as that is now.
type Entry struct {
	Seq      int64
	Kind     furrowv1.EventKind
	Revision int32
	Article  *furrowv1.Article
}

const (
	articleColumns = `v.id, c.name, v.site, v.category, v.relevance, v.duplicate_of, v.published_at, v.seen_at,
		v.revision, v.details, v.sentences, p.url, p.headline, p.details, p.text`
	labelledColumns = articleLabels + `, ` + articleColumns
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
	var labels Labels
	a, err := scanArticle(row, append(before, record{&labels})...)
	a.Labels = labels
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
	article, err := first(collect(s.readers, func(row scanner) (*furrowv1.Article, error) { return scanLabelled(row) },
		`SELECT `+labelledColumns+` FROM verdicts v`+articleJoins+`WHERE v.id = ? AND v.relevant`, id))
	if article == nil && err == nil {
		err = fmt.Errorf("article %d: %w", id, ErrNotFound)
	}
	return article, err
}

// ArticleAt returns the id of the on-topic article that was found at a URL, or "".
func (s *Store) ArticleAt(urlID int64) (string, error) {
	return first(collect(s.readers, scanValue[string],
		`SELECT id FROM verdicts WHERE url_id = ? AND relevant ORDER BY id DESC LIMIT 1`, urlID))
}

// Batch is a stretch of the stream.
type Batch struct {
	Entries []Entry
	// Through is the position up to which nothing else passes the filter.
	Through int64
	// More is false when Through was the end of the stream.
	More bool
}

// Entries reads up to limit on-topic articles that come after a position and pass the filter.
func (s *Store) Entries(after int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	where, args := conditions(filter)
	return s.entries(after, limit, ` AND e.kind = 1 AND v.relevant`+where, args)
}

// Changes reads up to limit events of every kind, of the articles that pass the filter now or did before the event.
func (s *Store) Changes(after int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	now, args := conditions(filter)
	before, _ := conditionsOn("e", filter)
	return s.entries(after, limit, ` AND (e.kind = 2`+now+` OR true`+before+`)`, append(args, args...))
}

// Latest is Entries backwards, from a position on. The batch's Through is where to go on from.
func (s *Store) Latest(from int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	possible, err := s.anySeedHas(filter.GetLabels())
	if !possible {
		return Batch{}, err
	}
	where, args := conditions(filter)
	where = `e.seq <= ? AND e.kind = 1 AND v.relevant` + where + ` ORDER BY e.seq DESC`
	return s.batch(limit, 0, where, append([]any{from}, args...))
}

func (s *Store) entries(after int64, limit int, where string, args []any) (Batch, error) {
	// The end is read first: there is one writer, so no event can later appear before it.
	head, err := s.Head()
	if err != nil {
		return Batch{}, err
	}
	where = `e.seq > ? AND e.seq <= ?` + where + ` ORDER BY e.seq`
	batch, err := s.batch(limit, -1, where, append([]any{after, head}, args...))
	if !batch.More {
		batch.Through = max(head, after)
	}
	return batch, err
}

// batch reads events. If it has to leave one out, Through is that one's position plus an offset.
func (s *Store) batch(limit int, offset int64, where string, args []any) (batch Batch, err error) {
	size, count := 0, 0
	batch.Entries, err = collect(s.readers, func(row scanner) (entry Entry, err error) {
		entry.Article, err = scanLabelled(row, &entry.Seq, &entry.Kind, &entry.Revision)
		size, count = size+proto.Size(entry.Article), count+1
		if err == nil && (count > limit || count > 1 && size > MaxBatchBytes) {
			batch.More, batch.Through = true, entry.Seq+offset
			return Entry{}, errEnough
		}
		return entry, err
	}, `SELECT e.seq, e.kind, e.revision, `+labelledColumns+`
		FROM events e CROSS JOIN verdicts v ON v.id = e.verdict_id`+articleJoins+`WHERE `+where, args...)
	return batch, err
}

func conditions(filter *furrowv1.ArticleFilter) (where string, args []any) {
	return conditionsOn("v", filter)
}

// conditionsOn takes the columns that can change from the named table.
func conditionsOn(table string, filter *furrowv1.ArticleFilter) (where string, args []any) {
	and := func(applies bool, condition string, arg any) {
		if applies {
			where, args = where+" AND "+condition, append(args, arg)
		}
	}
	date := `coalesce(` + table + `.published_at, v.seen_at)`
	and(filter.GetCrawl() != "", `c.name = ?`, filter.GetCrawl())
	and(filter.GetSite() != "", `v.site = ?`, filter.GetSite())
	and(filter.GetCategory() != "", table+`.category = ?`, filter.GetCategory())
	and(filter.GetSince() != nil, date+` >= ?`, filter.GetSince().AsTime().UnixMicro())
	and(filter.GetUntil() != nil, date+` < ?`, filter.GetUntil().AsTime().UnixMicro())
	and(filter.GetMinRelevance() > 0, table+`.relevance >= ?`, filter.GetMinRelevance())
	and(!filter.GetIncludeDuplicates(), table+`.duplicate_of = ?`, 0)
	and(len(filter.GetLabels()) > 0, `labels_match(`+articleLabels+`, ?)`, record{filter.GetLabels()})
	and(filter.GetMatch() != "", `search_matches(?, p.headline, p.text, p.details)`, filter.GetMatch())
	return where, args
}
