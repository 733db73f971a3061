package ingest

import (
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Reading follows one URL that belongs to no crawl through its retries, redirects and later pages.
type Reading struct {
	// Entry is waiting while there is a request to make. After that it says why, if there is no article.
	Entry *store.URL
	// Article has the pages that have been read, and is nil before the first.
	Article *store.Article

	rules *admission.Rules
	// pages are the URLs of those pages.
	pages []weburl.URL
}

// NewReading begins with a URL. All its entries have the id.
func NewReading(id int64, url weburl.URL, rules *admission.Rules) *Reading {
	r := &Reading{rules: rules}
	r.ask(id, url, nil)
	return r
}

// ask makes a URL the next to be requested. chain holds the URLs that have redirected to it.
func (r *Reading) ask(id int64, url weburl.URL, chain []string) {
	r.Entry = store.NewURL(url.Normalize(), 0, 0)
	r.Entry.ID, r.Entry.Reason = id, reason.Waiting
	if chain != nil {
		r.Entry.Candidate.Redirects = slices.Concat(chain, []string{url.String()})
	}
}

// Take takes in what came of the request for Entry, which was made to target.
func (r *Reading) Take(target weburl.URL, result *job.Result, now time.Time) {
	entry := r.Entry
	setReason(entry, result.Reason, result.Detail)
	switch {
	case result.Retryable() && entry.Attempts+1 < frontier.MaxAttempts:
		entry.Attempts++
		entry.Reason = reason.Waiting
	case result.Reason == reason.Redirected:
		r.follow(target, result.Redirect)
	case result.Story == nil:
		r.cutShort()
	case r.Article == nil:
		r.Article = articleOf(entry, result, now)
		if result.Page.GetPageNumber() > 1 {
			r.cutShort()
		}
		r.goOn(result)
	case !strings.Contains(r.Article.Page.GetText(), result.Page.GetText()): // some sites show one page for any number
		r.Article = joined(r.Article, result)
		r.goOn(result)
	}
}

func (r *Reading) follow(from, to weburl.URL) {
	chain := r.Entry.Candidate.GetRedirects()
	if len(chain) == 0 {
		chain = []string{from.String()}
	}
	if _, problem := checkRedirect(chain, to, r.rules); problem != "" {
		setReason(r.Entry, reason.BadRedirect, problem)
		r.cutShort()
		return
	}
	r.ask(r.Entry.ID, to, chain)
}

// goOn asks for the article's next page, if it has one.
func (r *Reading) goOn(result *job.Result) {
	r.pages = append(r.pages, r.Entry.Location)
	next, err := weburl.Parse(result.Page.GetNextPageUrl())
	if err != nil {
		return
	}
	next = next.Normalize()
	read := page{builder: Crawl{Rules: r.rules}.newBuilder(time.Time{}), Visit: Visit{Result: result}, entry: r.Entry}
	isForbidden := func(link job.Link) bool { return link.Target == next && read.forbids(link) }
	isTooLong := int64(len(r.Article.Page.GetText())) > r.rules.Settings().GetMaxPageBytes()
	isEndless := len(r.pages) >= maxArticlePages || slices.Contains(r.pages, next)
	isElsewhere := next.Site() != r.Entry.Location.Site()
	if isTooLong || isEndless || isElsewhere || slices.ContainsFunc(result.Links, isForbidden) {
		r.cutShort()
		return
	}
	r.ask(r.Entry.ID, next, nil)
}

// cutShort marks the article, if there is one, as lacking a page.
func (r *Reading) cutShort() {
	if r.Article != nil {
		r.Article = asPartial(r.Article)
	}
}
