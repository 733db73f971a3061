package fetch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// maxLayers is how many times a body may be compressed.
	maxLayers = 3
)

// readBody decompresses as it reads, and so never holds more than the limit. It tells reserve how far it has come.
func readBody(answer *http.Response, req Request, reserve func(size int) error) ([]byte, error) {
	limit := req.MaxBytes
	// The compressed bytes are limited too, since an endless body may decompress to nothing.
	// Twice the limit is enough for any real body.
	wire := &wireReader{reader: io.LimitReader(answer.Body, 2*limit+1024)}
	reader := bufio.NewReader(wire)
	declared := strings.FieldsFunc(strings.ToLower(strings.Join(answer.Header.Values("Content-Encoding"), ",")),
		func(r rune) bool { return r == ',' || r == ' ' })
	slices.Reverse(declared)
	for layer := range maxLayers {
		coding := ""
		if layer < len(declared) {
			coding = declared[layer]
		}
		decompressed, err := decompress(reader, coding)
		if err != nil {
			return nil, wire.classify(err)
		}
		if decompressed != nil {
			defer func() { _ = decompressed.Close() }()
			reader = bufio.NewReader(io.LimitReader(decompressed, 2*limit+1024))
		}
	}
	if head, _ := reader.Peek(512); isBinary(head) && (!req.PDF || !IsPDF(head)) {
		return nil, fmt.Errorf("%w: %s", ErrDownload, http.DetectContentType(head))
	}
	if req.MaxBytesFor != nil {
		head, _ := reader.Peek(reader.Size())
		limit = min(limit, req.MaxBytesFor(head))
	}
	body := bytes.NewBuffer(req.Reservation.newBody(answer, limit))
	_, err := body.ReadFrom(&reservingReader{reader: io.LimitReader(reader, limit+1), reserve: reserve})
	switch {
	case int64(body.Len()) > limit:
		return body.Bytes(), fmt.Errorf("%w of %d bytes", ErrTooLarge, limit)
	case wire.err != nil || err != nil && !isBadEnding(err, body.Len()):
		return nil, wire.classify(err)
	}
	return body.Bytes(), nil
}

// decompress removes one layer of compression, or returns nil if there is none.
// It trusts the bytes over the header, which often claims compression that is not there, or omits it.
func decompress(reader *bufio.Reader, coding string) (io.ReadCloser, error) {
	head, _ := reader.Peek(64)
	switch {
	case bytes.HasPrefix(head, []byte(gzipMagic)):
		return gzip.NewReader(reader)
	case bytes.HasPrefix(head, []byte(zstdMagic)):
		decoder, err := zstd.NewReader(reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(32<<20))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case len(head) < 2 || isPlainMarkup(head):
		return nil, nil
	case coding == "br":
		return io.NopCloser(brotli.NewReader(reader)), nil
	case coding == "deflate" && head[0]&0x0f == 8 && (uint(head[0])<<8|uint(head[1]))%31 == 0:
		return zlib.NewReader(reader)
	case coding == "deflate":
		return flate.NewReader(reader), nil
	}
	return nil, nil
}

func isPlainMarkup(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, " \t\r\n"), []byte("<")) &&
		!slices.ContainsFunc(head, func(c byte) bool { return c > '~' || c < '\t' })
}

// isBadEnding is true of what browsers forgive: a missing or wrong trailer, or junk after it.
func isBadEnding(err error, read int) bool {
	return read > 0 && (errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) ||
		errors.Is(err, zlib.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF))
}

// wireReader remembers a failure of the connection, which unlike a bad body is worth another try.
type wireReader struct {
	reader io.Reader
	err    error
}

func (w *wireReader) Read(p []byte) (int, error) {
	n, err := w.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}

func (w *wireReader) classify(err error) error {
	if w.err != nil {
		return fmt.Errorf("read body: %w", w.err)
	}
	return fmt.Errorf("%w: %w", ErrUnreadable, err)
}
