package rejudge

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// rereader makes new versions of stored pages: from their HTML if that is kept, and otherwise from their text.
type rereader struct {
	*Pass
	job                      job.Job
	pages, extracted, failed atomic.Int64

	mu sync.Mutex
	// unscored holds the new versions that givePoints has yet to see, and refused those that the scorer has failed on.
	unscored, refused []*store.Article
}

func newRereader(p *Pass) *rereader {
	full := settings.WithDefaults(p.Settings)
	full.KeepHtml, full.Forms = nil, nil
	return &rereader{Pass: p, job: job.Job{Settings: job.NewSettings(full), Revision: p.Revision}}
}

func (r *rereader) judge(ctx context.Context, urlID int64, stored *store.Article) (state.Decision, error) {
	decision, err := r.revise(ctx, urlID, stored)
	if errors.Is(err, pluginhost.ErrPage) {
		r.failed.Add(1)
		return nil, nil
	}
	return decision, err
}

func (r *rereader) revise(ctx context.Context, urlID int64, stored *store.Article) (state.Decision, error) {
	entry, err := r.records().URL(urlID)
	if entry == nil { // retention may have removed it meanwhile
		return nil, err
	}
	result, err := r.read(ctx, entry, stored)
	if result == nil || err != nil {
		return nil, err
	}
	var to *store.Article
	switch {
	case result.Page == nil:
		return nil, pluginhost.ErrPage
	case result.Story != nil:
		to = ingest.Revised(entry, stored, result, r.DB.Now())
		err = r.prepare(entry, to)
	case stored != nil:
		to = ingest.Withdrawn(stored)
	}
	if err != nil {
		return nil, err
	}
	r.pages.Add(1)
	if to == nil {
		return nil, nil
	}
	return func(c ingest.Crawl) (*ingest.Change, error) {
		if slices.Contains(r.refused, to) || stored != nil && !to.Retired && !ingest.Differs(stored, to) {
			return &ingest.Change{}, nil
		}
		return c.Rejudge(stored, to, r.DB.Now())
	}, nil
}

// prepare has a new version obey its mark, and wait for its points.
func (r *rereader) prepare(entry *store.URL, article *store.Article) error {
	mark, err := r.records().MarkAt(entry.Location.String())
	if mark != nil {
		article.Verdict = ingest.AsMarked(article.Verdict, mark.GetRelevant())
	}
	if err != nil || !article.Verdict.GetRelevant() {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unscored = append(r.unscored, article)
	return nil
}

// givePoints comes before a batch of decisions, which have to see whether the points have changed.
func (r *rereader) givePoints(ctx context.Context) (err error) {
	r.refused, err = scoring.Points(ctx, r.Plugins[pluginset.Scorer], r.unscored)
	r.unscored = nil
	r.failed.Add(int64(len(r.refused)))
	r.pages.Add(-int64(len(r.refused)))
	return err
}

// read returns nil if nothing of the page is kept.
func (r *rereader) read(ctx context.Context, entry *store.URL, stored *store.Article) (*job.Result, error) {
	j := r.job
	j.URL = entry.Location
	document, err := r.DB.Document(entry.ID)
	if err != nil {
		return nil, err
	}
	if document != nil {
		profile, err := r.records().Profile(admission.ProfileHost(j.URL))
		if err != nil {
			return nil, err
		}
		j.Site = profile.HintsFor(j.URL)
		result, err := r.extractAgain(ctx, j, document, stored)
		// Only the first page of an article is kept, so the stored text has to stand for one that goes on.
		if err != nil || result.Page.GetNextPageUrl() == "" || stored == nil {
			return result, err
		}
	}
	if stored == nil || entry.Reason == reason.NotArticle {
		return nil, nil
	}
	result, err := r.harvester().ClassifyKept(ctx, j, proto.CloneOf(stored.Page))
	result.Story.Canonical = stored.Story.Canonical
	extractor := stored.Plugins[:min(len(stored.Plugins), 1)]
	result.Plugins = slices.Concat(extractor, result.Plugins)
	return result, err
}

// extractAgain reads a document as at the time of its fetch, which is unknown for one that gave no article.
func (r *rereader) extractAgain(
	ctx context.Context, j job.Job, document []byte, stored *store.Article,
) (*job.Result, error) {
	r.extracted.Add(1)
	harvester := r.harvester()
	harvester.Now = func() time.Time { return time.Time{} }
	if stored != nil {
		harvester.Now = func() time.Time { return stored.SeenAt }
		j.LikelyKind = furrowv1.PageKind_PAGE_KIND_ARTICLE
	}
	result, err := harvester.ReadKept(ctx, j, document)
	if err == nil && result.Page.GetNextPageUrl() != "" {
		result.Page.Partial = true
	}
	return result, err
}
