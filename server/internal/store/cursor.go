package store

import (
	"bytes"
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

// epoch is the part of the stream that was written between one opening of the database and the next.
// A restored backup starts a new epoch, so a cursor into events that the backup lacks can be recognised and refused.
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

// Position is a reader's place in the stream.
type Position struct {
	// Seq is the last event that the reader has passed.
	Seq int64
	// Floor is the last event that retention had removed when the reader began. Surviving articles can have earlier
	// events, so a new reader starts below the floor. It has missed nothing unless retention removes more.
	Floor int64
}

// Cursor is the opaque form of the position after an event.
func (s *Store) Cursor(seq int64) string {
	return s.CursorAt(Position{Seq: seq})
}

// CursorAt is the opaque form of a position.
func (s *Store) CursorAt(p Position) string {
	var token int64 // the beginning is the same in every history
	if i := sort.Search(len(s.epochs), func(i int) bool { return s.epochs[i].start >= p.Seq }); i > 0 {
		token = s.epochs[i-1].token
	}
	cursor := binary.BigEndian.AppendUint64(nil, uint64(token))
	cursor = binary.AppendUvarint(cursor, uint64(p.Seq))
	if p.Floor > p.Seq {
		cursor = binary.AppendUvarint(cursor, uint64(p.Floor))
	}
	return base64.RawURLEncoding.EncodeToString(cursor)
}

// Position reads a cursor.
func (s *Store) Position(cursor string) (Position, error) {
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(data) < 9 {
		return Position{}, ErrMalformedCursor
	}
	numbers := bytes.NewReader(data[8:])
	var floor uint64
	seq, err := binary.ReadUvarint(numbers)
	if err == nil && numbers.Len() > 0 {
		floor, err = binary.ReadUvarint(numbers)
	}
	if err != nil || numbers.Len() > 0 {
		return Position{}, ErrMalformedCursor
	}
	p := Position{Seq: int64(seq), Floor: int64(floor)}
	head, err := s.Head()
	if err == nil && (max(seq, floor) > uint64(head) || s.CursorAt(p) != cursor) {
		err = ErrForeignCursor
	}
	return p, err
}

// Beginning is where a new reader of one crawl starts, or with "" a reader of all.
func (s *Store) Beginning(crawl string) (Position, error) {
	floor, err := first(collect(s.readers, scanValue[int64],
		`SELECT min(seq, coalesce((SELECT removed_through FROM crawls WHERE name = ?), seq)) FROM floor`, crawl))
	return Position{Floor: floor}, err
}

// RemovedError is returned for a position after which retention has removed articles.
type RemovedError struct {
	// Oldest is the cursor from which to read all the articles that are left.
	Oldest string
}

func (e *RemovedError) Error() string {
	return "retention has removed articles after this position: " +
		"to go on without them, stream after the oldest cursor left, " + e.Oldest
}

// CheckKept returns a RemovedError if a reader of one crawl, or with "" of all, has lost an event to retention.
func (s *Store) CheckKept(crawl string, p Position) error {
	beginning, err := s.Beginning(crawl)
	if err == nil && max(p.Seq, p.Floor) < beginning.Floor {
		return &RemovedError{Oldest: s.CursorAt(Position{Seq: p.Seq, Floor: beginning.Floor})}
	}
	return err
}
