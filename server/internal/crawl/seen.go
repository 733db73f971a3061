package crawl

import (
	"hash/maphash"

	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// seenGeneration is how many addresses each of the two generations holds.
const seenGeneration = 100_000

// seenURLs remembers the latest addresses that a link need not be looked up
// for, which spares a query for most links of most pages. The zero value is ready for use.
type seenURLs struct {
	seed          maphash.Seed
	recent, older map[uint64]seenURL
}

type seenURL struct {
	id    int64
	depth int32
	// open is true if it is waiting, and could take more evidence. No link can change any other.
	open bool
}

func (s *seenURLs) get(address weburl.URL) (seenURL, bool) {
	if s.recent == nil {
		return seenURL{}, false
	}
	key := maphash.Comparable(s.seed, address)
	known, ok := s.recent[key]
	if !ok {
		if known, ok = s.older[key]; ok {
			s.put(address, known)
		}
	}
	return known, ok
}

func (s *seenURLs) put(address weburl.URL, known seenURL) {
	if s.recent == nil {
		s.seed = maphash.MakeSeed()
	}
	if s.recent == nil || len(s.recent) >= seenGeneration {
		s.recent, s.older = map[uint64]seenURL{}, s.recent
	}
	s.recent[maphash.Comparable(s.seed, address)] = known
}

// remember notes an address that is stored, unless it is kept out for a reason that another link could lift.
func (r *run) remember(u *store.URL) {
	if open := r.takesEvidence(u); !open || u.Waiting() {
		r.seen.put(u.Address, seenURL{id: u.ID, depth: u.Depth(), open: open})
	}
}
