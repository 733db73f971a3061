package store

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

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

// Batch is a stretch of the stream.
type Batch struct {
	Entries []Entry
	// Through is the position up to which nothing else passes the filter.
	Through int64
	// More is false when Through was the end of the stream.
	More bool
}

func (t *Tx) addFirstEvent(articleID int64) {
	t.run(`INSERT INTO events (kind, verdict_id, revision, at, duplicate_of, category, relevance)
		VALUES (1, ?, 1, ?, 0, '', 0)`, articleID, instant{&t.now})
	t.newEvent = true
}

// addEvent must be called before the article is changed, since it records the article as it was.
func (t *Tx) addEvent(kind furrowv1.EventKind, articleID int64) {
	// Retention counts from the last event, so that a reader has time to hear of it.
	t.exec(`UPDATE verdicts SET revision = revision + 1, kept_since = ? WHERE id = ?`, instant{&t.now}, articleID)
	t.exec(`INSERT INTO events
			(kind, verdict_id, revision, at, relevant, page_id, site, duplicate_of, category, relevance,
			published_at, labels)
		SELECT ?, id, revision, kept_since, relevant, iif(relevant, page_id, NULL), site, duplicate_of, category,
			relevance, published_at, `+articleLabels+`
		FROM verdicts v WHERE id = ?`, int64(kind), articleID)
	t.newEvent = true
}

// selection is the SQL that chooses among the events e, and gives the kind that the reader is told.
type selection struct {
	kind, where         string
	kindArgs, whereArgs []any
}

// laterEvent begins a query for the article's events after e.
const laterEvent = `SELECT 1 FROM events later WHERE later.verdict_id = v.id AND later.seq > e.seq AND `

// deliveries selects one event for each article that passes the filter: that of its last delivery.
func deliveries(filter *furrowv1.ArticleFilter) selection {
	now, args := passes("v", filter)
	where := `e.kind = 1 AND NOT EXISTS (` + laterEvent + `later.kind = 1) AND ` + now
	return selection{kind: `1`, where: where, whereArgs: args}
}

// Entries lists up to limit of the articles that pass the filter, in the order of delivery, from a position on.
func (s *Store) Entries(after int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	return s.toTheEnd(after, filter, limit, deliveries(filter))
}

// Latest is Entries backwards, from a position on. The batch's Through is where to go on from.
func (s *Store) Latest(from int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	selected, err := s.narrowed(deliveries(filter), filter, from)
	if err != nil {
		return Batch{}, err
	}
	return s.batch(`e.seq <= ?`, []any{from}, selected, `DESC`, limit)
}

// Arrivals is the stream without changes.
func (s *Store) Arrivals(after int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	return s.toTheEnd(after, filter, limit, arrivals(filter))
}

// toTheEnd is forwards for a selection that can be narrowed.
func (s *Store) toTheEnd(after int64, filter *furrowv1.ArticleFilter, limit int, selected selection) (Batch, error) {
	head, err := s.Head()
	if err == nil {
		selected, err = s.narrowed(selected, filter, head-after)
	}
	if err != nil {
		return Batch{}, err
	}
	return s.forwards(after, head, limit, selected)
}

// arrivals selects one event for each article that passes the filter: the last that delivered it or brought it in.
func arrivals(filter *furrowv1.ArticleFilter) selection {
	now, args := passes("v", filter)
	before, _ := passes("e", filter)
	beforeLater, _ := passes("later", filter)
	return selection{
		kind: `1`,
		where: now + ` AND (e.kind = 1 OR NOT ` + before + `)
			AND NOT EXISTS (` + laterEvent + `(later.kind = 1 OR NOT ` + beforeLater + `))`,
		whereArgs: slices.Repeat(args, 3),
	}
}

// Changes is the stream with changes, as the filter shows it: an article is new when it comes into the filter,
// updated while it stays there, and retracted when it leaves.
func (s *Store) Changes(after int64, filter *furrowv1.ArticleFilter, limit int) (Batch, error) {
	head, err := s.Head()
	if err != nil {
		return Batch{}, err
	}
	deleted, err := s.deletions(after, head, filter, limit)
	if err != nil {
		return Batch{}, err
	}
	through := head
	if len(deleted) == limit {
		through = deleted[limit-1].Seq
	}
	batch, err := s.forwards(after, through, limit, transitions(filter))
	deleted = slices.DeleteFunc(deleted, func(e Entry) bool { return e.Seq > batch.Through })
	batch.Entries = append(batch.Entries, deleted...)
	slices.SortFunc(batch.Entries, func(a, b Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	return batch, err
}

// transitions compares the article before each event with the article after it, which the next event has recorded.
func transitions(filter *furrowv1.ArticleFilter) selection {
	now, args := passes("v", filter)
	before, _ := passes("e", filter)
	beforeNext, _ := passes("next", filter)
	// CASE stops at the first condition that fails, which spares the costly ones. A bare AND in a column does not.
	after := `coalesce((SELECT CASE WHEN ` + beforeNext + ` THEN true ELSE false END FROM events next
		WHERE next.verdict_id = v.id AND next.seq > e.seq ORDER BY next.seq LIMIT 1),
		CASE WHEN ` + now + ` THEN true ELSE false END)`
	return selection{
		kind:     `CASE WHEN NOT ` + after + ` THEN 3 WHEN e.kind != 1 AND ` + before + ` THEN 2 ELSE 1 END`,
		kindArgs: slices.Repeat(args, 3),
		// If the article is delivered again later and still passes the filter, its earlier events are skipped.
		where: `(` + after + ` OR ` + before + `)
			AND NOT (EXISTS (` + laterEvent + `later.kind = 1) AND ` + now + `)`,
		whereArgs: slices.Repeat(args, 4),
	}
}

// forwards reads the events after one position, up to another or to the end.
func (s *Store) forwards(after, through int64, limit int, selected selection) (Batch, error) {
	// The end is read first: there is one writer, so no event can later appear before it.
	head, err := s.Head()
	if err != nil {
		return Batch{}, err
	}
	through = min(through, head)
	batch, err := s.batch(`e.seq > ? AND e.seq <= ?`, []any{after, through}, selected, `ASC`, limit)
	if batch.More {
		batch.Through--
	} else {
		batch.Through, batch.More = max(through, after), through < head
	}
	return batch, err
}

// batch reads events within some bounds. If it has to leave any out, Through is the first event left out.
func (s *Store) batch(bounds string, args []any, selected selection, order string, limit int) (batch Batch, err error) {
	size, count := 0, 0
	batch.Entries, err = collect(s.readers, func(row scanner) (entry Entry, err error) {
		entry.Article, err = scanLabelled(row, &entry.Seq, &entry.Kind, &entry.Revision)
		size, count = size+proto.Size(entry.Article), count+1
		if err == nil && (count > limit || count > 1 && size > MaxBatchBytes) {
			batch.More, batch.Through = true, entry.Seq
			return Entry{}, errStopScan
		}
		return entry, err
	}, `SELECT e.seq, `+selected.kind+`, e.revision, `+labelledColumns+`
		FROM events e CROSS JOIN verdicts v ON v.id = e.verdict_id`+articleJoins+`
		WHERE `+bounds+` AND `+selected.where+` ORDER BY e.seq `+order,
		slices.Concat(selected.kindArgs, args, selected.whereArgs)...)
	return batch, err
}
