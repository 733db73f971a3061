package warcfile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"

	"github.com/klauspost/compress/gzip"
)

var (
	errNoWARC = errors.New("not a WARC file: expected .warc, .warc.gz, .warc.zst or .wacz. " +
		"Unpack other compression into a pipe, as in `xz -dc FILE | furrow import -`")
	errZip = errors.New("a WACZ or ZIP file is read from its end, so it needs a file of its own: save it and name that")

	warcName = regexp.MustCompile(`(?i)(^|/)[^./][^/]*\.warc(\.gz|\.zst)?$`)
)

// visitor is given each WARC that a file holds.
type visitor func(warc io.ReaderAt, gzipped bool) error

// unpack goes by the first bytes, and not by a name.
func unpack(data io.ReaderAt, each visitor) error {
	head, err := headOf(data)
	if err == nil && isZstd(head) {
		var decoded *unzstd
		if decoded, err = newUnzstd(io.NewSectionReader(data, 0, math.MaxInt64)); err != nil {
			return err
		}
		defer decoded.decoder.Close()
		data = &window{in: decoded}
		head, err = headOf(data)
	}
	// A writer that is killed at once leaves less than a record's beginning.
	const tooShort = 64
	isStub := len(head) == 0 || len(head) < tooShort && bytes.HasPrefix(head, []byte(gzipMagic))
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return errZip
	case bytes.HasPrefix(head, []byte(recordMagic)):
		return each(data, false)
	case hasGzippedRecord(head):
		return each(data, true)
	case isStub || bytes.Contains(head, []byte("\n"+recordMagic+"1.")):
		return each(data, false)
	default:
		return errNoWARC
	}
}

func headOf(data io.ReaderAt) ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(data, 0, bufferBytes))
}

// hasGzippedRecord looks beyond the first, which may be the damaged one.
func hasGzippedRecord(head []byte) bool {
	for ; ; head = head[1:] {
		start := bytes.Index(head, []byte(gzipMagic))
		if start < 0 {
			return false
		}
		head = head[start:]
		unzipped, err := gzip.NewReader(bytes.NewReader(head))
		if err == nil && startsRecord(bufio.NewReader(unzipped)) {
			return true
		}
	}
}

// unpackWACZ takes any ZIP file that holds WARC files.
func unpackWACZ(data io.ReaderAt, size int64, each visitor) error {
	archive, err := zip.NewReader(data, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written under those paths
		return fmt.Errorf("the WACZ or ZIP file is damaged, or its download is unfinished: %w", err)
	}
	found := false
	for _, entry := range archive.File {
		if !warcName.MatchString(entry.Name) {
			continue
		}
		found = true
		if err := unpackEntry(data, entry, each); err != nil {
			return fmt.Errorf("%q: %w", entry.Name, err)
		}
	}
	if !found {
		return errors.New("it holds no WARC file: if it holds other WACZ files, unzip it and name those")
	}
	return nil
}

// unpackEntry reads an uncompressed entry in place, where damage costs only its own record.
func unpackEntry(data io.ReaderAt, entry *zip.File, each visitor) error {
	start, err := entry.DataOffset()
	if err != nil {
		return err
	}
	if entry.Method == zip.Store {
		return unpack(io.NewSectionReader(data, start, int64(entry.CompressedSize64)), each)
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return unpack(&window{in: content}, each)
}
