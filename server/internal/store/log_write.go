package store

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/linklog"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// openRow is the row of the log that a write is filling.
type openRow struct {
	linklog.Row
	// source is the link source that its records share, encoded.
	source []byte
	// written counts the rows that the write has filled before it.
	written int
}

// logIndex loads the index of the log. After an error it is an empty one.
func (t *Tx) logIndex() *linklog.Index {
	if t.err != nil {
		return linklog.NewIndex()
	}
	index, err := t.log.load()
	if t.err = err; err != nil {
		return linklog.NewIndex()
	}
	return index
}

func (t *Tx) isLogged(u *URL) bool {
	if !u.Stored {
		return false
	}
	_, found := t.logIndex().ByID(u.ID)
	return found
}

// isPlainLink is true of a waiting URL that a record can hold whole, and that no other table refers to.
func (u *URL) isPlainLink() bool {
	return u.Waiting() && u.Depth() > 0 && u.Attempts == 0 && u.Detail == "" && u.Published.IsZero() &&
		u.RedirectsTo == (weburl.URL{}) && !u.Flags.Has(Awaited|Held|HasFeedText|MovedHere)
}

// logLinks writes to the log those of the URLs that it can hold, and returns the others. page may be nil.
func (t *Tx) logLinks(crawlID int64, page *URL, urls []*URL) (others []*URL) {
	source := sourceOn(page, urls)
	encodedSource, err := proto.Marshal(source)
	t.err = cmp.Or(t.err, err)
	t.closeRow()
	t.row.source = encodedSource
	var r linklog.Record
	for _, u := range urls {
		if !u.isPlainLink() || u.Stored && !t.isLogged(u) {
			others = append(others, u)
			continue
		}
		t.fillRecord(&r, u, source)
		if !t.appendRecord(crawlID, &r) {
			others = append(others, u)
		} else if !u.Stored {
			u.Stored = true
			t.count(tallyKey{crawlID, u.Reason}, 1)
		}
	}
	return others
}

// fillRecord makes r the Put of a URL. It reuses r's memory.
func (t *Tx) fillRecord(r *linklog.Record, u *URL, source *pluginv1.Sighting) {
	t.identify(u)
	var shared int64
	for i, s := range u.Candidate.GetSightings() {
		if source != nil && keyOfSource(s) == keyOfSource(source) {
			shared |= 1 << i
		}
	}
	evidence := evidenceWithout(u.Candidate, func(sighting int) bool { return shared>>sighting&1 == 1 })
	encoded, err := proto.MarshalOptions{}.MarshalAppend(r.Evidence[:0], evidence)
	t.err = cmp.Or(t.err, err)
	*r = linklog.Record{
		Kind: linklog.Put, ID: u.ID, Priority: u.Priority, URL: u.Location, Depth: int64(u.Depth()),
		ParentID: u.ParentID, LeadID: u.LeadID, Flags: int64(u.Flags), Fresh: u.Fresh, Credit: u.Credit,
		FoundAt: u.foundAt, Shared: shared, Evidence: encoded,
	}
}

// appendRecord reports false for a record that is too large for a row.
func (t *Tx) appendRecord(crawlID int64, r *linklog.Record) bool {
	index := t.logIndex()
	if t.row.CrawlID != crawlID {
		t.closeRow()
		t.row.CrawlID = crawlID
	}
	offset := len(t.row.Records)
	extended := r.Append(t.row.Records)
	record := extended[offset:]
	switch {
	case len(record) > linklog.RowBytes:
		return false
	case len(extended) > linklog.RowBytes:
		t.closeRow()
		offset, t.row.Records = 0, append(t.row.Records, record...)
	default:
		t.row.Records = extended
	}
	index.Apply(crawlID, r, linklog.SpanOf(t.log.lastID+1, offset, len(record)))
	return true
}

// closeRow writes the open row, if it has records. The next keeps its crawl and its source.
func (t *Tx) closeRow() {
	if len(t.row.Records) == 0 {
		return
	}
	t.log.lastID++
	t.log.rows = append(t.log.rows, loggedRow{t.log.lastID, t.now.UnixMicro()})
	t.run(`INSERT INTO link_log VALUES (?, ?, ?, ?, ifnull(?, x''), ?)`,
		t.log.lastID, t.row.CrawlID, t.now.UnixMicro(), t.ids.url.Load(), t.row.source, t.row.Records)
	t.row.Records = t.row.Records[:0]
	t.row.written++
}

// unlog takes a URL out of the log, which leaves it to be inserted as a new one.
func (t *Tx) unlog(crawlID int64, u *URL) {
	t.appendRecord(crawlID, &linklog.Record{Kind: linklog.Remove, ID: u.ID})
	t.count(tallyKey{crawlID, furrowv1.Reason_REASON_WAITING}, -1)
	u.Stored = false
}

// deleteLogged deletes some of a crawl's rows of the log, and reports whether it had any. The newest go last, since
// without them the older ones would bring back URLs that have left the log.
func (t *Tx) deleteLogged(crawlID int64, limit int) bool {
	t.closeRow()
	deleted := t.find(`DELETE FROM link_log
		WHERE id IN (SELECT id FROM link_log WHERE crawl_id = ? ORDER BY id LIMIT ?) RETURNING 1`,
		[]any{crawlID, limit}, new(int))
	if deleted {
		t.log.forget()
	}
	return deleted
}
