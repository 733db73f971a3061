package retention

import (
	"slices"

	"github.com/furrow/furrow/server/internal/store"
)

// gauge measures what a size limit covers: the database, less the crawls outside the scope.
// Those do not run, so their size is weighed once and not at every look. The zero value is ready for use.
type gauge struct {
	otherIDs   []int64
	otherBytes int64
}

// used is the size of all but the other crawls.
func (g *gauge) used(db *store.Store) (int64, error) {
	all, err := db.UsedBytes()
	return all - g.otherBytes, err
}

// weighOthers does so if they are no longer the same crawls, or if afresh is true.
func (g *gauge) weighOthers(db *store.Store, scope *Scope, afresh bool) error {
	if scope == nil {
		return nil
	}
	own := scope.list()
	all, err := allCrawlIDs(db)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(all, func(id int64) bool { return slices.Contains(own, id) })
	if len(others) == 0 {
		*g = gauge{}
		return nil
	}
	if !afresh && slices.Equal(others, g.otherIDs) {
		return nil
	}
	bytes, err := db.BytesBeside(own)
	if err == nil {
		*g = gauge{others, bytes}
	}
	return err
}
