// Package linklog is the format and the index of the log in which a database keeps its newest waiting URLs.
//
// Most links are never fetched, and most changes to a waiting URL come soon after it is found. A row for each, with
// its two indexes, would be the larger part of what a crawl writes. So a page's links are appended to a log as one
// row, and memory holds an index of the log. The log is bounded: its oldest URLs are given ordinary rows.
package linklog

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Kind says what a record does. Its values are part of the file format.
type Kind byte

const (
	// Put adds a URL, or replaces all that is known of it.
	Put Kind = iota + 1
	// Rank changes only a URL's priority.
	Rank
	// Remove says that a URL has a row of its own from now on.
	Remove
)

// Record is one entry of the log. Only a Put has the fields after Priority.
type Record struct {
	Kind     Kind
	ID       int64
	Priority float64

	URL                     weburl.URL
	Depth, ParentID, LeadID int64
	Flags                   int64
	Fresh                   bool
	Credit                  float64
	// FoundAt is in microseconds since 1970.
	FoundAt int64
	// Shared has a bit for each sighting that takes its parent's fields from the row that the record is in.
	Shared   int64
	Evidence []byte
}

// ErrDamaged is returned for bytes that Append did not write.
var ErrDamaged = errors.New("the log of links is damaged")

// Append encodes the record.
func (r *Record) Append(data []byte) []byte {
	data = append(data, byte(r.Kind))
	data = binary.AppendUvarint(data, uint64(r.ID))
	data = binary.LittleEndian.AppendUint64(data, math.Float64bits(r.Priority))
	if r.Kind != Put {
		return data
	}
	flags := r.Flags << 1
	if r.Fresh {
		flags++
	}
	for _, number := range [...]int64{
		r.Depth, r.ParentID, r.LeadID, flags, int64(math.Float64bits(r.Credit)), r.FoundAt, r.Shared,
	} {
		data = binary.AppendUvarint(data, uint64(number))
	}
	for _, text := range [...]string{r.URL.Scheme, r.URL.Host, r.URL.Path, r.URL.Query} {
		data = binary.AppendUvarint(data, uint64(len(text)))
		data = append(data, text...)
	}
	data = binary.AppendUvarint(data, uint64(len(r.Evidence)))
	return append(data, r.Evidence...)
}

// Decode reads the record at the start of data, and returns its size. Its Evidence is a slice of data.
func (r *Record) Decode(data []byte) (size int, _ error) {
	in := reader{rest: data}
	*r = Record{Kind: Kind(in.number()), ID: in.number(), Priority: in.float()}
	if r.Kind == Put {
		r.Depth, r.ParentID, r.LeadID = in.number(), in.number(), in.number()
		flags := in.number()
		r.Flags, r.Fresh = flags>>1, flags&1 == 1
		r.Credit = math.Float64frombits(uint64(in.number()))
		r.FoundAt, r.Shared = in.number(), in.number()
		r.URL = weburl.URL{Scheme: in.text(), Host: in.text(), Path: in.text(), Query: in.text()}
		r.Evidence = in.bytes(in.number())
	}
	if in.isShort || r.Kind < Put || r.Kind > Remove {
		return 0, ErrDamaged
	}
	return len(data) - len(in.rest), nil
}

// Row is one row of the log: some records of one crawl.
type Row struct {
	ID, CrawlID int64
	Records     []byte
}

// Each calls visit with each of the row's records, and its place in the log.
func (row Row) Each(visit func(*Record, Span)) error {
	var r Record
	for offset := 0; offset < len(row.Records); {
		size, err := r.Decode(row.Records[offset:])
		if err != nil {
			return err
		}
		visit(&r, SpanOf(row.ID, offset, size))
		offset += size
	}
	return nil
}

// RowBytes bounds a row's records, so that reading one of them takes a single page of the database.
const RowBytes = 3600

// Span is where a record is: its row's id, and then 12 bits each for its offset and its size.
type Span int64

// SpanOf takes an offset and a size that are within RowBytes.
func SpanOf(rowID int64, offset, size int) Span {
	return Span(rowID<<24 | int64(offset)<<12 | int64(size))
}

// reader gives zeros once it has run out of bytes.
type reader struct {
	rest    []byte
	isShort bool
}

func (in *reader) bytes(count int64) []byte {
	if count < 0 || count > int64(len(in.rest)) {
		in.isShort = true
		return nil
	}
	taken := in.rest[:count]
	in.rest = in.rest[count:]
	return taken
}

func (in *reader) number() int64 {
	number, size := binary.Uvarint(in.rest)
	in.isShort = in.isShort || size <= 0
	in.bytes(int64(size))
	return int64(number)
}

func (in *reader) float() float64 {
	var bits [8]byte
	copy(bits[:], in.bytes(8))
	return math.Float64frombits(binary.LittleEndian.Uint64(bits[:]))
}

func (in *reader) text() string { return string(in.bytes(in.number())) }
