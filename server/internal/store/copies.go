package store

import (
	"slices"

	"github.com/furrow/furrow/server/internal/web/dedup"
)

// CopyKeys are the index keys of a story. Only on-topic stories get keys for near copies, to keep the index small.
func CopyKeys(story *dedup.Story, relevant bool) []int64 {
	keys := []int64{int64(story.Checksum >> 16)}
	if relevant {
		keys = append(append(keys, dedup.CanonicalKey(story.Canonical)), story.Bands()...)
	}
	return keys
}

// Original is a stored article that is no copy.
type Original struct {
	dedup.Story
	ID, URLID int64
	URL       string
	Relevant  bool
}

// OriginalOf gives the fields of an article that the search for copies compares.
func OriginalOf(j *Article) *Original {
	return &Original{Story: *j.Story, ID: j.ID, URLID: j.URLID, URL: j.Page.GetUrl(), Relevant: j.Verdict.GetRelevant()}
}

// Lookalikes lists the originals that a story may copy, the oldest first. Only
// the latest few under each key are taken, so that a thousand editions of one
// report do not slow the next.
func (r records) Lookalikes(story *dedup.Story, relevant bool) ([]*Original, error) {
	keys, err := read(r, scanValue[int64], `SELECT value FROM json_each(?)
		WHERE EXISTS (SELECT 1 FROM copy_keys k WHERE crawl_id = ? AND k.key = value)`,
		jsonList(CopyKeys(story, relevant)), r.crawlID)
	var ids []int64
	for _, key := range keys {
		latest, err := read(r, scanValue[int64], `SELECT verdict_id FROM copy_keys
			WHERE crawl_id = ? AND key = ? ORDER BY verdict_id DESC LIMIT 8`, r.crawlID, key)
		if err != nil {
			return nil, err
		}
		ids = append(ids, latest...)
	}
	if len(ids) == 0 {
		return nil, err
	}
	slices.Sort(ids)
	return read(r, func(row scanner) (*Original, error) {
		o := &Original{}
		var fingerprint []byte
		err := row.Scan(&o.ID, &o.URLID, &o.URL, &o.Relevant, &o.Site, &o.Canonical,
			instant{&o.Published}, &fingerprint)
		if err != nil {
			return nil, err
		}
		return o, o.UnmarshalBinary(fingerprint)
	}, `SELECT v.id, v.url_id, p.url, v.relevant, v.site, v.canonical, v.published_at, v.fingerprint
		FROM json_each(?) wanted
		CROSS JOIN verdicts v ON v.id = wanted.value
		CROSS JOIN pages p ON p.id = v.page_id`, jsonList(slices.Compact(ids)))
}

// index makes an original findable by its copies.
func (t *Tx) index(crawlID int64, j *Article) {
	if j.Findable() {
		keys := CopyKeys(j.Story, j.Verdict.GetRelevant())
		t.exec(`INSERT OR IGNORE INTO copy_keys SELECT ?, value, ? FROM json_each(?)`, crawlID, j.ID, jsonList(keys))
	}
}

func (t *Tx) unindex(crawlID, verdictID int64, story *dedup.Story) {
	t.exec(`DELETE FROM copy_keys WHERE crawl_id = ? AND key IN (SELECT value FROM json_each(?)) AND verdict_id = ?`,
		crawlID, jsonList(CopyKeys(story, true)), verdictID)
}
