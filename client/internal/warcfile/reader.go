package warcfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/klauspost/compress/gzip"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	gzipMagic   = "\x1f\x8b\x08"
	recordMagic = "WARC/"
	bufferBytes = 64 << 10
)

// readFrom reads one WARC: plain, gzipped by record, or gzipped as a whole.
func (f *File) readFrom(file io.ReaderAt, gzipped bool, take func(*furrowv1.Capture) error) error {
	r := &reader{File: f, file: file, reach: math.MaxInt64, take: take}
	if _, isStream := file.(*window); isStream {
		r.reach = windowReach
	}
	r.unzipped = bufio.NewReaderSize(nil, bufferBytes)
	r.raw = bufio.NewReaderSize(r, bufferBytes)
	magic, readPart := recordMagic, r.readPlain
	if gzipped {
		magic, readPart = gzipMagic, r.readMember
	}
	// After damage, bytes may match a record's magic by chance. Such false starts are not counted as further damage.
	for lost := false; r.err == nil; {
		junk, found := skipTo(r.raw, magic)
		if junk && !lost {
			f.Skipped.Damaged++
			lost = true
		}
		if !found {
			break
		}
		start := r.offset - int64(r.raw.Buffered())
		began, err := readPart()
		if err != nil && r.err == nil {
			if began || !lost {
				f.Skipped.Damaged++
			}
			// A truncated record has swallowed the start of the next record,
			// so the search resumes just after its own start.
			r.offset = max(start+1, r.offset-r.reach)
			r.raw.Reset(r)
		}
		lost = err != nil
	}
	return r.err
}

// reader is one pass through a file.
type reader struct {
	*File
	file io.ReaderAt
	// offset is how far file has been read, and reach how far from there it can be read again or ahead.
	offset, reach int64
	take          func(*furrowv1.Capture) error
	raw           *bufio.Reader
	// unzipper and unzipped serve each gzip member in turn.
	unzipper gzip.Reader
	unzipped *bufio.Reader
	// err ends the pass. It comes from the disk or from take.
	err error
}

// Read fills raw.
func (r *reader) Read(p []byte) (int, error) {
	n, err := r.file.ReadAt(p, r.offset)
	r.offset += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

func (r *reader) readPlain() (began bool, err error) {
	if !startsRecord(r.raw) {
		return false, errDamaged
	}
	rec, err := readRecord(r.raw, r.endsAfter)
	if err != nil {
		return true, err
	}
	if !rec.matchesDigest() {
		return true, errDamaged
	}
	r.pass(rec)
	return true, nil
}

// endsAfter looks ahead in a plain file, so that a wrong length does not cost the reading of all that it spans.
func (r *reader) endsAfter(length int64) bool {
	if length <= int64(r.raw.Buffered()) || length > r.reach {
		return true // readRecord finds out
	}
	var tail [3]byte // the block's last byte, and what follows
	n, err := r.file.ReadAt(tail[:], r.offset-int64(r.raw.Buffered())+min(length, math.MaxInt64/2)-1)
	if err != nil && !errors.Is(err, io.EOF) {
		return true // reading the block reports a fault of the disk
	}
	return n > 0 && closesRecord(tail[1:n])
}

// readMember reads the records of one gzip member. Its error is that of the compression.
func (r *reader) readMember() (began bool, err error) {
	err = r.unzipper.Reset(r.raw)
	if err != nil {
		return false, err
	}
	r.unzipper.Multistream(false)
	r.unzipped.Reset(&r.unzipper)
	if !startsRecord(r.unzipped) {
		return false, errDamaged
	}
	// If the compression proves to be broken, the damage just before that is part of it, and the caller counts it once.
	var damaged int64
	for more := true; more && r.err == nil; {
		rec, recordErr := readRecord(r.unzipped, func(int64) bool { return true }) // gzip cannot look ahead
		_, more = skipTo(r.unzipped, recordMagic)
		if !more { // the checksum has the last word on the last record
			_, err = r.unzipper.Read(make([]byte, 1))
			if !errors.Is(err, io.EOF) {
				return true, errDamaged
			}
		}
		// In a file gzipped as a whole, gzip's checksum comes only at the end. So each record's own digest is checked.
		if recordErr != nil || more && !rec.matchesDigest() {
			damaged++
			continue
		}
		r.Skipped.Damaged += damaged
		damaged = 0
		r.pass(rec)
	}
	r.Skipped.Damaged += damaged
	return true, nil
}

func (r *reader) pass(rec *record) {
	switch {
	case !rec.isPage():
	case rec.header.Get("WARC-Truncated") != "" || rec.header.Get("WARC-Segment-Number") != "":
		r.Skipped.Damaged++
	case rec.block == nil:
		r.Skipped.TooLarge++
	default:
		r.err = r.take(rec.capture())
	}
}

// skipTo stops before the next magic. junk is true if it has passed more than blank lines and padding.
func skipTo(in *bufio.Reader, magic string) (junk, found bool) {
	for {
		window, err := in.Peek(max(in.Buffered(), len(magic)))
		end := bytes.Index(window, []byte(magic))
		found = end >= 0
		switch {
		case found:
		case err != nil:
			end = len(window)
		default:
			end = len(window) - len(magic) + 1
		}
		junk = junk || len(bytes.Trim(window[:end], "\r\n\x00")) > 0
		_, _ = in.Discard(end) // those bytes are buffered
		if found || err != nil {
			return junk, found
		}
	}
}
