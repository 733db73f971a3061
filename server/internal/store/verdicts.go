package store

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

// Article is an extracted article with what one crawl made of it.
type Article struct {
	// ID is the article's. It may be left zero, for AddArticle to fill in.
	ID      int64
	URLID   int64
	Page    *furrowv1.Page
	Story   *dedup.Story
	Verdict *furrowv1.Verdict
	// Notes are the classifier's, for the scorer. They are not stored.
	Notes string
	// DuplicateOf is the id of the original, or zero.
	DuplicateOf   int64
	Score         []*furrowv1.ScorePart
	SeenAt        time.Time
	Plugins       []*furrowv1.PluginInfo
	TopicRevision int32
	// EditedAt is zero until a later visit finds it changed.
	EditedAt time.Time
	// Retired is set by the change that finds its page gone. Nothing counts as a copy of it from then on.
	Retired bool
}

// Delivered reports whether it is on topic and no copy.
func (j *Article) Delivered() bool {
	return j != nil && j.Verdict.GetRelevant() && j.DuplicateOf == 0
}

// Findable reports whether a later article can be a copy of it.
func (j *Article) Findable() bool {
	return j.DuplicateOf == 0 && !j.Retired
}

// fields are the columns that a later judgement may change.
func (t *Tx) fields(j *Article) []any {
	details := &furrowv1.Article{
		MatchedTerms:       j.Verdict.GetMatchedTerms(),
		ProcessedText:      j.Verdict.GetProcessedText(),
		ScoreBreakdown:     j.Score,
		ScoredAt:           timestamp(j.SeenAt),
		EditedAt:           timestamp(j.EditedAt),
		Plugins:            j.Plugins,
		TopicRevision:      j.TopicRevision,
		PublishedTimeKnown: j.Page.GetPublishedTimeKnown(), // the date may be that of this crawl's feed
	}
	spans := spansOf(j.Verdict.GetMatchedSentences(), j.Page.GetText())
	if spans == nil {
		details.MatchedSentences = j.Verdict.GetMatchedSentences()
	}
	fingerprint, err := j.Story.MarshalBinary()
	t.err = cmp.Or(t.err, err)
	return []any{
		t.addPage(j.Page), j.Verdict.GetRelevant(), j.DuplicateOf, j.Verdict.GetCategory(), j.Verdict.GetRelevance(),
		instant{&j.Story.Published}, j.Story.Canonical, fingerprint, blob{details}, spans,
	}
}

// AddArticle stores an article, and puts it on the stream if it is relevant.
func (t *Tx) AddArticle(crawlID int64, j *Article) {
	if j.ID == 0 {
		j.ID = t.ids.article.Add(1)
	}
	relevant := j.Verdict.GetRelevant()
	args := append(t.fields(j), j.ID, crawlID, j.URLID, j.Story.Site, instant{&j.SeenAt}, instant{&t.now}, relevant)
	t.exec(`INSERT INTO verdicts (page_id, relevant, duplicate_of, category, relevance, published_at, canonical,
		fingerprint, details, sentences, id, crawl_id, url_id, site, seen_at, kept_since, revision)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, args...)
	t.index(crawlID, j)
	if relevant {
		t.addFirstEvent(j.ID)
	}
}

func (t *Tx) amend(crawlID int64, a Amendment) {
	if a.From == nil {
		t.AddArticle(crawlID, a.To)
		return
	}
	if a.Event != furrowv1.EventKind_EVENT_KIND_UNSPECIFIED {
		t.addEvent(a.Event, a.To.ID)
	}
	if from, to := a.From.Page.GetUrl(), a.To.Page.GetUrl(); from != to {
		t.exec(`UPDATE OR IGNORE marks SET url = ? WHERE crawl_id = ? AND url = ?`, to, crawlID, from)
	}
	if a.Relinked {
		t.exec(`UPDATE verdicts SET duplicate_of = ? WHERE id = ?`, a.To.DuplicateOf, a.To.ID)
	} else {
		t.replaceArticle(a.To)
	}
	keepsItsKeys := a.From.Delivered() && a.To.Delivered() &&
		slices.Equal(CopyKeys(a.From.Story, true), CopyKeys(a.To.Story, true))
	if !keepsItsKeys {
		t.unindex(crawlID, a.From.ID, a.From.Story)
		t.index(crawlID, a.To)
	}
}

func (t *Tx) replaceArticle(j *Article) {
	var oldPageID int64
	t.find(`SELECT page_id FROM verdicts WHERE id = ?`, []any{j.ID}, &oldPageID)
	t.exec(`UPDATE verdicts SET page_id = ?, relevant = ?, duplicate_of = ?, category = ?, relevance = ?,
		published_at = ?, canonical = ?, fingerprint = ?, details = ?, sentences = ?, url_id = ?, site = ?
		WHERE id = ?`,
		append(t.fields(j), j.URLID, j.Story.Site, j.ID)...)
	t.releasePage(oldPageID)
}

// removeArticle deletes an article with its events, and the versions of its page that no other has.
func (t *Tx) removeArticle(id int64) {
	pageIDs := collectIn(t, scanValue[int64], `SELECT page_id FROM verdicts WHERE id = ?1
		UNION SELECT page_id FROM events WHERE verdict_id = ?1 AND page_id IS NOT NULL`, id)
	t.exec(`DELETE FROM events WHERE verdict_id = ?`, id)
	t.exec(`DELETE FROM verdicts WHERE id = ?`, id)
	for _, pageID := range pageIDs {
		t.releasePage(pageID)
	}
}

const selectStored = `SELECT v.url_id, v.relevant, v.canonical, v.fingerprint, ` + articleColumns + `
	FROM verdicts v` + articleJoins

func scanStored(row scanner) (*Article, error) {
	j := &Article{Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{}}
	var fingerprint []byte
	a, err := scanArticle(row, &j.URLID, &j.Verdict.Relevant, &j.Story.Canonical, &fingerprint)
	if err != nil {
		return nil, err
	}
	j.ID, _ = strconv.ParseInt(a.GetId(), 10, 64)
	j.DuplicateOf, _ = strconv.ParseInt(a.GetDuplicateOf(), 10, 64)
	j.Page, j.Score, j.Plugins, j.TopicRevision = pageOf(a), a.GetScoreBreakdown(), a.GetPlugins(), a.GetTopicRevision()
	j.SeenAt, j.Story.Site = a.GetFirstSeenAt().AsTime(), a.GetSite()
	if a.GetEditedAt() != nil {
		j.EditedAt = a.GetEditedAt().AsTime()
	}
	if a.GetPublishedAt() != nil {
		j.Story.Published = a.GetPublishedAt().AsTime()
	}
	v := j.Verdict
	v.Relevance, v.Category, v.ProcessedText = a.GetRelevance(), a.GetCategory(), a.GetProcessedText()
	v.MatchedTerms, v.MatchedSentences = a.GetMatchedTerms(), a.GetMatchedSentences()
	return j, j.Story.UnmarshalBinary(fingerprint)
}

// ArticleAt returns the article that was found at a URL, on topic or not, or nil.
func (r records) ArticleAt(urlID int64) (*Article, error) {
	return first(read(r, scanStored, selectStored+`WHERE v.url_id = ? ORDER BY v.id DESC LIMIT 1`, urlID))
}

// CopiesOf lists the on-topic duplicates of an article, the oldest first.
func (r records) CopiesOf(id int64) ([]*Article, error) {
	return read(r, scanStored,
		selectStored+`WHERE v.duplicate_of = ? AND v.duplicate_of != 0 AND v.relevant ORDER BY v.id`, id)
}
