package store

import (
	"slices"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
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

// evidenceWithout leaves out of some sightings the fields that their link sources have.
func evidenceWithout(c *pluginv1.Candidate, hasSource func(sighting int) bool) *pluginv1.Candidate {
	evidence := evidenceOf(c)
	evidence.Sightings = slices.Clone(evidence.GetSightings())
	for i, s := range evidence.GetSightings() {
		if hasSource(i) {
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

// storedEvidence is what a URL's row holds.
func storedEvidence(u *URL) *pluginv1.Candidate {
	return evidenceWithout(u.Candidate, func(i int) bool { return i < sharedSightings && u.sources.has[i] })
}

// sourceKey is a link source that can be compared.
type sourceKey struct {
	url, headline string
	kind          furrowv1.PageKind
	relevance     float64
}

func keyOfSource(s *pluginv1.Sighting) sourceKey {
	return sourceKey{s.GetParentUrl(), s.GetParentHeadline(), s.GetParentKind(), s.GetParentRelevance()}
}

func (k sourceKey) sighting() *pluginv1.Sighting {
	return &pluginv1.Sighting{
		ParentUrl: k.url, ParentHeadline: k.headline, ParentKind: k.kind, ParentRelevance: k.relevance,
	}
}

// sourceOn returns the link source of a page, which may be nil, if it has given one of the URLs its latest sighting.
func sourceOn(page *URL, urls []*URL) *pluginv1.Sighting {
	for _, u := range urls {
		if latest := len(u.Candidate.GetSightings()) - 1; u.wasSeenOn(page, latest) {
			return keyOfSource(u.Candidate.GetSightings()[latest]).sighting()
		}
	}
	return nil
}

func (u *URL) wasSeenOn(page *URL, sighting int) bool {
	return page != nil && sighting >= 0 &&
		u.Candidate.GetSightings()[sighting].GetParentUrl() == page.Candidate.GetUrl()
}

// shareSources stores once each link source that several of the URLs have. Save the URLs afterwards.
func (t *Tx) shareSources(page *URL, urls []*URL) {
	type use struct {
		url      *URL
		sighting int
	}
	uses := map[sourceKey][]use{}
	for _, u := range urls {
		for i, s := range u.Candidate.GetSightings() {
			key := keyOfSource(s)
			earlier := uses[key]
			// A source counts the URLs that refer to it, so each may do so only once.
			if u.canShare(i, page) && (len(earlier) == 0 || earlier[len(earlier)-1].url != u) {
				uses[key] = append(earlier, use{u, i})
			}
		}
	}
	for key, sharing := range uses {
		if len(sharing) < 2 {
			continue
		}
		id := t.exec(`INSERT INTO link_sources (urls, source) VALUES (?, ?)`, len(sharing), blob{key.sighting()})
		for _, use := range sharing {
			use.url.sources.has[use.sighting], use.url.sources.added[use.sighting] = true, id
		}
	}
}

// canShare reports whether a sighting can be given a link source. A row that is there already may have sources that u
// knows nothing of, so it takes one only for a sighting that the page has just added.
func (u *URL) canShare(sighting int, page *URL) bool {
	if sighting >= sharedSightings || u.sources.has[sighting] {
		return false
	}
	isLatest := sighting == len(u.Candidate.GetSightings())-1
	return !u.Stored || sighting > 0 && isLatest && u.wasSeenOn(page, sighting)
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
