package retention

import (
	"slices"
	"sync"

	"github.com/furrow/furrow/server/internal/store"
)

// Scope limits a Sweeper to some crawls, as when the limits were given to a command that runs a single crawl.
// The nil Scope has every crawl.
type Scope struct {
	mu    sync.Mutex
	ids   []int64
	added chan struct{}
}

// NewScope returns a Scope without any crawl.
func NewScope() *Scope {
	return &Scope{added: make(chan struct{}, 1)}
}

// Add adds a crawl, and has it swept at once.
func (s *Scope) Add(crawlID int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids = append(s.ids, crawlID)
	select {
	case s.added <- struct{}{}:
	default: // a sweep is due already
	}
}

// grown receives after each Add.
func (s *Scope) grown() <-chan struct{} {
	if s == nil {
		return nil
	}
	return s.added
}

func (s *Scope) list() []int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ids)
}

func (s *Scope) crawlIDs(db *store.Store) ([]int64, error) {
	if s != nil {
		return s.list(), nil
	}
	return allCrawlIDs(db)
}

func allCrawlIDs(db *store.Store) (ids []int64, _ error) {
	crawls, err := db.Crawls(0, -1)
	for _, crawl := range crawls {
		ids = append(ids, crawl.ID)
	}
	return ids, err
}
