package store

import (
	"slices"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// A sighting is a link to a URL. Half of its data describes the page that the link is on.
// That half, the link source, is stored once and shared by all of the page's links.

// sharedSightings is how many of a URL's first sightings can have a link source. Later sightings may be replaced.
const sharedSightings = 3

// linkSources says which of a URL's first sightings have a link source.
type linkSources struct {
	has [sharedSightings]bool
	// added holds the ids of the link sources that are not yet written to the URL's row.
	added [sharedSightings]int64
}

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

// storedEvidence leaves out what the URL's link sources have.
func storedEvidence(u *URL) *pluginv1.Candidate {
	evidence := evidenceOf(u.Candidate)
	evidence.Sightings = slices.Clone(evidence.GetSightings())
	for i, s := range evidence.GetSightings() {
		if i < sharedSightings && u.sources.has[i] {
			evidence.Sightings[i] = &pluginv1.Sighting{
				Anchor:      s.GetAnchor(),
				Context:     s.GetContext(),
				Heading:     s.GetHeading(),
				Place:       s.GetPlace(),
				PublishedAt: s.GetPublishedAt(),
			}
		}
	}
	return evidence
}

// shareSource stores one link source for the URLs whose latest sighting is on this page. Save the URLs afterwards.
func (t *Tx) shareSource(page *URL, urls []*URL) {
	var source *pluginv1.Sighting
	var sharing []*URL
	for _, u := range urls {
		s := u.unsharedSighting()
		if s == nil || s.GetParentUrl() != page.Candidate.GetUrl() {
			continue
		}
		if source == nil {
			source = sourceOf(s)
		}
		if sameSource(source, s) {
			sharing = append(sharing, u)
		}
	}
	if len(sharing) < 2 {
		return
	}
	id := t.exec(`INSERT INTO link_sources (urls, source) VALUES (?, ?)`, len(sharing), blob{source})
	for _, u := range sharing {
		latest := len(u.Candidate.GetSightings()) - 1
		u.sources.has[latest], u.sources.added[latest] = true, id
	}
}

// unsharedSighting returns the latest sighting if it can be given a link source, or else nil.
// The first sighting can get a source only when the URL is inserted, and later sightings only when it is updated.
func (u *URL) unsharedSighting() *pluginv1.Sighting {
	latest := len(u.Candidate.GetSightings()) - 1
	if latest < 0 || latest >= sharedSightings || u.sources.has[latest] || u.Stored != (latest > 0) {
		return nil
	}
	return u.Candidate.GetSightings()[latest]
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

// linkSource scans a link source, which may be NULL, into a sighting of a URL whose evidence has been scanned.
type linkSource struct {
	url      *URL
	sighting int
}

func (l linkSource) Scan(column any) error {
	sightings := l.url.Candidate.GetSightings()
	if column == nil || l.sighting >= len(sightings) {
		return nil
	}
	l.url.sources.has[l.sighting] = true
	return blob{sightings[l.sighting]}.Scan(column)
}
