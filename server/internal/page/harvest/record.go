package harvest

import (
	"context"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/warc"
)

// Recorded returns a runner that keeps another's answers in WARC files, wherever that one fetches.
// With a nil writer it is the same runner.
func Recorded(runner job.Runner, writer *warc.Writer) job.Runner {
	if writer == nil {
		return runner
	}
	return recorder{runner: runner, writer: writer}
}

type recorder struct {
	runner job.Runner
	writer *warc.Writer
}

func (r recorder) Do(ctx context.Context, j job.Job, answered func(*job.Answer)) (*job.Result, error) {
	j.KeepBody = true
	result, err := r.runner.Do(ctx, j, answered)
	if err != nil {
		return result, err
	}
	response := result.Response
	response.Body, result.Kept = result.Kept, nil
	// A body that was dropped or cut short is no record of the page, and a 304 means nothing without its request.
	if response.Status == 0 || result.Unchanged() || response.Status/100 == 2 && len(response.Body) == 0 {
		return result, nil
	}
	// Some sites send the user's token back.
	return result, r.writer.Write(j.URL.String(), response, j.Settings.WithAccount(j.URL, nil))
}
