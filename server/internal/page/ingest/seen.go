package ingest

import (
	"math"

	"github.com/furrow/furrow/server/internal/store"
)

// seenGeneration is how many URLs each of the two generations holds.
const seenGeneration = 100_000

// urlKey stands for a URL in memory. It is a fraction of the size, and one hash serves every map that a link meets.
type urlKey uint64

// seenURLs remembers the latest URLs that a link need not be looked up for,
// which spares a query for most links of most pages. The zero value is ready for use.
type seenURLs struct {
	recent, older map[urlKey]seenURL
}

type seenURL struct {
	id int64
	// depth stops at its type's limit, which keeps the whole to 16 bytes.
	depth uint16
	// waiting is true if it is in the frontier, and full if it has all the evidence that is kept.
	waiting, full bool
	// admittedBy are the flags that would let it in. textless is true if a feed's text would.
	admittedBy store.Flags
	textless   bool
}

// get returns the zero seenURL for a URL that it does not know.
func (s *seenURLs) get(key urlKey) seenURL {
	known, ok := s.recent[key]
	if ok {
		return known
	}
	if known, ok = s.older[key]; ok {
		s.put(key, known)
	}
	return known
}

func (s *seenURLs) put(key urlKey, known seenURL) {
	if s.recent == nil || len(s.recent) >= seenGeneration {
		s.recent, s.older = map[urlKey]seenURL{}, s.recent
	}
	s.recent[key] = known
}

// remember notes a URL, unless it is kept out for a reason that another link could lift.
func (s *seenURLs) remember(key urlKey, u *store.URL) {
	if !linkCanAdmit(u) {
		s.put(key, seenURL{
			id:         u.ID,
			depth:      uint16(min(u.Depth(), math.MaxUint16)),
			waiting:    u.Waiting(),
			full:       u.Candidate.GetInlinks() >= maxInlinks,
			admittedBy: admittedBy(u),
			textless:   u.Flags.Has(store.Textless),
		})
	} else {
		delete(s.recent, key)
		delete(s.older, key)
	}
}
