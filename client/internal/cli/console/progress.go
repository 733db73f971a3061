package console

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

// Progress shows a running crawl: as a bar on a terminal, and otherwise as a line now and then.
type Progress struct {
	// Stdout and stderr put their text above the bar.
	Stdout, stderr io.Writer
	progress       *mpb.Progress
	bar            *mpb.Bar

	// Imported is set for an import, and gives the share of its files that has been read.
	Imported func() float64
	budget   int64
	latest   atomic.Pointer[furrowv1.Crawl]
	warned   map[string]bool
	flagged  map[string]furrowv1.SourceHealth
	loggedAt time.Time
}

// NewProgress starts to show a crawl.
func (c *Console) NewProgress(crawl *furrowv1.Crawl) *Progress {
	p := &Progress{
		Stdout:   c.Stdout,
		stderr:   c.Stderr,
		budget:   crawl.GetSettings().GetMaxPages(),
		warned:   map[string]bool{},
		loggedAt: time.Now(),
	}
	p.latest.Store(crawl)
	if !IsTerminal(os.Stderr) {
		return p
	}
	p.progress = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(20))
	p.bar = p.progress.AddBar(0, mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(output.Safe(crawl.GetName()))),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			return output.Progress(p.latest.Load().GetProgress())
		})))
	p.stderr = p.progress
	if IsTerminal(os.Stdout) {
		p.Stdout = p.progress
	}
	return p
}

// Update shows the crawl as it is now, with any new warnings.
func (p *Progress) Update(crawl *furrowv1.Crawl) {
	if p.Imported != nil { // an archive says nothing of how its sites are doing now
		crawl.FlaggedSources = nil
	}
	p.latest.Store(crawl)
	for _, problem := range crawl.GetProblems() {
		if warning := output.Problem(problem); !p.warned[warning] {
			p.warned[warning] = true
			_, _ = fmt.Fprintln(p.stderr, "warning:", output.Safe(warning))
		}
	}
	flagged := map[string]furrowv1.SourceHealth{}
	for _, source := range crawl.GetFlaggedSources() {
		// That a seed is failing has been said above.
		namesSource := func(problem *furrowv1.Problem) bool {
			return strings.HasPrefix(problem.GetMetadata()["url"], source.GetUrl())
		}
		isTold := slices.ContainsFunc(crawl.GetProblems(), namesSource)
		flagged[source.GetSite()] = source.GetHealth()
		if p.flagged[source.GetSite()] != source.GetHealth() && !isTold {
			_, _ = fmt.Fprintln(p.stderr, "warning:", output.SourceProblem(source))
		}
	}
	p.flagged = flagged
	if progress := crawl.GetProgress(); p.bar != nil {
		done, total := progress.GetPages(), progress.GetPages()+progress.GetWaiting()
		if p.Imported != nil {
			done, total = int64(1000*p.Imported()), 1000
		} else if p.budget > 0 {
			total = p.budget
		}
		p.bar.SetTotal(total, false)
		p.bar.SetCurrent(done)
	} else if time.Since(p.loggedAt) >= logEvery {
		p.loggedAt = time.Now()
		line := output.Outcome(crawl)
		if p.Imported != nil {
			line += fmt.Sprintf("; %.0f%% of the files read", 100*p.Imported())
		}
		_, _ = fmt.Fprintln(p.stderr, line)
	}
}

// Close takes the bar away, and returns the crawl as it was last seen.
func (p *Progress) Close() *furrowv1.Crawl {
	if p.bar != nil {
		p.bar.Abort(true)
		p.progress.Wait()
	}
	return p.latest.Load()
}
