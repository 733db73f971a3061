package crawl

import (
	"context"
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// importing is the detail of a running import. By it the next coordinator knows not to resume that as a crawl.
const importing = "importing"

func importCutOff() ending {
	return ending{state: paused, detail: "the import was cut off; import the same files again to go on"}
}

// Import is a run that reads the captures that it is given, and makes no request.
type Import struct {
	Name string
	// Notices are the plugins' words for the user of a new crawl.
	Notices []string

	captures chan *furrowv1.Capture
	run      *run
}

// Import starts one, into a new crawl or into a stopped one of that name.
func (m *Manager) Import(ctx context.Context, request *furrowv1.CrawlSettings) (_ *Import, err error) {
	i := &Import{captures: make(chan *furrowv1.Capture)}
	i.Name, i.Notices, err = m.start(ctx, request, i)
	return i, err
}

// Add waits until there is room for a capture. It reports false if the run has ended.
func (i *Import) Add(capture *furrowv1.Capture) bool {
	select {
	case i.captures <- capture:
		return true
	case <-i.run.done:
		return false
	}
}

// End says that no capture follows.
func (i *Import) End() { close(i.captures) }

// Done is closed when the run has ended.
func (i *Import) Done() <-chan struct{} { return i.run.done }

// Stop pauses the run unless it has ended, and waits for it.
func (i *Import) Stop() { i.run.stop(importCutOff(), stopGrace) }

// attach makes a new run that of the import.
func (i *Import) attach(r *run, m *Manager) {
	i.run = r
	r.importer = &importer{captures: i.captures, harvester: m.harvester(r.plugins)}
}

// checkImport keeps an import and another run of one crawl apart.
func checkImport(r *run, u *update) error {
	if r != nil && (u.imports != nil || u.start && r.importer != nil) {
		return fmt.Errorf("%w; pause it first, or use another name", stateError(u.record, "run a second time"))
	}
	return nil
}

// runningDetail goes with the state of the run that an update starts.
func (u *update) runningDetail() string {
	if u.imports != nil {
		return importing
	}
	return ""
}
