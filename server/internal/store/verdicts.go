package store

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/dedup"
)

// eventNew is the kind of event that announces a new article.
const eventNew = 1

// Judged is an extracted article with what one crawl made of it.
type Judged struct {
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
}

// AddJudged stores an article, and puts it on the stream if it is relevant. It returns the id of the page.
func (t *Tx) AddJudged(crawlID int64, j *Judged) (pageID int64) {
	pageID = t.addPage(j.Page)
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
	id := t.exec(`INSERT INTO verdicts (crawl_id, url_id, page_id, relevant, duplicate_of, site, category, relevance,
		published_at, seen_at, canonical, fingerprint, details) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		crawlID, j.URLID, pageID, j.Verdict.GetRelevant(), j.DuplicateOf, j.Story.Site, j.Verdict.GetCategory(), j.Verdict.GetRelevance(),
		instant{&j.Story.Published}, instant{&j.SeenAt}, j.Story.Canonical, fingerprint, blob{details})
	if j.DuplicateOf == 0 {
		t.exec(`INSERT OR IGNORE INTO copy_keys SELECT ?, value, ? FROM json_each(?)`, crawlID, id, jsonList(copyKeys(j.Story, j.Verdict.GetRelevant())))
	}
	if j.Verdict.GetRelevant() {
		t.exec(`INSERT INTO events (kind, verdict_id, revision) VALUES (?, ?, 1)`, eventNew, id)
		t.newEvent = true
	}
	return pageID
}

func (t *Tx) addPage(page *furrowv1.Page) (id int64) {
	details, err := proto.Marshal(&furrowv1.Article{
		Summary:    page.GetSummary(),
		Thumbnail:  page.GetThumbnail(),
		Authors:    page.GetAuthors(),
		Language:   page.GetLanguage(),
		ModifiedAt: page.GetModifiedAt(),
		SiteName:   page.GetSiteName(),
		Section:    page.GetSection(),
		Tags:       page.GetTags(),
		Partial:    page.GetPartial(),
		Markdown:   page.GetMarkdown(),
	})
	t.err = cmp.Or(t.err, err)
	digest := sha256.Sum256(fmt.Appendf(nil, "%q%q%x %s", page.GetUrl(), page.GetHeadline(), details, page.GetText()))
	if t.find(`SELECT id FROM pages WHERE digest = ?`, []any{digest[:]}, &id) {
		return id
	}
	return t.exec(`INSERT INTO pages (digest, url, headline, details, text) VALUES (?, ?, ?, ?, ?)`,
		digest[:], page.GetUrl(), page.GetHeadline(), append([]byte{}, details...), page.GetText())
}

// copyKeys are the index keys of a story. Near copies are worth the larger index only when on topic.
func copyKeys(story *dedup.Story, relevant bool) []int64 {
	keys := []int64{int64(story.Checksum >> 16)}
	if relevant {
		keys = append(append(keys, dedup.AddressKey(story.Canonical)), story.Bands()...)
	}
	return keys
}

// Original is a stored article that is no copy.
type Original struct {
	dedup.Story
	ID       int64
	URL      string
	Relevant bool
}

// Lookalikes lists the originals that a story may copy, the oldest first. Only
// the latest few under each key are taken, so that a thousand editions of one
// report do not slow the next.
func (s *Store) Lookalikes(crawlID int64, story *dedup.Story, relevant bool) ([]*Original, error) {
	return collect(s.writer, func(row scanner) (*Original, error) {
		o := &Original{}
		var fingerprint []byte
		if err := row.Scan(&o.ID, &o.URL, &o.Relevant, &o.Site, &o.Canonical, instant{&o.Published}, &fingerprint); err != nil {
			return nil, err
		}
		return o, o.UnmarshalBinary(fingerprint)
	}, `SELECT DISTINCT v.id, p.url, v.relevant, v.site, v.canonical, v.published_at, v.fingerprint
		FROM json_each(?) wanted
		CROSS JOIN verdicts v ON v.id IN (SELECT verdict_id FROM copy_keys WHERE crawl_id = ? AND key = wanted.value ORDER BY verdict_id DESC LIMIT 8)
		CROSS JOIN pages p ON p.id = v.page_id ORDER BY v.id`, jsonList(copyKeys(story, relevant)), crawlID)
}
