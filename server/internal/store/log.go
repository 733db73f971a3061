package store

import (
	"cmp"
	"database/sql"
	"time"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/linklog"
)

// linkLog is the table link_log, which has the newest waiting URLs of all crawls. A URL is either there or in urls.
// The writer's lock guards it.
type linkLog struct {
	db     *sql.DB
	limits logLimits
	// index is nil until it is needed, and again once a write has been undone.
	index *linklog.Index
	// rows describes the table's rows, the oldest first, and lastID is the id of the newest.
	rows   []loggedRow
	lastID int64
	// room is where each write puts together its rows.
	room [2 * linklog.RowBytes]byte
}

type loggedRow struct {
	id, writtenAt int64
}

// load reads the index from the table, unless it is in memory.
func (l *linkLog) load() (*linklog.Index, error) {
	if l.index != nil {
		return l.index, nil
	}
	index := linklog.NewIndex()
	rows, err := collect(l.db, func(found scanner) (logged loggedRow, _ error) {
		var row linklog.Row
		if err := found.Scan(&row.ID, &row.CrawlID, &logged.writtenAt, &row.Records); err != nil {
			return logged, err
		}
		logged.id, l.lastID = row.ID, row.ID
		return logged, row.Each(func(r *linklog.Record, at linklog.Span) { index.Apply(row.CrawlID, r, at) })
	}, `SELECT id, crawl_id, at, records FROM link_log ORDER BY id`)
	if err != nil {
		return nil, err
	}
	l.index, l.rows = index, rows
	return index, nil
}

// forget must follow any change to the table that the index has not been told of.
func (l *linkLog) forget() {
	l.index, l.rows = nil, nil
}

// read returns the URLs of some entries, in the same order.
func (l *linkLog) read(entries []linklog.Entry) ([]*URL, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	spans := make([]linklog.Span, len(entries))
	for i, e := range entries {
		spans[i] = e.Span
	}
	urls, err := collect(l.db, scanLogged, `SELECT source, substr(records, (value >> 12 & 4095) + 1, value & 4095)
		FROM json_each(?) CROSS JOIN link_log ON link_log.id = value >> 24`, jsonList(spans))
	if len(urls) != len(entries) {
		return nil, cmp.Or(err, linklog.ErrDamaged)
	}
	for i, u := range urls {
		u.Priority = entries[i].Priority
	}
	return urls, nil
}

func scanLogged(row scanner) (*URL, error) {
	var source, data sql.RawBytes
	if err := row.Scan(&source, &data); err != nil {
		return nil, err
	}
	var r linklog.Record
	if _, err := r.Decode(data); err != nil {
		return nil, err
	}
	return urlOfRecord(&r, source)
}

// urlOfRecord takes the link source of the record's row.
func urlOfRecord(r *linklog.Record, source []byte) (*URL, error) {
	u := &URL{
		ID: r.ID, Stored: true, Location: r.URL, ParentID: r.ParentID, Reason: furrowv1.Reason_REASON_WAITING,
		Priority: r.Priority, Credit: r.Credit, LeadID: r.LeadID, Fresh: r.Fresh, Flags: Flags(r.Flags),
		Candidate: &pluginv1.Candidate{Url: r.URL.String(), Depth: int32(r.Depth)},
		foundAt:   r.FoundAt,
	}
	merge := proto.UnmarshalOptions{Merge: true}
	err := merge.Unmarshal(r.Evidence, u.Candidate)
	for i, s := range u.Candidate.GetSightings() {
		if r.Shared>>i&1 == 1 {
			err = cmp.Or(err, merge.Unmarshal(source, s))
		}
	}
	return u, err
}

// logLimits bound the log's memory, its size on disk, and the time that it takes to load.
type logLimits struct {
	urls, rows int
	age        time.Duration
}

// defaultLogLimits come to 14 MB of memory and 40 MB of disk.
// A slow crawl gains nothing from a long log, hence the age.
func defaultLogLimits() logLimits {
	return logLimits{urls: 100_000, rows: 10_000, age: time.Hour}
}
