// Package warc keeps what crawls fetch in WARC 1.1 files.
package warc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/nlnwa/gowarc/v3"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/problem"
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
		gowarc.WithOpenFileSuffix(""), // a file that a kill has left behind is as good as any
		gowarc.WithWarcInfoFunc(func(info gowarc.WarcRecordBuilder) error {
			_, err := info.WriteString("software: Furrow/" + furrowv1.Release + "\r\nformat: WARC File Format 1.1\r\n")
			return err
		}),
	)}, nil
}

func checkFolder(folder string) error {
	err := os.MkdirAll(folder, 0o700) // pages may come from behind the user's accounts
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

// Record returns a runner that keeps the answers which another gets, wherever that one fetches.
// A nil Writer keeps nothing.
func (w *Writer) Record(runner job.Runner) job.Runner {
	if w == nil {
		return runner
	}
	return recorder{runner: runner, writer: w}
}

type recorder struct {
	runner job.Runner
	writer *Writer
}

func (r recorder) Do(ctx context.Context, j job.Job, answered func(*job.Answer)) (*job.Result, error) {
	j.KeepBody = true
	result, err := r.runner.Do(ctx, j, answered)
	if err != nil {
		return result, err
	}
	body := result.Kept
	result.Kept = nil
	// A body that was dropped or cut short is no record of the page, and a 304 means nothing without its request.
	if result.Status == 0 || result.Unchanged() || result.Status/100 == 2 && len(body) == 0 {
		return result, nil
	}
	err = r.writer.write(j.URL.String(), head(j, result.Answer, len(body)), body)
	if err != nil {
		return result, fmt.Errorf("write a WARC file in %s: %w", r.writer.folder, err)
	}
	return result, nil
}

// head is that of an answer whose body is decompressed, without the fields that could give an account away.
func head(j job.Job, answer *job.Answer, bodyBytes int) []byte {
	header := http.Header{}
	maps.Copy(header, answer.Header)
	for _, name := range []string{
		"Set-Cookie", "Set-Cookie2", "Cookie", "Authorization", "Authentication-Info", "Proxy-Authentication-Info",
		"Content-Encoding", "Transfer-Encoding",
	} {
		header.Del(name)
	}
	for name := range j.Settings.WithAccount(j.URL, nil) { // some sites send a token back
		header.Del(name)
	}
	header.Set("Content-Length", strconv.Itoa(bodyBytes))
	var text bytes.Buffer
	fmt.Fprintf(&text, "HTTP/1.1 %d %s\r\n", answer.Status, http.StatusText(answer.Status))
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
