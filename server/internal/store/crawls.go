package store

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

// NoRecheck is Crawl.RecheckAfter when the crawl's URLs are not being checked again.
const NoRecheck = -1

// Crawl is a crawl's own record.
type Crawl struct {
	ID          int64
	Name        string
	CreatedAt   time.Time
	State       furrowv1.CrawlState
	StateDetail string
	// StateProblem is the fault behind StateDetail, or nil.
	StateProblem *furrowv1.Problem
	Requests     int64
	Elapsed      time.Duration
	// RecheckAfter is the id of the last URL that has been checked again since the settings changed.
	RecheckAfter int64
	Plugins      []*furrowv1.PluginInfo
	// Importing is true if its latest run is an import, which only the importing client can resume.
	Importing bool
	Teaching  Teaching
	// TopicLanguages are those of its latest revision.
	TopicLanguages []*furrowv1.TopicLanguage
}

// Teaching is how far a teacher has been asked about a crawl's topic. Its JSON names are part of the file format.
type Teaching struct {
	// Topic is the description that the teacher was given.
	Topic string `json:"topic,omitzero"`
	Calls int    `json:"calls,omitzero"`
	// Articles is how many the crawl had judged when the teacher was last asked. Failure is why no marks came of it.
	Articles int64     `json:"articles,omitzero"`
	AskedAt  time.Time `json:"asked,omitzero"`
	Failure  string    `json:"failure,omitzero"`
}

const selectCrawls = `SELECT id, name, created_at, state, state_detail, requests, elapsed, review_after, plugins,
	importing, state_problem, teaching, topic_languages FROM crawls `

func scanCrawl(row scanner) (*Crawl, error) {
	c, plugins, fault, topic := &Crawl{}, &furrowv1.Crawl{}, &furrowv1.Problem{}, &furrowv1.Crawl{}
	err := row.Scan(&c.ID, &c.Name, instant{&c.CreatedAt}, &c.State, &c.StateDetail,
		&c.Requests, &c.Elapsed, &c.RecheckAfter, blob{plugins}, &c.Importing, blob{fault}, record{&c.Teaching},
		blob{topic})
	if fault.GetMessage() != "" {
		c.StateProblem = fault
	}
	c.Plugins, c.TopicLanguages = plugins.GetPlugins(), topic.GetTopicLanguages()
	return c, err
}

// Crawl finds a crawl by its name.
func (s *Store) Crawl(name string) (*Crawl, error) {
	crawl, err := first(collect(s.readers, scanCrawl, selectCrawls+`WHERE name = ?`, name))
	if crawl == nil && err == nil {
		err = problem.New(furrowv1.Cause_CAUSE_CRAWL_NOT_FOUND, "crawl %q: %w", name, ErrNotFound)
	}
	return crawl, err
}

// Crawls lists the crawls after an id, the oldest first. A negative limit is none.
func (s *Store) Crawls(after int64, limit int) ([]*Crawl, error) {
	return collect(s.readers, scanCrawl, selectCrawls+`WHERE id > ? ORDER BY id LIMIT ?`, after, limit)
}

// CrawlWithID returns nil if there is none.
func (s *Store) CrawlWithID(id int64) (*Crawl, error) {
	return first(collect(s.readers, scanCrawl, selectCrawls+`WHERE id = ?`, id))
}

// Settings returns a crawl's settings.
func (s *Store) Settings(crawlID int64) (*furrowv1.CrawlSettings, error) {
	settings := &furrowv1.CrawlSettings{}
	row := s.readers.QueryRow(`SELECT settings FROM settings WHERE crawl_id = ?`, crawlID)
	if err := row.Scan(blob{settings}); err != nil {
		return nil, fmt.Errorf("read the crawl's settings: %w", err)
	}
	removeSecrets(settings.GetSeedLabels())
	return settings, nil
}

// WithoutCredentials returns a copy of settings without the user's cookies and header fields,
// and lists what it withheld.
func WithoutCredentials(settings *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	settings = proto.CloneOf(settings)
	removeSecrets(settings.GetSeedLabels())
	for _, rule := range settings.GetSites() {
		if len(rule.GetCookies()) > 0 {
			rule.Withheld = append(rule.Withheld, "cookies")
		}
		for _, name := range slices.Sorted(maps.Keys(rule.GetHeaders())) {
			rule.Withheld = append(rule.Withheld, http.CanonicalHeaderKey(name))
		}
		rule.Cookies, rule.Headers = nil, nil
	}
	return settings
}

// OperatorSettings returns the coordinator's settings that a crawl remembers.
func (s *Store) OperatorSettings(crawlID int64) (map[string]string, error) {
	return first(collect(s.readers, func(row scanner) (byName map[string]string, err error) {
		err = row.Scan(record{&byName})
		return byName, err
	}, `SELECT operator_settings FROM crawls WHERE id = ?`, crawlID))
}

