package store

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"sort"
)

// The ways in which a cursor can be wrong.
var (
	ErrMalformedCursor = errors.New("not a cursor that Furrow gave out")
	ErrForeignCursor   = errors.New("the cursor belongs to another database, " +
		"or to a history that a restore has undone: start again without it")
)

// epoch is the stretch of the stream that was written between one opening of
// the database and the next. A copy of the file goes on in an epoch of its own,
// so a cursor into the history that it lacks can be told from one of its own.
type epoch struct {
	start int64 // the position before its first event
	token int64
}

// beginEpoch leaves the new epoch for the first write to store, so that a database opens on a full disk.
// An epoch without events is in no cursor, and is replaced.
func (s *Store) beginEpoch() error {
	head, err := first(collect(s.writer.db, scanValue[int64], selectHead))
	if err != nil {
		return err
	}
	s.epochs, err = collect(s.writer.db, func(row scanner) (e epoch, err error) {
		err = row.Scan(&e.start, &e.token)
		return e, err
	}, `SELECT start, token FROM epochs WHERE start < ? ORDER BY start`, head)
	s.writer.newEpoch = &epoch{start: head, token: rand.Int64()}
	s.epochs = append(s.epochs, *s.writer.newEpoch)
	return err
}

const selectHead = `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'events'`

// Head is the position of the stream's last event.
func (s *Store) Head() (int64, error) {
	return first(collect(s.readers, scanValue[int64], selectHead))
}

// NextEvent is closed when the stream next grows.
func (s *Store) NextEvent() <-chan struct{} {
	return s.writer.events.wait()
}

// Cursor is the opaque form of a position.
func (s *Store) Cursor(seq int64) string {
	var token int64 // the beginning is the same in every history
	if i := sort.Search(len(s.epochs), func(i int) bool { return s.epochs[i].start >= seq }); i > 0 {
		token = s.epochs[i-1].token
	}
	cursor := binary.BigEndian.AppendUint64(nil, uint64(token))
	cursor = binary.AppendUvarint(cursor, uint64(seq))
	return base64.RawURLEncoding.EncodeToString(cursor)
}

// Position reads a cursor.
func (s *Store) Position(cursor string) (int64, error) {
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(data) < 9 {
		return 0, ErrMalformedCursor
	}
	seq, size := binary.Uvarint(data[8:])
	if size != len(data)-8 {
		return 0, ErrMalformedCursor
	}
	head, err := s.Head()
	if err == nil && (seq > uint64(head) || s.Cursor(int64(seq)) != cursor) {
		err = ErrForeignCursor
	}
	return int64(seq), err
}

// RemovedError is returned for a position in history that retention has removed.
type RemovedError struct {
	// Oldest is the cursor before the first event that is left.
	Oldest string
}

func (e *RemovedError) Error() string {
	return "retention has removed articles after this position: " +
		"to go on without them, stream after the oldest cursor left, " + e.Oldest
}

// CheckKept returns a RemovedError if an article after the position has been removed.
func (s *Store) CheckKept(position int64) error {
	return s.CheckKeptIn("", position)
}

// CheckKeptIn is CheckKept for the articles of one crawl, if there is one of that name.
func (s *Store) CheckKeptIn(crawl string, position int64) error {
	floor, err := first(collect(s.readers, scanValue[int64],
		`SELECT min(seq, coalesce((SELECT removed_through FROM crawls WHERE name = ?), seq)) FROM floor`, crawl))
	if err == nil && position < floor {
		return &RemovedError{Oldest: s.Cursor(floor)}
	}
	return err
}

// ConsumerPosition is the last position that a consumer acknowledged, or the oldest one left.
func (s *Store) ConsumerPosition(name string) (int64, error) {
	return first(collect(s.readers, scanValue[int64],
		`SELECT coalesce((SELECT seq FROM consumers WHERE name = ?), seq) FROM floor`, name))
}

// Acknowledge moves a consumer forward, and never back.
func (t *Tx) Acknowledge(name string, seq int64) {
	t.exec(`INSERT INTO consumers VALUES (?1, ?2) ON CONFLICT DO UPDATE SET seq = max(seq, ?2)`, name, seq)
}

// Lag is how far a named consumer is behind.
type Lag struct {
	Consumer string
	Events   int64
}

// Lags counts the positions of the stream that each consumer has not acknowledged.
func (s *Store) Lags() ([]Lag, error) {
	return collect(s.readers, func(row scanner) (lag Lag, err error) {
		err = row.Scan(&lag.Consumer, &lag.Events)
		return lag, err
	}, `SELECT consumers.name, (`+selectHead+`) - consumers.seq FROM consumers`)
}
