package store

import (
	"cmp"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// Lesson is a stored outcome.
type Lesson struct {
	ID      int64
	Outcome *pluginv1.Outcome
}

// AddOutcome records what the scorer was told of an address. If it has a stored page, the text is left to that.
func (t *Tx) AddOutcome(crawlID, urlID int64, outcome *pluginv1.Outcome, hasPage bool) {
	if text := outcome.GetText(); hasPage {
		outcome.Text = ""
		defer func() { outcome.Text = text }()
	}
	t.exec(`INSERT INTO outcomes (crawl_id, url_id, at, outcome) VALUES (?, ?, ?, ?)`, crawlID, urlID, instant{&t.now}, blob{outcome})
}

// Lessons lists a crawl's outcomes under its present topic, from after an id.
func (s *Store) Lessons(crawlID, after int64, limit int) ([]Lesson, error) {
	return collect(s.writer, func(row scanner) (Lesson, error) {
		lesson := Lesson{Outcome: &pluginv1.Outcome{}}
		var text string
		err := row.Scan(&lesson.ID, blob{lesson.Outcome}, &text)
		lesson.Outcome.Text = cmp.Or(lesson.Outcome.GetText(), text)
		return lesson, err
	}, `SELECT o.id, o.outcome, coalesce(p.text, '') FROM outcomes o LEFT JOIN verdicts v ON v.url_id = o.url_id LEFT JOIN pages p ON p.id = v.page_id
		WHERE o.crawl_id = ?1 AND o.id > max(?2, (SELECT teach_after FROM crawls WHERE id = ?1)) ORDER BY o.id LIMIT ?3`, crawlID, after, limit)
}

// ScorerState is what a scorer had learnt when it was last asked.
type ScorerState struct {
	// Taught is the id of the last outcome that State includes.
	Taught int64
	State  []byte
}

// ScorerState returns the state that was saved under a scorer's name and format, or nil.
func (s *Store) ScorerState(crawlID int64, scorer, format string) (*ScorerState, error) {
	return first(collect(s.readers, func(row scanner) (*ScorerState, error) {
		state := &ScorerState{}
		return state, row.Scan(&state.Taught, &state.State)
	}, `SELECT taught, state FROM scorer_states WHERE crawl_id = ? AND scorer = ? AND format = ?`, crawlID, scorer, format))
}

// SetScorerState saves a scorer's state as of the crawl's latest outcome.
func (t *Tx) SetScorerState(crawlID int64, scorer, format string, state []byte) {
	t.exec(`INSERT OR REPLACE INTO scorer_states VALUES (?1, ?2, ?3, (`+selectLastOutcome+`), ?4)`, crawlID, scorer, format, state)
}

const selectLastOutcome = `SELECT coalesce(max(id), 0) FROM outcomes WHERE crawl_id = ?1`

// ForgetLessons sets aside what was learnt so far, because it was about another topic.
func (t *Tx) ForgetLessons(crawlID int64) {
	t.exec(`DELETE FROM scorer_states WHERE crawl_id = ?`, crawlID)
	t.exec(`DELETE FROM revisions WHERE crawl_id = ?`, crawlID)
	t.exec(`UPDATE crawls SET teach_after = (`+selectLastOutcome+`) WHERE id = ?1`, crawlID)
}

// Revision returns the latest revision of a crawl's topic, or nil.
func (s *Store) Revision(crawlID int64) (*pluginv1.TopicRevision, error) {
	return first(collect(s.readers, func(row scanner) (*pluginv1.TopicRevision, error) {
		revision := &pluginv1.TopicRevision{}
		return revision, row.Scan(blob{revision})
	}, `SELECT revision FROM revisions WHERE crawl_id = ? ORDER BY number DESC LIMIT 1`, crawlID))
}

// AddRevision stores a revision of a crawl's topic.
func (t *Tx) AddRevision(crawlID int64, revision *pluginv1.TopicRevision) {
	t.exec(`INSERT INTO revisions VALUES (?, ?, ?, ?)`, crawlID, revision.GetNumber(), instant{&t.now}, blob{revision})
}
