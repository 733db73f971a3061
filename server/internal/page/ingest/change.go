package ingest

import (
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Change is what is to be written, with what the other stages have to add to it or learn from it.
// It has one owner at a time. After ingest, only priorities, points and the parts for scoring may be filled in.
type Change struct {
	store.Change
	// Unranked are those of its URLs that the scorer is to give priorities.
	Unranked []*store.URL
	// Unscored is its article, if the scorer is to give that points.
	Unscored *store.Article
	// Since is the crawl's, or zero. Links that seem to be younger go first.
	Since time.Time

	// NewScope is set if a seed has moved to a site outside the scope.
	NewScope *weburl.URL
	// Yield is set if the request tells something of the URL's group.
	Yield *admission.Yield
	// Kind is that of its page, if the extractor was sure of it.
	Kind furrowv1.PageKind
}

// UpdateRules has the rules take in a change that has been written.
func (c *Change) UpdateRules(rules *admission.Rules) {
	for _, site := range c.Sites {
		rules.NoteSite(site)
	}
	for _, u := range c.URLs {
		rules.NoteDepth(u)
	}
	if c.Profile != nil {
		rules.NoteProfile(c.Profile)
	}
	if c.Yield != nil {
		rules.Traps.Record(*c.Yield)
	}
	if c.Kind != furrowv1.PageKind_PAGE_KIND_UNSPECIFIED {
		rules.Kinds.Record(c.Page.Location, c.Kind)
	}
}
