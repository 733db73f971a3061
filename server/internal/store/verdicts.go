package store

import (
	"cmp"
	"strconv"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/dedup"
)

// Judged is an extracted article with what one crawl made of it.
type Judged struct {
	// ID is the article's, and zero until it is stored.
	ID      int64
	URLID   int64
	Page    *furrowv1.Page
	Story   *dedup.Story
	Verdict *furrowv1.Verdict
	// DuplicateOf is the id of the original, or zero.
	DuplicateOf   int64
	Score         []*furrowv1.ScorePart
	SeenAt        time.Time
	Plugins       []*furrowv1.PluginInfo
	TopicRevision int32
	// Retired is set by the change that finds its page gone. Nothing counts as a copy of it from then on.
	Retired bool

	pageID int64
}

// Delivered reports whether it is on topic and no copy.
func (j *Judged) Delivered() bool {
	return j != nil && j.Verdict.GetRelevant() && j.DuplicateOf == 0
}

// fields are the columns that a later judgement may change.
func (t *Tx) fields(j *Judged) []any {
	details := &furrowv1.Article{
		MatchedTerms:       j.Verdict.GetMatchedTerms(),
		MatchedSentences:   j.Verdict.GetMatchedSentences(),
		ProcessedText:      j.Verdict.GetProcessedText(),
		ScoreBreakdown:     j.Score,
		ScoredAt:           timestamp(j.SeenAt),
		Plugins:            j.Plugins,
		TopicRevision:      j.TopicRevision,
		PublishedTimeKnown: j.Page.GetPublishedTimeKnown(), // the date may be that of this crawl's feed
	}
	fingerprint, err := j.Story.MarshalBinary()
	t.err = cmp.Or(t.err, err)
	return []any{t.addPage(j.Page), j.Verdict.GetRelevant(), j.DuplicateOf, j.Verdict.GetCategory(), j.Verdict.GetRelevance(),
		instant{&j.Story.Published}, j.Story.Canonical, fingerprint, blob{details}}
}

// AddJudged stores an article, fills in its ID, and puts it on the stream if it is relevant.
func (t *Tx) AddJudged(crawlID int64, j *Judged) {
	j.ID = t.exec(`INSERT INTO verdicts (page_id, relevant, duplicate_of, category, relevance, published_at, canonical, fingerprint, details,
		crawl_id, url_id, site, seen_at, kept_since, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		append(t.fields(j), crawlID, j.URLID, j.Story.Site, instant{&j.SeenAt}, instant{&t.now}, j.Verdict.GetRelevant())...)
	t.index(crawlID, j)
	if j.Verdict.GetRelevant() {
		t.addEvent(furrowv1.EventKind_EVENT_KIND_NEW, j)
	}
}

// Rejudge replaces a stored article, and sends an event of the given kind unless that is unspecified.
func (t *Tx) Rejudge(crawlID int64, from, to *Judged, kind furrowv1.EventKind) {
	t.exec(`UPDATE verdicts SET page_id = ?, relevant = ?, duplicate_of = ?, category = ?, relevance = ?, published_at = ?, canonical = ?,
		fingerprint = ?, details = ?, revision = revision + ? WHERE id = ?`, append(t.fields(to), kind != furrowv1.EventKind_EVENT_KIND_UNSPECIFIED, from.ID)...)
	t.releasePage(from.pageID)
	t.unindex(crawlID, from.ID, from.Story)
	t.index(crawlID, to)
	switch kind {
	case furrowv1.EventKind_EVENT_KIND_UNSPECIFIED:
	case furrowv1.EventKind_EVENT_KIND_NEW: // it begins afresh, so that a replay has it once
		t.exec(`DELETE FROM events WHERE verdict_id = ?`, from.ID)
		t.exec(`UPDATE verdicts SET kept_since = ? WHERE id = ?`, instant{&t.now}, from.ID)
		t.addEvent(kind, to)
	default:
		t.addEvent(kind, from)
	}
}

func (t *Tx) addEvent(kind furrowv1.EventKind, j *Judged) {
	t.exec(`INSERT INTO events (kind, verdict_id, revision, duplicate_of, category, relevance, published_at)
		VALUES (?1, ?2, (SELECT revision FROM verdicts WHERE id = ?2), ?3, ?4, ?5, ?6)`,
		int64(kind), j.ID, j.DuplicateOf, j.Verdict.GetCategory(), j.Verdict.GetRelevance(), instant{&j.Story.Published})
	t.newEvent = true
}

const selectJudged = `SELECT v.url_id, v.page_id, v.relevant, v.canonical, v.fingerprint, ` + articleColumns + ` FROM verdicts v` + articleJoins

func scanJudged(row scanner) (*Judged, error) {
	j := &Judged{Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{}}
	var fingerprint []byte
	a, err := scanArticle(row, &j.URLID, &j.pageID, &j.Verdict.Relevant, &j.Story.Canonical, &fingerprint)
	if err != nil {
		return nil, err
	}
	j.ID, _ = strconv.ParseInt(a.GetId(), 10, 64)
	j.DuplicateOf, _ = strconv.ParseInt(a.GetDuplicateOf(), 10, 64)
	j.Page, j.Score, j.Plugins, j.TopicRevision = pageOf(a), a.GetScoreBreakdown(), a.GetPlugins(), a.GetTopicRevision()
	j.SeenAt, j.Story.Site = a.GetFirstSeenAt().AsTime(), a.GetSite()
	if a.GetPublishedAt() != nil {
		j.Story.Published = a.GetPublishedAt().AsTime()
	}
	v := j.Verdict
	v.Relevance, v.Category, v.ProcessedText = a.GetRelevance(), a.GetCategory(), a.GetProcessedText()
	v.MatchedTerms, v.MatchedSentences = a.GetMatchedTerms(), a.GetMatchedSentences()
	return j, j.Story.UnmarshalBinary(fingerprint)
}

// JudgedAt returns the article that was found at an address, on topic or not, or nil.
func (s *Store) JudgedAt(urlID int64) (*Judged, error) {
	return first(collect(s.writer, scanJudged, selectJudged+`WHERE v.url_id = ? ORDER BY v.id DESC LIMIT 1`, urlID))
}

// CopiesOf lists the on-topic duplicates of an article, the oldest first.
func (s *Store) CopiesOf(id int64) ([]*Judged, error) {
	return collect(s.writer, scanJudged, selectJudged+`WHERE v.duplicate_of = ? AND v.duplicate_of != 0 AND v.relevant ORDER BY v.id`, id)
}
