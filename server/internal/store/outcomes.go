package store

import (
	"cmp"
	"slices"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// Outcome is what the scorer was told of a URL.
type Outcome struct {
	*pluginv1.Outcome
	ID int64

	urlID int64
}

// addOutcome stores an outcome.
// If the URL has an article, the text and the candidate are stored with that already, and are left out here.
func (t *Tx) addOutcome(crawlID, urlID int64, outcome *pluginv1.Outcome, hasArticle bool) {
	if hasArticle {
		text, candidate := outcome.GetText(), outcome.GetCandidate()
		outcome.Text, outcome.Candidate = "", nil
		defer func() { outcome.Text, outcome.Candidate = text, candidate }()
	}
	t.exec(`INSERT INTO outcomes (crawl_id, url_id, at, outcome) VALUES (?, ?, ?, ?)`,
		crawlID, urlID, instant{&t.now}, blob{outcome})
}

// Outcomes lists a crawl's outcomes under its present topic, from after an id.
// It skips an outcome if retention has removed its URL, and with it the candidate. The list is empty only at the end.
func (r records) Outcomes(after int64, limit int) ([]Outcome, error) {
	for {
		outcomes, err := r.storedOutcomes(after, limit)
		if len(outcomes) == 0 {
			return nil, err
		}
		after = outcomes[len(outcomes)-1].ID
		outcomes = slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Candidate == nil })
		if len(outcomes) > 0 {
			return outcomes, nil
		}
	}
}

func (r records) storedOutcomes(after int64, limit int) ([]Outcome, error) {
	outcomes, err := read(r, func(row scanner) (Outcome, error) {
		outcome := Outcome{Outcome: &pluginv1.Outcome{}}
		var text string
		err := row.Scan(&outcome.ID, &outcome.urlID, blob{outcome.Outcome}, &text)
		outcome.Text = cmp.Or(outcome.GetText(), text)
		return outcome, err
	}, `SELECT o.id, o.url_id, o.outcome, coalesce(p.text, '') FROM outcomes o
		LEFT JOIN verdicts v ON v.url_id = o.url_id LEFT JOIN pages p ON p.id = v.page_id
		WHERE o.crawl_id = ?1 AND o.id > max(?2, (SELECT teach_after FROM crawls WHERE id = ?1))
		ORDER BY o.id LIMIT ?3`, r.crawlID, after, limit)
	if err != nil {
		return nil, err
	}
	for _, outcome := range outcomes {
		if outcome.Candidate != nil {
			continue
		}
		u, err := r.URL(outcome.urlID)
		if err != nil {
			return nil, err
		}
		if u != nil {
			outcome.Candidate = u.Candidate
		}
	}
	return outcomes, nil
}

// ScorerState is what a scorer had learnt when it was last asked.
type ScorerState struct {
	Scorer, Format string
	// Through is the id of the last outcome that State includes. It is filled in when the state is saved.
	Through int64
	State   []byte
}

// ScorerState returns the state that was saved under a scorer's name and format, or nil.
func (r records) ScorerState(scorer, format string) (*ScorerState, error) {
	return first(read(r, func(row scanner) (*ScorerState, error) {
		state := &ScorerState{Scorer: scorer, Format: format}
		return state, row.Scan(&state.Through, &state.State)
	}, `SELECT taught, state FROM scorer_states WHERE crawl_id = ? AND scorer = ? AND format = ?`,
		r.crawlID, scorer, format))
}

// setScorerState saves a state as of the crawl's latest outcome.
func (t *Tx) setScorerState(crawlID int64, s *ScorerState) {
	t.exec(`INSERT OR REPLACE INTO scorer_states VALUES (?1, ?2, ?3, (`+selectLastOutcome+`), ?4)`,
		crawlID, s.Scorer, s.Format, s.State)
}

const selectLastOutcome = `SELECT coalesce(max(id), 0) FROM outcomes WHERE crawl_id = ?1`

// ForgetOutcomes sets aside what was learnt so far, because it was about another topic.
func (t *Tx) ForgetOutcomes(crawlID int64) {
	t.exec(`DELETE FROM scorer_states WHERE crawl_id = ?`, crawlID)
	t.exec(`DELETE FROM revisions WHERE crawl_id = ?`, crawlID)
	t.exec(`UPDATE crawls SET topic_languages = x'', teach_after = (`+selectLastOutcome+`) WHERE id = ?1`, crawlID)
}

// Revision returns the latest revision of a crawl's topic, or nil.
func (s *Store) Revision(crawlID int64) (*pluginv1.TopicRevision, error) {
	return first(collect(s.readers, func(row scanner) (*pluginv1.TopicRevision, error) {
		revision := &pluginv1.TopicRevision{}
		return revision, row.Scan(blob{revision})
	}, `SELECT revision FROM revisions WHERE crawl_id = ? ORDER BY number DESC LIMIT 1`, crawlID))
}
