package store

import (
	"cmp"
	"errors"
	"slices"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/linklog"
)

// rowsPerSpill is how many of the log's rows are spilt together: enough for their URLs to share the pages of the
// indexes, and few enough not to hold up a crawl.
const rowsPerSpill = 128

// endLog ends a write's use of the log. If that is past a limit, it spills more than the write has added.
func (t *Tx) endLog() {
	t.closeRow()
	for spilt := 0; spilt < 2*t.row.written && t.err == nil && t.log.isPastLimits(t.now); spilt += rowsPerSpill {
		t.spill()
	}
}

func (l *linkLog) isPastLimits(now time.Time) bool {
	return l.hasRowsFrom(now.Add(-l.limits.age)) ||
		l.index != nil && (l.index.Len() > l.limits.urls || len(l.rows) > l.limits.rows)
}

// hasRowsFrom reports whether a row was written at a time or before it.
func (l *linkLog) hasRowsFrom(latest time.Time) bool {
	return len(l.rows) > 0 && l.rows[0].writtenAt <= latest.UnixMicro()
}

// spill deletes the oldest of the log's rows, and inserts their URLs into urls. It reports whether there were any.
func (t *Tx) spill() bool {
	t.closeRow()
	index := t.logIndex()
	if t.err != nil || len(t.log.rows) == 0 {
		return false
	}
	rows := t.log.rows[:min(rowsPerSpill, len(t.log.rows))]
	lastID := rows[len(rows)-1].id
	t.log.rows = t.log.rows[len(rows):]

	byCrawl := map[int64][]*URL{}
	collectIn(t, func(found scanner) (none struct{}, err error) {
		var row linklog.Row
		var source []byte
		if err := found.Scan(&row.ID, &row.CrawlID, &source, &row.Records); err != nil {
			return none, err
		}
		damage := row.Each(func(r *linklog.Record, at linklog.Span) {
			if entry, _ := index.ByID(r.ID); entry.Span == at {
				r.Priority = entry.Priority
				u, failure := urlOfRecord(r, source)
				byCrawl[row.CrawlID], err = append(byCrawl[row.CrawlID], u), cmp.Or(err, failure)
			}
		})
		return none, cmp.Or(damage, err)
	}, `SELECT id, crawl_id, source, records FROM link_log WHERE id <= ?`, lastID)
	t.exec(`DELETE FROM link_log WHERE id <= ?`, lastID)

	for crawlID, urls := range byCrawl {
		for _, u := range urls {
			index.Apply(crawlID, &linklog.Record{Kind: linklog.Remove, ID: u.ID}, 0)
			u.Stored = false
		}
		t.count(tallyKey{crawlID, furrowv1.Reason_REASON_WAITING}, -int64(len(urls)))
		slices.SortFunc(urls, byID)
		t.shareSources(nil, urls)
		t.SaveURL(crawlID, urls...)
	}
	return true
}

// SpillLog gives rows to the URLs that were logged by a time, since only rows can be removed. On a full disk it
// leaves them where they are.
func (s *Store) SpillLog(writtenBy time.Time) error {
	for more := true; more; {
		err := s.Update(func(t *Tx) {
			t.logIndex() // which loads the list of rows
			more = t.log.hasRowsFrom(writtenBy) && t.spill()
		})
		if errors.Is(err, ErrFull) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}
