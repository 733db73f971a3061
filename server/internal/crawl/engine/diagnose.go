package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// seedFailures says, by origin, why seeds are still waiting where the store cannot:
// a request for robots.txt leaves no record there, and nor does one that was cut off.
type seedFailures map[string]string

func (f seedFailures) note(v visit, cutOff bool) {
	origin := v.lease.Entry.Location.Origin()
	switch {
	case v.lease.Entry.Depth() > 0 || errors.Is(v.err, job.ErrUnclaimed):
	case cutOff:
		f[origin] = cmp.Or(f[origin], "no answer came before the crawl's time was up")
	case v.err != nil:
	case v.lease.Robots && v.result.Retryable():
		f[origin] = "its robots.txt could not be read: " + v.result.Detail
	default:
		delete(f, origin)
	}
}

// diagnose turns the ending of a crawl that has finished into a failure if it never got anywhere.
func diagnose(db *store.Store, crawlID int64, failures seedFailures, end Ending) Ending {
	seeds, _ := db.Seeds(crawlID) // a store that cannot be read is reported by the write that follows
	if cause := whyNoSeedWasReached(seeds, failures); cause != "" {
		return Ending{State: failed, Detail: "no seed could be reached: " + cause}
	}
	return end
}

func whyNoSeedWasReached(seeds []*store.URL, failures seedFailures) (cause string) {
	for _, seed := range slices.Backward(seeds) {
		failure := failures[seed.Location.Origin()]
		switch {
		case slices.Contains(reason.Unreached(), seed.Reason), seed.Waiting() && seed.Attempts > 0:
			cause = fmt.Sprintf("%s: %s", seed.Location, seed.Detail)
		case seed.Waiting() && failure != "":
			cause = fmt.Sprintf("%s: %s", seed.Location, failure)
		case seed.Reason != reason.Redirected:
			return ""
		}
	}
	return cause
}
