package store

import (
	"fmt"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxBatchBytes keeps a page of articles under gRPC's default limit of 4 MiB.
const maxBatchBytes = 3 << 20

// Entry is an article with its place in the stream.
type Entry struct {
	Seq     int64
	Article *furrowv1.Article
}

const (
	articleColumns = `v.id, c.name, v.site, v.category, v.relevance, v.duplicate_of, v.published_at, v.seen_at, v.details, p.url, p.headline, p.details, p.text`
	articleJoins   = ` CROSS JOIN crawls c ON c.id = v.crawl_id CROSS JOIN pages p ON p.id = v.page_id `
)

func scanEntry(row scanner) (Entry, error) {
	var seq, id, duplicateOf int64
	var published, seen time.Time
	a, ofCrawl, ofPage := &furrowv1.Article{}, &furrowv1.Article{}, &furrowv1.Article{}
	err := row.Scan(&seq, &id, &a.Crawl, &a.Site, &a.Category, &a.Relevance, &duplicateOf, instant{&published}, instant{&seen},
		blob{ofCrawl}, &a.Url, &a.Headline, blob{ofPage}, &a.Text)
	proto.Merge(a, ofCrawl)
	proto.Merge(a, ofPage)
	a.Id, a.PublishedAt, a.FirstSeenAt = strconv.FormatInt(id, 10), timestamp(published), timestamp(seen)
	if duplicateOf != 0 {
		a.DuplicateOf = strconv.FormatInt(duplicateOf, 10)
	}
	for _, part := range a.GetScoreBreakdown() {
		a.Score += part.GetPoints()
	}
	return Entry{Seq: seq, Article: a}, err
}

func timestamp(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t.Truncate(time.Microsecond))
}

// Article returns an on-topic article by its id.
func (s *Store) Article(id int64) (*furrowv1.Article, error) {
	entry, err := first(collect(s.readers, scanEntry, `SELECT 0, `+articleColumns+` FROM verdicts v`+articleJoins+`WHERE v.id = ? AND v.relevant`, id))
	if entry.Article == nil && err == nil {
		err = fmt.Errorf("article %d: %w", id, ErrNotFound)
	}
	return entry.Article, err
}

// ArticleAt returns the id of the on-topic article that was found at an address, or "".
func (s *Store) ArticleAt(urlID int64) (string, error) {
	return first(collect(s.readers, scanValue[string], `SELECT id FROM verdicts WHERE url_id = ? AND relevant ORDER BY id DESC LIMIT 1`, urlID))
}

// Batch is a stretch of the stream.
type Batch struct {
	Entries []Entry
	// Through is the position up to which nothing else passes the filter.
	Through int64
	// More is false when Through was the end of the stream.
	More bool
}

// Entries reads up to limit articles that come after a position and pass the filter.
func (s *Store) Entries(after int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	// The end is read first: there is one writer, so no event can later appear before it.
	head, err := s.Head()
	if err != nil {
		return Batch{}, err
	}
	batch, size, count := Batch{Through: max(head, after)}, 0, 0
	where, args := conditions(filter)
	batch.Entries, err = collect(s.readers, func(row scanner) (Entry, error) {
		entry, err := scanEntry(row)
		size, count = size+proto.Size(entry.Article), count+1
		if err == nil && (count > limit || count > 1 && size > maxBatchBytes) {
			batch.More, batch.Through = true, entry.Seq-1
			return Entry{}, errEnough
		}
		return entry, err
	}, `SELECT e.seq, `+articleColumns+` FROM events e CROSS JOIN verdicts v ON v.id = e.verdict_id`+articleJoins+
		`WHERE e.seq > ? AND e.seq <= ? AND e.kind = ?`+where+` ORDER BY e.seq`, append([]any{after, head, eventNew}, args...)...)
	return batch, err
}

func conditions(filter *furrowv1.ArticleFilter) (where string, args []any) {
	and := func(applies bool, condition string, arg any) {
		if applies {
			where, args = where+" AND "+condition, append(args, arg)
		}
	}
	and(filter.GetCrawl() != "", `c.name = ?`, filter.GetCrawl())
	and(filter.GetCategory() != "", `v.category = ?`, filter.GetCategory())
	and(filter.GetSite() != "", `v.site = ?`, filter.GetSite())
	and(filter.GetSince() != nil, `coalesce(v.published_at, v.seen_at) >= ?`, filter.GetSince().AsTime().UnixMicro())
	and(filter.GetUntil() != nil, `coalesce(v.published_at, v.seen_at) < ?`, filter.GetUntil().AsTime().UnixMicro())
	and(filter.GetMinRelevance() > 0, `v.relevance >= ?`, filter.GetMinRelevance())
	and(!filter.GetIncludeDuplicates(), `v.duplicate_of = ?`, 0)
	return where, args
}
