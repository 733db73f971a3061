package retention

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// pass goes through the database once, from the oldest rows on, so that rows which are kept are not looked at again.
type pass struct {
	*Sweeper
	crawlIDs []int64
	// cutoff is the time before which things are removed, and afterURL is the last URL that was looked at.
	cutoff   time.Time
	afterURL int64
}

// newPass takes the zero cutoff for a pass that will move it on by itself.
func (s *Sweeper) newPass(cutoff time.Time) (*pass, error) {
	if err := s.DB.SpillLog(cmp.Or(cutoff, s.DB.Now())); err != nil {
		return nil, err
	}
	ids, err := s.Scope.crawlIDs(s.DB)
	return &pass{Sweeper: s, crawlIDs: ids, cutoff: cutoff}, err
}

// cutBackTo moves the cutoff on until the database is small enough or nothing old is left, and returns its size.
func (p *pass) cutBackTo(ctx context.Context, target int64) (int64, error) {
	for {
		used, err := p.gauge.used(p.DB)
		if err != nil || used <= target {
			return used, err
		}
		next, err := p.DB.NextCutoff(p.cutoff, p.afterURL)
		if err != nil || next.IsZero() {
			return used, err
		}
		p.cutoff = next
		if err := cmp.Or(p.removeOld(ctx), p.DB.PurgeIndex()); err != nil {
			return used, err
		}
	}
}

// removeOld removes all that is done with and older than the cutoff.
func (p *pass) removeOld(ctx context.Context) error {
	for _, step := range []func(context.Context) (done bool, _ error){p.removeArticles, p.removeURLs, p.removeRecords} {
		for done := false; !done; {
			var err error
			done, err = step(ctx)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pass) removeArticles(ctx context.Context) (done bool, _ error) {
	crawls, err := p.DB.CrawlsWithOldArticles(p.crawlIDs, p.cutoff)
	for _, crawl := range crawls {
		removeOld := func(t *store.Tx) []int64 { return t.RemoveOldArticles(crawl.ID, p.cutoff) }
		err = errors.Join(err, p.remove(ctx, crawl, removeOld))
	}
	return len(crawls) == 0, err
}

func (p *pass) removeURLs(ctx context.Context) (done bool, _ error) {
	byCrawl, next, err := p.DB.OldURLs(p.afterURL, p.cutoff)
	done, p.afterURL = next == p.afterURL, next
	for crawlID, ids := range byCrawl {
		if !slices.Contains(p.crawlIDs, crawlID) {
			continue
		}
		crawl, readErr := p.DB.CrawlWithID(crawlID)
		if crawl != nil {
			readErr = p.remove(ctx, crawl, func(*store.Tx) []int64 { return ids })
		}
		err = errors.Join(err, readErr)
	}
	return done, err
}

// remove runs write on a crawl, and in the same transaction removes the URLs that write returns,
// unless they are leased.
func (p *pass) remove(ctx context.Context, crawl *store.Crawl, write func(*store.Tx) (urlIDs []int64)) error {
	err := p.Exclusively(ctx, crawl, func(leased func(int64) bool) error {
		return p.DB.Remove(func(t *store.Tx) {
			t.RemoveURLs(crawl.ID, slices.DeleteFunc(slices.Clone(write(t)), leased), reason.WasRequested)
		})
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func (p *pass) removeRecords(context.Context) (done bool, err error) {
	err = p.DB.Remove(func(t *store.Tx) { done = t.RemoveOldRecords(p.crawlIDs, p.cutoff) })
	return done, err
}

func (p *pass) removeState(t *store.Tx) {
	t.RemoveOldSites(p.crawlIDs, p.cutoff)
	if p.Scope == nil {
		t.RemoveOldState(p.cutoff)
	}
}
