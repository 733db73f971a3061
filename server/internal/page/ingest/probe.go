package ingest

import (
	"slices"
	"strings"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// A new article in a dropped group reopens this many URLs on each side of its own.
	reopenedNeighbours = 3
	// probeCandidates allows for URLs that another rule keeps out.
	probeCandidates = 8
)

// reopenNeighbours gives a try to the trapped URLs that sort next to a new article's. Each new one reopens more.
func (b *builder) reopenNeighbours(paid *store.URL) {
	origin, path := paid.Location.Origin(), paid.Location.Path+paid.Location.Query
	before, err := b.Records.db.TrappedBefore(origin, path, reopenedNeighbours)
	b.fail(err)
	after, err := b.Records.db.TrappedAfter(origin, path, reopenedNeighbours)
	b.fail(err)
	for _, u := range slices.Concat(before, after) {
		b.probe(u.ID)
	}
}

// probe reports whether the URL is waiting now.
func (b *builder) probe(urlID int64) bool {
	u := b.urlByID(urlID)
	if u == nil || u.Reason != reason.Trap {
		return false
	}
	u.Flags |= store.Probe
	b.admit(u)
	return u.Waiting()
}

// probeIfDue tries one trapped URL of an anchor's origin in each max_revisit. The top folders take turns.
func (v laterVisit) probeIfDue() {
	visits := v.history
	if !visits.Anchor || v.now.Sub(visits.ProbedAt) < v.Schedule.Max {
		return
	}
	candidates, err := v.Records.db.TrappedAfter(visits.Origin, visits.ProbeAfter, probeCandidates)
	if len(candidates) == 0 && err == nil {
		candidates, err = v.Records.db.TrappedAfter(visits.Origin, "", probeCandidates)
	}
	v.fail(err)
	visits.ProbedAt, visits.ProbeAfter = v.now, ""
	for _, u := range candidates {
		top, _, _ := strings.Cut(u.Location.Path[1:], "/")
		if top == "" {
			top = "?"
		}
		visits.ProbeAfter = "/" + top + "\x7f"
		if v.probe(u.ID) {
			return
		}
	}
}
