package ingest

import (
	"hash/maphash"
	"math"

	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// seenGeneration is how many URLs each of the two generations holds.
const seenGeneration = 100_000

// seenURLs remembers the latest URLs that a link need not be looked up for,
// which spares a query for most links of most pages. The zero value is ready for use.
type seenURLs struct {
	seed          maphash.Seed
	recent, older map[uint64]seenURL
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

func (s *seenURLs) get(url weburl.URL) (seenURL, bool) {
	if s.recent == nil {
		return seenURL{}, false
	}
	key := maphash.Comparable(s.seed, url)
	if known, ok := s.recent[key]; ok {
		return known, true
	}
	known, ok := s.older[key]
	if ok {
		s.put(url, known)
	}
	return known, ok
}

func (s *seenURLs) put(url weburl.URL, known seenURL) {
	if s.recent == nil {
		s.seed = maphash.MakeSeed()
	}
	if s.recent == nil || len(s.recent) >= seenGeneration {
		s.recent, s.older = map[uint64]seenURL{}, s.recent
	}
	s.recent[maphash.Comparable(s.seed, url)] = known
}

// remember notes a URL, unless it is kept out for a reason that another link could lift.
func (s *seenURLs) remember(u *store.URL) {
	if !linkCanAdmit(u) {
		s.put(u.Location, seenURL{
			id:         u.ID,
			depth:      uint16(min(u.Depth(), math.MaxUint16)),
			waiting:    u.Waiting(),
			full:       u.Candidate.GetInlinks() >= maxInlinks,
			admittedBy: admittedBy(u),
			textless:   u.Flags.Has(store.Textless),
		})
	} else if s.recent != nil {
		key := maphash.Comparable(s.seed, u.Location)
		delete(s.recent, key)
		delete(s.older, key)
	}
}
