package crawl

import (
	"fmt"
	"slices"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// diagnose turns the ending of a crawl that has finished into a failure if it never got anywhere.
func diagnose(db *store.Store, crawlID int64, end ending) ending {
	seeds, _ := db.Seeds(crawlID) // a store that cannot be read is reported by the write that follows
	if cause := whyNoSeedWasReached(seeds); cause != "" {
		return ending{failed, "no seed could be reached: " + cause}
	}
	return end
}

func whyNoSeedWasReached(seeds []*store.URL) (cause string) {
	for _, seed := range slices.Backward(seeds) {
		if slices.Contains(reason.Unreached(), seed.Reason) || seed.Waiting() && seed.Attempts > 0 {
			cause = fmt.Sprintf("%s: %s", seed.Address, seed.Detail)
		} else if seed.Reason != reason.Redirected {
			return ""
		}
	}
	return cause
}
