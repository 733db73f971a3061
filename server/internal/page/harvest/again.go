package harvest

import (
	"context"
	"fmt"
	"net/http"

	"github.com/klauspost/compress/zstd"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/fetch"
)

// encoder makes the compressor when it is first needed, since that is costly. Without options it has no way to fail.
func (h *Harvester) encoder() *zstd.Encoder {
	h.compressorOnce.Do(func() { h.compressor, _ = zstd.NewWriter(nil) })
	return h.compressor
}

// ReadKept is Read for the Document of an earlier result.
func (h *Harvester) ReadKept(ctx context.Context, j job.Job, document []byte) (*job.Result, error) {
	html, err := zstd.DecodeTo(nil, document)
	if err != nil {
		return nil, fmt.Errorf("decompress the kept HTML of %s: %w", j.URL, err)
	}
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
	return h.Read(ctx, j, &job.Answer{Response: fetch.Response{Status: http.StatusOK, Header: header, Body: html}})
}

// ClassifyKept is Read for an article that has been extracted before.
func (h *Harvester) ClassifyKept(ctx context.Context, j job.Job, page *furrowv1.Page) (*job.Result, error) {
	result := &job.Result{Answer: &job.Answer{}, Page: page, Story: storyOf(j.URL, page)}
	return result, h.classify(ctx, j, result)
}

// VerdictOn only classifies an article that has been extracted before. It needs no more of the job than its revision
// and whether to give processed text.
func (h *Harvester) VerdictOn(ctx context.Context, j job.Job, page *furrowv1.Page) (*furrowv1.Verdict, error) {
	result := &job.Result{Page: page}
	err := h.classify(ctx, j, result)
	return result.Verdict, err
}
