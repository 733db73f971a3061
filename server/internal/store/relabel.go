package store

import (
	"maps"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// replaceLabels writes a crawl's labels, and sends an update of each article whose labels that changes.
func (t *Tx) replaceLabels(crawlID int64, byScope map[labelScope]Labels) {
	affected := t.changedScopes(crawlID, byScope)
	before := t.labelsWithin(crawlID, affected)
	t.exec(`DELETE FROM labels WHERE crawl_id = ?`, crawlID)
	for s, labels := range byScope {
		t.run(`INSERT INTO labels VALUES (?, ?, ?, ?)`, crawlID, s.scope, s.prefix, record{labels})
	}
	after := t.labelsWithin(crawlID, affected)
	for _, id := range slices.Sorted(maps.Keys(before)) {
		if !maps.Equal(before[id], after[id]) {
			t.addEvent(furrowv1.EventKind_EVENT_KIND_UPDATED, id)
			t.exec(`UPDATE events SET labels = ? WHERE seq = (`+selectHead+`)`, record{before[id]})
		}
	}
}

// changedScopes lists the scopes whose labels are to change, and their sites.
func (t *Tx) changedScopes(crawlID int64, byScope map[labelScope]Labels) []string {
	changed := maps.Clone(byScope)
	collectIn(t, func(row scanner) (s labelScope, err error) {
		var stored Labels
		err = row.Scan(&s.scope, &s.prefix, record{&stored})
		if labels, stays := byScope[s]; stays && maps.Equal(stored, labels) {
			delete(changed, s)
		} else {
			changed[s] = labels
		}
		return s, err
	}, `SELECT scope, prefix, labels FROM labels WHERE crawl_id = ?`, crawlID)
	scopes := []string{}
	for s := range changed {
		scopes = append(scopes, s.scope)
		if url, err := weburl.Parse(s.scope); err == nil {
			scopes = append(scopes, url.Site())
		}
	}
	return scopes
}

// labelsWithin gives the labels of the on-topic articles that are on one of some sites, or were listed by one of
// some seeds. Looking up those of a whole crawl would hold the database for seconds.
func (t *Tx) labelsWithin(crawlID int64, sitesAndSeeds []string) map[int64]Labels {
	byArticle := map[int64]Labels{}
	if len(sitesAndSeeds) == 0 {
		return byArticle
	}
	collectIn(t, func(row scanner) (id int64, err error) {
		var labels Labels
		err = row.Scan(&id, record{&labels})
		byArticle[id] = labels
		return id, err
	}, `WITH wanted AS (SELECT value FROM json_each(?))
		SELECT v.id, `+articleLabels+` FROM verdicts v WHERE v.crawl_id = ? AND v.relevant AND (v.site IN wanted
			OR (SELECT origin || path FROM full_urls WHERE id = (SELECT lead_id FROM urls WHERE id = v.url_id))
				IN wanted)`,
		record{sitesAndSeeds}, crawlID)
	return byArticle
}
