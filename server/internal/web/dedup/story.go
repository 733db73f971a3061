package dedup

import "time"

const (
	nearSimilarity = 0.7
	// canonicalSimilarity is enough when both pages name the same canonical URL.
	canonicalSimilarity = 0.5
	// editionGap is the least time between two editions of a daily report.
	editionGap = 20 * time.Hour
)

// Story is an article as far as copies are concerned.
type Story struct {
	Fingerprint
	Site string
	// Canonical is the page's canonical URL, or else its own URL.
	Canonical string
	// Published is zero when unknown.
	Published time.Time
}

// Copies reports whether s is the same story as original: the same text,
// syndicated or lightly edited, and not another edition of a regular report.
func (s *Story) Copies(original *Story) bool {
	sameCanonical := s.Canonical == original.Canonical
	threshold := nearSimilarity
	if sameCanonical {
		threshold = canonicalSimilarity
	}
	if s.Similarity(&original.Fingerprint) < threshold {
		return false
	}
	dated := !s.Published.IsZero() && !original.Published.IsZero()
	otherDay := dated && s.Site == original.Site && s.Published.Sub(original.Published).Abs() >= editionGap
	sameWords := s.Wording == original.Wording
	replaced := replacedFigures(s.Figures, original.Figures)
	if replaced == 0 {
		return !otherDay || !sameWords || sameCanonical
	}
	// An edit may correct a figure. It is a new edition if only figures change, if many do, or if the date differs.
	return !sameWords && !otherDay && replaced*4 <= max(len(s.Figures), len(original.Figures), 4)
}

// replacedFigures counts the figures that one text has in place of the other's.
// Those that were only added or only cut do not count.
func replacedFigures(a, b []uint32) int {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return min(len(a), len(b)) - shared
}
