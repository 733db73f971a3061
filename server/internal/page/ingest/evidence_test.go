package ingest

import (
	"testing"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/store"
)

func TestReplacingASightingLeavesThePendingRecordAlone(t *testing.T) {
	pending := &store.URL{Candidate: &pluginv1.Candidate{}}
	for range maxSightings {
		pending.Candidate.Sightings = append(pending.Candidate.Sightings, &pluginv1.Sighting{Anchor: "Earlier"})
	}
	clone := pending.Clone()
	listing := parent{URL: &store.URL{}, isListing: true, relevance: 1}
	listing.addEvidence(clone, job.Link{Link: &furrowv1.Link{Anchor: "Later"}})

	last := func(u *store.URL) string { return u.Candidate.GetSightings()[maxSightings-1].GetAnchor() }
	if last(pending) != "Earlier" || last(clone) != "Later" {
		t.Errorf("the pending record has %q, and its clone %q", last(pending), last(clone))
	}
}
