package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// logEvery is how often progress is written when standard error is no terminal.
const logEvery = 10 * time.Second

// display shows a running crawl: as a bar on a terminal, and otherwise as a line now and then.
type display struct {
	// stdout and stderr put their text above the bar.
	stdout, stderr io.Writer
	progress       *mpb.Progress
	bar            *mpb.Bar

	// imported is as in runFlags.
	imported func() float64
	budget   int64
	latest   atomic.Pointer[furrowv1.Crawl]
	warned   map[string]bool
	flagged  map[string]furrowv1.SourceHealth
	loggedAt time.Time
}

func (a *app) newDisplay(crawl *furrowv1.Crawl) *display {
	d := &display{
		stdout:   a.stdout,
		stderr:   a.stderr,
		budget:   crawl.GetSettings().GetMaxPages(),
		warned:   map[string]bool{},
		loggedAt: time.Now(),
	}
	d.latest.Store(crawl)
	if !isTerminal(os.Stderr) {
		return d
	}
	d.progress = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(20))
	d.bar = d.progress.AddBar(0, mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(output.Safe(crawl.GetName()))),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			return output.Progress(d.latest.Load().GetProgress())
		})))
	d.stderr = d.progress
	if isTerminal(os.Stdout) {
		d.stdout = d.progress
	}
	return d
}

func (d *display) update(crawl *furrowv1.Crawl) {
	if d.imported != nil { // an archive says nothing of how its sites are doing now
		crawl.FlaggedSources = nil
	}
	d.latest.Store(crawl)
	for _, p := range crawl.GetProblems() {
		if warning := output.Problem(p); !d.warned[warning] {
			d.warned[warning] = true
			_, _ = fmt.Fprintln(d.stderr, "warning:", output.Safe(warning))
		}
	}
	flagged := map[string]furrowv1.SourceHealth{}
	for _, source := range crawl.GetFlaggedSources() {
		// That a seed is failing has been said above.
		namesSource := func(p *furrowv1.Problem) bool { return strings.HasPrefix(p.GetMetadata()["url"], source.GetUrl()) }
		isTold := slices.ContainsFunc(crawl.GetProblems(), namesSource)
		flagged[source.GetSite()] = source.GetHealth()
		if d.flagged[source.GetSite()] != source.GetHealth() && !isTold {
			_, _ = fmt.Fprintln(d.stderr, "warning:", output.SourceProblem(source))
		}
	}
	d.flagged = flagged
	if progress := crawl.GetProgress(); d.bar != nil {
		done, total := progress.GetPages(), progress.GetPages()+progress.GetWaiting()
		if d.imported != nil {
			done, total = int64(1000*d.imported()), 1000
		} else if d.budget > 0 {
			total = d.budget
		}
		d.bar.SetTotal(total, false)
		d.bar.SetCurrent(done)
	} else if time.Since(d.loggedAt) >= logEvery {
		d.loggedAt = time.Now()
		line := output.Outcome(crawl)
		if d.imported != nil {
			line += fmt.Sprintf("; %.0f%% of the files read", 100*d.imported())
		}
		_, _ = fmt.Fprintln(d.stderr, line)
	}
}

// close takes the bar away, and returns the crawl as it was last seen.
func (d *display) close() *furrowv1.Crawl {
	if d.bar != nil {
		d.bar.Abort(true)
		d.progress.Wait()
	}
	return d.latest.Load()
}
