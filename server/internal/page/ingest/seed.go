package ingest

import (
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// MakeSeed turns a URL, new or known, into one of a number of seeds.
func MakeSeed(u *store.URL, seeds int) {
	if !reason.WasRequested(u.Reason) || u.Reason == reason.UnlikePosts {
		setReason(u, reason.Waiting, "")
	}
	u.ParentID = 0
	u.Flags &^= store.BackCatalogue
	u.Candidate.Depth = 0
	u.Candidate.HopsSinceHit = 0
	u.Priority = frontier.SeedPriority
	u.Credit = 1 / float64(seeds)
}