// SetOperatorSettings replaces them.
func (t *Tx) SetOperatorSettings(crawlID int64, byName map[string]string) {
	t.exec(`UPDATE crawls SET operator_settings = ? WHERE id = ?`, record{byName}, crawlID)
}

// NextStateChange is closed when any crawl's state is next saved.
func (s *Store) NextStateChange() <-chan struct{} {
	return s.writer.states.wait()
}

// AddCrawl creates a paused crawl, and returns its id.
func (t *Tx) AddCrawl(name string, now time.Time) int64 {
	return t.exec(`INSERT INTO crawls (name, created_at, state) VALUES (?, ?, ?)`,
		name, instant{&now}, furrowv1.CrawlState_CRAWL_STATE_PAUSED)
}

// SetSettings replaces a crawl's settings.
func (t *Tx) SetSettings(crawlID int64, settings *furrowv1.CrawlSettings) {
	t.exec(`INSERT OR REPLACE INTO settings VALUES (?, ?)`, crawlID, blob{settings})
}

// SetState moves a crawl to another state.
func (t *Tx) SetState(crawlID int64, state furrowv1.CrawlState, detail string) {
	t.exec(`UPDATE crawls SET state = ?, state_detail = ?, state_problem = NULL WHERE id = ?`, state, detail, crawlID)
	t.newState = true
}

// SetStateProblem records the fault behind a crawl's present state. It may be nil.
func (t *Tx) SetStateProblem(crawlID int64, fault *furrowv1.Problem) {
	t.exec(`UPDATE crawls SET state_problem = ? WHERE id = ?`, blob{fault}, crawlID)
}

// SetRunning begins a run of a crawl, which may be an import.
func (t *Tx) SetRunning(crawlID int64, importing bool) {
	detail := ""
	if importing {
		detail = "importing"
	}
	t.SetState(crawlID, furrowv1.CrawlState_CRAWL_STATE_RUNNING, detail)
	t.exec(`UPDATE crawls SET importing = ? WHERE id = ?`, importing, crawlID)
}

// SetTeaching records how far a teacher has been asked.
func (t *Tx) SetTeaching(crawlID int64, teaching Teaching) {
	t.exec(`UPDATE crawls SET teaching = ? WHERE id = ?`, record{teaching}, crawlID)
}

// SetPlugins records the plugins that a crawl runs with.
func (t *Tx) SetPlugins(crawlID int64, plugins []*furrowv1.PluginInfo) {
	t.exec(`UPDATE crawls SET plugins = ? WHERE id = ?`, blob{&furrowv1.Crawl{Plugins: plugins}}, crawlID)
}

// SetSpent records what a crawl has used of its budgets.
func (t *Tx) SetSpent(crawlID, requests int64, elapsed time.Duration) {
	t.exec(`UPDATE crawls SET requests = ?, elapsed = ? WHERE id = ?`, requests, elapsed, crawlID)
}

// SetRecheck records the last URL that has been checked again since the settings changed.
func (t *Tx) SetRecheck(crawlID, after int64) {
	t.exec(`UPDATE crawls SET review_after = ? WHERE id = ?`, after, crawlID)
}

// DeleteCrawl removes a crawl at once, and the pages that no other crawl has.
// Store.DeleteCrawl lets others write meanwhile.
func (t *Tx) DeleteCrawl(crawlID int64) {
	for t.deleteArticle(crawlID) {
	}
	t.deleteLogged(crawlID, -1)
	for _, table := range []string{"links", "documents"} {
		t.exec(`DELETE FROM `+table+` WHERE url_id IN (SELECT id FROM urls WHERE crawl_id = ?)`, crawlID)
	}
	for _, table := range []string{
		"settings", "urls", "expired", "revisits", "tallies", "sites", "searches",
		"verdicts", "copy_keys", "outcomes", "usage", "revisions", "scorer_states",
	} {
		t.exec(`DELETE FROM `+table+` WHERE crawl_id = ?`, crawlID)
	}
	t.exec(`DELETE FROM crawls WHERE id = ?`, crawlID)
	clear(t.origins)
	t.newState = true
}

// Tallies counts a crawl's URLs by their reason.
func (s *Store) Tallies(crawlID int64) ([]*furrowv1.ReasonCount, error) {
	return collect(s.readers, func(row scanner) (*furrowv1.ReasonCount, error) {
		tally := &furrowv1.ReasonCount{}
		return tally, row.Scan(&tally.Reason, &tally.Count)
	}, `SELECT reason, count FROM tallies WHERE crawl_id = ? AND count > 0 ORDER BY reason`, crawlID)
}

// Count is the number of a crawl's URLs that have a reason. New URLs are counted when they are committed.
func (r records) Count(reason furrowv1.Reason) (int64, error) {
	return first(read(r, scanValue[int64],
		`SELECT count FROM tallies WHERE crawl_id = ? AND reason = ?`, r.crawlID, reason))
}
