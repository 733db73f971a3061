package store

import (
	"cmp"
	"slices"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// URL is what one crawl knows of a URL.
type URL struct {
	// ID may be left zero, for SaveURL to fill in.
	ID int64
	// Stored is false until it has been written.
	Stored   bool
	Location weburl.URL
	// ParentID is the page that it was found on, and zero for a seed.
	ParentID int64
	Reason   furrowv1.Reason
	Detail   string
	// RedirectsTo is the target if Reason is REDIRECTED.
	RedirectsTo weburl.URL
	Priority    float64
	// Credit is what the page's links pass on under the strategies that go by the graph.
	Credit float64
	// Attempts counts the requests that failed in a way that is worth a retry.
	Attempts int
	// Published is the date of the article that was found there, if any.
	Published time.Time
	// LeadID is the listing or feed that first showed it, or zero. Fresh is true if that was on a later visit.
	LeadID int64
	Fresh  bool
	Flags  Flags
	// Candidate holds its depth and the evidence for the scorer.
	Candidate *pluginv1.Candidate

	// foundAt is when it was first written, in microseconds. It is known only while the URL is in the log.
	foundAt int64
	sources linkSources
}

// NewURL returns an unsaved URL without evidence.
func NewURL(url weburl.URL, depth int32, parentID int64) *URL {
	candidate := &pluginv1.Candidate{Url: url.String(), Depth: depth}
	return &URL{Location: url, ParentID: parentID, Candidate: candidate}
}

// Clone returns a copy that can be changed apart from u. The two share their sightings, which never change.
func (u *URL) Clone() *URL {
	clone := *u
	clone.Candidate = evidenceOf(u.Candidate)
	clone.Candidate.Url = u.Candidate.GetUrl()
	clone.Candidate.Depth = u.Depth()
	return &clone
}

// SeenIn reports whether a link to the URL stood in one of the places.
func (u *URL) SeenIn(places ...furrowv1.LinkPlace) bool {
	return slices.ContainsFunc(u.Candidate.GetSightings(), func(s *pluginv1.Sighting) bool {
		return slices.Contains(places, s.GetPlace())
	})
}

func byID(a, b *URL) int { return cmp.Compare(a.ID, b.ID) }

// Depth counts the links from a seed.
func (u *URL) Depth() int32 { return u.Candidate.GetDepth() }

// Waiting reports whether the URL is in the frontier.
func (u *URL) Waiting() bool { return u.Reason == furrowv1.Reason_REASON_WAITING }
