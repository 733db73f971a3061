package store

import (
	"fmt"
	"sync"
	"time"
)

// eventsAtOnce is how many events become waiting reports in one transaction.
const eventsAtOnce = 10_000

// The states of a report, in SQL. Only originals are compared with new articles.
const (
	reportWaits      = `r.state = 0`
	reportIsOriginal = `r.state = 1`
)

// Report is an article as the grouping into stories sees it.
type Report struct {
	ID, Story int64
	// At is when it was published. For an undated article it is SeenAt, when it was fetched.
	At, SeenAt time.Time
	Language   string
	Terms      []byte
}

const reportColumns = `r.id, r.story, r.at, r.seen_at, r.language, r.terms`

func scanReport(row scanner) (*Report, error) {
	r := &Report{}
	return r, row.Scan(&r.ID, &r.Story, instant{&r.At}, instant{&r.SeenAt}, &r.Language, &r.Terms)
}

// Ungrouped is an article that is new or has changed. Its Terms are still those from before.
type Ungrouped struct {
	Report
	Text        Text
	Relevant    bool
	DuplicateOf int64
}

// Link says that two articles are of one story, and whether they are copies of one text.
type Link struct {
	A, B     int64
	SameText bool
}

// grouping lets one caller at a time take a step, so that no article is grouped twice or by a stale text.
type grouping struct {
	sync.Mutex
	toldAt time.Time
}

// GroupNext takes one step towards grouping the stream up to a position, and reports whether there was one to take.
// place is given up to limit articles, the earliest first. It sets their Terms, and says which belong together.
func (s *Store) GroupNext(through int64, limit int, place func([]*Ungrouped) ([]Link, error)) (bool, error) {
	s.grouping.Lock()
	defer s.grouping.Unlock()
	after, err := first(collect(s.readers, scanValue[int64], `SELECT seq FROM reported`))
	if err != nil {
		return false, err
	}
	if after < through {
		return true, s.Update(func(t *Tx) { t.addReports(after, min(through, after+eventsAtOnce)) })
	}
	batch, err := s.ungrouped(limit)
	if len(batch) == 0 {
		return false, err
	}
	if len(batch) == limit && time.Since(s.grouping.toldAt) >= progressEvery {
		s.grouping.toldAt = time.Now()
		s.progress(fmt.Sprintf("grouping articles into stories, from %s on", batch[0].At.Format(time.DateOnly)))
	}
	links, err := place(batch)
	if err != nil {
		return false, err
	}
	return true, s.Update(func(t *Tx) {
		for _, article := range batch {
			t.run(`UPDATE reports SET state = iif(?, 1, 2), language = ?, terms = ? WHERE id = ?`,
				article.Relevant && article.DuplicateOf == 0, article.Language, article.Terms, article.ID)
		}
		for _, link := range links {
			t.link(link)
		}
		for _, article := range batch {
			t.run(`UPDATE reports SET named_story = true WHERE id = ? AND story = id`, article.ID)
		}
	})
}

// addReports has the articles of some events wait. A new one begins as a story of its own.
// An update of no more than the verdict, as reclassifying sends for a whole archive, leaves its story as it is.
func (t *Tx) addReports(after, through int64) {
	t.exec(`INSERT INTO reports (id, seq, at, seen_at, story, wording, state)
		SELECT v.id, e.seq, `+articleDate+`, v.seen_at, v.id, v.id, 0
		FROM events e CROSS JOIN verdicts v ON v.id = e.verdict_id
		WHERE e.seq > ? AND e.seq <= ?
			AND NOT (e.kind = 2 AND e.page_id IS v.page_id AND e.duplicate_of = v.duplicate_of
				AND e.published_at IS v.published_at AND EXISTS (SELECT 1 FROM reports WHERE id = v.id))
		ORDER BY e.seq
		ON CONFLICT DO UPDATE SET state = 0, at = excluded.at`, after, through)
	t.exec(`UPDATE reported SET seq = ?`, through)
}

