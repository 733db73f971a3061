// Package warc keeps what crawls fetch in WARC 1.1 files.
package warc

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/nlnwa/gowarc/v3"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/web/fetch"
)

// defaultFileBytes is the size that the WARC standard recommends.
const defaultFileBytes = 1_000_000_000

// Config holds the operator's settings.
type Config struct {
	// Folder is empty if nothing is kept.
	Folder string
	// FileBytes is the size at which the next file is begun. Default: 1 GB.
	FileBytes int64
}

// Writer appends records, each gzipped by itself. It is safe for concurrent use.
type Writer struct {
	folder string
	files  *gowarc.WarcFileWriter
}

// Open checks that the folder can be written to. The first file is begun with the first record.
func Open(config Config) (*Writer, error) {
	err := checkFolder(config.Folder)
	if err != nil {
		return nil, problem.InSetting("warc", "%w", err)
	}
	names := &gowarc.PatternNameGenerator{
		Directory: config.Folder, Extension: "warc",
		Pattern: "furrow-%{ts}s-" + strconv.Itoa(os.Getpid()) + "-%05{serial}d.%{ext}s",
	}
	return &Writer{folder: config.Folder, files: gowarc.NewWarcFileWriter(
		gowarc.WithFileNameGenerator(names),
		gowarc.WithMaxFileSize(cmp.Or(config.FileBytes, defaultFileBytes)),
		gowarc.WithOpenFileSuffix(""), // the file of a killed process is valid as it is
		gowarc.WithWarcInfoFunc(func(info gowarc.WarcRecordBuilder) error {
			_, err := info.WriteString("software: Furrow/" + furrowv1.Release + "\r\nformat: WARC File Format 1.1\r\n")
			return err
		}),
	)}, nil
}

func checkFolder(folder string) error {
	err := os.MkdirAll(folder, 0o700) // pages may come from behind the user's logins
	if err != nil {
		return err
	}
	probe, err := os.CreateTemp(folder, ".furrow")
	if err != nil {
		return err
	}
	return cmp.Or(probe.Close(), os.Remove(probe.Name()))
}

// Close ends the last file.
func (w *Writer) Close() error {
	return w.files.Close()
}

// Write appends a response whose body has been decompressed. It leaves out the header fields that could give a login
// away: the usual ones, and those that are named in secret.
func (w *Writer) Write(url string, response fetch.Response, secret http.Header) error {
	if err := w.write(url, head(response, secret), response.Body); err != nil {
		return fmt.Errorf("write a WARC file in %s: %w", w.folder, err)
	}
	return nil
}

func head(response fetch.Response, secret http.Header) []byte {
	header := http.Header{}
	maps.Copy(header, response.Header)
	for _, name := range []string{
		"Set-Cookie", "Set-Cookie2", "Cookie", "Authorization", "Authentication-Info", "Proxy-Authentication-Info",
		"Content-Encoding", "Transfer-Encoding",
	} {
		header.Del(name)
	}
	for name := range secret {
		header.Del(name)
	}
	header.Set("Content-Length", strconv.Itoa(len(response.Body)))
	var text bytes.Buffer
	fmt.Fprintf(&text, "HTTP/1.1 %d %s\r\n", response.Status, http.StatusText(response.Status))
	_ = header.Write(&text) // a buffer cannot fail
	text.WriteString("\r\n")
	return text.Bytes()
}

func (w *Writer) write(url string, head, body []byte) error {
	builder := gowarc.NewRecordBuilder(gowarc.Response,
		gowarc.WithAddMissingRecordId(true), gowarc.WithAddMissingContentLength(true),
		gowarc.WithAddMissingDigest(true), gowarc.WithBufferMaxMemBytes(int64(len(head)+len(body)+1)))
	builder.AddWarcHeader(gowarc.WarcTargetURI, url)
	builder.AddWarcHeader(gowarc.WarcDate, time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"))
	builder.AddWarcHeader(gowarc.ContentType, "application/http;msgtype=response")
	_, headErr := builder.Write(head)
	_, bodyErr := builder.Write(body)
	record, _, err := builder.Build()
	err = cmp.Or(headErr, bodyErr, err)
	if err != nil {
		return err
	}
	defer func() { _ = record.Close() }()
	for _, outcome := range w.files.Write(record) {
		err = cmp.Or(err, outcome.Err)
	}
	return err
}
