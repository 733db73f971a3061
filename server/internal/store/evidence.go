package store

import (
	"slices"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// Most URLs are seen once, and what their one sighting says of its page is half of their evidence.
// That part is stored once for all the new URLs of a page, as their link source.

// evidenceOf copies the fields of a candidate that have no column of their own.
func evidenceOf(c *pluginv1.Candidate) *pluginv1.Candidate {
	return &pluginv1.Candidate{
		Sightings:       slices.Clip(c.GetSightings()),
		Redirects:       slices.Clip(c.GetRedirects()),
		HopsSinceHit:    c.GetHopsSinceHit(),
		Inlinks:         c.GetInlinks(),
		InlinkRelevance: c.GetInlinkRelevance(),
	}
}

// storedEvidence leaves out what the URL's link source has.
func storedEvidence(u *URL) *pluginv1.Candidate {
	evidence := evidenceOf(u.Candidate)
	if u.sourceID != 0 {
		s := evidence.GetSightings()[0]
		own := &pluginv1.Sighting{
			Anchor:      s.GetAnchor(),
			Context:     s.GetContext(),
			Heading:     s.GetHeading(),
			Place:       s.GetPlace(),
			PublishedAt: s.GetPublishedAt(),
		}
		evidence.Sightings = append([]*pluginv1.Sighting{own}, evidence.GetSightings()[1:]...)
	}
	return evidence
}

// shareSource stores a link source for those of some new URLs that were first seen on one page. They must have their ids.
func (t *Tx) shareSource(urls []*URL) {
	var source *pluginv1.Sighting
	var sharing []*URL
	for _, u := range urls {
		sightings := u.Candidate.GetSightings()
		if len(sightings) == 0 || sightings[0].GetParentUrl() == "" {
			continue
		}
		if source == nil {
			source = sourceOf(sightings[0])
		}
		if sameSource(source, sightings[0]) {
			sharing = append(sharing, u)
		}
	}
	if len(sharing) < 2 {
		return
	}
	byID := func(a, b *URL) int { return int(a.ID - b.ID) }
	firstID, lastID := slices.MinFunc(sharing, byID).ID, slices.MaxFunc(sharing, byID).ID
	t.run(`INSERT OR REPLACE INTO link_sources VALUES (?, ?, ?)`, firstID, lastID, blob{source})
	for _, u := range sharing {
		u.sourceID = firstID
	}
}

func sourceOf(s *pluginv1.Sighting) *pluginv1.Sighting {
	return &pluginv1.Sighting{
		ParentUrl:       s.GetParentUrl(),
		ParentHeadline:  s.GetParentHeadline(),
		ParentKind:      s.GetParentKind(),
		ParentRelevance: s.GetParentRelevance(),
	}
}

func sameSource(a, b *pluginv1.Sighting) bool {
	return a.GetParentUrl() == b.GetParentUrl() && a.GetParentHeadline() == b.GetParentHeadline() &&
		a.GetParentKind() == b.GetParentKind() && a.GetParentRelevance() == b.GetParentRelevance()
}

// linkSource scans a link source, which may be NULL, into a candidate that has been scanned before it.
type linkSource struct{ candidate *pluginv1.Candidate }

func (l linkSource) Scan(column any) error {
	if sightings := l.candidate.GetSightings(); len(sightings) > 0 {
		return blob{sightings[0]}.Scan(column)
	}
	return nil
}