func (s *Store) ungrouped(limit int) ([]*Ungrouped, error) {
	return collect(s.readers, func(row scanner) (*Ungrouped, error) {
		u := &Ungrouped{}
		err := row.Scan(&u.ID, &u.Story, instant{&u.At}, instant{&u.SeenAt}, &u.Terms, &u.Relevant, &u.DuplicateOf,
			&u.Text.Headline, &u.Text.Body, &u.Language)
		u.Text.Language = u.Language
		return u, err
	}, `SELECT r.id, r.story, r.at, r.seen_at, r.terms, v.relevant, v.duplicate_of, `+textColumns+`
		FROM reports r CROSS JOIN verdicts v ON v.id = r.id CROSS JOIN pages p ON p.id = v.page_id
		WHERE `+reportWaits+` ORDER BY r.at LIMIT ?`, limit)
}

// link merges two articles' stories into the one that was delivered first, so that its id lasts.
func (t *Tx) link(link Link) {
	var a, b, wordingA, wordingB, kept int64
	if !t.find(`SELECT a.story, b.story, a.wording, b.wording FROM reports a, reports b WHERE a.id = ? AND b.id = ?`,
		[]any{link.A, link.B}, &a, &b, &wordingA, &wordingB) {
		return // one has been removed, or was never on topic
	}
	if kept = a; a != b {
		t.find(`SELECT story FROM reports WHERE story IN (?, ?) ORDER BY seq LIMIT 1`, []any{a, b}, &kept)
		t.run(`UPDATE reports SET story = ? WHERE story = ?`, kept, a+b-kept)
	}
	if link.SameText && wordingA != wordingB {
		t.run(`UPDATE reports SET wording = ? WHERE story = ? AND wording = ?`, wordingB, kept, wordingA)
	}
}

// LeaveStory makes an article a story of its own. If its story went by its id, the rest go by the next one's.
func (t *Tx) LeaveStory(id int64) {
	var next int64
	if t.find(`SELECT id FROM reports WHERE story = ?1 AND id != ?1 ORDER BY seq LIMIT 1`, []any{id}, &next) {
		t.run(`UPDATE reports SET story = ? WHERE story = ?`, next, id)
	}
	t.run(`UPDATE reports SET story = id WHERE id = ?`, id)
}

// LatestReports lists the originals that were stored last.
func (s *Store) LatestReports(limit int) ([]*Report, error) {
	return collect(s.readers, scanReport,
		`SELECT `+reportColumns+` FROM reports r NOT INDEXED
		WHERE `+reportIsOriginal+` ORDER BY r.id DESC LIMIT ?`, limit)
}

// EachReport visits the originals of a span of time.
func (s *Store) EachReport(from, to time.Time, visit func(*Report)) error {
	_, err := collect(s.readers, func(row scanner) (none struct{}, _ error) {
		report, err := scanReport(row)
		if err == nil {
			visit(report)
		}
		return none, err
	}, `SELECT `+reportColumns+` FROM reports r WHERE `+reportIsOriginal+` AND r.at BETWEEN ? AND ?`,
		from.UnixMicro(), to.UnixMicro())
	return err
}

// SampleOfStory lists some of a story's originals. pick chooses among their ids, which are in order of time.
func (s *Store) SampleOfStory(story int64, pick func([]int64) []int64) ([]*Report, error) {
	ids, err := collect(s.readers, scanValue[int64],
		`SELECT id FROM reports r INDEXED BY reports_story WHERE story = ? AND `+reportIsOriginal+` ORDER BY at`, story)
	if len(ids) == 0 {
		return nil, err
	}
	return s.reportsOf(pick(ids))
}

func (s *Store) reportsOf(ids []int64) ([]*Report, error) {
	return collect(s.readers, scanReport, `SELECT `+reportColumns+` FROM reports r WHERE id`+amongIDs, jsonList(ids))
}
