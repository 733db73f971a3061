package crawltest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxRequests ends a crawl that would not end.
const maxRequests = 2000

// Web holds pages by their short URLs. The page "*" answers for the others, which otherwise are not found.
type Web map[string]Page

// Page is any page of the web.
func (w Web) Page(at weburl.URL) *job.Result {
	for _, key := range []string{Short(at), "*"} {
		if page := w[key]; page != nil {
			return page(at)
		}
	}
	return Status(http.StatusNotFound)(at)
}

// Run takes the waiting URLs one at a time, by priority and then by age, and lists those that were requested.
func (c *Crawl) Run(web Web) (requested []string) {
	for len(requested) < maxRequests {
		waiting := c.All(reason.Waiting)
		if len(waiting) == 0 {
			break
		}
		u := slices.MaxFunc(waiting, func(a, b *store.URL) int { return cmp.Compare(a.Priority, b.Priority) })
		refusal := c.Rules.Admit(u)
		page := web.Page
		if refusal.Refused() {
			page = func(weburl.URL) *job.Result {
				return &job.Result{Answer: &job.Answer{Reason: refusal.Reason, Detail: refusal.Detail}}
			}
		}
		visit := c.VisitOf(u, page)
		if refusal.Refused() {
			visit.Cost = nil
		} else {
			requested = append(requested, Short(u.Location))
		}
		visit.NoSitemap = c.NoSitemap
		change := Must(c.Page(visit))
		frontier.OrderByNovelty(change.URLs)
		c.Take(change, nil)
	}
	return requested
}
