package store

import (
	"cmp"
	"strings"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// changeable appends the columns that a later save may change.
func (t *Tx) changeable(args []any, u *URL) []any {
	evidence, err := blob{storedEvidence(u)}.Value()
	t.err = cmp.Or(t.err, err)
	published, _ := instant{&u.Published}.Value()
	redirectsTo, _ := location{&u.RedirectsTo}.Value()
	detail := strings.ToValidUTF8(u.Detail, "\uFFFD")
	return append(args, int64(u.Depth()), u.ParentID, int64(u.Reason), detail, redirectsTo,
		u.Priority, u.Credit, int64(u.Attempts), published, u.LeadID, u.Fresh, int64(u.Flags), evidence)
}

// identify gives a URL that is being written its id and the time at which it was found, unless it has them.
func (t *Tx) identify(u *URL) {
	if u.ID == 0 {
		u.ID = t.ids.url.Add(1)
	}
	u.foundAt = cmp.Or(u.foundAt, t.now.UnixMicro())
}

// SaveURL inserts or updates the rows of URLs.
func (t *Tx) SaveURL(crawlID int64, urls ...*URL) {
	var added []*URL
	for _, u := range urls {
		if t.isLogged(u) {
			t.unlog(crawlID, u)
		}
		if !u.Stored {
			t.identify(u)
			added = append(added, u)
			continue
		}
		t.run(updateURL, append(t.changeable(nil, u), u.sources.added[1], u.sources.added[2], u.ID)...)
		if u.Depth() == 0 && u.RedirectsTo != (weburl.URL{}) {
			t.passOnLabels(crawlID, u)
		}
	}
	for len(added) >= urlsPerInsert {
		t.insertURLs(crawlID, added[:urlsPerInsert], insertURLs)
		added = added[urlsPerInsert:]
	}
	for i := range added {
		t.insertURLs(crawlID, added[i:i+1], insertURL)
	}
}

func (t *Tx) insertURLs(crawlID int64, urls []*URL, statement string) {
	args := make([]any, 0, len(urls)*len(urlValues)/len("?, "))
	for _, u := range urls {
		u.Stored = true
		args = t.changeable(args, u)
		args = append(args, u.ID, crawlID, t.originKey(crawlID, u), u.Location.Path+u.Location.Query,
			u.foundAt, u.sources.added[0], u.sources.added[1], u.sources.added[2])
		t.count(tallyKey{crawlID, u.Reason}, 1)
	}
	t.run(statement, args...)
}

// OR FAIL spares SQLite an undo log for the statement. A failure undoes the whole write anyway.
const (
	updateURL = `UPDATE OR FAIL urls SET depth = ?, parent_id = ?, reason = ?, detail = ?, redirects_to = ?,
		priority = ?, credit = ?, attempts = ?, published_at = ?, lead_id = ?, fresh = ?, flags = ?,
		evidence = ?, source2 = max(source2, ?), source3 = max(source3, ?) WHERE id = ?`
	urlValues = `(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	insertURL = `INSERT OR FAIL INTO urls (depth, parent_id, reason, detail, redirects_to, priority, credit, attempts,
		published_at, lead_id, fresh, flags, evidence, id, crawl_id, origin_key, path, found_at,
		source1, source2, source3) VALUES ` + urlValues

	urlsPerInsert = 8
	twoMore       = ", " + urlValues + ", " + urlValues
	insertURLs    = insertURL + twoMore + twoMore + twoMore + ", " + urlValues
)
